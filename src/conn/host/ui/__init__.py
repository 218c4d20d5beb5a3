"""What the person sees over the shell, and where their keys go."""
