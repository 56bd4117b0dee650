"""Procedures in the YAML of Maestro, a tool for writing spacewalks."""
