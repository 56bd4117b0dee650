"""First categories, for instances that have none."""
