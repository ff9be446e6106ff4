"""What one seat can see of a state, and whether it saw a move."""

from collections import Counter
from contextlib import suppress
from typing import Any

from workbench.core.board.scene import FACE_DOWN
from workbench.core.errors import SpecError
from workbench.state.fields import Leaf
from workbench.state.model import leaves_of

_MOST_TRIED = 200


def has_secrets(state: Any) -> bool:
    return bool(getattr(state, "_has_secrets", False))


def as_seen_by(game: Any, state: Any, seat: int, mask: Any = FACE_DOWN) -> Any:
    """A copy with `mask` in the place of each card and value that the seat cannot see."""
    seen = game.copy(state)
    for leaf in _unseen(state, seat):
        # Written past the fields' own checks, which allow only numbers.
        if leaf.slot.is_pile:
            pile = leaf.inside(seen)
            list.__setitem__(pile, slice(None), [mask] * len(pile))
            continue
        holder, last = Leaf(leaf.path[:-1], 0, leaf.slot).inside(seen), leaf.path[-1]
        if isinstance(last, int):
            list.__setitem__(holder, last, mask)
        else:
            vars(holder)[last] = mask
    return seen


def is_unseen_move(game: Any, spec: Any, before: Any, move: int, seat: int) -> bool:
    """Whether the move put something of the mover's choosing where `seat` cannot see it.

    That is a card laid face down, or a sealed bid. To play a card openly and draw another is neither.
    """
    if not has_secrets(before):
        return False
    mover, legal, afters = game.seat_to_move(spec, before), game.legal_moves(spec, before), {}
    for each in dict.fromkeys([move, *legal[:_MOST_TRIED]]):
        with suppress(SpecError):
            game.step(spec, after := game.copy(before), each)
            afters[each] = after
    if move not in afters:
        return True
    views = {each: _view(after, seat) for each, after in afters.items()}
    alike = [each for each in afters if views[each] == views[move]]
    writes = {each: _hidden_writes(before, afters[each], mover, seat) for each in alike}
    cards_laid, _ = writes[move]
    return any(map(any, writes.values())) and (len(alike) > 1 or len(legal) == 1 or cards_laid == 1)


def _unseen(state: Any, seat: int) -> list[Leaf]:
    return [leaf for leaf in leaves_of(type(state)) if not leaf.is_seen_by(seat)] if has_secrets(state) else []


def _view(state: Any, seat: int) -> list[Any]:
    return [
        leaf.inside(state) if leaf.is_seen_by(seat) else len(leaf.inside(state))
        for leaf in leaves_of(type(state))
        if leaf.is_seen_by(seat) or leaf.slot.is_pile
    ]


def _hidden_writes(before: Any, after: Any, mover: int, seat: int) -> tuple[int, int]:
    """How many cards and how many values. A card drawn blind, or moved from an open pile, does not count."""
    gained, lost = Counter[int](), Counter[int]()
    values = 0
    for leaf in leaves_of(type(before)):
        old, new = leaf.inside(before), leaf.inside(after)
        if not leaf.slot.is_pile:
            values += old != new and not leaf.is_seen_by(seat)
            continue
        if not leaf.is_seen_by(seat):
            gained += Counter(new) - Counter(old)
        if leaf.is_seen_by(seat) or not leaf.is_seen_by(mover):
            lost += Counter(old) - Counter(new)
    return (gained - lost).total(), values
