"""Training in the background, and what the window says of the trained models."""
