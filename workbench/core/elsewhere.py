"""What the tools need to know of a game that another program plays."""

from abc import ABC, abstractmethod
from typing import Any

from workbench.core.errors import SpecError

NAME_PREFIX = "command-"
HOW_TO_CONNECT = (
    "Another program plays it, and no saved file supplies a command. First call wb.from_command(argv, numbers), with "
    "a numbers file of the same name as before, or give --game FILE.py for a file that calls it"
)


class PlayedElsewhere(ABC):
    """It has no board, threads only wait for it, and each slice costs a start of the program."""

    @abstractmethod
    def seeds_a_batch(self, bot: str) -> int: ...

    @abstractmethod
    def fingerprint(self) -> str:
        """Twelve hex digits that identify the program."""


class BatchFailed(SpecError):
    """The program failed, once the first `finished` rows of its slice were filled."""

    partial: Any = None
    """The result over the part of the run that had finished, or None if nothing had."""

    def __init__(self, message: str, finished: int = 0) -> None:
        super().__init__(message)
        self.finished = finished
