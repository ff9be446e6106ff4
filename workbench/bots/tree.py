"""The search's tree, and what its playouts have found."""

import math
from typing import Any, NamedTuple

from workbench.bots.rules import RandomWalk
from workbench.compiler.primitives import mixed, words_of
from workbench.state.fields import MOST_PLAYERS, array
from workbench.state.model import State

UNPROVED, DRAW = -2, -1
"""A node's result, unless it is the side that is sure to win."""
_CHANCE = -1

# Chosen, by matches at Connect Four and on the test games.
_EXPLORATION = 0.65
_MOST_OUTCOMES = 40
_SPREAD_OF_SCORES = 1.5  # one high score says less than one win, so explore more


class Node(State):
    """A move by `seat`, or an outcome of chance. Its children are a chain of indexes that ends in 0."""

    key: int
    seat: int = _CHANCE
    side: int
    child: int
    sibling: int
    visits: int
    availability: int
    """How often it was legal when its parent was reached."""
    wins: float
    score: float
    inverse_root_visits: float
    result: int = UNPROVED
    is_full: bool
    """Its state is always the same, and it has a child for every legal move."""


class Tree(NamedTuple):
    """All but `nodes` are room to work in."""

    nodes: list[Node]
    path: list[Node]
    options: list[int]
    is_untried: list[bool]
    walk: RandomWalk
    explorations: list[float]
    """By availability."""


class Outcomes(State):
    """The last playout's scores and shares of the win, and the range of each side's scores so far."""

    scores: list[float] = array(MOST_PLAYERS)
    shares: list[float] = array(MOST_PLAYERS)
    low: list[float] = array(MOST_PLAYERS, start=math.inf)
    high: list[float] = array(MOST_PLAYERS, start=-math.inf)
    playouts: int
    is_contested: bool
    """Playouts have had different winners. Until then only scores can guide the search."""
    has_rivals: bool
    fate: int
    is_even_handed: bool
    """For now, every move is tried as often."""

    def note_score(self, side: int, score: float) -> None:
        if not math.isfinite(score):
            raise ValueError(f"a seat has a score or an estimate of {score}, and it must be finite")
        self.scores[side] = score
        self.low[side], self.high[side] = min(self.low[side], score), max(self.high[side], score)

    def share_out(self, sides: int) -> int:
        """Returns the result that these scores would prove."""
        best, winners, winner = -math.inf, 0, 0
        for side in range(sides):
            if (score := self.scores[side]) >= best:
                best, winners, winner = score, 1 if score > best else winners + 1, side
        for side in range(sides):
            self._set_share(side, 1 / winners if self.scores[side] == best else 0.0)
        self.playouts += 1
        self.has_rivals |= winners < sides
        if self.has_rivals and winners in (1, sides):
            return winner if winners == 1 else DRAW
        return UNPROVED

    def share_out_alone(self, fate: int) -> int:
        """For one side against the game. A playout that was cut short is worth its place among the scores so far."""
        spread = self.high[0] - self.low[0]
        self.shares[0] = float(fate > 0) if fate else (self.scores[0] - self.low[0]) / spread if spread > 0 else 0.5
        self.is_contested |= self.playouts > 0 and self.fate != fate
        self.playouts, self.fate = self.playouts + 1, fate
        return 0 if fate > 0 else UNPROVED

    def share_out_proved(self, sides: int, result: int) -> None:
        for side in range(sides):
            self.scores[side] = self.high[side] if side == result else self.low[side]
            self._set_share(side, 1 / sides if result == DRAW else float(side == result))

    def _set_share(self, side: int, share: float) -> None:
        self.is_contested |= self.playouts > 0 and self.shares[side] != share
        self.shares[side] = share


def add_child(tree: Tree, parent: Node, key: int, seat: int, side: int) -> Node:
    child = Node(key=key, seat=seat, side=side, sibling=parent.child, availability=1)
    parent.child = len(tree.nodes)
    tree.nodes.append(child)
    return child


def select(tree: Tree, outcomes: Outcomes, node: Node, seat: int, side: int) -> Node | None:
    """The most promising legal move. If some are untried it gives None, and leaves just those in `tree.options`."""
    nodes, options, is_untried = tree.nodes, tree.options, tree.is_untried
    if not node.is_full:
        for move in options:
            is_untried[move] = True
    low, spread = outcomes.low[side], (outcomes.high[side] - outcomes.low[side]) * _SPREAD_OF_SCORES
    spread = 0.0 if outcomes.is_even_handed else spread
    best, best_value, index = 0, -math.inf, node.child
    exploration = tree.explorations[node.visits]
    while index:
        child = nodes[index]
        if node.is_full or (child.seat == seat and is_untried[child.key]):
            if not node.is_full:
                is_untried[child.key] = False
                child.availability += 1
                exploration = tree.explorations[child.availability]
            value = child.wins if outcomes.is_contested else (child.score - low) / spread if spread > 0 else 0.0
            value = value + exploration * child.inverse_root_visits if child.result < 0 else -1.0
            if value > best_value:
                best, best_value = index, value
        index = child.sibling
    if not node.is_full and _keep_untried(options, is_untried):
        return None
    return nodes[best]


def exploration_at(availability: int) -> float:
    """It grows like the usual root of a logarithm, but square roots are quicker, and the same on every machine."""
    return _EXPLORATION * math.sqrt(math.sqrt(math.sqrt(availability)))


def _keep_untried(options: list[int], is_untried: list[bool]) -> bool:
    kept = 0
    for move in options:
        if is_untried[move]:
            is_untried[move], options[kept] = False, move
            kept += 1
    while len(options) > kept:
        options.pop()
    return kept > 0


def outcome_of(tree: Tree, move: Node, s: Any) -> Node:
    """The branch for the state that chance has led to. When there are too many, the rest share the one with key 0."""
    key = 1
    for word in words_of(s):
        key = mixed(key, word)
    index, count = move.child, 0
    while index:
        node = tree.nodes[index]
        if node.key == key:
            return node
        index, count = node.sibling, count + 1
    if count > _MOST_OUTCOMES:
        return tree.nodes[move.child]
    return add_child(tree, move, key if count < _MOST_OUTCOMES else 0, _CHANCE, 0)


def prove(tree: Tree) -> None:
    """Carry the result of the path's last node as far up as it is sure."""
    for depth in range(len(tree.path) - 1, 0, -1):
        node, parent = tree.path[depth], tree.path[depth - 1]
        if node.result == UNPROVED or node.seat == _CHANCE:
            return
        parent.result = node.side if node.result == node.side else _result_of_all(tree, parent)


def _result_of_all(tree: Tree, parent: Node) -> int:
    """For a side that has no sure win. It takes a draw. If it can only pick who else wins, nothing is proved."""
    if not parent.is_full:
        return UNPROVED
    index, can_draw, agree = parent.child, False, True
    first = tree.nodes[index].result
    while index:
        node = tree.nodes[index]
        if node.result == UNPROVED:
            return UNPROVED
        index, can_draw, agree = node.sibling, can_draw or node.result == DRAW, agree and node.result == first
    return DRAW if can_draw else first if agree else UNPROVED
