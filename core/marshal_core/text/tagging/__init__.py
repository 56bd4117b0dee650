"""Reading without an ontology: each step's verbs, with their things, places, tools and values."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
