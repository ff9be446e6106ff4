"""Trial games, which find a flow's moves and any secret in its variables. They run as machine code or as Python."""

from typing import Any

from workbench.base.errors import SpecError
from workbench.bots.rules import Terms, any_legal
from workbench.bots.secrecy import hashes_of, known_to
from workbench.compiler.primitives import duplicate, in_machine_code, overwrite
from workbench.flows.paused import chain_of, pickled, unpickled
from workbench.state.chance import Rng

QUESTIONS, OPTIONS, WIDEST, TRIES = range(4)
"""The words of a tally. From TRIES on, it says how often each move has been made."""
_LONGEST, _TWIN_LIFE = 1_000, 12  # chosen


def explore(game: Any, spec: Any, terms: Terms, seed: int, tally: Any) -> int:
    """One game, in which half the moves are the least tried. That gets further than chance alone."""
    s, rng, own = game.state_type(), Rng(), Rng()
    rng._restart(seed, 0)
    own._restart(seed, -1)
    game.begin(spec, s, rng)
    for _ in range(_LONGEST):
        if game.over(spec, s):
            break
        move, is_curious = any_legal(game, spec, terms, s, own), own.below(2)
        for other in game.listed(s):
            move = other if is_curious and tally[TRIES + other] < tally[TRIES + move] else move
        tally[QUESTIONS], tally[OPTIONS] = tally[QUESTIONS] + 1, tally[OPTIONS] + s._offered
        tally[WIDEST], tally[TRIES + move] = max(int(tally[WIDEST]), s._offered), tally[TRIES + move] + 1
        game.apply(spec, s, move, rng)
    return 0


def meets_secret(game: Any, spec: Any, terms: Terms, seed: int, tally: Any) -> int:
    """One game beside a twin, in which a card, a draw or a secret choice is another.

    If the two look the same to a seat that is asked, and their variables differ, then one of those holds a secret.
    """
    s, twin, rng, luck, own = game.state_type(), game.state_type(), Rng(), Rng(), Rng()
    me, is_choice = seed % terms.players, False
    rng._restart(seed, 0)
    own._restart(seed, -1)
    overwrite(luck, rng)
    game.begin(spec, s, rng)
    game.begin(spec, twin, _nudged(luck, rng, own))
    for _ in range(_LONGEST):
        if game.over(spec, s):
            break
        tally[QUESTIONS] += 1
        move = other = any_legal(game, spec, terms, s, own)
        is_alike, is_nudged = _look_alike(game, terms, s, twin, me, is_choice), False
        if is_alike and s._asked == me and _variables_differ(game, s, twin):
            return 1
        if is_alike and not game.legal(spec, twin, move):  # another card of a hand would do as well
            other, is_alike = any_legal(game, spec, terms, twin, own), s._offers_cards
        if not is_alike or own.below(_TWIN_LIFE) == 0:
            overwrite(twin, s)
            is_nudged = own.below(2) == 0
            is_choice = not is_nudged and s._asked != me
            other = any_legal(game, spec, terms, s, own) if is_choice else move
            if game.hides and not (is_nudged or is_choice):
                game.imagine(spec, twin, me, own)
        overwrite(luck, rng)
        game.advance(spec, terms, s, move, rng)
        game.advance(spec, terms, twin, other, _nudged(luck, rng, own) if is_nudged else luck)
    return 0


def _nudged(before: Rng, after: Rng, own: Rng) -> Rng:
    """It gives the numbers that led from the one to the other, but for one."""
    made, opened = duplicate(after), before.opened
    for number in range(-1, made.opened):
        first = before.drawn if number < 0 else before.streams[number].drawn if number < opened else 0
        stream = made if number < 0 else made.streams[number]
        stream.nudged = first + 1 + own.below(max(1, stream.drawn - first))
        stream.drawn = first
    return made  # type: ignore[no-any-return]


def _look_alike(game: Any, terms: Terms, s: Any, twin: Any, me: int, is_choice: bool) -> bool:
    """A choice that leaves nothing hidden different was made in the open."""
    (seen, _, hidden), (other_seen, _, other_hidden) = hashes_of(terms, s, me), hashes_of(terms, twin, me)
    if (
        seen != other_seen
        or known_to(terms, s, me) != known_to(terms, twin, me)
        or (is_choice and hidden == other_hidden)
    ):
        return False
    return s._asked != me or (s._wording == twin._wording and list(game.listed(s)) == list(game.listed(twin)))


def _variables_differ(game: Any, s: Any, twin: Any) -> bool:
    """Machine code can only suspect it. Python names the variable."""
    if in_machine_code():
        return list(s._frames) != list(twin._frames)
    rng, kept = Rng(), list[Any]()

    def spelt(value: Any, state: Any) -> bytes:
        return pickled(value, (state, rng), game.script.fixed, kept)

    for ours, theirs in zip(chain_of(unpickled(s, rng)), chain_of(unpickled(twin, rng)), strict=False):
        pairs = zip(ours.variables(), theirs.variables(), strict=False) if ours.pause is theirs.pause else ()
        differing = [name for (name, value), (_, other) in pairs if spelt(value, s) != spelt(other, twin)]
        if differing or ours.pause is not theirs.pause:
            named = [f"`{name.removeprefix('$')}`" for name in differing if name.removeprefix("$").isidentifier()]
            what = named[0] if named else "a loop's list or a value" if differing else "which line asks"
            raise SecretInVariable(
                f"{what} is not known to seat {s._asked}, and is kept across the question at {ours.place}, where a bot "
                "that looks ahead would read it. If it is a secret, keep it in a hidden pile or field. If not, put "
                "it in a public field, or in the question's text"
            )
    return False


class SecretInVariable(SpecError):
    pass
