"""The checks for faults other than wrong categories. Each is a function from an ontology to findings."""
