"""Balance a game beside its code: `load` a spec, `play` it, `simulate`, `compare`, `sweep` and `tune` it."""

import lazy_loader

from workbench.base.collector import collector_paused as _collector_paused

# The public names are listed in __init__.pyi. Each imports its module on first use.
_find, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = _collector_paused()(_find)
