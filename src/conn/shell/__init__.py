"""Shell grammar, quote removal and expansion."""
