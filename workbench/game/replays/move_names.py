"""A move that is given as an index is kept by its name, since an edit to a sheet or to the rules can shift indexes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral

from workbench.game.interface import Move

Legend = dict[str, str]
"""In a saved file: the name that each index in it had."""


class _Named(str):
    """Was given as an index, and is given back as one."""

    __slots__ = ()


def distinct(names: Sequence[str]) -> list[str]:
    """A repeated name is numbered: "strike", "strike #2"."""
    taken, seen, found = set(names), Counter[str](), []
    if len(taken) == len(names):
        return list(names)
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} #{seen[name]}" in taken:
            seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return found


def index_in(names: Sequence[str], move: Move) -> int | None:
    is_index = isinstance(move, Integral) and not isinstance(move, bool) and 0 <= int(move) < len(names)
    return int(move) if is_index else None


def by_name(moves: Iterable[Move], names: Sequence[str]) -> list[Move]:
    return [move if (index := index_in(names, move)) is None else _Named(names[index]) for move in moves]


def as_given(moves: Iterable[Move], names: Sequence[str]) -> list[Move]:
    """Undoes `by_name`, with the indexes that the names have now. A move that is gone stays a name."""
    indexes = {name: index for index, name in enumerate(names)}
    return [indexes.get(move, str(move)) if isinstance(move, _Named) else move for move in moves]


def legend_of(moves: Iterable[Move], names: Sequence[str]) -> Legend:
    used = {index for move in moves if (index := index_in(names, move)) is not None}
    return {str(index): names[index] for index in sorted(used)}


def by_legend(move: Move, legend: Mapping[str, str]) -> Move:
    return _Named(legend[str(move)]) if type(move) is int and str(move) in legend else move
