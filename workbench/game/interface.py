"""The interface that every game implements, and the game that plays a spec."""

import copy
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from numbers import Integral
from typing import Any, ClassVar, Generic, TypeVar

from workbench.base.errors import IllegalMove, SpecError, brief, unknown
from workbench.base.plain import plain
from workbench.draw.default_board.of_snapshots import default_board
from workbench.draw.default_board.scene import Viewer
from workbench.draw.faces import colour_of, face
from workbench.draw.shapes import Picture, Shape
from workbench.game import loops, sampling
from workbench.game.bot import Bot, WantedBot, given_with, name_of
from workbench.game.metrics import Metric, Runner
from workbench.game.recording import Recorder, numeric_fields, recorder_of_snapshots
from workbench.game.registry import register, registered
from workbench.game.sides import Sides
from workbench.spec.model import Spec, is_shipped_class
from workbench.spec.seeds import Seeds, check_seeds

GameSpec = TypeVar("GameSpec", bound=Spec)
State = TypeVar("State")

Move = Any
"""Plain JSON data."""
Event = dict[str, Any]

_MOVES_PROBED = 50


class Game(ABC, Generic[GameSpec, State]):
    """One game's rules, bots, metrics and drawing. Defining a subclass registers it.

    A subclass gives `spec_type`, `bots`, `outcome`, `reset`, `step` and `metrics`. The rest is optional.
    """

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
    """A run that is longer is an error."""
    scrambles_seed: ClassVar[bool | None] = None
    """Whether neighbouring seeds give unrelated runs. None finds out from a few openings."""
    finished_metric: ClassVar[str] = ""
    """A yes-or-no metric that is false when a bot stopped before the end. Results then count such runs."""

    # Traits. A tool asks these, `is_shipped` and `as_turn_game`, and never a game's class.

    is_adapted: ClassVar[bool] = False
    """It is a game of another Python engine, and its name is all that is needed to load it."""
    is_external: ClassVar[bool] = False
    """Another program plays it, so it has no board, and threads only wait for it."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # Without a spec it is a base for other games, or the empty class that cloudpickle fills in on a worker.
        if hasattr(cls, "spec_type"):
            register(cls())

    @property
    def is_shipped(self) -> bool:
        """Its rules never change. A designer's subclass of a shipped game is not."""
        return is_shipped_class(type(self))

    def as_turn_game(self) -> Any:
        """The same rules as a `TurnGame`, which the search, training and the audit need. None if there is none."""
        return None

    def outside_rules(self) -> Any:
        """Of an adapted game, the values and code that its fingerprint follows. Of an external one, the fingerprint."""
        raise NotImplementedError

    def seeds_a_batch(self, bot: str) -> int:
        """Of an external game, how many seeds are worth a start of its program."""
        raise NotImplementedError

    @abstractmethod
    def reset(self, spec: GameSpec, seed: int) -> State:
        """The opening state, generator included."""

    @abstractmethod
    def step(self, spec: GameSpec, state: State, move: Move) -> list[Event] | None:
        """Apply a move in place and optionally say what happened, or raise `IllegalMove` and change nothing."""

    @abstractmethod
    def metrics(self, spec: GameSpec) -> Mapping[str, Metric]:
        """The columns that a run gives."""

    def draw(self, spec: GameSpec, state: State) -> Picture:
        """The board. Its regions' values are moves. By default it shows the snapshot."""
        return default_board(self, spec, state)

    def card_face(self, spec: GameSpec, row: Any, width: float, height: float) -> Iterable[Shape]:
        """A table's row as a card, with its top left at (0, 0). The default board and `workbench print` show it."""
        rows = (each for name in spec.table_names() if row in (table := spec.get(name)) for each in table)
        return face(row, colour_of(row, rows), width, height)

    def face_for(self, spec: GameSpec, row: Any, width: float, height: float) -> list[Shape]:
        given = self.card_face(spec, row, width, height)
        shapes = list(given) if isinstance(given, Iterable) else [given]
        if all(isinstance(shape, Shape) for shape in shapes):
            return shapes
        raise SpecError(f"{type(self).__name__}.card_face must return a list of shapes, not {brief(given)}")

    def viewer_for(self, spec: GameSpec, state: State) -> Viewer:
        """Who looks at the board when one person plays every seat."""
        return Viewer(0)

    def picture_for(self, spec: GameSpec, state: State, viewer: Viewer | None = None) -> Picture:
        """The board as one seat sees it: by default, the seat to move."""
        return self.draw(spec, state)

    def opening_story(self, state: State) -> list[str]:
        """What every seat was told before the first move."""
        return []

    def story_for(self, spec: GameSpec, states: Sequence[State], events: list[Event], viewer: Viewer | None) -> str:
        """A move in words, as that seat saw it. `states` are from before and after it."""
        return self.narrate(spec, events)

    def over(self, spec: GameSpec, state: State) -> bool:
        """True once the game has ended. Bots then stop, and moves are refused before they reach `step`."""
        return False

    def check_not_over(self, spec: GameSpec, state: State, move: Move) -> None:
        """Refuse a move that comes after the end."""
        if self.over(spec, state):
            raise IllegalMove("the game is over")

    def question(self, spec: GameSpec, state: State) -> Any:
        """In a game that has a `flow`, what is being asked: its `seat`, `text` and `options`. Otherwise None."""

    def plain_move(self, spec: GameSpec, state: State, move: Move) -> Move:
        """As it is kept, for a game that also takes moves which are not JSON."""
        return move

    def names_of_indexes(self, spec: GameSpec) -> Sequence[str]:
        """For a game whose moves may be indexes: a distinct name for each, which `step` also takes."""
        return ()

    def snapshot(self, spec: GameSpec, state: State) -> dict[str, Any]:
        """The whole state as plain JSON data. By default, the keys of a dict or the attributes of an object."""
        data = plain(state)
        return data if isinstance(data, dict) else {"state": data}

    def figures(self, spec: GameSpec) -> Mapping[str, Callable[[], float]]:
        """Numbers that need no simulation, by name, for design targets."""
        return {}

    def exhibits(self, spec: GameSpec) -> Mapping[str, Callable[[], Picture]]:
        """Pictures of the spec as a whole, by title. A comparison's report shows them before and after."""
        return {}

    def narrate(self, spec: GameSpec, events: list[Event]) -> str:
        """A move's events in words, for under the board."""
        return "; ".join(
            " ".join(str(value) if key == "kind" else f"{key}={value}" for key, value in event.items())
            for event in events
        )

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
        return loops.bot_moves(self, spec, state, bot, seed)

    def seed_runner(self, spec: GameSpec, bot: str) -> Callable[[int], Mapping[str, Any]]:
        """A function that plays one seed to its end, and gives the metrics. Each thread gets one of its own."""
        return loops.seed_runner(self, spec, bot)

    def runner(self, spec: GameSpec, bot: str) -> Runner:
        """The loop over seeds. A game whose runs take only microseconds overrides it with a compiled one."""
        return loops.runner(self, spec, bot)

    def trace_fields(self, spec: GameSpec) -> Sequence[str]:
        """The numbers that `wb.trace` can follow, such as `player.hp`. By default, those of the opening's snapshot."""
        return list(numeric_fields(self.snapshot(spec, self.reset(spec, spec.seed))))

    def recorder(self, spec: GameSpec, bot: str, fields: Sequence[str]) -> Recorder:
        """Plays the runs of `runner`, and keeps `fields` after every move. A compiled game overrides it for speed."""
        return recorder_of_snapshots(partial(loops.snapshots, self, spec, bot), fields)

    def sample_seeds(self, spec: GameSpec, count: int, block: int = 0) -> Seeds:
        """A fair sample, which is always the same. Each `block` from 1 up has other seeds."""
        return sampling.sample(count, block, scattered=self._uses_raw_seed(spec))

    def seeds_warning(self, spec: GameSpec, seeds: Seeds) -> str:
        """Why these seeds are a poor sample, or "" if they are not."""
        if not (sampling.are_patterned(seeds) and self._uses_raw_seed(spec)):
            return ""
        return (
            "These seeds are a poor sample. This game starts its generator at the raw seed, so seeds that are close "
            "or evenly spaced give related runs, and a result can be further out than its interval says. "
            f"For a fair sample, give a count: seeds={len(seeds)}."
        )

    def _uses_raw_seed(self, spec: GameSpec) -> bool:
        if self.scrambles_seed is not None:
            return not self.scrambles_seed
        opening, later = (partial(loops.snapshot_after, self, spec, moves) for moves in (0, _MOVES_PROBED))
        try:
            return sampling.starts_at_raw_seed(opening, later)
        except Exception:  # nobody asked for these seeds, and a game that lists its levels may not have them
            return False

    def default_bot(self, spec: GameSpec) -> str:
        return next(iter(self.bots))

    def stronger_bot(self, spec: GameSpec) -> tuple[str, int] | None:
        """A fair bot to give `compare` a second opinion, and how many of its runs take about half a second."""
        return None

    def check_bot(self, spec: GameSpec, bot: WantedBot | None) -> str:
        """The bot's name; None means the default one. The name of a function carries it along."""
        if bot is None:
            return self.default_bot(spec)
        if not (isinstance(bot, str | Bot) or callable(bot)):
            raise SpecError(unknown("bot", bot, self.bots))
        name = name_of(bot, self.bots)
        self.bot_named(name)
        return name

    def bot_named(self, name: str) -> Bot:
        if found := given_with(name).get(name) or self.bots.get(name):
            return found
        raise SpecError(unknown("bot", name, self.bots))

    def outcome_for(self, spec: GameSpec) -> str:
        """`outcome`, for a game whose columns depend on its spec."""
        return self.outcome

    def sides_for(self, spec: GameSpec) -> Sides:
        """Who plays against whom. By default, each column `win_N` is a seat that plays alone."""
        metrics = self.metrics(spec)
        return Sides(tuple(range(next(seat for seat in itertools.count(1) if f"win_{seat}" not in metrics))))

    def headline_for(self, spec: GameSpec) -> tuple[str, ...]:
        return self.headline

    def run_notes(self, spec: GameSpec, bot: str) -> list[str]:
        """What every result of this bot's runs should say."""
        return []

    def runs_compiled(self, spec: GameSpec, bot: str) -> bool:
        """Whether its runs are machine code, which threads can share. Plain Python needs a process for each core."""
        if self.is_shipped:
            return True
        # A game may compile the runs of one bot, and leave the others to the loops that it inherits.
        made = (make(spec, bot) for make in (self.runner, self.seed_runner))
        return any(getattr(loop, "__module__", None) != loops.__name__ for loop in made)


def game_of(spec: Spec) -> Game[Any, Any]:
    if not isinstance(spec, Spec):
        raise SpecError(f"expected a spec, as `wb.load(...)` returns, not {brief(spec)}")
    if isinstance(pinned := getattr(type(spec), "__pinned_game__", None), Game):
        return pinned
    if spec.game not in registered():
        raise SpecError(unknown("game", spec.game, registered()))
    game = registered()[spec.game]
    # Running a game's cell again makes a new spec class. Older specs play the new rules while they still fit.
    if type(spec) is not game.spec_type and (new := game.spec_type.model_fields.keys() - type(spec).model_fields):
        raise SpecError(
            f"this spec was made before {game.spec_type.__name__} gained {', '.join(sorted(new))}. "
            "Run the cell that makes it again"
        )
    return game


def seeds_for(spec: Spec, seeds: int | Iterable[int]) -> Seeds:
    """A number gives that many seeds, as a fair sample for the spec's game. Anything else is checked as seeds."""
    if isinstance(seeds, Integral):
        return game_of(spec).sample_seeds(spec, seeds)  # type: ignore[arg-type]
    return check_seeds(seeds)  # type: ignore[arg-type]
