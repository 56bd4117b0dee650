"""The Assistant panel, and the forms and commands that several screens share."""
