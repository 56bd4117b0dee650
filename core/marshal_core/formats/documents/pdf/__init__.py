"""Reading a PDF that has text."""
