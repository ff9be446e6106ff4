"""`maximise` where the mean hangs on a prize that comes one run in a thousand."""

from typing import Annotated, ClassVar

import numpy as np
import pytest

import workbench as wb
from workbench import kit

_TICKETS = np.random.default_rng(1).random(1_000_003) < 1 / 1000


class WagerSpec(kit.Spec):
    game: str = "wager"
    stake: Annotated[int, kit.Number(0, 1000)] = 0
    aim: Annotated[int, kit.Number(0, 30)] = 0
    prize: int = 2000
    pays_at: int | None = None
    """The only stake that is paid, if there is one."""
    luck: int = 0
    dry_spell: int = 0
    """So many first seeds win nothing."""


class Wager(kit.Game):
    """The mean is stake * (prize / 1000 - 0.5) - (aim - 12)**2."""

    spec_type, outcome, scrambles_seed = WagerSpec, "gold", True
    bots: ClassVar = {"idle": kit.Bot("Waits", choose=lambda *_: None)}
    step = draw = None

    def reset(self, spec, seed):
        return {}

    def metrics(self, spec):
        return {"gold": kit.Metric("")}

    def runner(self, spec, bot):
        def run(columns):
            seeds = columns["seed"]
            won = _TICKETS[(seeds + 50_000 * spec.luck) % len(_TICKETS)] & (seeds > spec.dry_spell)
            prize = spec.prize * (spec.pays_at in (None, spec.stake))
            columns["gold"][:] = spec.stake * (prize * won - 0.5) - (spec.aim - 12) ** 2

        return run


def best(ranges, **numbers):
    return wb.tune(WagerSpec(**numbers), ranges, maximise="gold", trials=10, workers=1).spec


@pytest.mark.parametrize("luck", range(4))
def test_the_best_of_a_few_settings_is_found(luck):
    assert best({"stake": (0, 10)}, luck=luck).stake == 10
    assert best({"stake": (0, 40)}, luck=luck, pays_at=17).stake == 17


@pytest.mark.slow
@pytest.mark.parametrize("luck", range(4))
@pytest.mark.parametrize(("prize", "stake"), [(2000, 1000), (200, 0)])
def test_so_is_the_best_of_many_whether_or_not_the_prize_is_worth_it(luck, prize, stake):
    found = best({"stake": (0, 1000), "aim": (0, 30)}, luck=luck, prize=prize, stake=200)
    assert (found.stake, found.aim) == (stake, 12)


def test_the_play_off_makes_up_for_seeds_that_held_no_prize():
    assert best({"stake": (0, 10)}, dry_spell=10_000).stake == 10
