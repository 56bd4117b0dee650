"""What follows from the axioms."""
