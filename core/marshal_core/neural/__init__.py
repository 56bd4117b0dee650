"""Graph neural networks that estimate similarity. Only `cards` and `store` load without torch."""
