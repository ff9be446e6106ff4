"""The thaw racer, an arcade race through a mountain town."""

import lazy_loader

from workbench.games.racer import game  # noqa: F401 (importing it registers the game)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
