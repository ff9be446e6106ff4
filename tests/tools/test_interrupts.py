"""An interrupt arrives after the 500th run of work that would take minutes."""

import _thread
import threading

import pytest

import workbench as wb
from tests.tools.dice import Dice

MANY = range(1, 3_000_001)
TARGETS = [
    {"id": "quick", "metric": "score", "low": 0, "runs": 100},
    {"id": "slow", "metric": "score", "low": 0, "runs": 10**6},
]


@pytest.fixture
def interrupted(monkeypatch):
    def run(work, after=500):
        reset, pending = Dice.reset, [True]

        def interrupting(*arguments):
            if Dice.runs >= after and pending and pending.pop():
                _thread.interrupt_main()
            return reset(*arguments)

        monkeypatch.setattr(Dice, "reset", interrupting)
        with pytest.raises(KeyboardInterrupt) as raised:
            work()
        for thread in threading.enumerate():
            if thread.name.startswith("workbench"):
                thread.join()
        assert raised.value.partial is wb.partial_result()
        return wb.partial_result()

    return run


def test_simulate_keeps_its_finished_rows(dice, interrupted):
    rows = interrupted(lambda: wb.simulate(dice, MANY, workers=1))
    assert 0 < len(rows) < 50_000 and rows.attrs["seeds"] in (f"1-{len(rows)}", "1")
    assert rows.equals(wb.simulate(dice, MANY[: len(rows)]))


def test_compare_keeps_whole_pairs(dice, interrupted):
    better = dice.change({"skill": 0.6})
    part = interrupted(lambda: wb.compare(dice, better, MANY, workers=1), after=5000)
    pairs = part.table.loc["won", "pairs"]
    assert part.table.equals(wb.compare(dice, better, MANY[:pairs]).table)


@pytest.mark.slow
def test_a_sweep_keeps_whole_cells(dice, interrupted):
    part = interrupted(
        lambda: wb.sweep(dice, {"boost": range(100), "colour": range(9)}, range(1, 101), workers=1), 1500
    )
    assert 0 < len(part.table) < 900 and f"Interrupted after {len(part.table)} of 900 cells" in repr(part)
    assert part.plot().png()


def test_an_unfinished_scorecard_does_not_pass(dice, interrupted):
    card = interrupted(lambda: wb.check(dice, TARGETS, workers=1))
    assert card.table["status"].tolist() == ["met"] and not card.passed


def test_tune_keeps_its_best_but_does_not_vouch_for_it(dice, interrupted):
    part = interrupted(lambda: wb.tune(dice, ["skill"], TARGETS[:1], trials=1000, workers=1))
    assert not part.met and "not confirmed" in repr(part) and len(part.trials) >= 4


def test_searches_keep_their_cells(dice, interrupted):
    part = interrupted(lambda: wb.threshold(dice, "skill", 0.5, range(1, 201), workers=1), 1500)
    assert 0 < len(part.table) < 13 and "Interrupted" in repr(part)
    Dice.runs = 0
    assert len(interrupted(lambda: wb.sensitivity(dice, workers=1), 2000).table) > 0
