"""A procedure as a checklist to print."""
