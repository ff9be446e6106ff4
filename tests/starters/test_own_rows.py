"""The starters' notebooks run to their end on a designer's own rows."""

import re

import nbformat
import pytest

from workbench.game.registry import register_kept
from workbench.starters.copying import copy_starter

SHEETS = {
    "duel": {"factions": "Name,Life,Jab,Smash,Mend,Focus\nElves,20,2,7,2,3\nWar orcs,40,5,12,1,2\nImps,22,2,7,2,3\n"},
    "roguelike": {
        "cards": "Name,Qty,Mana\nZap,5,1\nBig wall,4,1\nNova,0,1\nDud,0,3\n",
        "effects": "Card,Keyword,Amount\nzap,Damage,12\nbig-wall,Block,8\nNova,damage,60\n",
    },
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:cards. nothing in effects names Dud")
@pytest.mark.parametrize(
    ("starter", "name", "expected"),
    [("duel", "strongest", "factions.War orcs.life"), ("roguelike", "best.card", "Nova")],
)
def test_the_notebook_finds_the_row_that_is_too_strong(tmp_path, monkeypatch, starter, name, expected):
    _, notebook, *_ = copy_starter(starter, f"own-rows-{starter}", tmp_path)
    for table, text in SHEETS[starter].items():
        (tmp_path / f"own-rows-{starter}-{table}.csv").write_text(text)
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    with register_kept():
        for cell in nbformat.read(notebook, 4).cells:
            if cell.cell_type == "code":
                exec(re.sub(r"\b(seeds|runs)=\d+", r"\1=30", cell.source), names)
    assert eval(name, names) == expected
