"""The policy file, the rule packs and the judge."""
