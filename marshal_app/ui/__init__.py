"""The window: shell, screens, panels, session and widgets, each importing only from those after it."""
