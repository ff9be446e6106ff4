"""The board of a game of turns, from one seat: the game's own `draw`, or else the default one."""

import inspect
import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from workbench.base.errors import SpecError
from workbench.draw.default_board.drawing import picture_of
from workbench.draw.default_board.layout import Layout, layout_for, once_a_spec, sample_states
from workbench.draw.default_board.scene import FACE_DOWN, Cards, Item, Scene, Seat, Viewer, items_of, text_of
from workbench.draw.shapes import Picture
from workbench.game.sides import Sides
from workbench.state.containers import Pile
from workbench.state.model import State, leaves_of
from workbench.turns.sight import as_known_to, as_seen_by

_MOST_SAMPLE_MOVES, _MOST_SAMPLE_WORK = 80, 10_000  # chosen


def hot_seat(game: Any, spec: Any, state: Any) -> Viewer:
    if game.over(spec, state):
        with suppress(SpecError):  # `to_move` need not make sense after the end
            return Viewer(game.seat_to_move(spec, state))
        return Viewer(0)
    return Viewer(game.seat_to_move(spec, state))


def drawn_for(game: Any, spec: Any, state: Any, viewer: Viewer) -> Any:
    """`draw` never gets what the seat cannot see, so it cannot show it."""
    seen = state
    if isinstance(state, State):
        seen = as_seen_by(game, state, viewer.seat)
        vars(seen)["_shown"] = state, viewer  # for the default board, which a game's own may call and add to
    parameters = inspect.signature(game.draw).parameters
    if "seat" in parameters and parameters["seat"].kind is inspect.Parameter.KEYWORD_ONLY:
        return game.draw(spec, seen, seat=viewer.seat)
    return game.draw(spec, seen, viewer.seat) if len(parameters) > 2 else game.draw(spec, seen)


def default_board(game: Any, spec: Any, given: Any, seat: int | None = None) -> Picture:
    state, viewer = vars(given).get("_shown") or (given, hot_seat(game, spec, given) if seat is None else Viewer(seat))
    names, items = game.move_names(spec), _items(game, spec, as_seen_by(game, state, viewer.seat))
    status, seats = status_and_seats(game, spec, state, viewer)
    has_turn = not game.over(spec, state) and game.seat_to_move(spec, state) == viewer.seat
    moves = [(names[move], move) for move in game.legal_moves(spec, state)] if has_turn else []
    return picture_of(Scene(status, items, moves, seats), _layout(game, spec))


@once_a_spec
def _layout(game: Any, spec: Any) -> Layout:
    names, counts = game.move_names(spec), [0]

    def at_random(state: Any, seed: int) -> Iterator[int]:
        chance = random.Random(seed)
        while legal := game.legal_moves(spec, state):
            counts.append(len(legal))
            yield chance.choice(legal)

    most = min(_MOST_SAMPLE_MOVES, 2 + _MOST_SAMPLE_WORK // (len(names) + len(leaves_of(game.state_type))))
    samples = [_items(game, spec, _seen_by_some(state)) for state in sample_states(game, spec, at_random, most)]
    return layout_for([_items(game, spec, game.state_type()), *samples], game.players(spec), names, max(counts))


def _seen_by_some(state: Any) -> Any:
    """A pile that nobody sees needs little room."""
    seen = state.copy()
    for leaf in state._hidden_piles():
        if leaf.owner < 0:
            pile = leaf.inside(seen)
            list.__setitem__(pile, slice(None), [FACE_DOWN] * len(pile))
    return seen


def status_and_seats(game: Any, spec: Any, state: Any, viewer: Viewer) -> tuple[str, list[Seat]]:
    seats, sides = range(game.players(spec)), game.sides_for(spec)
    if game.over(spec, state):
        scores = [game.score(spec, state, seat) for seat in seats]
        is_beaten = not sides.has_goal or bool(game.beat_game(spec, state))
        winners = np.flatnonzero(sides.wins(np.array([scores], float), np.array([is_beaten]))[0]).tolist()
        marked, status = [seat for seat in seats if sides.of_seat[seat] in winners], _result(winners, sides, viewer)
    else:
        scores, marked = _scores_so_far(game, spec, state, viewer.seat), [game.seat_to_move(spec, state)]
        is_yours = len(seats) == 1 or (viewer.bots and marked == [viewer.seat])
        status = "Your move" if is_yours else f"{viewer.name_of(marked[0])} to move"
    shown = ["?" if score is None else text_of(float(score)) for score in scores]
    return status, [Seat(_title(n, sides, viewer), shown[n], n in marked, sides.of_seat[n]) for n in seats]


def _scores_so_far(game: Any, spec: Any, state: Any, viewer: int) -> list[float | None]:
    """None for a score that would give away something hidden, or that means nothing before the end."""
    seen = as_known_to(game, state, viewer)
    scores: list[float | None] = [None] * game.players(spec)
    for seat in range(len(scores)):
        with suppress(Exception):
            scores[seat] = float(game.score(spec, seen, seat))
    return scores


def _title(seat: int, sides: Sides, viewer: Viewer) -> str:
    if sides.seats == 1:
        return "Score"
    if not sides.has_teams or sides.count == 1:
        return viewer.name_of(seat)
    # There is no room for a bot's name as well.
    return f"{'You' if viewer.bots and seat == viewer.seat else f'Seat {seat}'}, team {sides.teams[seat]}"


def _result(winners: list[int], sides: Sides, viewer: Viewer) -> str:
    if sides.has_goal:
        return "You win" if winners else "You lose"
    if sides.count == 1 or not winners:
        return "Game over"
    if len(winners) == sides.count:
        return "A draw"
    own = sides.of_seat[viewer.seat] if viewer.bots else None
    teams = ["Your team" if side == own else sides.label(side).capitalize() for side in winners]
    names = teams if sides.has_teams else [viewer.name_of(seat) for seat in winners]
    if len(names) == 1:
        return "You win" if names == ["You"] else f"{names[0]} wins"
    return f"{', '.join(names[:-1])} and {names[-1]} share the win"


def _items(game: Any, spec: Any, state: Any) -> dict[str, Item]:
    return dict(items_of(_tree(game, spec, state)))


def _tree(game: Any, spec: Any, value: Any, field: str = "") -> Any:
    if isinstance(value, State):
        return {name: _tree(game, spec, getattr(value, name), name) for name, *_ in value._types}
    if isinstance(value, Pile):
        return Cards(card if card is FACE_DOWN else str(game.card_name(spec, field, card)) for card in value)
    return [_tree(game, spec, each, field) for each in value] if isinstance(value, list) else value
