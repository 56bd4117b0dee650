"""Learning from runs and waivers where the actions no longer match practice. docs/runs.md has the method."""
