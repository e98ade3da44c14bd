"""What the rest needs of a browser engine."""
