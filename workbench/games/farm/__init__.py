"""The seasonal farm: an idle game whose field is a puzzle."""

import lazy_loader

from workbench.games.farm import game  # noqa: F401 (importing it registers the game)

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
