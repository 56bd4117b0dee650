"""Actions, created and edited in forms."""
