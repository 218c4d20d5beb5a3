"""The terminal that the shell runs in: its output, its input line and its commands."""
