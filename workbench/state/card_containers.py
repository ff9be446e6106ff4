"""Piles of cards and counts in Python: lists that mirror the words which `cards` works on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, wraps
from numbers import Integral
from typing import Any, Self, SupportsIndex

from pydantic import BaseModel

from workbench.base.errors import brief, unknown
from workbench.compiler.kinds import CARD, KNOWERS, Cards
from workbench.state.cards import NO_CARD, CountsMethods, PileMethods
from workbench.state.containers import Array, Pile, whole_number
from workbench.state.knowledge import UNWATCHED

_HALF = 1 << KNOWERS - 1


@dataclass(frozen=True)
class CardSet(Cards):
    """What a pile can hold, with the words for its mistakes."""

    row_type: type = BaseModel

    pile_methods, counts_methods = PileMethods, CountsMethods

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {name: rank for rank, name in enumerate(self.ids)}

    def word_of(self, card: Any, name: str) -> int:
        if not self.of:
            is_whole = isinstance(card, Integral) or (isinstance(card, float) and card.is_integer())
            return int(card) & CARD if is_whole and -_HALF <= card < _HALF else NO_CARD
        if isinstance(card, str):
            if card not in self.ranks:
                raise LookupError(f"{name}: {unknown(f'id in spec.{self.of}', card, self.ids)}")
            return self.ranks[card]
        return self.ranks.get(card.id, NO_CARD) if isinstance(card, self.row_type) else NO_CARD  # type: ignore[attr-defined]

    def misfit(self, card: Any, name: str) -> TypeError:
        wanted = f"rows of spec.{self.of}" if self.of else "whole numbers of up to 14 digits"
        return TypeError(f"{name} takes {wanted}, not {brief(card)}")


class Holder:
    """`State._holders` says where it lies, and who sees it."""

    _offset = _aside = UNWATCHED
    _sight = 0


def _mirrored(method: Callable[..., Any]) -> Any:
    @wraps(method)
    def change(self: "CardPile", *given: Any, **named: Any) -> Any:
        try:
            return method(self, *given, **named)
        finally:
            self._mirror()

    return change


class CardPile(Holder, Pile):
    """`_rows` are its table's, in the order of their ids."""

    def __init__(self, name: str, capacity: int, cards: CardSet) -> None:
        super().__init__(name, capacity)
        self._raw, self._cards = Pile(name, capacity), cards
        self._rows: tuple[Any, ...] = ()

    def _card_of(self, word: int) -> Any:
        if not self._cards.of:
            return ((word & CARD) ^ _HALF) - _HALF
        if not self._rows:
            raise TypeError(f"{self._name} holds rows, so it must be a part of the game's own state")
        return self._rows[word & CARD]

    def _mirror(self) -> None:
        list.__setitem__(self, slice(None), list(map(self._card_of, list.__iter__(self._raw))))

    def _take(self, other: Any) -> None:
        self._rows = other._rows or self._rows
        list.__setitem__(self._raw, slice(None), other._raw)
        list.__setitem__(self, slice(None), other)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return _SavedPile, (list(self),), {"_raw": list(self._raw), "_rows": self._rows}

    def _mask(self, seat: int, mask: Any) -> None:
        for place in range(len(self)):
            if not self.is_known(place, seat):
                list.__setitem__(self, place, mask)
                self._raw[place] = CARD
        if any(card is mask for card in self):
            self.__class__ = _MaskedPile

    def is_known(self, place: int, seat: int) -> bool:
        """Whether the seat has been shown the card at that place, or watched it go there."""
        return bool(self._raw[place] >> KNOWERS + seat & 1)

    insert, extend, pop, remove, clear, reverse, sort, _set, _shuffle = (
        _mirrored(getattr(PileMethods, name))
        for name in ("insert", "extend", "pop", "remove", "clear", "reverse", "sort", "_set", "_shuffle")
    )
    show, __contains__, count, index = (
        getattr(PileMethods, name) for name in ("show", "__contains__", "count", "index")
    )

    def append(self, card: Any, /) -> None:
        PileMethods.append(self, card)
        list.append(self, self._card_of(self._raw[-1]))

    @_mirrored
    def __setitem__(self, index: Any, value: Any) -> None:
        if index == slice(None):
            PileMethods._replace(self, value)
        elif isinstance(index, slice):
            self._raw[index] = self._words_of(value)
        else:
            PileMethods._set(self, index, value)

    def _words_of(self, cards: Iterable[Any]) -> list[int]:
        cards = list(cards)
        words = [self._cards.word_of(card, self._name) for card in cards]
        if NO_CARD in words:
            raise self._cards.misfit(cards[words.index(NO_CARD)], self._name)
        return words

    @_mirrored
    def __delitem__(self, index: Any) -> None:
        if isinstance(index, slice):
            del self._raw[index]
        else:
            self.pop(index)

    def __imul__(self, times: SupportsIndex, /) -> Self:
        self[:] = list(self) * times
        return self


class _SavedPile(list[Any]):
    """All that `_take` needs."""


class _MaskedPile(CardPile):
    """It is searched by its cards and not by its words, so that a mask can refuse."""

    def count(self, card: Any, /) -> int:
        wanted = self._cards.word_of(card, self._name)
        return list.count(self, self._card_of(wanted)) if wanted != NO_CARD else 0

    def __contains__(self, card: Any, /) -> bool:
        return self.count(card) > 0


class Counts(Holder, Array):
    """A whole number for each row of a table. It is indexed by a row, or by its id."""

    def __init__(self, name: str, start: int, cards: CardSet) -> None:
        super().__init__(name, whole_number, [start] * len(cards.ids))
        self._cards = cards

    @property
    def ids(self) -> tuple[str, ...]:
        return self._cards.ids

    @property
    def _raw(self) -> Any:
        return _ByPlace(self)

    def __getitem__(self, card: Any) -> Any:
        return CountsMethods._get(self, card)

    def __setitem__(self, card: Any, count: Any) -> None:
        CountsMethods._set(self, card, count)

    def __repr__(self) -> str:
        return repr(dict(zip(self.ids, self, strict=True)))


@dataclass
class _ByPlace:
    counts: Counts

    def __getitem__(self, place: int) -> Any:
        return list.__getitem__(self.counts, place)

    def __setitem__(self, place: int, count: Any) -> None:
        Array.__setitem__(self.counts, place, count)
