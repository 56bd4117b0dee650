"""Mining a library for its actions, things and categories, and making them the ontology's."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
