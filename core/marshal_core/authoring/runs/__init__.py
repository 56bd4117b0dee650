"""Carrying a procedure out: its script, what is due next, and the world as the run leaves it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
