"""An open workspace and its background work, which every screen and panel shares."""
