"""The moves of a flow, each a question's text with one option. Trial games find them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from workbench.compiler.primitives import TEXTS, Atom, atom_of
from workbench.flows.numbering import (
    KNOWN,
    LOG_END,
    MASK,
    MOST_OPTIONS,
    MOVES,
    SPARES,
    TABLE,
    keyed,
    log_limit,
    slot_for,
)
from workbench.game.replays.move_names import distinct
from workbench.spec.fields import Rows

# Chosen.
_MOST_KNOWN, _FEWEST_SPARES = 15_000, 16
_LONGEST_RANGE, _SMALL_PRODUCT, _SPARSEST_PRODUCT = 400, 400, 6
_MOST_FIXED_AMOUNTS, _SPARES_FOR_AMOUNTS = 8, 256  # better play may get much more gold to bid than trial games did

_SPARE = "(rare option "
Atoms = tuple[tuple[int, int], ...]


@dataclass(eq=False)
class Catalog:
    """`names` has the spare numbers too. `moves` are the options of the others, as JSON."""

    words: NDArray[np.int64]
    names: list[str] = field(default_factory=list)
    moves: list[Any] = field(default_factory=list)
    has_no_secrets: bool = False
    """Its flow has been searched for a secret in a variable."""


def _new_words(known: int, spares: int, is_open: bool = False) -> NDArray[np.int64]:
    size = 8 << known.bit_length()
    words = np.zeros(TABLE + size * (4 if is_open else 1), np.int64)
    words[[MOVES, SPARES, MASK, LOG_END]] = known + spares, spares, size - 2, (TABLE + size) * is_open
    assert not is_open or log_limit(words) < len(words)
    return words


BLANK = Catalog(_new_words(0, MOST_OPTIONS + 1))
"""For play by hand, which needs no numbers."""


def open_catalog() -> Catalog:
    return Catalog(_new_words(_MOST_KNOWN, MOST_OPTIONS + 1, is_open=True))


def closed(found: Catalog, spec: Any, widest: int) -> Catalog:
    """The options that trial games suggest, in an order that no sheet affects. A question had up to `widest`."""
    entries = sorted(_completed(_spelt_in(found.words), spec), key=_order)
    amounts = {word for _, atoms in entries for tag, word in atoms if tag == Atom.WHOLE}
    fewest = _SPARES_FOR_AMOUNTS if len(amounts) > _MOST_FIXED_AMOUNTS else _FEWEST_SPARES
    spares = min(MOST_OPTIONS + 1, max(fewest, 2 * widest))
    words, moves = _new_words(len(entries), spares), [_as_json(iter(atoms)) for _, atoms in entries]
    for number, (text, atoms) in enumerate(entries):
        slot = slot_for(words, key := reduce(lambda key, atom: keyed(key, *atom), atoms, text) | 1)
        words[slot : slot + 2] = key, number
    words[KNOWN] = len(entries)
    names = [move_name(TEXTS[text], move) for (text, _), move in zip(entries, moves, strict=True)]
    return Catalog(words, distinct([*names, *(f"{_SPARE}{n + 1})" for n in range(spares))]), moves)


def _spelt_in(words: NDArray[np.int64]) -> Iterator[tuple[int, Atoms]]:
    at = TABLE + int(words[MASK]) + 2
    while at < words[LOG_END]:
        text, end, *atoms = words[at : words[at + 1]].tolist()
        yield text, tuple(zip(atoms[::2], atoms[1::2], strict=True))
        at = end


def _completed(entries: Iterator[tuple[int, Atoms]], spec: Any) -> list[tuple[int, Atoms]]:
    """A question that has offered one row may offer any. So too for the numbers between, and for a tuple's parts."""
    alike = defaultdict[Any, list[Atoms]](list)
    for text, atoms in entries:
        alike[text, *(atom if atom[0] == Atom.TUPLE else atom[0] for atom in atoms)].append(atoms)
    tables = [set(map(atom_of, rows)) for _, rows in spec if isinstance(rows, Rows)]
    done, room = list[tuple[int, Atoms]](), _MOST_KNOWN - sum(map(len, alike.values()))
    for (text, *_), seen in sorted(alike.items(), key=lambda each: _order((each[0][0], min(each[1])))):
        columns = [set(column) for column in zip(*seen, strict=True)]
        most = min(room + len(seen), max(_SMALL_PRODUCT, _SPARSEST_PRODUCT * len(seen)))
        tries = [_filled(column, tables) for column in columns], columns
        full = next((list(product(*each)) for each in tries if math.prod(map(len, each)) <= most), seen)
        done, room = done + [(text, atoms) for atoms in full], room + len(seen) - len(full)
    return done


def _filled(column: set[tuple[int, int]], tables: list[set[tuple[int, int]]]) -> set[tuple[int, int]]:
    (tag, low), (_, high) = min(column), max(column)
    if tag == Atom.BOOL or (tag == Atom.WHOLE and high - low < min(_LONGEST_RANGE, 4 * len(column))):
        return {(tag, word) for word in (range(2) if tag == Atom.BOOL else range(low, high + 1))}
    return column.union(*(rows for rows in tables if rows & column))


def _order(entry: tuple[int, Atoms]) -> Any:
    plain = Atom.NONE, Atom.BOOL, Atom.WHOLE, Atom.TUPLE
    return TEXTS[entry[0]], [(tag, word, "") if tag in plain else (tag, 0, TEXTS[word]) for tag, word in entry[1]]


def _as_json(atoms: Iterator[tuple[int, int]]) -> Any:
    match next(atoms):
        case Atom.TUPLE, count:
            return [_as_json(atoms) for _ in range(count)]
        case Atom.NONE, _:
            return None
        case tag, word:
            return bool(word) if tag == Atom.BOOL else word if tag == Atom.WHOLE else TEXTS[word]


def as_json(option: Any) -> Any:
    """An option as a move is saved: a row by its id, an enum's member by its name, and a tuple as a list."""
    if isinstance(option, tuple | list):
        return list(map(as_json, option))
    if isinstance(option, Enum | BaseModel):
        return option.name if isinstance(option, Enum) else getattr(option, "id", option)
    return option.item() if isinstance(option, np.generic) else option


def moves_of(options: Sequence[Any]) -> list[Any]:
    """A string may spell another option's id, and is then numbered."""
    moves = list(map(as_json, options))
    spellings = list(map(repr, moves))
    return [move if old == new else new for move, old, new in zip(moves, spellings, distinct(spellings), strict=True)]


def label_of(move: Any, is_part: bool = False) -> str:
    if isinstance(move, list):
        parts = ", ".join(label_of(part, True) for part in move)
        return f"({parts})" if is_part else parts or "none"
    return "none" if move is None else ("no", "yes")[move] if isinstance(move, bool) else str(move)


def is_spare(name: str) -> bool:
    """Such a move is another option in each question, so nothing can be said of it."""
    return name.startswith(_SPARE)


def question_in(name: str) -> str:
    """The "Dive for:" of "Dive for: pearl", or else nothing."""
    return name[: max(name.rfind(": "), name.rfind("? ")) + 1]


def move_name(text: str, move: Any) -> str:
    text = text.rstrip(":. ")
    return f"{text}{' ' if text.endswith('?') else ': ' * bool(text)}{label_of(move)}"
