"""Learning from runs and waivers where the actions no longer match practice.

docs/methods/drift.md has the method.
"""
