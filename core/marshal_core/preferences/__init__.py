"""Preference-based case-based reasoning (Abdel-Aziz et al.), and its uses in Marshal."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
