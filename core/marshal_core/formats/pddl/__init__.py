"""PDDL and HDDL, read without loss and edited in place."""
