"""Helping authors: reading their steps, reusing procedures, running them, and learning from the runs."""
