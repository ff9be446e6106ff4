"""What a play keeps of the moves that it had to give up, so that they can be told of and brought back."""

from dataclasses import dataclass
from typing import Literal

from workbench.game.interface import Move
from workbench.spec.model import Spec

Cause = Literal["edit", "restart", "branch", "swap"]
"""An edit took moves back; the game was started again; other moves replaced undone ones; another was brought back."""


@dataclass(frozen=True, eq=False)
class FormerGame:
    """A game as it stood before it was replaced."""

    spec: Spec
    seed: int
    line: tuple[Move, ...]
    position: int
    cause: Cause

    def __str__(self) -> str:
        return f"seed {self.seed}, {_moves(len(self.line))}"


@dataclass(frozen=True)
class TakenBack:
    """`count` moves no longer fit the spec. The first of them, move number `first`, is refused for `reason`."""

    count: int
    first: int
    reason: str

    def __str__(self) -> str:
        return f"This edit took back {_moves(self.count)}. Move {self.first} no longer fits: {self.reason.rstrip('.')}."


def _moves(count: int) -> str:
    return "1 move" if count == 1 else f"{count:,} moves"
