"""Learning rules from the order of linked steps, and turning them into needs and results."""
