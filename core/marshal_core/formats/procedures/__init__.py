"""Procedures as files of their own, from documents, and as checklists."""
