"""PUCT, as in AlphaZero: a search that tries moves as a trained network favours them, and asks it how positions stand.

A position's key holds all that the searching seat has seen on the way to it, so each outcome of chance has its own.
Where seats keep secrets, the others do not search: they play as the network does, from what they see. Where nothing is
hidden or drawn, sure wins are proved, as in MCTS-Solver.
"""

import math
from typing import Any, NamedTuple

from workbench.bots.history import new_history, note_move
from workbench.bots.rules import Brief, Rules, Terms, list_legal, seat_to_move
from workbench.bots.secrecy import view_of
from workbench.bots.trained import copied, drawn, share_of_win, weigh_leads
from workbench.compiler.primitives import duplicate, mixed, new_reals, new_wholes, overwrite
from workbench.learning.network import evaluate
from workbench.state.model import State

UNPROVED = -1
_MOST_PROOFS = 8  # chosen: a proof asks nothing of the network, so this many count as one playout
_LONGEST = 200  # chosen: of a playout, in moves

# Chosen, by matches at Connect Four and on the test games.
_EXPLORATION = 0.7
_CAUTION = 6.0
"""More weight for the network where seats keep secrets, since imagined cards ignore how they have played."""
_SHARPNESS = 0.6


class Edge(State):
    move: int
    prior: float
    visits: int
    value: float
    """The mean, for the seat that makes the move."""
    winner: int = UNPROVED
    """The side that is sure to win after it."""


class Position(State):
    seat: int
    first: int
    stop: int
    """Its edges."""
    visits: int


class Search(NamedTuple):
    """All but the first two are room to work in."""

    positions: dict[int, Position]
    edges: list[Edge]
    path: list[tuple[Position, Edge]]
    legal: list[int]
    options: Any
    found: Any
    values: Any
    history: Any
    after: Any


def guided_bot(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> int:
    legal, me = list_legal(game, spec, terms, s, []), game.to_move(spec, s)
    if len(legal) == 1:
        return legal[0]
    is_bluffing = game.hides and terms.players > 1
    net = brief.networks[me]._replace(sharpness=1.0 if is_bluffing else _SHARPNESS)
    found, values = new_reals(terms.players + terms.moves), new_reals(terms.players)
    search = Search({}, [], [], legal, new_wholes(terms.moves), found, values, new_history(), duplicate(s))
    if is_bluffing:
        search.history[:] = brief.history
    _expand(terms, search, 0, me, _evaluate(game, spec, terms, s, rng, net, search, me))
    imagined, left = duplicate(s), brief.budget
    for _ in range(_MOST_PROOFS * left):
        overwrite(imagined, s)
        if game.hides:
            game.imagine(spec, imagined, me, rng)
        if is_bluffing:
            search.history[:] = brief.history
        winner = _descend(game, spec, terms, imagined, rng, net, search, me, is_bluffing)
        left -= winner == UNPROVED
        if _back_up(terms, search, winner) != UNPROVED or not left:
            break
    root = search.positions[0]
    if is_bluffing:  # to take the most tried would end its mixing
        return search.edges[int(rng.weighted([edge.visits + edge.prior for edge in search.edges[: root.stop]]))].move
    # Close seconds are taken now and then, or a game with no chance would be the same every time.
    edges = search.edges[: root.stop]
    ranks = [2 if edge.winner == terms.side_of[me] else int(edge.winner == UNPROVED) for edge in edges]
    tries = [(edge.visits + edge.prior) * (rank == max(ranks)) for edge, rank in zip(edges, ranks, strict=True)]
    return edges[int(rng.weighted([_to_the_eighth(each) for each in tries]))].move


def _to_the_eighth(number: float) -> float:
    for _ in range(3):
        number *= number
    return number


def _descend(
    game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, net: Any, search: Search, me: int, is_bluffing: bool
) -> int:
    """Fill the path and the values. It gives the side that is sure to win after the path's last move, if one is."""
    key, is_certain, made = 0, not game.hides, 0
    search.path.clear()
    while not game.over(spec, s):
        seat, legal = seat_to_move(game, spec, terms, s), list_legal(game, spec, terms, s, search.legal)
        move, made = legal[0], made + 1
        if made > _LONGEST:
            _evaluate(game, spec, terms, s, rng, net, search, seat)
            return UNPROVED
        if len(legal) > 1 and is_bluffing and seat != me:
            count = _evaluate(game, spec, terms, s, rng, net, search, seat)
            move = int(search.options[drawn(search.found, terms.players, count, rng)])
        elif len(legal) > 1:
            if (position := search.positions.get(key)) is None:
                if is_certain and _wins_at_once(game, spec, terms, s, rng, search, seat):
                    return _proved(terms, search, terms.side_of[seat])
                _expand(terms, search, key, seat, _evaluate(game, spec, terms, s, rng, net, search, seat))
                return UNPROVED
            edge = _select(search, position, terms.side_of[seat], _EXPLORATION * (_CAUTION if is_bluffing else 1.0))
            if edge.move not in legal:  # it was in another imagined state
                _evaluate(game, spec, terms, s, rng, net, search, seat)
                return UNPROVED
            search.path.append((position, edge))
            if edge.winner != UNPROVED:
                return _proved(terms, search, edge.winner)
            move = edge.move
        uses = rng._uses()
        game.apply(spec, s, move, rng)
        is_certain &= rng._uses() == uses
        if is_bluffing:
            note_move(search.history, seat, move)
        key = mixed(key, move + 1 if seat == me or not is_bluffing else -1)
        key ^= 0 if is_certain else view_of(terms, s, me)[0]
    return _ended(game, spec, terms, s, net, search, is_certain)


def _wins_at_once(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, search: Search, seat: int) -> bool:
    for move in search.legal if terms.plays_to_win else search.legal[:0]:
        overwrite(search.after, s)
        uses = rng._uses()
        game.apply(spec, search.after, move, rng)
        if rng._uses() == uses and game.over(spec, search.after):
            leaders = weigh_leads(game, spec, terms, search.after, 1.0, search.values)
            if share_of_win(game, spec, terms, search.after, search.values[seat], leaders) == 1:
                return True
    return False


def _proved(terms: Terms, search: Search, winner: int) -> int:
    for seat in range(terms.players):
        search.values[seat] = float(terms.side_of[seat] == winner)
    return winner


def _evaluate(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, net: Any, search: Search, seat: int) -> int:
    words, count = game.seen(spec, s, seat, rng), copied(search.legal, search.options)
    count = evaluate(net, words, seat, search.history, search.options, count, search.found)
    weigh_leads(game, spec, terms, s, net.lead_weight, search.values)
    for each in range(terms.players):
        search.values[each] += search.found[each]
    return count


def _ended(game: Rules, spec: Any, terms: Terms, s: Any, net: Any, search: Search, is_certain: bool) -> int:
    winner, leaders = UNPROVED, weigh_leads(game, spec, terms, s, 1.0, search.values)
    for seat in range(terms.players):
        share = share_of_win(game, spec, terms, s, search.values[seat], leaders)
        search.values[seat] = share + net.lead_weight * search.values[seat]
        winner = terms.side_of[seat] if share == 1 and is_certain else winner
    return winner


def _expand(terms: Terms, search: Search, key: int, seat: int, count: int) -> None:
    search.positions[key] = Position(seat=seat, first=len(search.edges), stop=len(search.edges) + count, visits=1)
    for place in range(count):
        prior, value = search.found[terms.players + place], search.values[seat]
        search.edges.append(Edge(move=search.options[place], prior=prior, value=value))


def _select(search: Search, position: Position, side: int, exploration: float) -> Edge:
    best, best_value, bonus = position.first, -math.inf, exploration * math.sqrt(position.visits)
    for index in range(position.first, position.stop):
        edge = search.edges[index]
        if edge.winner == side:
            return edge
        if edge.winner == UNPROVED and (value := edge.value + bonus * edge.prior / (1 + edge.visits)) > best_value:
            best, best_value = index, value
    return search.edges[best]


def _back_up(terms: Terms, search: Search, winner: int) -> int:
    """It gives the side that is now sure to win from the root, if one is."""
    for position, edge in reversed(search.path):
        position.visits, edge.visits = position.visits + 1, edge.visits + 1
        edge.value += (search.values[position.seat] - edge.value) / edge.visits
        if winner != UNPROVED:
            edge.winner = winner
            is_forced = all(search.edges[index].winner == winner for index in range(position.first, position.stop))
            winner = winner if is_forced or terms.side_of[position.seat] == winner else UNPROVED
    return winner
