"""The policy file: its format, its loading and reloading, and the packs."""
