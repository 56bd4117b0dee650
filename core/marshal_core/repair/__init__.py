"""Validated repairs of procedures: by direct reasoning, and by planning."""
