"""Word and Markdown exports that come back from a reviewer: what was sent, and what the file now says."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
