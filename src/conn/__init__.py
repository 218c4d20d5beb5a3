"""Conn: a terminal that you share with your AI agents, behind a policy."""
