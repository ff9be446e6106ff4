"""The bots that do not search."""

from dataclasses import dataclass
from typing import Any

from workbench.bots.rules import Brief, Rules, Terms, any_legal, fate, list_legal, side_standing
from workbench.bots.secrecy import ONLOOKER, has_secret_choice, make_move, new_secrecy, play_blind_moves
from workbench.compiler.primitives import duplicate, overwrite
from workbench.game.bot import Choose
from workbench.state.chance import Rng

GREEDY_SAMPLES = 8  # chosen


def random_bot(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> int:
    return any_legal(game, spec, terms, s, rng)


def greedy_bot(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> int:
    """The move after which its side's lead is largest, over a few imagined outcomes. Chance breaks ties."""
    options, me = list_legal(game, spec, terms, s, []), game.to_move(spec, s)
    if len(options) == 1:
        return options[0]
    fates, leads, seen, after = [0] * len(options), [0.0] * len(options), duplicate(s), duplicate(s)
    is_secret = False
    for sample in range(GREEDY_SAMPLES):
        uses = rng._uses()
        if game.hides:
            overwrite(seen, s)
            game.imagine(spec, seen, me, rng)
        if game.keeps_secrets and sample == 0:
            is_secret = has_secret_choice(game, spec, terms, seen, rng, new_secrecy(seen, me), ONLOOKER)
        luck = rng.below(_LUCKS) if is_secret else 0
        for index in range(len(options)):
            overwrite(after, seen)
            if game.legal(spec, after, options[index]):
                if game.keeps_secrets and is_secret:
                    _until_shown(game, spec, terms, after, options[index], luck)
                else:
                    game.apply(spec, after, options[index], rng)
            fates[index] += fate(game, spec, terms, after) if terms.plays_to_win else 0
            leads[index] += _lead(game, spec, terms, after, terms.side_of[me])
        if rng._uses() == uses:
            break
    best_fate = max(fates)
    best = max(leads[index] for index in range(len(options)) if fates[index] == best_fate)
    tied = [options[index] for index in range(len(options)) if fates[index] == best_fate and not leads[index] < best]
    return rng.choice(tied)  # type: ignore[no-any-return]


def _until_shown(game: Rules, spec: Any, terms: Terms, s: Any, move: int, luck: int) -> None:
    """A secret choice brings nothing until the others have made theirs. The same `luck` gives the same ones."""
    secrecy, rng = new_secrecy(s, game.to_move(spec, s)), Rng(key=luck)
    make_move(game, spec, terms, s, move, rng, secrecy)
    play_blind_moves(game, spec, terms, s, rng, secrecy, False)


def _lead(game: Rules, spec: Any, terms: Terms, s: Any, side: int) -> float:
    """Where rivals always share a score, the score itself must still count."""
    own = side_standing(game, spec, terms, s, side)
    if not terms.plays_to_win:
        return own
    others = (side_standing(game, spec, terms, s, other) for other in range(terms.sides) if other != side)
    return own - _RIVALRY * max(others, default=0.0)


_RIVALRY = 1 - 2**-10
_LUCKS = 2**62


@dataclass(frozen=True)
class OwnBot:
    """A designer's function. It gets a copy of the state, in which it sees only what its seat can."""

    choose: Choose
    sees_all: bool

    def __call__(self, game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> Any:
        seen = duplicate(s)
        if game.hides and not self.sees_all:
            game.imagine(spec, seen, game.to_move(spec, s), rng)
        return game.chosen(spec, s, seen, self.choose, rng)
