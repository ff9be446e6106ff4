"""Balance a game beside its code: `load` a spec, `play` it, `simulate`, `compare`, `sweep` and `tune` it."""

import lazy_loader

# The public names are listed in __init__.pyi. Each imports its module on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
