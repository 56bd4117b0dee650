"""Importing procedures: the commands, and the window that shows each original beside its result."""
