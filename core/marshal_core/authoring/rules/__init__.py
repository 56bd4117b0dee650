"""Learning rules from the order of linked steps, and turning them into needs and results."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
