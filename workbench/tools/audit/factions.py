"""Each seat's faction, deck or character. They must change seats, or a strong one would pass for a strong seat."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from workbench.base.errors import SpecError
from workbench.game.contests import entrant_name
from workbench.game.sides import Sides
from workbench.spec.model import Spec
from workbench.turns.game import TurnGame

_NUMBERED = re.compile(r"(\D*)(\d)(\D*)")
_PROBES, _LONGEST_PROBE = 30, 300  # chosen


@dataclass(frozen=True)
class Factions:
    """`names` has one for each side. In `specs[n]`, each side has the faction of the side n places after it."""

    paths: list[str]
    names: list[str]
    specs: list[Spec]


def factions_of(game: TurnGame, spec: Spec, sides: Sides) -> Factions | None:
    """Names that the spec gives to each seat or team. A number for each is left alone, as it may be a handicap."""
    found = [by_side for paths in _candidates(spec) if (by_side := _by_side(game, spec, sides, paths))]
    if not found:
        return None
    by_side = [[path for each in found for path in each[side]] for side in range(sides.count)]
    try:
        specs = [_rotated(spec, by_side, places) for places in range(sides.count)]
    except SpecError:
        return None
    names = [" + ".join(entrant_name(spec.get(path)) for path in paths) for paths in by_side]
    return Factions([path for paths in by_side for path in paths], names, specs)


def _candidates(model: Any, prefix: str = "") -> Iterator[list[str]]:
    """Lists of names, as `picks`, and fields that differ by a digit, as `faction_0` and `faction_1`."""
    numbered = defaultdict(list)
    for name, value in model:
        if isinstance(value, tuple | list) and all(isinstance(each, str | Enum) for each in value):
            yield [f"{prefix}{name}.{place}" for place in range(len(value))]
        elif isinstance(value, str | Enum) and (parts := _NUMBERED.fullmatch(name)):
            numbered[parts[1], parts[3]].append(prefix + name)
        elif hasattr(type(value), "model_fields"):
            yield from _candidates(value, f"{prefix}{name}.")
    yield from map(sorted, numbered.values())


def _by_side(game: TurnGame, spec: Spec, sides: Sides, paths: list[str]) -> list[list[str]] | None:
    """Each side's paths, if swapping them changes the game, and any that are left over do not."""
    if len(paths) >= sides.seats and len(set(map(len, sides.members))) == 1:
        by_side, spare = [[paths[seat] for seat in seats] for seats in sides.members], paths[sides.seats :]
    elif len(paths) == sides.count:
        by_side, spare = [[path] for path in paths], []
    else:
        return None
    try:
        usual, rotated = _random_play(game, spec), _rotated(spec, by_side, 1)
        if game.sides_for(rotated) != game.sides_for(spec) or _random_play(game, rotated) == usual:
            return None
    except SpecError:
        return None
    for path in paths[:2] if spare else ():
        try:
            if _random_play(game, spec.change(dict.fromkeys(spare, spec.get(path)))) != usual:
                return None  # a deck or a map
        except SpecError:
            break  # no two seats may pick the same
    return by_side


def _rotated(spec: Spec, by_side: Sequence[Sequence[str]], places: int) -> Spec:
    sources = [*by_side[places:], *by_side[:places]]
    pairs = (pair for own, other in zip(by_side, sources, strict=True) for pair in zip(own, other, strict=True))
    return spec.change({path: spec.get(source) for path, source in pairs})


def _random_play(game: TurnGame, spec: Spec) -> list[Any]:
    played = game.runs_of(spec, "random").play(np.arange(1, _PROBES + 1), cut_at=min(_LONGEST_PROBE, game.max_moves))
    return [played.length.tolist(), played.scores.tolist()]
