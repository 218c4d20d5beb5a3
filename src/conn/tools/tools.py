"""What is known of tools with subcommands: their global options, dry runs and inner commands."""

from conn.tools.tools_dry_runs import is_dry_run
from conn.tools.tools_globals import without_global_options
from conn.tools.tools_runners import Inner, inner_commands

__all__ = ["Inner", "inner_commands", "is_dry_run", "without_global_options"]
