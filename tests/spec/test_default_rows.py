"""A spec whose class gives it rows and nested numbers changes like one that a file gives them to."""

from typing import Annotated

import pandas as pd
import pytest
from pydantic import Field

import workbench as wb
from workbench import kit
from workbench.game.registry import registered

Count = Annotated[int, kit.Number(0, 99)]


class Cost(kit.Model):
    gold: Count = 1
    wood: Count = 2


class Unit(kit.Model):
    id: kit.Id
    attack: Count = 3
    cost: Cost = Cost(wood=4)


class Camp(kit.Model):
    guards: kit.Table[Unit] = (Unit(id="dog", attack=5),)
    upkeep: Cost = Cost(gold=6)


ROWS = (Unit(id="archer"), Unit(id="knight", attack=7))
DEFAULTS = {
    "a tuple": ROWS,
    "a list": list(ROWS),
    "dicts": ({"id": "archer"}, {"id": "knight", "attack": 7}),
    "a factory": Field(default_factory=lambda: ROWS),
}


@pytest.fixture(params=DEFAULTS)
def army(request):
    class ArmySpec(kit.Spec):
        game: str = "army"
        units: kit.Table[Unit] = DEFAULTS[request.param]
        camp: Camp = Camp(upkeep=Cost(gold=8, wood=9))

    class Army(kit.Game):
        spec_type, outcome = ArmySpec, "attack"
        bots = {"idle": kit.Bot("Does nothing", choose=lambda *_: None)}
        step = draw = None

        def reset(self, spec, seed):
            return {"attack": sum(unit.attack for unit in spec.units)}

        def metrics(self, spec):
            return {"attack": kit.Metric("Of all units")}

    yield wb.load("army")
    del registered()["army"]


def test_each_number_changes_alone_and_all_change_at_once(army, tmp_path):
    before = {path: parameter.value for path, parameter in army.parameters().items()}
    assert len(before) == 11 and before["camp.upkeep.wood"] == 9 and before["units.knight.cost.wood"] == 4
    for path, value in before.items():
        assert army.differences(army.change({path: 50})) == {path: (value, 50)}
    changed = army.change({path: value + 10 for path, value in before.items()})
    assert army.differences(changed) == {path: (value, value + 10) for path, value in before.items()}
    assert wb.load(changed.save(tmp_path / "army.json")).hash == changed.hash


def test_tables_and_sweeps_take_such_rows(army, tmp_path):
    assert army.with_table("units", army.save_table("units", tmp_path / "units.csv")).hash == army.hash
    imported = army.with_table("units", pd.DataFrame({"id": ["monk"], "attack": [1]}))
    assert imported.change({"units.monk.attack": 2}).units == (Unit(id="monk", attack=2),)
    assert imported.camp == army.camp
    assert list(wb.sweep(army, {"units.knight.attack": [0, 10]}, 2).table["attack"]) == [3, 13]
    with pytest.raises(wb.SpecError, match=r"knight.*attack: must be a whole number from 0 to 99"):
        army.change({"units.knight.attack": 100})
