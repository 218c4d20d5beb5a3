"""Who may act, as state machines with no I/O. The clock is passed in."""
