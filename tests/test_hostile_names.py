"""Whatever a designer calls a card, a crop or a car, it stays text in every board, table and plot."""

import json
import re

import pytest

import workbench as wb
from tests.widgets.test_widgets import Shown
from workbench.games import balloons, cards, farm, racer, read_spec

pytestmark = pytest.mark.slow

# As mathematics it cannot be parsed, so a plot that tried would raise.
HOSTILE = r"_<script>$\nope$=1"
SEEDS = range(1, 5)
RENAMED = {
    "cards": ["heavy"],
    "farm": ["corn", "rice", "scarecrow"],
    "racer": ["van"],
    "balloons": [],
}
STUDIES = {
    "cards": [cards.hand_odds, cards.draw_odds, lambda spec: cards.card_worth(spec, SEEDS)],
    "farm": [farm.lint, lambda spec: farm.best(spec, "spring", 6), lambda spec: farm.seasons(spec, 6)],
    "racer": [
        racer.handling,
        racer.track_map,
        lambda spec: racer.balance(spec, SEEDS),
        lambda spec: racer.balance(spec, SEEDS).map(),
        lambda spec: racer.shortcut_worth(spec, SEEDS),
        lambda spec: racer.telemetry(wb.play(spec).finish(), spec.ids[-1]),
    ],
    "balloons": [lambda spec: balloons.study(spec, SEEDS[:2], ["hint"])],
}


def renamed(game):
    shipped = wb.load(game)
    text = json.dumps(shipped.to_data() | {"id": HOSTILE, "targets": [], "origins": {}})
    for name in RENAMED[game]:
        text = re.sub(rf'"(id|a|b)": "{name}"(, "name": "[^"]*")?', rf'"\1": "@{name}"', text)
    return read_spec(json.loads(text.replace("@", json.dumps(HOSTILE)[1:-1])), game)


def html_of(shown):
    if hasattr(shown, "_outputs"):
        return " ".join(data.get("text/html", "") for data, _ in shown._outputs())
    return shown._repr_mimebundle_()[0].get("text/html", "")


@pytest.mark.parametrize("game", RENAMED)
def test_in_the_studies(game):
    spec = renamed(game)
    for study in STUDIES[game]:
        assert "<script>" not in html_of(study(spec))


@pytest.mark.parametrize("game", RENAMED)
def test_on_the_board(game):
    play = wb.play(renamed(game))
    shown = Shown(play)
    play.act(play.hint())
    paths = [path for path in play.spec.parameters() if HOSTILE in path] or ["score.base"]
    play.use(play.spec.change({paths[0]: play.spec.get(paths[0]) + 1}))
    assert "→" in shown.text and "<script>" not in shown.text
    assert ("&lt;script&gt;" in shown.text) == bool(RENAMED[game])
