"""A game whose true worths, synergies and best deck are set by its spec.

A run scores the sum of `count * gain - fade * count**2` over the items, plus `bonus` times the product of the counts
of each combo, plus normal noise. The random bot gets `careless` in place of `gain`. It wins above 0.
"""

import zlib
from math import prod
from typing import Annotated, ClassVar

import numpy as np
from pydantic import model_validator

from workbench import kit

Amount = Annotated[float, kit.Number(-1e6, 1e6)]


class Item(kit.Model):
    id: kit.Id
    name: str = ""
    count: Annotated[int, kit.Number(0, 40)] = 0
    share: Annotated[float, kit.Number(0, 100)] = 0
    owned: Annotated[bool, kit.Switch()] = False
    cost: Annotated[int, kit.Number(0, 99)] = 1
    gain: Amount = 0
    careless: Amount = 0
    fade: Amount = 0

    @property
    def held(self):
        return self.count + self.share + self.owned


class Combo(kit.Model):
    id: kit.Id
    """The items' ids, joined by +."""
    bonus: Amount


class ShelfSpec(kit.Spec):
    game: str = "shelf"
    items: kit.Table[Item] = ()
    combos: kit.Table[Combo] = ()
    luck: Amount = 1
    """The deviation of the noise that a seed brings to every deck."""
    shuffle: Amount = 0
    """The deviation of the noise that is new for every deck."""
    size: int | None = None

    @model_validator(mode="after")
    def _fixed_size(self):
        if self.size not in (None, sum(item.count for item in self.items)):
            raise ValueError(f"the deck must have {self.size} cards")
        return self


def shelf(gains, combos=None, columns=None, **options):
    """Items i0, i1, ... `columns` has a list of values for each further column."""
    rows = [
        {"id": f"i{n}", "gain": gain, **{name: values[n] for name, values in (columns or {}).items()}}
        for n, gain in enumerate(gains)
    ]
    return ShelfSpec(items=rows, combos=[{"id": key, "bonus": b} for key, b in (combos or {}).items()], **options)


def true_score(spec, bot="greedy"):
    held = {item.id: item.held for item in spec.items}
    alone = sum(i.held * (i.gain if bot == "greedy" else i.careless) - i.fade * i.held**2 for i in spec.items)
    return alone + sum(combo.bonus * prod(held[name] for name in combo.id.split("+")) for combo in spec.combos)


def spent(spec):
    return sum(item.held * item.cost for item in spec.items)


def _normal(seeds, salt):
    from scipy.special import ndtri

    bits = seeds.astype(np.uint64) + np.uint64(salt << 32)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        bits *= np.uint64(multiplier)
        bits ^= bits >> np.uint64(29)
    return ndtri(((bits >> np.uint64(12)) + 0.5) / 2**52)


class Shelf(kit.Game):
    spec_type = ShelfSpec
    bots: ClassVar = {
        "greedy": kit.Bot("Gets each gain"),
        "random": kit.Bot("Gets less"),
        "cheat": kit.Bot("Peeks", caveat="peeks"),
    }
    outcome = "score"
    scrambles_seed = True
    runs = 0

    def reset(self, spec, seed):
        return {}

    def step(self, spec, state, move):
        raise kit.IllegalMove("only bots play")

    def draw(self, spec, state):
        return kit.Picture(10, 10, "a shelf", [])

    def metrics(self, spec):
        return {"score": kit.Metric(""), "won": kit.Metric("", "bool"), "prize": kit.Metric(""), "bill": kit.Metric("")}

    def figures(self, spec):
        return {"spent": lambda: spent(spec)}

    def runner(self, spec, bot):
        mean, bill = true_score(spec, bot), spent(spec)
        salt = zlib.crc32(repr([item.held for item in spec.items]).encode())

        def run(columns):
            Shelf.runs += len(seeds := columns["seed"])
            luck = spec.luck * _normal(seeds, 0)
            columns["score"][:] = score = mean + luck + (spec.shuffle and spec.shuffle * _normal(seeds, salt))
            columns["won"][:] = score > 0
            columns["prize"][:] = np.where(score > 0, score, np.nan)
            columns["bill"][:] = bill + luck

        return run
