"""Help with writing a policy: finding its mistakes, and trying it on past lines."""
