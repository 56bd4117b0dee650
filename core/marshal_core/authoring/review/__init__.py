"""Reviewing procedures: what an approver is shown, redlines, and what waits for whom."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
