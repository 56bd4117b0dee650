"""A finding in full, and the decisions on it."""
