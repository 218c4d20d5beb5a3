"""Reading the programs and statements that tools are given."""
