"""One process per session: it owns the PTY, the screen model and all decisions."""
