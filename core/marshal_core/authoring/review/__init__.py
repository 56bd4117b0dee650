"""Reviewing procedures: what an approver is shown, redlines, and what waits for whom."""
