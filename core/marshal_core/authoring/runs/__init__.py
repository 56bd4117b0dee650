"""Carrying a procedure out: its script, what is due next, and the world as the run leaves it."""
