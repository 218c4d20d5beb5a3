"""What `conn doctor` checks."""
