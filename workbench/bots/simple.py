"""The bots that do not search. Every bot is called as (game, spec, terms, s, rng, budget, report)."""

from dataclasses import dataclass
from typing import Any

from workbench.bots.rules import Rules, Terms, any_legal, list_legal
from workbench.compiler.primitives import duplicate, overwrite
from workbench.core.bot import Choose

GREEDY_SAMPLES = 8  # chosen


def random_bot(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, budget: int, report: Any) -> int:
    return any_legal(game, spec, terms, s, rng)


def greedy_bot(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, budget: int, report: Any) -> int:
    """The move after which its lead is largest, over a few imagined outcomes. Chance breaks ties."""
    options, me = list_legal(game, spec, terms, s, []), game.to_move(spec, s)
    if len(options) == 1:
        return options[0]
    totals, seen, after = [0.0] * len(options), duplicate(s), duplicate(s)
    for _ in range(GREEDY_SAMPLES):
        uses = rng._uses()
        if game.hides:
            overwrite(seen, s)
            game.imagine(spec, seen, me, rng)
        for index in range(len(options)):
            overwrite(after, seen)
            if game.legal(spec, after, options[index]):
                game.apply(spec, after, options[index], rng)
            totals[index] += _lead(game, spec, terms, after, me)
        if rng._uses() == uses:
            break
    best = max(totals)
    tied = [options[index] for index in range(len(options)) if not totals[index] < best]
    return rng.choice(tied)  # type: ignore[no-any-return]


def _lead(game: Rules, spec: Any, terms: Terms, s: Any, me: int) -> float:
    """Where all seats share a score, as in a game that they win together, the score itself must still count."""
    own = game.standing(spec, s, me)
    best_other = max((game.standing(spec, s, seat) for seat in range(terms.players) if seat != me), default=0.0)
    return own - _RIVALRY * best_other


_RIVALRY = 1 - 2**-10


@dataclass(frozen=True)
class OwnBot:
    """A designer's function. It gets a copy of the state, in which it sees only what its seat can."""

    choose: Choose
    sees_all: bool

    def __call__(self, game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, budget: int, report: Any) -> Any:
        seen = duplicate(s)
        if game.hides and not self.sees_all:
            game.imagine(spec, seen, game.to_move(spec, s), rng)
        return self.choose(spec, seen, rng)
