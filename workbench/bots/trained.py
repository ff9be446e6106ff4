"""The bot that plays as a trained network says, and what it plays for."""

import math
from typing import Any

from workbench.bots.rules import Brief, Rules, Terms, fate, list_legal, side_standing
from workbench.compiler.primitives import new_reals, new_wholes
from workbench.learning.network import evaluate


def trained_bot(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> int:
    legal, seat = list_legal(game, spec, terms, s, []), game.to_move(spec, s)
    if len(legal) == 1:
        return legal[0]
    options, found = new_wholes(len(legal)), new_reals(terms.players + len(legal))
    words = game.seen(spec, s, seat, rng)
    count = evaluate(brief.networks[seat], words, seat, brief.history, options, copied(legal, options), found)
    return int(options[drawn(found, terms.players, count, rng)])


def copied(legal: list[int], options: Any) -> int:
    for place, move in enumerate(legal):
        options[place] = move
    return len(legal)


def drawn(chances: Any, first: int, count: int, rng: Any) -> int:
    luck = rng.random()
    for place in range(count - 1):
        if (luck := luck - chances[first + place]) < 0:
            return place
    return count - 1


def weigh_leads(game: Rules, spec: Any, terms: Terms, s: Any, weight: float, into: Any) -> int:
    """Each seat gets its side's score, or against rivals its lead, times `weight`. It gives how many sides lead."""
    best, second, leaders = -math.inf, -math.inf, 0
    for side in range(terms.sides):
        into[side] = score = side_standing(game, spec, terms, s, side)
        if not math.isfinite(score):
            raise ValueError(f"a seat has a score or an estimate of {score}, and it must be finite")
        leaders = 1 if score > best else leaders + (score == best)
        best, second = max(best, score), max(second, min(best, score))
    has_rivals = terms.plays_to_win and terms.sides > 1
    for seat in range(terms.players - 1, -1, -1):  # a side's number is never above its seats'
        score = into[terms.side_of[seat]]
        into[seat] = weight * (score - (second if score == best else best) if has_rivals else score)
    return leaders


def share_of_win(game: Rules, spec: Any, terms: Terms, s: Any, lead: float, leaders: int) -> float:
    """At the end of a game, from what `weigh_leads` gave."""
    if not terms.plays_to_win:
        return 0.0
    if terms.sides == 1:
        return float(fate(game, spec, terms, s) > 0)
    return 1 / leaders if lead >= 0 else 0.0
