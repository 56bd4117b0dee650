"""Comparing procedures, and borrowing from them: counterparts, next steps and customs."""
