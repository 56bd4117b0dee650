"""Where categories belong in the hierarchy, by their labels and definitions."""
