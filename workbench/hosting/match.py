"""One table's true state, and what each seat may be shown of it. Only this module calls the rules."""

import json
import math
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

from workbench.base.errors import IllegalMove, SpecError, brief
from workbench.base.plain import plain
from workbench.checks.time_limit import finishes
from workbench.draw.default_board.scene import Viewer
from workbench.draw.shapes import Point, Region
from workbench.draw.svg import SvgPainter
from workbench.game.interface import Event, Game, Move, game_of
from workbench.game.replays.cases import saved_moves
from workbench.game.replays.move_names import as_given
from workbench.games import read_spec
from workbench.hosting import limits
from workbench.hosting.messages import Refused
from workbench.spec.model import Spec
from workbench.turns.game import TurnGame
from workbench.turns.sight import has_secrets

Found = TypeVar("Found")

_MOST_TOLD, _TRIAL_SEED = 12, 1_928_374_655  # chosen
_FIRST_PICTURE = 24  # chosen: times the usual limit, since a default board samples whole games to lay itself out


class Fault(Exception):
    """Of the rules or of a bot. Its words may hold the seed or a hand, so only the designer gets them."""


class Step(NamedTuple):
    """A move that the rules have accepted."""

    move: Move
    states: tuple[Any, Any]
    events: list[Event]
    seat_to_move: int | None
    told: dict[int, str]
    """Its story, for each seat that has asked."""


class Shown(NamedTuple):
    """Only the seat to move gets regions, since their places could show what it may play."""

    svg: str
    values: list[Any]
    """Of the regions. They stay on the host."""
    outlines: list[list[Point]]
    story: list[str]


class Match:
    """Whatever goes wrong in the rules is raised as a `Fault`."""

    def __init__(self, spec: Spec, seed: int, moves: Sequence[Move] = ()) -> None:
        self.spec, self.game = spec, game_of(spec)
        self.names = _guarded("The opening", lambda: self.game.names_of_indexes(spec))
        self._state = _guarded("The opening", lambda: self.game.reset(spec, seed))
        self.seat_to_move = _guarded("The opening", lambda: self._mover(self._state))
        """None once the game is over."""
        self.has_secrets = has_secrets(self._state)
        self._steps: deque[Step] = deque(maxlen=_MOST_TOLD)
        self._last_svg: dict[int, str] = {}
        self.moves: list[Move] = []
        for move in as_given(moves, self.names):
            self.take(_guarded(f"Making move {len(self.moves) + 1} again", partial(self._step, move)))

    def tried(self, move: Move) -> Step:
        """What the move would lead to, for `take`. An illegal one is `Refused`."""

        def attempt() -> Step:
            if len(self.moves) >= self.game.max_moves:
                raise SpecError(f"the game has not ended in {self.game.max_moves:,} moves")
            try:
                return self._step(saved_moves([plain(move)])[0])  # as the record will give it back
            except IllegalMove as error:
                # A game of turns would list moves that its board may not show. Any other has one seat, and says why.
                why = "" if isinstance(self.game, TurnGame) else f": {str(error).rstrip('.')}"
                raise Refused(f"You cannot do that now{why}.") from None

        return _guarded(f"Move {len(self.moves) + 1}, {brief(move)}", attempt)

    def take(self, step: Step) -> None:
        self._state, self.seat_to_move = step.states[1], step.seat_to_move
        self._steps.append(step)
        self.moves.append(step.move)

    def shown_to(self, viewer: Viewer, patience: int = 1) -> Shown:
        seat = viewer.seat
        untold = [step for step in self._steps if seat not in step.told]

        def show() -> Shown:
            for step in untold:
                step.told[seat] = str(self.game.story_for(self.spec, step.states, step.events, viewer))
            story = self.game.opening_story(self._state) if len(self.moves) <= _MOST_TOLD else []
            story += [line for step in self._steps for line in step.told[seat].splitlines() if line]
            try:
                picture = self.game.picture_for(self.spec, self._state, viewer)
            except Exception:
                # A notebook draws for the seat to move, so a `draw` may read that hand, which is face down to others.
                if seat == self.seat_to_move or not self.has_secrets:
                    raise
                return Shown(self._last_svg.get(seat, ""), [], [], story)
            self._last_svg[seat] = SvgPainter()(picture, str(picture.caption))
            regions = picture.regions if seat == self.seat_to_move else []
            return Shown(self._last_svg[seat], [each.value for each in regions], list(map(_outline, regions)), story)

        return _guarded(f"Drawing for seat {seat} after move {len(self.moves)}", show, max(len(untold), patience))

    def metrics(self) -> dict[str, Any]:
        def measure() -> dict[str, Any]:
            measured = self.game.measure(self.spec, self._state)
            kept = {name: plain(measured[name]) for name in self.game.metrics(self.spec) if name in measured}
            return dict(json.loads(json.dumps(kept)))

        return _guarded("Measuring the end", measure)

    def _step(self, move: Move) -> Step:
        after = self.game.copy(self._state)
        events = self.game.step(self.spec, after, move) or []
        return Step(move, (self._state, after), events, self._mover(after), {})

    def _mover(self, state: Any) -> int | None:
        if self.game.over(self.spec, state):
            return None
        return self.game.seat_to_move(self.spec, state) if isinstance(self.game, TurnGame) else 0


def spec_from(data: dict[str, Any]) -> Spec:
    """A table keeps the spec that it began with, whatever the host was started with since."""
    return _guarded("Reading the spec", lambda: _parsed(json.dumps(data)))


@lru_cache(maxsize=16)
def _parsed(text: str) -> Spec:
    return read_spec(json.loads(text), "the table's spec")


def seats_to_host(spec: Spec) -> int:
    """How many seats it has. A game is refused if clicks alone cannot play it, or if it would show a secret."""
    game, kind = game_of(spec), type(game_of(spec))
    if game.is_external:
        raise SpecError(f"{spec.id}: another program plays it, so it has no board to host")
    if kind.live_board is not Game.live_board and kind.picture_for is Game.picture_for:
        raise SpecError(f"{spec.id}: its board needs more than clicks, so it can be played only in a notebook")
    if (seats := game.sides_for(spec).seats) > 1 and not isinstance(game, TurnGame):
        raise SpecError(f"{spec.id}: has {seats} seats, and does not say whose turn it is. Write it as a kit.TurnGame")
    imagines = isinstance(game, TurnGame) and not game.is_adapted and type(game).imagine is not TurnGame.imagine
    try:
        match = Match(spec, _TRIAL_SEED)
        for is_narrow in (True, False):
            shown = match.shown_to(Viewer(match.seat_to_move or 0, is_narrow=is_narrow), _FIRST_PICTURE)
    except Fault as fault:
        raise SpecError(str(fault)) from None
    if imagines and not match.has_secrets:
        raise SpecError(f"{spec.id}: has an `imagine`, and no field with `seen_by`, so testers would see its secrets")
    if str(_TRIAL_SEED) in shown.svg.replace(",", ""):
        raise SpecError(f"{spec.id}: its board shows the seed, which gives away every draw. Leave it out in `draw`")
    if not shown.outlines:
        raise SpecError(f"{spec.id}: its board has nothing to click. Give each move a kit.Region in `draw`")
    with suppress(Refused, Fault):  # so that no tester waits for a kernel to compile
        match.tried(shown.values[0])
    return seats


def _outline(region: Region) -> list[Point]:
    left, top, right, bottom = region.x, region.y, region.x + region.width, region.y + region.height
    corners = region.outline or [(left, top), (right, top), (right, bottom), (left, bottom)]
    return [(round(float(x), 1), round(float(y), 1)) for x, y in corners if math.isfinite(x + y)]


def _guarded(doing: str, work: Callable[[], Found], calls: int = 1) -> Found:
    found: list[Found] = []
    seconds = calls * limits.RULE_SECONDS
    try:
        if finishes(lambda: found.append(work()), seconds):
            return found[0]
    except Refused:
        raise
    except (Exception, SystemExit) as error:
        raise Fault(f"{doing}: {described(error)}") from error
    raise Fault(f"{doing}: the rules took over {seconds} seconds. Do they loop for ever?")


def described(error: BaseException) -> str:
    return str(error) if isinstance(error, SpecError | Fault) else f"{type(error).__name__}: {error}"
