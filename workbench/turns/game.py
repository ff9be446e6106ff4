"""`kit.TurnGame`: the rules of one decision at a time, joined to everything that a `Game` can do."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partialmethod
from numbers import Integral
from typing import Any, ClassVar, Literal, Self

import numpy as np

from workbench.base.errors import IllegalMove, SpecError, brief, check_count, unknown
from workbench.bots.learned import Learned
from workbench.bots.names import FREE_BOTS, Seat, free_bot_named, playouts_of, seat_for
from workbench.bots.rules import Terms, fate, seat_to_move
from workbench.compiler.kinds import NUMBERS
from workbench.draw.default_board.scene import Viewer
from workbench.draw.shapes import Picture
from workbench.flows.announcing import announcements
from workbench.flows.questions import Question
from workbench.flows.script import FIRST_UNSHOWN, script_of, state_type_for
from workbench.game.bot import Bot, BotName, WantedBot, given_with, name_of, seats_of
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import Event, Game, Move, game_of
from workbench.game.metrics import Columns, Metric, Runner
from workbench.game.replays.move_names import distinct
from workbench.game.sides import Sides
from workbench.spec.model import Spec
from workbench.state.chance import Rng
from workbench.state.fields import MOST_PLAYERS
from workbench.state.imagining import redeal
from workbench.state.model import State, hidden_words
from workbench.turns import board, columns
from workbench.turns.definition import check_definition
from workbench.turns.faults import explained
from workbench.turns.flow_referee import OVER, FlowReferee
from workbench.turns.referee import Referee, Unending
from workbench.turns.runs import Played, Runs
from workbench.turns.sight import has_secrets, is_unseen_move
from workbench.turns.trainer import Course, Trainer

_MOST_MOVES = 100_000


@dataclass
class _Run:
    """What a state that is played by hand carries besides its fields. No bot's copy has it."""

    seed: int
    rng: Rng
    rules: Referee
    terms: Terms
    made: int = 0
    line: Any = None
    """The last move, and the line before it."""
    opening: Sequence[str] = ()
    """What was announced before the first move."""

    def moves(self) -> list[Move]:
        moves, line = [], self.line
        while line:
            move, line = line
            moves.append(move)
        return moves[::-1]


class TurnGame(Game[Any, Any]):
    """A subclass gives `spec_type`, `state_type`, `score` and `flow`. The rest is optional.

    In place of `flow`, it may give `moves`, `apply` and `over`, and perhaps `setup`, `to_move` and `legal`.
    """

    state_type: ClassVar[type[State]]
    bots: ClassVar[Mapping[str, Bot]] = FREE_BOTS
    """The game's own come first, and the first is the default."""
    plays_for: ClassVar[Literal["win", "score"]] = "win"
    """With "score" the margin counts, as chips do: bots want a high mean score, and tools rank by it."""
    compiled: ClassVar[bool] = True
    playout_moves: ClassVar[int] = 20
    """With an `estimate`, how many moves the search plays at random before it asks for one."""
    outcome = "win_0"
    scrambles_seed = True
    _lists_moves: ClassVar[bool] = False
    _observes: ClassVar[bool] = False
    """Whether a network reads `_observation(spec, s, seat)`, the words of a `_seen_type`, in place of the state."""
    _slowness: float = 1
    """Of its rules as Python, beside what their lines suggest."""

    def __init_subclass__(cls) -> None:
        if "bots" in vars(cls) and isinstance(cls.bots, Mapping):
            cls.bots = {**cls.bots, **{name: bot for name, bot in FREE_BOTS.items() if name not in cls.bots}}
        if hasattr(cls, "spec_type"):
            check_definition(cls, TurnGame)
        if callable(own := vars(cls).get("metrics")):
            cls.metrics = partialmethod(_all_metrics, own)  # type: ignore[method-assign, assignment]
        super().__init_subclass__()

    # The rules. All but `players`, `team_of` and `moves` are compiled.

    def players(self, spec: Any) -> int:
        return 1

    def team_of(self, spec: Any, seat: int) -> int:
        """Seats with the same number win and lose together. A team's score is its best seat's."""
        return seat

    def flow(self, spec: Any, s: Any, rng: Rng) -> Any:
        """The whole game from top to bottom. It pauses at each `yield kit.ask(...)`."""

    def moves(self, spec: Any) -> Sequence[str]:
        """The name of every move that could ever be made. The rules get a move's index."""
        return self.referee(spec).catalog.names

    def setup(self, spec: Any, s: Any, rng: Rng) -> None:
        """Prepare a new state."""

    def to_move(self, spec: Any, s: Any) -> int:
        return max(0, s._asked) if self._asks else 0

    def legal(self, spec: Any, s: Any, move: int) -> bool:
        return True

    def apply(self, spec: Any, s: Any, move: int, rng: Rng) -> None:
        """Make a legal move, in place."""

    def over(self, spec: Any, s: Any) -> bool:
        return bool(s._asked == OVER)

    @abstractmethod
    def score(self, spec: Any, s: Any, player: int) -> float:
        """The highest wins, and ties share the win. The greedy bot asks before the end too."""

    def beat_game(self, spec: Any, s: Any) -> bool:
        """For one player or one team, at the end: whether they won. Without it, they have scores and no wins."""
        return False

    def estimate(self, spec: Any, s: Any, player: int) -> float:
        """A guess at the final score. With one, the search need not play a long game to its end."""
        return self.score(spec, s, player)

    def imagine(self, spec: Any, s: Any, player: int, rng: Rng) -> None:
        """In this copy of the state, replace what `player` cannot see by something that it could be."""
        redeal(s, player, rng)

    def metrics(self, spec: Any) -> Mapping[str, Metric]:
        """Replace it to name fields of the state, which become further columns."""
        return columns.standard_metrics(self.sides_for(spec))

    # What the workbench derives.

    def as_turn_game(self) -> Self:
        return self

    @property
    def _asks(self) -> bool:
        return type(self).flow is not TurnGame.flow

    def _seat_count(self, spec: Any) -> int:
        return check_count(f"{type(self).__name__}.players", self.players(spec), 1, MOST_PLAYERS)

    def _rules(self, spec: Any) -> Referee:
        """A flow's moves have no fixed numbers in it, so it needs no trial games."""
        script = script_of(self)
        kind = state_type_for(self.state_type, spec, self._seat_count(spec), script, self._asks)
        return (FlowReferee if self._asks else Referee)(self, TurnGame, kind, script)

    def _rules_at(self, spec: Any, state: Any) -> Referee:
        run = vars(state).get("_run")
        return run.rules if run and run.rules.game is self else self._rules(spec)

    def referee(self, spec: Any) -> Referee:
        """The game as bots and tools play it."""
        return self._rules(spec).with_catalog(spec)

    def question(self, spec: Any, state: Any) -> Question | None:
        return state._paused.put() if self._asks and not self.over(spec, state) else None

    def plain_move(self, spec: Any, state: Any, move: Move) -> Move:
        if not self._asks:
            return move
        rules = self._rules_at(spec, state)
        return rules.move_of(state, rules.number_of(spec, state, move))

    def number_of(self, spec: Any, state: Any, move: Move) -> int:
        """A move that is made by hand, as its place in `move_names`."""
        referee = self.referee(spec)
        return referee.number_of(spec, referee.numbered(spec, state), move)

    def _board_moves(self, spec: Any, seed: int, moves: Sequence[int]) -> Sequence[Move]:
        """A run's moves, as `wb.play(spec, seed)` takes them."""
        return self.referee(spec).board_moves(spec, seed, moves)

    def move_names(self, spec: Any) -> list[str]:
        names = self.moves(spec)
        if isinstance(names, str) or not hasattr(names, "__iter__") or not (names := list(names)):
            raise SpecError(f"{type(self).__name__}.moves must return a list of names, not {brief(names)}")
        check_count(f"{type(self).__name__}: the number of moves", len(names), 1, _MOST_MOVES)
        return [str(name) for name in names]

    def names_of_indexes(self, spec: Any) -> list[str]:
        return [] if self._asks else distinct(self.move_names(spec))

    def sides_for(self, spec: Any) -> Sides:
        name, has_goal = type(self).__name__, type(self).beat_game is not TurnGame.beat_game
        players = self._seat_count(spec)
        teams = [self.team_of(spec, seat) for seat in range(players)]
        for seat, team in enumerate(teams):
            if not isinstance(team, Integral):
                raise SpecError(f"{name}.team_of must give a whole number, and gives {brief(team)} for seat {seat}")
        is_unsaid = players > 1 and type(self).team_of is TurnGame.team_of
        if is_unsaid and has_goal:
            raise SpecError(
                f"{name}.beat_game is for one player or one team, and there are {players} seats. Give {name} a "
                "`team_of(self, spec, seat)` that returns 0 if they play together, or `seat` if they are rivals"
            )
        has_goal = has_goal and len(set(teams)) == 1
        return Sides(tuple(map(int, teams)), self.plays_for == "score", has_goal, is_unsaid)

    def _terms(self, spec: Any, moves: int | None = None) -> Terms:
        sides, kind = self.sides_for(spec), self._rules(spec).state_type
        moves, shown = (
            len(self.move_names(spec)) if moves is None else moves,
            kind._layout().kind.fields.get(FIRST_UNSHOWN),
        )
        ends = sides.plays_to_win, sides.for_score
        return Terms(
            sides.seats, moves, sides.count, sides.of_seat, *ends, hidden_words(kind), shown[0] if shown else 0
        )

    def _hand_terms(self, spec: Any) -> Terms:
        return self._terms(spec, 0 if self._asks else None)

    def _seen_type(self, spec: Any) -> type[State]:
        return self._rules(spec).state_type  # type: ignore[no-any-return]

    def _tells_moves(self, spec: Any) -> bool:
        """Whether trained bots need a history, and it would keep every secret."""
        is_usual = type(self).is_secret is TurnGame.is_secret
        return is_usual and self._rules(spec).keeps_secrets and self.players(spec) > 1

    def _move_keys(self, spec: Any) -> list[str]:
        return distinct(self.move_names(spec))

    def outcome_for(self, spec: Any) -> str:
        return "score_0" if self.outcome == "win_0" and not self.sides_for(spec).plays_to_win else self.outcome

    def headline_for(self, spec: Any) -> tuple[str, ...]:
        return self.headline or tuple(name for name in ("score_0", "length") if name != self.outcome_for(spec))

    def check_bot(self, spec: Any, bot: WantedBot | None) -> str:
        if isinstance(bot, list | tuple):
            raise SpecError('bot: a lineup is written "mcts vs random", or wb.lineup(mine, "random")')
        name = self.default_bot(spec) if bot is None else name_of(bot, self.bots)
        seats, players = seats_of(name), self._hand_terms(spec).players
        self.bot_named(name)
        if len(seats) not in (1, players):
            count = "1 seat" if players == 1 else f"{players} seats"
            raise SpecError(f"bot: {str(name)!r} names {len(seats)} bots, and {spec.id} has {count}")
        return BotName(" vs ".join(seats), given_with(name)) if given_with(name) else " vs ".join(seats)

    def bot_named(self, name: str) -> Bot:
        if len(seats := seats_of(name)) > 1:
            bots = {seat: self.bot_named(seat) for seat in seats}
            caveat = "; ".join(f"{seat} {bot.caveat}" for seat, bot in bots.items() if bot.caveat)
            return Bot(". ".join(f"{seat}: {bot.about}" for seat, bot in bots.items()), caveat=caveat)
        if found := given_with(name).get(name) or self.bots.get(seats[0]) or free_bot_named(seats[0]):
            return found
        raise SpecError(unknown("bot", seats[0], [*self.bots, "mcts:N", "trained", "trained:N"]))

    def runs_of(self, spec: Any, bot: str) -> Runs:
        return Runs(self.referee(spec), spec, self._terms(spec), bot, self._seats(spec, bot))

    def _seats(self, spec: Any, lineup: str) -> list[Seat]:
        rules = cache(lambda: rules_fingerprint(self))
        seats = [self._seat(spec, name, rules) for name in seats_of(lineup)]
        return seats * self.players(spec) if len(seats) == 1 else seats

    def _seat(self, spec: Any, name: str, rules: Callable[[], str]) -> Seat:
        bot = self.bot_named(name)
        if isinstance(bot.choose, Learned):
            bot = bot.choose.for_moves(tuple(self._move_keys(spec))).bot if self._asks else bot
            assert isinstance(bot.choose, Learned)
            bot.choose.check_fits(spec.game, rules(), self.players(spec), self._move_keys(spec))
        elif not bot.choose and (playouts := playouts_of(name, "trained")) is not None:
            bot = self._trainer(spec, Course()).run_aloud().learned.searching(playouts).bot
        return seat_for(name, bot)

    def _trainer(self, spec: Any, course: Course) -> Trainer:
        return Trainer(self.referee(spec), spec, course)

    def _move_by(self, learned: Learned, spec: Any, s: Any, rng: Rng) -> Any:
        number = self.runs_of(spec, name_of(learned.bot)).move(s, self.to_move(spec, s), rng.randint(1, 2**31), 0)
        if question := self.question(spec, s):
            return question.options[
                list((referee := self.referee(spec)).listed(referee.numbered(spec, s))).index(number)
            ]
        return number

    def runs_compiled(self, spec: Any, bot: str) -> bool:
        return self.runs_of(spec, bot).is_compiled

    def run_notes(self, spec: Any, bot: str) -> list[str]:
        return list(filter(None, [self.runs_of(spec, bot).why_not_compiled]))

    def _own_fields(self, spec: Any) -> dict[str, columns.Readable]:
        standard, metrics = columns.standard_metrics(self.sides_for(spec)), self.metrics(spec)
        own = {name: metric for name, metric in metrics.items() if name not in standard}
        return {
            name: columns.readable(self._rules(spec).state_type, name, metric.labels) for name, metric in own.items()
        }

    def runner(self, spec: Any, bot: str) -> Runner:
        runs, fields, metrics = self.runs_of(spec, bot), self._own_fields(spec), self.metrics(spec)
        sides = self.sides_for(spec)

        def run(into: Columns) -> None:
            played = runs.play(into["seed"], list(fields.values()))
            for name, values in zip(fields, played.fields, strict=True):
                if len(rows := np.flatnonzero(columns.misfits(metrics[name], values))):
                    wanted = f"one of {metrics[name].labels}" if metrics[name].labels else metrics[name].dtype
                    raise SpecError(f"metric {name!r} must be {wanted}, and is not on seed {into['seed'][rows[0]]}")
                into[name][:] = values
            for name, values in columns.standard_columns(sides, played.length, played.scores, played.beaten).items():
                into[name][:] = values

        return run

    def trace_fields(self, spec: Any) -> list[str]:
        named = columns.leaves_by_name(self._rules(spec).state_type)
        return [name for name, leaf in named.items() if columns.Readable(leaf).kind in NUMBERS]

    def recorder(self, spec: Any, bot: str, fields: Sequence[str]) -> Callable[[Any], tuple[Any, Any]]:
        runs, kind = self.runs_of(spec, bot), self._rules(spec).state_type
        readables = [columns.readable(kind, name) for name in fields]
        played: Played | None = None

        def record(seeds: Any) -> tuple[Any, Any]:
            nonlocal played
            played = runs.play(seeds, readables, log=True, spent=played)
            return played.starts, played.step_numbers

        return record

    # Hand play. It runs the rules as Python.

    def reset(self, spec: Any, seed: int) -> Any:
        rules = self._rules(spec)
        s, run = rules.state_type(), _Run(seed, Rng(), rules, self._hand_terms(spec))
        run.rng._restart(seed, 0)
        vars(s)["_run"] = run
        with _explained(spec, s), announcements() as run.opening:
            rules.begin(spec, s, run.rng)
        if self._asks and self.over(spec, s):
            self.referee(spec)  # it says so if no seed has a question
        return s

    def copy(self, state: Any) -> Any:
        made = state.copy()
        if run := vars(state).get("_run"):
            vars(made)["_run"] = replace(run, rng=run.rng.copy())
        return made

    def seat_to_move(self, spec: Any, state: Any) -> int:
        with _explained(spec, state):
            if self._asks:
                return self.to_move(spec, state)
            return seat_to_move(self._rules_at(spec, state), spec, Terms(self.players(spec), 0), state)

    def legal_moves(self, spec: Any, state: Any) -> list[Move]:
        with _explained(spec, state):
            return self._rules_at(spec, state).moves_now(spec, state)

    def step(self, spec: Any, state: Any, move: Move) -> list[Event]:
        """A move is its index or its name. In a flow it is an option, in which a row may be its id."""
        rules, run = self._rules_at(spec, state), state._run
        with _explained(spec, state, passes=[IllegalMove]):
            number = rules.number_of(spec, state, move)
        event = {"kind": "move", "seat": self.seat_to_move(spec, state), "move": rules.name_of(spec, state, number)}
        run.made, run.line = run.made + 1, (rules.move_of(state, number), run.line)
        with _explained(spec, state), announcements() as lines:
            rules.advance(spec, run.terms, state, number, run.rng)
        return [event | {"announced": lines} if lines else event]

    def bot_moves(self, spec: Any, state: Any, bot: str, seed: int) -> Iterator[Move]:
        runs, referee = self.runs_of(spec, bot), self.referee(spec)
        while True:
            with _explained(spec, state, bot):
                if self.over(spec, state):
                    return
                if (made := state._run.made) >= self.max_moves:
                    raise Unending(made, self._asks and state._paused.place)
                number = runs.move(state, self.seat_to_move(spec, state), seed, made)
            yield (move := referee.move_of(referee.numbered(spec, state), number))
            self.step(spec, state, move)

    def snapshot(self, spec: Any, state: Any) -> dict[str, Any]:
        rng = state._run.rng
        drawn = [stream.drawn for stream in (rng, *rng.streams[: rng.opened])]
        asked = {"(asked)": f"seat {state._asked}: {state._text}"} if self.question(spec, state) else {}
        return {**state._data(), "(drawn)": "+".join(map(str, drawn))} | asked

    def measure(self, spec: Any, state: Any) -> Mapping[str, Any]:
        referee = self._rules(spec)
        scores = np.array([[referee.score(spec, state, seat) for seat in range(self.players(spec))]])
        beaten = np.array([fate(referee, spec, self._hand_terms(spec), state) > 0])
        standard = columns.standard_columns(self.sides_for(spec), np.array([state._run.made]), scores, beaten)
        own = {name: columns.measured(field, state) for name, field in self._own_fields(spec).items()}
        return {name: values[0].item() for name, values in standard.items()} | own

    # How it is shown. None of this is compiled.

    def draw(self, spec: Any, state: Any, *seat: Any, **named: Any) -> Picture:
        """A game's own takes (spec, s) or (spec, s, seat). What the seat cannot see is `kit.FACE_DOWN` in `s`."""
        return board.default_board(self, spec, state, *seat, **named)

    def card_name(self, spec: Any, pile: str, card: int) -> str:
        """What the default board writes on a card. `pile` is the name of the field."""
        return str(card)

    def is_secret(self, spec: Any, s: Any, move: int, seat: int) -> bool:
        """Whether `seat` is not told of this move by another. `s` is the state before it."""
        return is_unseen_move(self, spec, s, move, seat)

    def narrate(self, spec: Any, events: list[Event]) -> str:
        if self.players(spec) == 1:
            return "; ".join(event["move"] for event in events)
        return "; ".join(f"{event.get('who') or Viewer(0).name_of(event['seat'])}: {event['move']}" for event in events)

    def viewer_for(self, spec: Any, state: Any) -> Viewer:
        return board.hot_seat(self, spec, state)

    def picture_for(self, spec: Any, state: Any, viewer: Viewer | None = None) -> Picture:
        picture: Picture = board.drawn_for(self, spec, state, viewer or board.hot_seat(self, spec, state))
        return picture

    def opening_story(self, state: Any) -> list[str]:
        return "\n".join(state._run.opening).splitlines()

    def story_for(self, spec: Any, states: Sequence[Any], events: list[Event], viewer: Viewer | None) -> str:
        before, after = states
        viewer, mover = viewer or board.hot_seat(self, spec, after), self.seat_to_move(spec, before)
        move = after._run.line[0]
        announced = [line for event in events for line in event.get("announced", ())]
        if mover != viewer.seat and _is_pass(move) and has_secrets(before):
            return "\n".join(announced)  # that it was asked at all could give away what it holds
        told = {"who": viewer.name_of(mover)} | board.move_in_words(self, spec, before, move, viewer)
        if mover != viewer.seat and self.is_secret(spec, before, move, viewer.seat):
            passes = filter(_is_pass, self.legal_moves(spec, before) if has_secrets(before) else ())
            if any(self.is_secret(spec, before, each, viewer.seat) for each in passes):
                return "\n".join(announced)  # a pass has no line, so any line would tell that this was not one
            told["move"] = "a hidden move"
        return "\n".join([self.narrate(spec, [event | told for event in events]), *announced])


def _is_pass(move: Move) -> bool:
    return move is None or move is False


def turn_game(spec: Spec, tool: str) -> TurnGame:
    """For a tool that needs a game of turns."""
    if (game := game_of(spec).as_turn_game()) is None:
        raise SpecError(f"{tool}: {spec.game} is not a game of turns. It needs a kit.TurnGame, which lists its moves")
    return game  # type: ignore[no-any-return]


def _explained(spec: Any, state: Any, bot: str = "", passes: Any = ()) -> Any:
    return explained(spec, bot, lambda: (state._run.seed, state._run.moves()), passes=passes)


def _all_metrics(game: TurnGame, own: Any, spec: Any) -> Mapping[str, Metric]:
    return columns.with_own_metrics(game._rules(spec).state_type, game.sides_for(spec), own(game, spec))
