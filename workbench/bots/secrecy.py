"""Secret choices, such as sealed bids, in the games that a bot imagines.

A seat that chooses after another's secret choice can only imagine that choice, as a random one. So that the order of
the seats gives no edge, a bot likewise takes the others' choices to be random when they are secret from it, or are made
while its own is secret from them. A choice is secret if another would have looked the same.

A hidden value that the bot holds may be a choice from an earlier turn. So a choice whose result would show that value,
such as a guess at it, is random too.
"""

from typing import Any, NamedTuple

from workbench.bots.rules import Rules, Terms, any_legal, list_legal, seat_to_move
from workbench.compiler.kinds import CARD, KNOWERS
from workbench.compiler.primitives import duplicate, mixed, overwrite, words_of
from workbench.state.chance import Rng
from workbench.state.model import State

ONLOOKER = -2
"""It sees only what is public."""
_ROOM_TO_ADD = 24  # bits, so that the hashes of any number of cards add up within 64

# Chosen.
_MOST_COMPARED = 12
_MOST_BLIND_MOVES = 200
_ROUNDS_SURVEYED = 2


class Secret(State):
    is_near: bool
    holds_value: bool
    is_kept: bool
    """The bot has made a secret choice, and nothing has shown it yet."""
    rng: Rng
    """For trying a move with the luck that the true one gets."""


class Secrecy(NamedTuple):
    """`twin` is the game as it would be after another secret choice by `me`. The rest is room to work in."""

    me: int
    secret: Secret
    twin: Any
    trial: Any
    guessed: Any
    options: list[int]
    views: list[int]


def new_secrecy(s: Any, me: int) -> Secrecy:
    return Secrecy(me, Secret(), duplicate(s), duplicate(s), duplicate(s), [], [])


def look_for_secrets(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, secrecy: Secrecy, walks: int) -> None:
    """Most games have none near, and their search need not watch for one."""
    secret = secrecy.secret
    secret.holds_value = any(owner == secrecy.me and not is_pile for _, _, owner, is_pile in terms.secrets)
    secret.is_near = secret.holds_value or _meets_secret_choice(game, spec, terms, s, rng, secrecy, walks)


def _meets_secret_choice(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, secrecy: Secrecy, walks: int) -> bool:
    walked, own = secrecy.twin, duplicate(rng)  # the bot's own draws stay as they would be
    for _ in range(walks):
        overwrite(walked, s)
        game.imagine(spec, walked, secrecy.me, own)
        for _ in range(_ROUNDS_SURVEYED * terms.players):
            if game.over(spec, walked):
                break
            if has_secret_choice(game, spec, terms, walked, own, secrecy, ONLOOKER):
                return True
            game.apply(spec, walked, own.choice(secrecy.options), own)
    return False


def has_secret_choice(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, secrecy: Secrecy, seat: int) -> bool:
    """Whether two of the legal moves differ only in what `seat` cannot see."""
    options, views = list_legal(game, spec, terms, s, secrecy.options), secrecy.views
    views.clear()
    for place in places_near(mixed(rng.key, rng.drawn) % len(options), len(options)):
        view, rest = _view_after(game, spec, terms, s, options[place], rng, secrecy, seat)
        for earlier in range(0, len(views), 2):
            if views[earlier] == view and views[earlier + 1] != rest:
                return True
        views.append(view)
        views.append(rest)
    return False


def make_move(game: Rules, spec: Any, terms: Terms, s: Any, move: int, rng: Any, secrecy: Secrecy) -> None:
    """As `apply` does, and the twin follows for as long as it looks the same."""
    secret, twin = secrecy.secret, secrecy.twin
    if game.to_move(spec, s) == secrecy.me and _try_look_alike(game, spec, terms, s, move, rng, secrecy):
        overwrite(twin, secrecy.trial)
        secret.is_kept = True
    elif secret.is_kept and _can_follow(game, spec, s, twin, move):
        overwrite(secret.rng, rng)
        game.apply(spec, twin, move, secret.rng)
    else:
        secret.is_kept = False
    game.apply(spec, s, move, rng)
    secret.is_kept = secret.is_kept and _look_alike(terms, s, twin, ONLOOKER)


def play_blind_moves(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, secrecy: Secrecy, ahead: bool) -> None:
    """The others choose at random while the bot's choice is kept from them or, if it looks `ahead`, theirs from it."""
    for _ in range(_MOST_BLIND_MOVES):
        if game.over(spec, s) or (seat := seat_to_move(game, spec, terms, s)) == secrecy.me:
            return
        is_unaware = secrecy.secret.is_kept and _look_alike(terms, s, secrecy.twin, seat)
        if not (is_unaware or (ahead and _is_blind(game, spec, terms, s, rng, secrecy))):
            return
        make_move(game, spec, terms, s, any_legal(game, spec, terms, s, rng), rng, secrecy)


def _is_blind(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, secrecy: Secrecy) -> bool:
    if has_secret_choice(game, spec, terms, s, rng, secrecy, secrecy.me):
        return True
    if secrecy.secret.holds_value:
        options, guessed = secrecy.options, secrecy.guessed
        overwrite(guessed, s)
        game.imagine(spec, guessed, game.to_move(spec, s), rng)
        for place in places_near(rng.below(len(options)), len(options)):
            if _can_follow(game, spec, s, guessed, move := options[place]):
                expected = _view_after(game, spec, terms, guessed, move, rng, secrecy, ONLOOKER)[0]
                if expected != _view_after(game, spec, terms, s, move, rng, secrecy, ONLOOKER)[0]:
                    return True
    return False


def _can_follow(game: Rules, spec: Any, s: Any, twin: Any, move: int) -> bool:
    if game.over(spec, twin) or game.to_move(spec, twin) != game.to_move(spec, s):
        return False
    return game.legal(spec, twin, move)


def _try_look_alike(game: Rules, spec: Any, terms: Terms, s: Any, move: int, rng: Any, secrecy: Secrecy) -> bool:
    """If another move looks as this one does, `trial` is left as the state after it."""
    options = list_legal(game, spec, terms, s, secrecy.options)
    view, rest = _view_after(game, spec, terms, s, move, rng, secrecy, ONLOOKER)
    for place in places_near(options.index(move), len(options)):
        if options[place] != move:
            other_view, other_rest = _view_after(game, spec, terms, s, options[place], rng, secrecy, ONLOOKER)
            if other_view == view and other_rest != rest:
                return True
    return False


def places_near(middle: int, options: int) -> range:
    """Moves of one sort are usually numbered together."""
    first = max(0, min(middle - _MOST_COMPARED // 2, options - _MOST_COMPARED))
    return range(first, min(options, first + _MOST_COMPARED))


def _view_after(
    game: Rules, spec: Any, terms: Terms, s: Any, move: int, rng: Any, secrecy: Secrecy, seat: int
) -> tuple[int, int]:
    overwrite(secrecy.trial, s)
    overwrite(secrecy.secret.rng, rng)
    game.apply(spec, secrecy.trial, move, secrecy.secret.rng)
    return view_of(terms, secrecy.trial, seat)


def _look_alike(terms: Terms, s: Any, other: Any, seat: int) -> bool:
    return view_of(terms, s, seat)[0] == view_of(terms, other, seat)[0]


def view_of(terms: Terms, s: Any, seat: int) -> tuple[int, int]:
    """A hash of what the seat knows, and one of the rest. As in `redeal`, it knows which cards are left, not where."""
    seen, cards, rest = hashes_of(terms, s, seat)
    return seen ^ cards ^ known_to(terms, s, seat), rest


def hashes_of(terms: Terms, s: Any, seat: int) -> tuple[int, int, int]:
    """Of what the seat sees, of the cards that it does not in any order, and of all that it does not."""
    words, view, rest, cards, done = words_of(s), 0, 0, 0, 0
    for start, stop, owner, is_pile in terms.secrets:
        view, done = view ^ _hash(words, done, start), stop
        found = 0 if is_pile else _hash(words, start, stop)
        for place in range(start, start + words[start - 1] if is_pile else start):
            found ^= mixed(card := words[place] & CARD, place)
            cards += mixed(card, 1) >> _ROOM_TO_ADD if owner != seat else 0
        view, rest = (view ^ found, rest) if owner == seat else (view, rest ^ found)
    return view ^ _hash(words, done, terms.shown or len(words)), cards, rest


def known_to(terms: Terms, s: Any, seat: int) -> int:
    """A hash of the hidden cards that the seat knows, each with its pile."""
    if not (s._is_tracked and seat >= 0 and s._knowers >> seat & 1):
        return 0
    words, known = words_of(s), 0
    for start, _, owner, is_pile in terms.secrets:
        for place in range(start, start + words[start - 1] if is_pile and owner != seat else start):
            if words[place] >> KNOWERS + seat & 1:
                known += mixed(words[place] & CARD, start) >> _ROOM_TO_ADD
    return known


def _hash(words: Any, start: int, stop: int) -> int:
    found = 0
    for place in range(start, stop):
        if words[place]:
            found ^= mixed(words[place], place)
    return found
