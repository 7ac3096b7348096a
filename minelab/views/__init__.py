"""Matplotlib figures of boards, results and steps. They do not use pyplot, so they change no global state."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
