"""Comparing procedures and versions, and reusing the steps of past procedures."""
