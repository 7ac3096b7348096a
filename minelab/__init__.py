"""minelab: a Minesweeper workbench.

The public names are those of `__init__.pyi`. Each is imported on first use, so `import minelab` is instant.
"""

import lazy_loader

from minelab import tracebacks as _tracebacks

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
_tracebacks.shorten_in_ipython()
