"""A designer's own sheets in JupyterLab: each is taken, repaired in words, or asks for the next."""

from playwright.sync_api import expect

import workbench as wb
from tests.browser.lab import PATIENCE, until
from tests.tables.test_mending import QUARRY
from tests.tables.test_references import CARDS, EFFECTS, ENEMIES, INTENTS
from workbench.games import racer
from workbench.starters.copying import copy_starter


def upload(notebook, name, content, shown):
    notebook.upload({"name": name, "mimeType": "text/plain", "buffer": content})
    expect(notebook.page.locator(".wb-tables").last).to_contain_text(shown, timeout=PATIENCE * 1000)


def test_the_starters_take_sheets_of_your_own(lab):
    for starter in ("roguelike", "duel"):
        copy_starter(starter, f"sheets-{starter}", lab.root)
    cells = [
        f'import workbench as wb\nwb.load_game("sheets-{name}.py")\nplay = wb.play(wb.load("sheets-{name}"))\nplay'
        for name in ("roguelike", "duel")
    ]
    with lab.notebook(*cells) as notebook:
        page = notebook.page
        notebook.run_cell(0)
        upload(notebook, *CARDS, "nothing in effects names Zap and Big wall")
        upload(notebook, *EFFECTS, "effects: added zap-damage")
        upload(notebook, *ENEMIES, "Choose the table intents")
        upload(notebook, *INTENTS, "floors.cellar.first: is now Ogre")
        assert notebook.evaluate("[len(play.spec.effects), len(play.spec.intents)]") == [3, 2]

        notebook.run_cell(1)
        expect(page.locator(".wb-tables")).to_have_count(2, timeout=PATIENCE * 1000)
        factions = b"Name,Life,Jab,Smash,Mend,Focus\nElves,30,2,9,2,3\nOrcs,35,3,8,1,2\nUndead,28,4,9,5,3\n"
        upload(notebook, "factions.csv", factions, "picks.1: is now Orcs")
        page.locator(".wb-row-menus").get_by_label("Picks 1").select_option(label="Undead")
        until(lambda: notebook.evaluate("play.spec.picks[:2]") == ["Elves", "Undead"])


def test_a_track_is_taken_while_the_vehicles_are_chosen(lab, tmp_path):
    spec = wb.load("racer")
    with lab.notebook('import workbench as wb\nplay = wb.play(wb.load("racer"))\nplay') as notebook:
        notebook.run_all()
        upload(notebook, "quarry.csv", QUARRY, "quarry.csv changed:")
        assert notebook.evaluate("play.spec.track.name") == "quarry"
        upload(notebook, "t.json", racer.save_track(spec, tmp_path / "t.json").read_bytes(), "t.json changed:")
        assert notebook.evaluate("play.spec.hash") == spec.hash
