"""What programs do: one record for each tool, which `registry` looks up."""
