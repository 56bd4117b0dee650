"""The background work: runs the checks and streams findings and advice."""
