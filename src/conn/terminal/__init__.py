"""The PTY, the screen model, the line tracker and the shell hooks."""
