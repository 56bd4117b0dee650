"""The Assistant panel, which speaks about whatever is selected."""
