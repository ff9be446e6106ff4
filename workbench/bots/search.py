"""Monte Carlo tree search, for any game of turns.

It is information-set MCTS (ISMCTS): each playout starts from a newly imagined state, so one tree covers all that the
seat cannot see. Where nothing is hidden, each outcome of chance has a branch of its own, and a line that is sure to
win, lose or draw is proved, as in MCTS-Solver.
The others' moves have no branch where `secrecy` makes them at random.
"""

import math
from typing import Any

from workbench.bots.rules import (
    Brief,
    Rules,
    Terms,
    drawn_legal,
    fate,
    list_legal,
    new_walk,
    seat_to_move,
    side_standing,
)
from workbench.bots.secrecy import Secrecy, look_for_secrets, make_move, new_secrecy, play_blind_moves
from workbench.bots.tree import (
    DRAW,
    UNPROVED,
    Node,
    Outcomes,
    Tree,
    add_child,
    exploration_at,
    outcome_of,
    prove,
    select,
)
from workbench.compiler.primitives import duplicate, merges_calls, overwrite

DEFAULT_PLAYOUTS = 200
MOST_PLAYOUTS = 1_000_000
WORDS_A_PLAYOUT = 46
"""At most: two nodes, and three places in lists that grow by doubling."""
_EVEN_PART = 0.25  # chosen: a mean can rest on a rare prize, which a move must have time to show
_PLAYOUTS_A_WALK = 200  # chosen: a larger search looks harder for secret choices


def search_bot(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> int:
    budget, report = brief.budget, brief.report
    options, me = list_legal(game, spec, terms, s, []), game.to_move(spec, s)
    if len(options) == 1 and not len(report):
        return options[0]
    tree = Tree([Node()], [], [], [False] * terms.moves, new_walk(game, terms, rng), [0.0])
    outcomes = Outcomes()
    imagined, secrecy = duplicate(s), new_secrecy(s, me)
    if game.keeps_secrets and terms.players > 1:
        look_for_secrets(game, spec, terms, s, rng, secrecy, 1 + (budget - 1) // _PLAYOUTS_A_WALK)
    for playout in range(budget):
        tree.explorations.append(exploration_at(playout + 1))
        outcomes.is_even_handed = terms.for_score and playout < _EVEN_PART * budget
        overwrite(imagined, s)
        if game.hides:
            game.imagine(spec, imagined, me, rng)
        _play_out(game, spec, terms, imagined, rng, tree, outcomes, secrecy)
        if tree.nodes[0].result != UNPROVED:
            break
    return _best(tree, outcomes, terms, options, terms.side_of[me], report)


def _play_out(
    game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, tree: Tree, outcomes: Outcomes, secrecy: Secrecy
) -> None:
    is_certain = _descend(game, spec, terms, s, rng, tree, outcomes, secrecy)
    leaf = tree.path[-1]
    if leaf.result == UNPROVED:
        made = _play_on(game, spec, terms, s, rng, tree)
        for side in range(terms.sides):
            outcomes.note_score(side, side_standing(game, spec, terms, s, side))
        if terms.plays_to_win:
            is_alone = game.has_goal and terms.sides == 1
            result = (
                outcomes.share_out_alone(fate(game, spec, terms, s)) if is_alone else outcomes.share_out(terms.sides)
            )
            if is_certain and made == 0 and game.over(spec, s):
                leaf.result = result
    else:
        outcomes.share_out_proved(terms.sides, leaf.result)
    prove(tree)
    for node in tree.path:
        node.visits += 1
        if node.seat >= 0:
            weight = 1 / node.visits
            node.wins += (outcomes.shares[node.side] - node.wins) * weight
            node.score += (outcomes.scores[node.side] - node.score) * weight
            node.inverse_root_visits = math.sqrt(weight)


@merges_calls
def _play_on(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, tree: Tree) -> int:
    """At random. Returns how many moves it made."""
    made = 0
    while made < game.horizon and not game.over(spec, s):
        game.apply(spec, s, drawn_legal(game, spec, terms, s, rng, tree.walk), rng)
        made += 1
    return made


def _descend(
    game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, tree: Tree, outcomes: Outcomes, secrecy: Secrecy
) -> bool:
    """Fill the path, down to a new, proved or final node. Returns whether that node always has this very state."""
    node, is_certain = tree.nodes[0], not game.hides
    tree.path.clear()
    tree.path.append(node)
    secrecy.secret.is_kept = False
    while True:
        seat = seat_to_move(game, spec, terms, s)
        side = terms.side_of[seat]
        if node.child:
            if not node.is_full:
                list_legal(game, spec, terms, s, tree.options)
            if (child := select(tree, outcomes, node, seat, side)) is None:
                child = add_child(tree, node, rng.choice(tree.options), seat, side)
            node.is_full |= is_certain and len(tree.options) <= 1
        else:  # most nodes never get a second child, so their moves need not be listed
            child = add_child(tree, node, drawn_legal(game, spec, terms, s, rng, tree.walk), seat, side)
        uses = rng._uses()
        if game.keeps_secrets and secrecy.secret.is_near:
            make_move(game, spec, terms, s, child.key, rng, secrecy)
            play_blind_moves(game, spec, terms, s, rng, secrecy, True)
        else:
            game.apply(spec, s, child.key, rng)
        tree.path.append(node := child)
        if is_certain and rng._uses() != uses:
            tree.path.append(node := outcome_of(tree, node, s))
            is_certain = node.key != 0 and not game.asks
        if node.visits == 0 or node.result != UNPROVED or game.over(spec, s):
            return is_certain


def _best(tree: Tree, outcomes: Outcomes, terms: Terms, options: list[int], side: int, report: Any) -> int:
    """A proved win, or else the most tried move that is not a proved loss."""
    best, best_rank = options[0], (-1, 0, 0.0)
    index = tree.nodes[0].child
    while index:
        node = tree.nodes[index]
        mean = node.wins if outcomes.is_contested else node.score
        rank = 2 if node.result == side else 1 if node.result in (UNPROVED, DRAW) else 0, node.visits, mean
        if node.key in options and rank > best_rank:
            best, best_rank = node.key, rank
        if len(report):
            share = node.wins if node.result == UNPROVED else 1 / terms.sides if node.result == DRAW else rank[0] / 2
            report[node.key], report[terms.moves + node.key] = node.visits, share if terms.plays_to_win else node.score
        index = node.sibling
    return best
