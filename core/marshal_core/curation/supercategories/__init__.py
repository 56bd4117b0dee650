"""Supercategories that the hierarchy lacks."""
