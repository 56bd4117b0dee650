"""Widgets and the theme that every screen shares. They know nothing of workspaces."""
