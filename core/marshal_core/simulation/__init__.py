"""Simulating a procedure in the ontology's world, to find its faults."""
