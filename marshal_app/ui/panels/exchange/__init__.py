"""Imports, exports, and the views of what is in the files."""
