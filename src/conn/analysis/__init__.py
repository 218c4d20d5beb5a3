"""What a line would do. Follows the line and looks at the disk; knows no rules."""
