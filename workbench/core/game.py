"""The interface that every game implements, and the register of the games that are loaded."""

import copy
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from numpy.typing import NDArray

from workbench.core.errors import SpecError, brief, unknown
from workbench.core.shapes import Picture
from workbench.core.spec import Spec

GameSpec = TypeVar("GameSpec", bound=Spec)
State = TypeVar("State")

Move = Any
"""Plain JSON data."""
Event = dict[str, Any]
Columns = dict[str, NDArray[Any]]
Runner = Callable[[Columns], None]
"""Reads the `seed` column and fills the metrics' columns in place. Several threads call it at once."""


@dataclass(frozen=True)
class Bot:
    """A way of playing. `caveat` labels every result of a bot that sees hidden information."""

    about: str
    caveat: str = ""
    choose: Callable[[Any, Any, random.Random], Move | None] | None = None
    """For games in plain Python: (spec, state, generator) -> the next move, or None at the end."""


@dataclass(frozen=True)
class Metric:
    """A column of `simulate`. With `labels`, the column holds indexes into them, or -1 for none."""

    about: str
    dtype: Literal["bool", "int32", "int64", "float64"] = "float64"
    labels: tuple[str, ...] = ()


_GAMES: dict[str, "Game[Any, Any]"] = {}


class Game(ABC, Generic[GameSpec, State]):
    """One game's rules, bots, metrics and drawing. Defining a subclass registers it."""

    spec_type: ClassVar[type[Spec]]
    """Its `game` field's default is the game's name."""
    bots: ClassVar[Mapping[str, Bot]]
    outcome: ClassVar[str]
    """The metric that says how a run ended."""
    headline: ClassVar[tuple[str, ...]] = ()
    """The metrics to plot beside the board."""
    default_runs: ClassVar[int] = 10_000
    """How many seeds the tools play when they are given none: about a second's worth."""
    max_moves: ClassVar[int] = 100_000

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        _GAMES[cls.spec_type.model_fields["game"].default] = cls()

    @abstractmethod
    def reset(self, spec: GameSpec, seed: int) -> State:
        """The opening state, generator included."""

    @abstractmethod
    def step(self, spec: GameSpec, state: State, move: Move) -> list[Event]:
        """Apply a move in place and say what happened, or raise `IllegalMove`."""

    @abstractmethod
    def snapshot(self, spec: GameSpec, state: State) -> dict[str, Any]:
        """The whole state as plain JSON data."""

    @abstractmethod
    def draw(self, spec: GameSpec, state: State) -> Picture:
        """The board. Its regions' values are moves."""

    @abstractmethod
    def metrics(self, spec: GameSpec) -> Mapping[str, Metric]:
        """The columns that a run gives."""

    def figures(self, spec: GameSpec) -> Mapping[str, Callable[[], float]]:
        """Numbers that need no simulation, by name, for design targets."""
        return {}

    def narrate(self, spec: GameSpec, events: list[Event]) -> str:
        """A move's events in words, for under the board."""
        return ", ".join(str(event.get("kind", "")) for event in events)

    def live_board(self, panel: Any, play: Any) -> Any:
        """A widget to show in place of the shared board, for a game that needs more than clicks."""
        return None

    def undo_limit(self, spec: GameSpec) -> int | None:
        """How many moves `undo` may take back in a row, where the rules set a limit."""
        return None

    def copy(self, state: State) -> State:
        return copy.deepcopy(state)

    def measure(self, spec: GameSpec, state: State) -> Mapping[str, Any]:
        """The metrics of a finished run. By default they are keys of the snapshot."""
        return self.snapshot(spec, state)

    def bot_moves(self, spec: GameSpec, state: State, bot: str, seed: int) -> Iterator[Move]:
        """The moves that `bot` makes from `state` to the end. `state` is a copy and may be used up."""
        choose = self.bots[bot].choose
        if choose is None:
            raise SpecError(f"bot {bot!r} of {spec.game} has no `choose` function")
        generator = random.Random(f"bot {seed}")
        for _ in range(self.max_moves):
            if (move := choose(spec, state, generator)) is None:
                return
            yield move
            self.step(spec, state, move)
        raise SpecError(f"bot {bot!r} did not finish seed {seed} in {self.max_moves:,} moves")

    def runner(self, spec: GameSpec, bot: str) -> Runner:
        """Plays seeds in plain Python. A compiled game overrides this and `bot_moves`."""
        metrics = self.metrics(spec)

        def run(columns: Columns) -> None:
            for row, seed in enumerate(columns["seed"].tolist()):
                state = self.reset(spec, seed)
                for _ in self.bot_moves(spec, state, bot, seed):
                    pass
                values = self.measure(spec, state)
                for name, metric in metrics.items():
                    value = values[name]
                    if metric.labels:
                        value = -1 if value is None else metric.labels.index(value)
                    columns[name][row] = value

        return run

    def default_bot(self, spec: GameSpec) -> str:
        return next(iter(self.bots))

    def check_bot(self, spec: GameSpec, bot: str | None) -> str:
        """The bot's name; None means the default one."""
        if bot is None:
            return self.default_bot(spec)
        if not isinstance(bot, str) or bot not in self.bots:
            raise SpecError(unknown("bot", bot, self.bots))
        return bot


def registered() -> Mapping[str, Game[Any, Any]]:
    return _GAMES


def game_of(spec: Spec) -> Game[Any, Any]:
    if not isinstance(spec, Spec):
        raise SpecError(f"expected a spec, as `wb.load(...)` returns, not {brief(spec)}")
    if spec.game not in _GAMES:
        raise SpecError(unknown("game", spec.game, _GAMES))
    return _GAMES[spec.game]
