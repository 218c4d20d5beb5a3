"""The two sockets and their operations."""
