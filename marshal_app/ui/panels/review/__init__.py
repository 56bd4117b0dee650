"""Reviewing procedures: the page before approving, the history, and threads of comments."""
