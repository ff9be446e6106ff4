"""The board of a game of turns, from one seat: the game's own `draw`, or else the default one."""

import inspect
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.base.errors import SpecError
from workbench.draw.default_board.drawing import picture_of, with_question
from workbench.draw.default_board.layout import Layout, layout_for, once_a_spec, sample_states
from workbench.draw.default_board.scene import Scene, Seat, Viewer
from workbench.draw.faces import text_of
from workbench.draw.shapes import Picture
from workbench.game.sides import Sides
from workbench.state.model import State, leaves_of
from workbench.turns.sight import as_known_to, as_seen_by, has_secrets
from workbench.turns.table.choosing import Chooser, Offer, Sources, by_name, spot_of
from workbench.turns.table.laying import Laid

_MOST_SAMPLE_MOVES, _MOST_SAMPLE_WORK = 60, 10_000  # chosen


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
        drawn = game.draw(spec, seen, seat=viewer.seat)
    else:
        drawn = game.draw(spec, seen, viewer.seat) if len(parameters) > 2 else game.draw(spec, seen)
    is_own = isinstance(drawn, Picture) and "_has_table" not in getattr(seen, "__dict__", ())
    if is_own and _has_turn(game, spec, state, viewer) and (question := game.question(spec, state)):
        return _with_question(game, spec, state, viewer, question, drawn)
    return drawn


def _with_question(game: Any, spec: Any, state: Any, viewer: Viewer, question: Any, drawn: Picture) -> Picture:
    """Unless each option has a region, those that may be picked next are lit, and the rest get buttons."""
    moves, spots = game.legal_moves(spec, state), [spot_of(region.value) for region in drawn.regions]
    if all({spot_of(option), spot_of(move)} & set(spots) for option, move in zip(question.options, moves, strict=True)):
        return drawn
    chooser = Chooser(game, spec, question, Laid(game, spec, state, viewer), viewer, Sources())
    offer = chooser.offer(moves, on_regions=True)
    whole: dict[Any, Any] = {spot_of(move): move for move in moves if isinstance(move, list) and len(move) > 1}
    scene = Scene("Your move", {}, **offer._replace(clicks={**whole, **offer.clicks})._asdict())
    return with_question(drawn, spots, scene)


def default_board(game: Any, spec: Any, given: Any, seat: int | None = None) -> Picture:
    state, viewer = vars(given).get("_shown") or (given, hot_seat(game, spec, given) if seat is None else Viewer(seat))
    vars(given)["_has_table"] = True
    laid, (status, seats) = Laid(game, spec, state, viewer), status_and_seats(game, spec, state, viewer)
    offer = _offer(game, spec, state, viewer, laid) if _has_turn(game, spec, state, viewer) else Offer()
    return picture_of(_scene(status, seats, viewer, laid, offer), _layout(game, spec, viewer.is_narrow))


def move_in_words(game: Any, spec: Any, state: Any, move: Any, viewer: Viewer) -> dict[str, str]:
    """For an event: the answer to the question of `state`, if it has one, with cards, cells and seats by name."""
    if (question := game.question(spec, state)) is None:
        return {}
    option = question.options[list(map(spot_of, game.legal_moves(spec, state))).index(spot_of(move))]
    laid = Laid(game, spec, state, Viewer(question.seat))  # the options are of the mover's hand and pieces
    if laid.pieces:
        known = {(cell, piece.text) for cell, piece in Laid(game, spec, state, viewer).pieces}
        laid.pieces = [(cell, piece) for cell, piece in laid.pieces if (cell, piece.text) in known]
    # An f-string's values may be the mover's cards.
    text = state._text if question.seat != viewer.seat and has_secrets(state) else question.text
    return {"move": Chooser(game, spec, question, laid, viewer, _sampled(game, spec)[1]).words(text, option)}


def _has_turn(game: Any, spec: Any, state: Any, viewer: Viewer) -> bool:
    return not game.over(spec, state) and game.seat_to_move(spec, state) == viewer.seat


def _offer(game: Any, spec: Any, state: Any, viewer: Viewer, laid: Laid) -> Offer:
    legal = game.legal_moves(spec, state)
    if (question := game.question(spec, state)) is None:
        return by_name(game.move_names(spec), legal, laid)
    return Chooser(game, spec, question, laid, viewer, _sampled(game, spec)[1]).offer(legal)


def _scene(status: str, seats: Sequence[Seat], viewer: Viewer, laid: Laid, offer: Offer) -> Scene:
    seats = [replace(seat, items=laid.of(number)) for number, seat in enumerate(seats)]
    return Scene(status, laid.of(None), seats=seats, own=viewer.seat, **offer._asdict())


@once_a_spec
def _sampled(game: Any, spec: Any) -> tuple[list[tuple[Viewer, Laid, Any, list[Any]]], Sources]:
    """Positions of a few random games, each with its question and its moves."""

    def at_random(state: Any, seed: int) -> Iterator[Any]:
        chance = random.Random(seed)
        while legal := game.legal_moves(spec, state):
            yield chance.choice(legal)

    def sample(state: Any) -> tuple[Viewer, Laid, Any, list[Any]]:
        viewer, legal = hot_seat(game, spec, state), game.legal_moves(spec, state)
        return viewer, Laid(game, spec, state, viewer), game.question(spec, state) if legal else None, legal

    opening = game.reset(spec, spec.seed)
    samples, sources = [sample(opening)], Sources()
    work = len(leaves_of(type(opening))) + (0 if samples[0][2] else len(game.move_names(spec)))
    for state in sample_states(game, spec, at_random, min(_MOST_SAMPLE_MOVES, 2 + _MOST_SAMPLE_WORK // work)):
        with suppress(Exception):  # it is reported when a real game meets it
            samples.append(sample(state))
    for _, laid, question, _ in samples:
        if question:
            sources.note(question, laid)
    return samples, sources


@once_a_spec
def _layout(game: Any, spec: Any, is_narrow: bool) -> Layout:
    (samples, sources), scenes = _sampled(game, spec), []
    names = [] if any(question for _, _, question, _ in samples) else game.move_names(spec)
    for viewer, laid, question, legal in samples:
        offer = by_name(names, legal, laid) if not question else None
        offer = offer or Chooser(game, spec, question, laid, viewer, sources).offer(legal)
        for zone in {spot[0] for spot in offer.clicks if isinstance(spot, tuple)} & laid.items.keys():
            laid.items[zone] = replace(laid.items[zone], is_main=True)
        scenes.append(_scene("", [Seat("", "", False)] * game.players(spec), viewer, laid, offer))
    return layout_for(scenes, names, is_narrow)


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
