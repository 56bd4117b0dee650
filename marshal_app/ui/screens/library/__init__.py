"""The Library screen: every procedure, by search and by cluster."""
