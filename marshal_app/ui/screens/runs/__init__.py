"""Run mode: carrying out a procedure step by step, and the runs on record."""
