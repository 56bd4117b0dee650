"""The Review screen: one queue of findings."""
