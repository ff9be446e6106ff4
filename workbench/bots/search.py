"""Monte Carlo tree search, for any game of turns.

Each playout starts from a newly imagined state, so one tree covers all that the seat cannot see. Where nothing is
hidden, each outcome of chance has a branch of its own, and a line that is sure to win, lose or draw is proved.
"""

import math
from typing import Any

from workbench.bots.rules import Rules, Terms, drawn_legal, list_legal, new_lottery, seat_to_move
from workbench.bots.tree import DRAW, UNPROVED, Node, Tally, Tree, add_child, curiosity_at, outcome_of, prove, select
from workbench.compiler.primitives import duplicate, overwrite

DEFAULT_PLAYOUTS = 200
MOST_PLAYOUTS = 1_000_000
WORDS_A_PLAYOUT = 44
"""At most: two nodes, and three places in lists that grow by doubling."""


def search_bot(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, budget: int, report: Any) -> int:
    """`report`, unless it is empty, gets each move's playouts, and then each move's mean share of the win or score."""
    options, me = list_legal(game, spec, terms, s, []), game.to_move(spec, s)
    if len(options) == 1 and not len(report):
        return options[0]
    tree = Tree([Node()], [], [], [False] * terms.moves, new_lottery(game, terms, rng), [0.0])
    tally = Tally()
    imagined = duplicate(s)
    for playout in range(budget):
        tree.curiosities.append(curiosity_at(playout + 1))
        overwrite(imagined, s)
        if game.hides:
            game.imagine(spec, imagined, me, rng)
        _play_out(game, spec, terms, imagined, rng, tree, tally)
        if tree.nodes[0].result != UNPROVED:
            break
    return _best(tree, tally, terms, options, me, report)


def _play_out(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, tree: Tree, tally: Tally) -> None:
    is_certain = _descend(game, spec, terms, s, rng, tree, tally)
    leaf = tree.path[-1]
    if leaf.result == UNPROVED:
        made = 0
        while made < game.horizon and not game.over(spec, s):
            game.apply(spec, s, drawn_legal(game, spec, terms, s, rng, tree.lottery), rng)
            made += 1
        for seat in range(terms.players):
            tally.scores[seat] = game.standing(spec, s, seat)
        result = tally.share_out(terms.players)
        if is_certain and made == 0 and game.over(spec, s):
            leaf.result = result
    else:
        tally.share_out_proved(terms.players, leaf.result)
    prove(tree)
    for node in tree.path:
        node.visits += 1
        if node.seat >= 0:
            weight = 1 / node.visits
            node.wins += (tally.shares[node.seat] - node.wins) * weight
            node.score += (tally.scores[node.seat] - node.score) * weight
            node.doubt = math.sqrt(weight)


def _descend(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, tree: Tree, tally: Tally) -> bool:
    """Fill the path, down to a new, proved or final node. Returns whether that node always has this very state."""
    node, is_certain = tree.nodes[0], not game.hides
    tree.path.clear()
    tree.path.append(node)
    while True:
        seat = seat_to_move(game, spec, terms, s)
        if node.child:
            if not node.is_full:
                list_legal(game, spec, terms, s, tree.options)
            if (child := select(tree, tally, node, seat)) is None:
                child = add_child(tree, node, rng.choice(tree.options), seat)
            node.is_full |= is_certain and len(tree.options) <= 1
        else:  # most nodes never get a second child, so their moves need not be listed
            child = add_child(tree, node, drawn_legal(game, spec, terms, s, rng, tree.lottery), seat)
        uses = rng._uses()
        game.apply(spec, s, child.key, rng)
        tree.path.append(node := child)
        if is_certain and rng._uses() != uses:
            tree.path.append(node := outcome_of(tree, node, s))
            is_certain = node.key != 0
        if node.visits == 0 or node.result != UNPROVED or game.over(spec, s):
            return is_certain


def _best(tree: Tree, tally: Tally, terms: Terms, options: list[int], me: int, report: Any) -> int:
    """A proved win, or else the most tried move that is not a proved loss."""
    best, best_rank = options[0], (-1, 0, 0.0)
    index = tree.nodes[0].child
    while index:
        node = tree.nodes[index]
        mean = node.wins if tally.is_contested else node.score
        rank = 2 if node.result == me else 1 if node.result in (UNPROVED, DRAW) else 0, node.visits, mean
        if node.key in options and rank > best_rank:
            best, best_rank = node.key, rank
        if len(report):
            share = node.wins if node.result == UNPROVED else 1 / terms.players if node.result == DRAW else rank[0] / 2
            report[node.key], report[terms.moves + node.key] = node.visits, share if terms.players > 1 else node.score
        index = node.sibling
    return best
