"""What an agent does in the pane, and what it is told."""
