"""Stored trials are not used after an edit that the fingerprint of the rules misses."""

from pathlib import Path

import pytest

import workbench as wb
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.registry import register_kept

pytestmark = pytest.mark.slow

MINE = """
from pathlib import Path
from typing import Annotated
from workbench import kit

RATES = {{"gold": {table}}}

class Seam(kit.Model):
    id: kit.Id
    def rate(self): return 1

class RichSeam(Seam):
    def rate(self): return {method}

class MineSpec(kit.Spec):
    game: str = "mine"
    picks: Annotated[int, kit.Number(1, 12)] = 1
    seams: kit.Table[Seam] = ()

class MineState(kit.State):
    gold: int

class Mine(kit.TurnGame):
    spec_type, state_type, compiled = MineSpec, MineState, False
    def moves(self, spec): return ["dig"]
    def apply(self, spec, s, move, rng):
        rate = RATES.setdefault("gold", 1) * int(Path("rate.txt").read_text()) * spec.seams[0].rate()
        s.gold = rate * spec.picks
    def over(self, spec, s): return s.gold > 0
    def score(self, spec, s, player): return -abs(s.gold - 12)
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def loaded(table=1, file=1, method=1):
        Path("rate.txt").write_text(str(file), encoding="utf-8")
        Path("mine.py").write_text(MINE.format(table=table, method=method), encoding="utf-8")
        game = wb.load_game("mine.py")
        return wb.load("mine").change({"seams": [{"id": "deep", "$class": "RichSeam"}]}), rules_fingerprint(game)

    with register_kept():
        yield loaded


@pytest.mark.parametrize("edit", ["table", "file", "method"])
@pytest.mark.parametrize(
    "question",
    [{"targets": [{"id": "t", "metric": "score_0", "low": -2.5, "runs": 4}]}, {"maximise": "score_0", "seeds": 4}],
)
def test_an_edit_starts_a_new_search(mine, edit, question):
    def picks(spec):
        return wb.tune(spec, ["picks"], trials=3, storage="t.db", workers=1, **question).spec.picks

    spec, rules = mine()
    assert picks(spec) == (10 if "targets" in question else 12)
    spec, later_rules = mine(**{edit: 3})
    assert later_rules == rules and picks(spec) == 4
