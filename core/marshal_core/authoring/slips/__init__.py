"""Slips: places where a procedure departs from what the rest of the library does. No ontology is needed."""
