"""Supercategories that the categories call for: a whole hierarchy, or only what it lacks."""
