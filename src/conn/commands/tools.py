"""What is known of tools with subcommands: their global options, dry runs and inner commands."""

from conn.commands.tools_dry_runs import is_dry_run
from conn.commands.tools_globals import without_global_options
from conn.commands.tools_runners import Inner, inner_commands

__all__ = ["Inner", "inner_commands", "is_dry_run", "without_global_options"]
