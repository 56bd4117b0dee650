"""Graph neural networks that estimate similarity. Only `reports` and `store` load without torch."""
