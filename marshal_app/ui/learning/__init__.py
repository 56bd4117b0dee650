"""Where the window learns from its user: Help me choose, and the list of what it has learned."""
