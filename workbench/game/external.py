"""What the tools need to know of a game that another program or engine plays."""

from typing import Any, NoReturn

from workbench.base.errors import SpecError
from workbench.game import sampling
from workbench.game.interface import Game
from workbench.spec.seeds import Seeds

NAME_PREFIX = "command-"
HOW_TO_CONNECT = (
    "Another program plays it, and no saved file supplies a command. First call wb.from_command(argv, numbers), with "
    "a numbers file of the same name as before, or give --game FILE.py for a file that calls it"
)

OPENSPIEL, GYMNASIUM = "openspiel-", "gymnasium-"
ADAPTERS = {OPENSPIEL: "workbench.adapters.openspiel", GYMNASIUM: "workbench.adapters.gymnasium"}
"""By the start of a game's name, the module whose `game_named` defines it from the rest."""


class ExternalGame(Game[Any, None]):
    """A subclass gives `metrics`, `runner`, `seeds_a_batch` and `outside_rules`."""

    is_external = True

    def sample_seeds(self, spec: Any, count: int, block: int = 0) -> Seeds:
        """Scattered, since nothing shows whether the program scrambles its seed."""
        return sampling.sample(count, block, scattered=True)

    def seeds_warning(self, spec: Any, seeds: Seeds) -> str:
        return ""

    def runs_compiled(self, spec: Any, bot: str) -> bool:
        return False

    def reset(self, spec: Any, *_: Any, **__: Any) -> NoReturn:
        raise SpecError(
            f"{spec.id} is played by another program, so it has no board here. Open the seed in that program"
        )

    step = draw = reset


class BatchFailed(SpecError):
    """The program failed, once the first `finished` rows of its slice were filled."""

    partial: Any = None
    """The result over the part of the run that had finished, or None if nothing had."""

    def __init__(self, message: str, finished: int = 0) -> None:
        super().__init__(message)
        self.finished = finished
