"""Random crop tables."""

import random
from itertools import combinations_with_replacement

from tests.farm.oracle import OPENING_ORDER, SEASONS


def random_table(spec, seed, crops, functional=0.4, pairing=0.6):
    """With dormant and worthless crops, both multipliers, harmful pairs and crops that pair with themselves."""
    generator = random.Random(seed)
    rows = []
    for index in range(crops):
        row = {"id": f"crop{index}", "glyph": chr(0x4E00 + index), "base": generator.choice([0, 0.5, 1, 1, 2])}
        row |= {season: generator.choice([0, 0.6, 1, 1, 1.3]) for season in SEASONS}
        if generator.random() < functional:
            row |= {"field_bonus": generator.choice([0, 0.1, 0.6]), "animal_bonus": generator.choice([0, 0.3])}
            row["cap"] = generator.randint(0, 3)
        rows.append(row)
    pairs = [
        {"a": a["id"], "b": b["id"], "bonus": generator.randint(-90, 70) / 100}
        for a, b in combinations_with_replacement(rows, 2)
        if generator.random() < pairing
    ]
    return spec.change({"crops": rows, "pairs": pairs})


def random_locks(spec, seed, plots, free):
    generator, names = random.Random(seed), [None, *(crop.id for crop in spec.crops)]
    return {place: generator.choice(names) for place in generator.sample(OPENING_ORDER[:plots], max(plots - free, 0))}
