"""Checks for drift other than wrong categories. Each is a function from an ontology to findings."""
