"""The frame around the screens: window, rail, menus, palette and files."""
