"""What the Assistant says about a procedure, and what a change would do to procedures."""
