"""What a rule may speak of, and what its numbers stand for."""

import random
from collections import defaultdict
from enum import Enum
from typing import Any

from workbench.flows.paused import chain_of, unpickled
from workbench.learning.encoding import EVERY_SEAT, Encoding, Feature
from workbench.learning.inputs import BIT, COUNT, REAL, TOP, WHOLE
from workbench.state.chance import Rng
from workbench.state.model import ASIDE, leaves_of
from workbench.turns.game import TurnGame

HELD = "_held."
_MOST_FEATURES, _GAMES, _QUESTIONS = 400, 6, 80  # chosen


def obscurity(feature: Feature) -> float:
    """What a condition on it costs, beside the price of a rule. All are chosen."""
    is_others = "+" in feature.name and "+0" not in feature.name
    usual = {"": 0.8, "is set": 0.8, "all": 0.9, "count": 1.2, "length": 1.5}.get(feature.part, 3)
    is_inner = any(step.isdigit() for step in feature.name.split(".")[:-1])  # as in foes[1].hp
    return usual * (2 if is_inner or (is_others and feature.part) or feature.name.startswith(HELD) else 1)


def shape_of(name: str) -> str:
    """A path without its indexes, which is the same for each seat."""
    return ".".join("#" if step.lstrip("+").isdigit() else step for step in name.split("."))


class Subjects:
    """`features` can be put in words. `values` names each number of a field that holds a row or the like, by shape."""

    def __init__(self, game: TurnGame, spec: Any, encoding: Encoding) -> None:
        leaves = leaves_of(game._seen_type(spec))
        rows = (leaf for leaf in leaves if leaf.slot.cards and leaf.slot.fit)
        self.values = {shape_of(leaf.name): ["None", *leaf.slot.cards.ids] for leaf in rows if leaf.slot.cards}
        variables = _variables(game, spec) if game._asks else {}
        self.values |= {name: values for name, values in variables.items() if values}
        once: dict[Any, Feature] = {}
        for each in encoding.features:
            # Text is only a hash, the sum of all public piles means nothing, and the kit's own fields mean little.
            is_ours = each.name.startswith("_") and not (each.name.startswith(ASIDE) and each.part == "unseen")
            if each.name and each.how in (WHOLE, COUNT, REAL, BIT, TOP) and (each.name in variables or not is_ours):
                had = once.get(each[:3], each)  # each seat may have its own copy
                low, high, is_named = min(had.low, each.low), max(had.high, each.high), each.name in self.values
                once[each[:3]] = each._replace(
                    viewer=EVERY_SEAT, low=low, high=high, is_ordered=each.is_ordered and not is_named
                )
        self.features = sorted(once.values(), key=obscurity)[:_MOST_FEATURES]


def _variables(game: TurnGame, spec: Any) -> dict[str, list[str]]:
    """A flow's variables have no declared types, so random games find them. A whole number's values need no names."""
    rows, luck = game._seen_type(spec)._sizes.rows_in(spec), random.Random(1)
    kinds = defaultdict[str, set[tuple[str, ...]]](set)
    for seed in range(1, _GAMES + 1):
        s = game.reset(spec, seed)
        for _ in range(_QUESTIONS):
            if game.over(spec, s):
                break
            for name, value in (each for frame in chain_of(unpickled(s, Rng())) for each in frame.variables()):
                if isinstance(value, Enum):
                    kinds[name].add(("None", *type(value).__members__))
                elif isinstance(value, int):
                    kinds[name].add(("false", "true") if isinstance(value, bool) else ())
                elif any(value is row for row in rows):
                    kinds[name].add(("None", *(row.id for row in rows)))
            game.step(spec, s, luck.choice(game.legal_moves(spec, s)))
    return {HELD + name: list(*found) for name, found in kinds.items() if len(found) == 1}
