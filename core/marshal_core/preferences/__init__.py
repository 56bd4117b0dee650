"""Preference-based case-based reasoning (Abdel-Aziz et al.), and its uses in Marshal."""
