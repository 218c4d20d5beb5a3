"""The right to write, which one agent has at a time."""

from dataclasses import dataclass

from conn.control.access import Agent

LEASE_SECONDS = 60
# How long the keyboard stays the person's after their last key.
HUMAN_HOLD_SECONDS = 2


@dataclass(eq=False)
class Lease:
    holder: Agent
    expires: float
    # The command that took the lease and that it ends with, if one did.
    command: str | None = None
    # What the holder has typed in Co-pilot mode, where it stays off the terminal.
    draft: str = ""
