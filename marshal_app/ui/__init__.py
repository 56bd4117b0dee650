"""The window: one folder a screen, plus the shell and shared widgets."""
