"""How procedures are shown and managed on any screen."""
