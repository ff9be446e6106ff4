"""What the tools need to know of a game that another program or engine plays."""

from abc import ABC, abstractmethod
from typing import Any

from workbench.base.errors import SpecError

NAME_PREFIX = "command-"
HOW_TO_CONNECT = (
    "Another program plays it, and no saved file supplies a command. First call wb.from_command(argv, numbers), with "
    "a numbers file of the same name as before, or give --game FILE.py for a file that calls it"
)

OPENSPIEL, GYMNASIUM = "openspiel-", "gymnasium-"
ADAPTERS = {OPENSPIEL: "workbench.adapters.openspiel", GYMNASIUM: "workbench.adapters.gymnasium"}
"""By the start of a game's name, the module whose `game_named` defines it from the rest."""


class PlayedElsewhere(ABC):
    """It has no board, threads only wait for it, and each slice costs a start of the program."""

    @abstractmethod
    def seeds_a_batch(self, bot: str) -> int: ...

    @abstractmethod
    def fingerprint(self) -> str:
        """Twelve hex digits that identify the program."""


class Adapted(ABC):
    """A game of another Python engine. Its name is all that is needed to load it."""

    @abstractmethod
    def outside_rules(self) -> Any:
        """The values and code that its fingerprint follows."""


class BatchFailed(SpecError):
    """The program failed, once the first `finished` rows of its slice were filled."""

    partial: Any = None
    """The result over the part of the run that had finished, or None if nothing had."""

    def __init__(self, message: str, finished: int = 0) -> None:
        super().__init__(message)
        self.finished = finished
