"""What programs do: wrappers, inner commands, effects and targets."""
