"""Versioned socket messages and their client."""
