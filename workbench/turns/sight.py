"""What one seat can see of a state, and whether it saw a move."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from workbench.base.errors import SpecError
from workbench.draw.default_board.scene import FACE_DOWN, FaceDown
from workbench.flows.catalog import as_json
from workbench.state.containers import Array
from workbench.state.fields import Leaf
from workbench.state.model import leaves_of

_MOST_TRIED, _MOST_ASKED = 200, 12  # chosen: of all moves, and of a flow's options


class _Unreadable(FaceDown):
    """Even to compare it is an error, which shows that a score depends on it."""

    def __eq__(self, other: object) -> bool:
        return self._refuse()

    __hash__ = None  # type: ignore[assignment]


def _read(value: Any) -> Any:
    return value._refuse() if isinstance(value, _Unreadable) else value


class _GuardedArray(Array):
    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return list(map(_read, found)) if isinstance(index, slice) else _read(found)

    def __iter__(self) -> Iterator[Any]:
        return map(_read, super().__iter__())

    def __reversed__(self) -> Iterator[Any]:
        return map(_read, super().__reversed__())


@lru_cache(maxsize=64)
def _guarded(kind: type) -> type:
    def read(self: Any, name: str) -> Any:
        return _read(object.__getattribute__(self, name))

    return _GuardedArray if kind is Array else type(kind.__name__, (kind,), {"__getattribute__": read})


def has_secrets(state: Any) -> bool:
    return bool(getattr(state, "_has_secrets", False))


def as_seen_by(game: Any, state: Any, seat: int, mask: Any = FACE_DOWN) -> Any:
    """A copy with `mask` in the place of each card and value that the seat cannot see."""
    seen = game.copy(state)
    if (paused := getattr(seen, "_paused", None)) and seat != seen._asked:
        seen._paused = paused._replace(question=paused.question._replace(text=seen._text, options=[]))
    for leaf in _unseen(state, seat):
        # Written past the fields' own checks, which allow only numbers.
        if leaf.slot.is_pile:
            leaf.inside(seen)._mask(seat, mask)
            continue
        holder, last = _holder(leaf, seen), leaf.path[-1]
        if isinstance(last, int):
            list.__setitem__(holder, last, mask)
        else:
            vars(holder)[last] = mask
    return seen


def as_known_to(game: Any, state: Any, seat: int) -> Any:
    """As the seat sees it, but to use what it cannot see is an error.

    No stand-in can refuse a test with `is`, so a hidden value cannot even be read from what holds it.
    """
    if not has_secrets(state):
        return state
    seen = as_seen_by(game, state, seat, _Unreadable())
    holders = [_holder(leaf, seen) for leaf in _unseen(state, seat) if not leaf.slot.is_pile]
    for holder in {id(each): each for each in holders}.values():
        object.__setattr__(holder, "__class__", _guarded(type(holder)))  # type: ignore[arg-type]
    return seen


def _holder(leaf: Leaf, state: Any) -> Any:
    return Leaf(leaf.path[:-1], 0, leaf.slot).inside(state)


def is_unseen_move(game: Any, spec: Any, before: Any, move: Any, seat: int) -> bool:
    """Whether the move put something of the mover's choosing where `seat` cannot see it.

    That is a card laid face down, or a sealed bid. To play a card openly and draw another is neither.
    """
    if not has_secrets(before):
        return False
    mover, legal = game.seat_to_move(spec, before), game.legal_moves(spec, before)

    def after(made: Any) -> Any:
        with suppress(SpecError):
            game.step(spec, state := game.copy(before), made)
            return state
        return None

    if getattr(before, "_is_together", False) or (true := after(move)) is None:
        return True
    if (question := game.question(spec, before)) and _stays_unseen(question, move, before, true, seat):
        return True
    first = max(0, legal.index(move) - _MOST_ASKED // 2) if question else 0
    tried = legal[first : first + (_MOST_ASKED if question else _MOST_TRIED)]
    view, others = _view(true, seat), filter(None, (after(each) for each in tried if each != move))
    alike = [true, *(each for each in others if _view(each, seat) == view)]
    writes = [_hidden_writes(before, each, mover, seat) for each in alike]
    return any(map(any, writes)) and (len(alike) > 1 or len(legal) == 1 or writes[0][0] == 1)


def _stays_unseen(question: Any, move: Any, before: Any, after: Any, seat: int) -> bool:
    """It is a choice among cards that `seat` cannot see, and the card does not come into the open."""
    ids = [getattr(option, "id", None) for option in question.options if option is not None]
    known = {card.id for leaf in _unseen(before, seat) if leaf.owner == question.seat for card in _rows(leaf, before)}
    if move is None or not known.issuperset(ids):
        return False

    def in_sight(state: Any) -> list[Any]:
        seen = [leaf for leaf in _declared(state) if leaf.is_seen_by(seat)]
        piles = [[card.id for card in _rows(leaf, state)].count(move) for leaf in seen]
        return [*piles, *(leaf.inside(state) for leaf in seen if leaf.path[-1] == move)]

    return in_sight(before) == in_sight(after)


def _rows(leaf: Leaf, state: Any) -> list[Any]:
    held = leaf.inside(state) if leaf.slot.cards and leaf.slot.cards.of else None
    return held if isinstance(held, list) else [held] * (held is not None)


def _declared(state: Any) -> list[Leaf]:
    return [leaf for leaf in leaves_of(type(state)) if not leaf.name.startswith("_")]


def _unseen(state: Any, seat: int) -> list[Leaf]:
    return [leaf for leaf in leaves_of(type(state)) if not leaf.is_seen_by(seat)] if has_secrets(state) else []


def _view(state: Any, seat: int) -> list[Any]:
    return [
        leaf.inside(state) if leaf.is_seen_by(seat) else len(leaf.inside(state))
        for leaf in _declared(state)
        if leaf.is_seen_by(seat) or leaf.slot.is_pile
    ] + [getattr(state, name, None) for name in ("_asked", "_text", "_sights")]


def _hidden_writes(before: Any, after: Any, mover: int, seat: int) -> tuple[int, int]:
    """How many cards and how many values. A card drawn blind, or moved from an open pile, does not count."""
    gained, lost = Counter[int](), Counter[int]()
    values = 0
    for leaf in _declared(before):
        old, new = leaf.inside(before), leaf.inside(after)
        if not leaf.slot.is_pile:
            values += old != new and not leaf.is_seen_by(seat)
            continue
        old, new = as_json(old), as_json(new)
        if not leaf.is_seen_by(seat):
            gained += Counter(new) - Counter(old)
        if leaf.is_seen_by(seat) or not leaf.is_seen_by(mover):
            lost += Counter(old) - Counter(new)
    return (gained - lost).total(), values
