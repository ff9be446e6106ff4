import pytest

import workbench as wb
from workbench.game.registry import register_kept
from workbench.starters.copying import starters


@pytest.mark.slow
@pytest.mark.parametrize("name", starters())
def test_every_starter_compiles(name):
    with register_kept():
        rows = wb.simulate(wb.load_game(starters()[name] / "game.py").spec_type(), 2, workers=1)
    assert rows.attrs["compiled"], rows.attrs["notes"]
