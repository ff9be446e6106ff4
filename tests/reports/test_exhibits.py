"""A report outlines what changed in the games' own pictures."""

from itertools import chain

import pytest
from bs4 import BeautifulSoup

import workbench as wb
from workbench.game.interface import game_of
from workbench.games import farm
from workbench.tools.compare.report.exhibits import marked


def outlined(old, new, title):
    """What each side's caption names."""
    before, after = (game_of(spec).exhibits(spec)[title]() for spec in (old, new))
    captions = (marked(*pair, old.differences(new)).caption for pair in ((before, after), (after, before)))
    return [caption.partition("Outlined as changed: ")[2].removesuffix(".") for caption in captions]


@pytest.mark.slow
def test_the_report_outlines_the_changed_card_and_no_other(ashdeck, tmp_path):
    report = wb.compare(ashdeck, ashdeck.change({"cards.heavy.damage": 16}), 50).report(tmp_path / "r.html")
    page = BeautifulSoup(report.read_bytes(), "html.parser")
    decks = page.select('svg[aria-label*="12 cards"]')
    assert len(decks) == 2
    for deck in decks:
        assert deck["aria-label"].endswith("Outlined as changed: cards.heavy.")
        parts = [deck, *(page.select_one(use["href"]) for use in deck.select("use"))]
        (mark,) = (mark for part in parts for mark in part.select('rect[stroke="#ff2fa0"]'))
        left, width = (float(mark[name]) / float(deck["width"]) for name in ("x", "width"))
        assert 0.19 < left < 0.23 and 0.38 < left + width < 0.42  # the second of five places


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"cards.jab.count": 3, "cards.guard.block": 6}, ["cards.jab, cards.guard"] * 2),
        ({"cards.jab.id": "poke"}, ["cards.jab", "cards.poke"]),
        ({"params.enemyHp": 60}, ["", ""]),
    ],
)
def test_edited_added_and_removed_cards(ashdeck, change, named):
    assert outlined(ashdeck, ashdeck.change(change), "The deck") == named


def test_an_id_that_begins_with_another(ashdeck):
    old = ashdeck.change({"cards.jab.id": "heavy.plus"})
    assert outlined(old, old.change({"cards.heavy.plus.cost": 1}), "The deck") == ["cards.heavy.plus"] * 2


def test_a_moved_zone():
    old = wb.load("racer")
    new = old.change({"track.zones.ridge-ice.start": 55})
    assert outlined(old, new, "The track") == ["track.zones.ridge-ice"] * 2


def test_the_plots_of_a_field_that_differ():
    old = wb.load("farm")
    new = old.change({"crops.soybean.summer": 1})
    before, after = (game_of(spec).exhibits(spec)["The best field in summer"]() for spec in (old, new))
    plots = zip(*(chain(*farm.best(spec, "summer").layout) for spec in (old, new)), strict=True)
    expected = [was != now or now == "soybean" for was, now in plots]
    drawn = {(shape.x, shape.y) for shape in marked(after, before, ()).shapes[len(after.shapes) :]}
    assert [(region.x, region.y) in drawn for region in after.regions] == expected and any(expected)
