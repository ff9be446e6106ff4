import os
import random
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import mistune
import pytest
from bs4 import BeautifulSoup
from matplotlib.text import Text

import workbench as wb
from tests.reports import walk
from tests.reports.walk import WalkSpec
from tests.shown import html_of
from tests.tools.dice import Dice, DiceSpec
from workbench.cli import main
from workbench.game.interface import game_of
from workbench.games import cards
from workbench.tools.common.kept_runs import keeping_runs
from workbench.tools.compare.changes import changes
from workbench.tools.compare.paired_runs import Side
from workbench.tools.compare.report import playthrough
from workbench.tools.compare.report.evidence import gather
from workbench.tools.compare.report.markdown import markdown
from workbench.tools.compare.report.recipe import command
from workbench.tools.compare.report.target_changes import target_changes
from workbench.widgets.charts import chart

ROOT = Path(__file__).parents[2]
HOSTILE = ["</script><script>alert(1)</script>", "=1+1", "a$b$", r"$\oops$", "a|b", "_x_", "火球", "@me [a](b) `c`"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(path):
    return BeautifulSoup(Path(path).read_bytes(), "html.parser")


def rows(page, heading):
    """The cells of the table under a heading, without their small print."""
    table = page.find("h2", string=heading).find_next("table")
    return [[next(cell.stripped_strings, "") for cell in row.select("td")] for row in table.select("tr")[1:]]


@pytest.mark.slow
def test_a_report_of_dice_says_what_the_rolls_say():
    def wins(name, **limits):
        return {"id": name, "metric": "won", "runs": 400, **limits}

    kept = [wins("fair", high=0.6), wins("easy", low=0.6), wins("some", low=0.1), wins("all", low=1, hard=False)]
    old = DiceSpec(targets=[*kept, wins("moved", high=0.6), wins("dropped", high=0.6)])
    new = old.change({"skill": 0.7, "targets": [*kept, wins("moved", high=0.9), wins("lost", low=0, bot="nobody")]})
    page = read(wb.compare(old, new, range(1, 401)).report("out/dice.html"))

    rolls = {seed: random.Random(seed).random() for seed in range(1, 401)}
    before, after = (sum(roll > limit for roll in rolls.values()) / 400 for limit in (0.5, 0.3))
    assert page.h1.text == (
        "Skill from 0.5 to 0.7: "
        f"The share of runs with no value for prize falls from {1 - before:.0%} to {1 - after:.0%}, and 1 target breaks"
    )
    assert ["Win rate of me", f"{before:.0%}", f"{after:.0%}"] in [
        r[:3] for r in rows(page, "Which metrics really moved")
    ]
    assert "bad" in page.header["class"]
    assert rows(page, "What changed") == [["skill", "0.5", "0.7", "+40%", "chosen"]]
    assert [row[3] for row in rows(page, "Which metrics really moved") if row[0] == "Score"] == ["+0.2000"]
    assert {row[0]: row[4] for row in rows(page, "Targets")} == {
        "fair": "broken",
        "lost": "cannot be measured",
        "all": "still missed",
        "dropped": "removed",
        "easy": "now met",
        "moved": "met",
        "some": "met",
    }
    assert "Edited: moved." in page.header.text and "high 0.6 → 0.9" in page.text
    assert page.find("h2", string=f"Seed {next(s for s, roll in rolls.items() if 0.3 < roll <= 0.5)}, step by step")
    assert f"Before: me {before:.1%}" in page.select_one(".plots svg")["aria-label"]
    assert f"| fair | at most 60% | {before:.0%} | {after:.0%} | broken |" in Path("out/dice.md").read_text("utf-8")


def test_a_row_or_a_track_is_one_change(ashdeck):
    def listed(old, new):
        return [(row.path, row.before, row.after) for row in changes(Side(old, "bot"), Side(new, "bot"))]

    swapped = ashdeck.change({"cards": [*ashdeck.cards[1:], {"id": "zap", "count": 2, "cost": 1}]})
    assert listed(ashdeck, swapped) == [("cards.strike", "present", "removed"), ("cards.zap", "absent", "added")]
    assert [row[0] for row in listed(ashdeck, ashdeck.change({"cards": ashdeck.cards[::-1]}))] == ["cards"]
    racer = wb.load("racer")
    first, *rest = points = racer.track.points
    wider = racer.change({"track.points": [first._replace(w_tr_left_m=first.w_tr_left_m + 1), *rest]})
    assert listed(racer, wider) == [("track.points", f"{len(points)} rows", f"{len(points)} rows, 1 differing")]


@pytest.mark.parametrize(
    ("target", "runs", "status"),
    [
        ({"metric": "won", "high": 0.65}, 100, "broken"),  # of the first 100, 200 and 400 rolls, 41%, 47% and 48% win
        ({"metric": "won", "low": 0.65}, 100, "now met"),
        ({"metric": "won", "high": 0.5}, 400, "broken"),
        ({"metric": "won", "low": 0.35}, 200, "met"),
        ({"metric": "score", "stat": "max", "high": 2}, 100, "met"),
        ({"metric": "score", "stat": "max", "high": 1.6}, 400, "broken"),  # only every run shows that it was met
        ({"metric": "score", "stat": "p50", "high": 2}, 400, "met"),
    ],
)
def test_slow_runs_before_a_change_stop_once_a_target_is_settled(monkeypatch, target, runs, status):
    old = DiceSpec(targets=[{"id": "aim", "runs": 400, "under": {"colour": 1}, **target}])
    monkeypatch.setattr(Dice, "default_runs", 200)
    monkeypatch.setattr(Dice, "runs", 0)
    with keeping_runs():
        (row,) = target_changes(old, old.change({"skill": 0.8}), "roller", 1)
    assert (Dice.runs - 400, row.status, row.part) == (runs, status, f"{runs} of 400" if runs < 400 else "")


def test_no_change_is_not_dressed_up():
    page = read(wb.compare(DiceSpec(), DiceSpec(colour=5), range(1, 11), metrics=["won"]).report("a.md"))
    assert page.h1.text == "Colour from 4 to 5: No clear change in 10 seeds" and "none to play out" in page.text


def test_shares_are_percentages_and_the_flips_are_the_seeds_that_moved_most():
    found = wb.compare(WalkSpec(), WalkSpec(stride=2), range(1, 100))
    assert found.flips["seed"].tolist() == list(range(99, 39, -3))
    # Three strides of 3 + 6 + ... + 99 = 1,683 and of 66 ones, over 99 seeds.
    assert "rises from 5% to 10%" in found.finding and "33 of 99 seeds differ in covered: higher on 33." in repr(found)
    card = wb.check(WalkSpec(), {"id": "far", "metric": "covered", "low": 0.05, "runs": 99})
    assert "at least 5%" in repr(card)
    # Student's interval, with a deviation of 8.7 points. As a rate it would be Wilson's, from 2.4% to 11.6%.
    table = wb.sweep(WalkSpec(), {"stride": [1]}, range(1, 100)).table
    assert table["covered_high"][0] - table["covered"][0] == pytest.approx(1.984 * 0.0873 / 99**0.5, rel=0.02)


def test_a_long_run_is_sampled_around_what_matters():
    old = WalkSpec(steps=500)
    page = read(wb.compare(old, old.change({"steps": 300}), [1], metrics=["covered"]).report("long.html"))
    steps = {int(row.td.text): [cell.small.text for cell in row.select("td")[1:]] for row in page.select(".log tr")[1:]}
    assert len(steps) <= playthrough.SAMPLED_STEPS and {0, 300, 301, 500} <= steps.keys()
    assert all(shown == [f"at {n}", f"at {n}" * (n <= 300)] for n, shown in steps.items())


@pytest.mark.slow
def test_hostile_names_are_inert_and_the_stepper_steps(visit):
    shoes = [{"id": name} for name in HOSTILE]
    targets = [{"id": name, "metric": f"shoe={name}", "low": 0.5, "runs": 3} for name in HOSTILE]
    old = WalkSpec(id=HOSTILE[0], shoes=shoes, targets=targets)
    new = old.change({"stride": 2, "shoes": [{"id": "a|b", "grip": 5}, *shoes[:4], *shoes[5:]]})
    found = wb.compare(old, new, range(1, 31))
    with visit(found.report("page.html").resolve()) as tab:
        assert set(HOSTILE) <= set(tab.locator("td b").all_inner_texts())
        pictures = tab.get_by_role("img").evaluate_all("all => all.map(one => [one.clientHeight, one.ariaLabel])")
        assert len(pictures) > 2 and all(height and label for height, label in pictures)
        shown = tab.locator(".step:visible figcaption small")
        assert shown.all_inner_texts() == ["at 30", "at 60"]
        tab.click("text=Next")
        assert shown.all_inner_texts() == ["at 60", "at 120"]

    rendered = mistune.create_markdown(escape=False, plugins=["table", "math"])(Path("page.md").read_text("utf-8"))
    short = BeautifulSoup(rendered, "html.parser")
    assert set(HOSTILE) <= {cell.text for cell in short.select("td")}
    assert not short.select("script, a, em, .math, td code")

    for result in (found, wb.check(new)):
        cells = {cell.text.removeprefix("shoe=") for cell in BeautifulSoup(html_of(result), "html.parser").select("td")}
        figure = result.plot()
        assert figure.png() and set(HOSTILE) <= cells
        labels = [label for axes in figure.axes for label in axes.get_yticklabels()]
        drawn = {label._preprocess_math(label.get_text()) for label in labels}
        assert {(name, False) for name in HOSTILE} <= {(text.removeprefix("shoe="), math) for text, math in drawn}


@pytest.mark.slow
def test_every_column_is_on_the_screen_of_a_phone(visit):
    targets = [{"id": "a-target-with-a-long-name", "metric": "prize", "low": 1.1, "high": 1.9, "runs": 50}]
    page = wb.compare(DiceSpec(targets=targets), DiceSpec(skill=0.7, targets=targets), 50).report("r.html")
    with visit(page.resolve()) as tab:
        tab.set_viewport_size({"width": 390, "height": 800})
        cells = tab.locator("td:visible")
        assert {"After", "Verdict", "Status"} <= set(cells.evaluate_all("cells => cells.map(c => c.dataset.label)"))
        assert max(cells.evaluate_all("cells => cells.map(c => c.getBoundingClientRect().right)")) <= 390


def command_of(page):
    line = read(page).select_one("#command").text
    assert f"```sh\n{line}\n```" in Path(page).with_suffix(".md").read_text("utf-8")
    return shlex.split(line)


@pytest.mark.slow
def test_the_command_makes_the_same_page_in_a_new_process():
    def run(*words):
        subprocess.run([sys.executable, "-m", *words], check=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
        return Path("r.html").read_bytes()

    shutil.copy(walk.__file__, "walk.py")
    old = str(WalkSpec().save("my specs/old.json").resolve())
    first = run(
        "workbench", "compare", old, "--game", "walk.py", "--set", "stride=2", "--seeds", "9", "--report", "r.md"
    )
    words = command_of("r.html")
    Path("r.html").unlink()
    assert words[2:5] == ["my specs/old.json", "--set", "stride=2"] and run(*words) == first


@pytest.mark.slow
def test_hostile_names_are_drawn_as_they_are_by_the_other_tools(ashdeck):
    names = ["a$b$", r"$\oops$", "_x", "=1+1"]
    spec = ashdeck.change({"cards": [dict(card) | {"id": n} for card, n in zip(ashdeck.cards, names, strict=True)]})
    paths, seeds = [f"cards.{name}.count" for name in names], range(1, 9)
    for result in (
        wb.sweep(spec, {paths[1]: [1, 2]}, seeds),
        wb.sweep(spec, {paths[0]: [1, 2], paths[1]: [1, 2]}, seeds),
        cards.card_worth(spec, seeds),
    ):
        figure = result.plot()
        figure.png()
        drawn = dict(text._preprocess_math(text.get_text()) for text in figure.findobj(Text))
        assert not any(drawn.values()) and any(names[1] in text for text in drawn)


def test_a_chinese_tick_gets_the_font_that_a_chinese_title_gets():
    (ticked, (bars,)), (titled, (heading,)) = chart(), chart()
    bars.barh(["火球"], [1])
    heading.set_title("火球")
    assert ticked.png() and titled.png()
    assert bars.get_yticklabels()[0].get_fontfamily() == heading.title.get_fontfamily()


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [range(1, 90, 3), wb.scattered_seeds(30)])
def test_the_command_makes_the_same_page_from_specs_that_were_never_saved(seeds):
    found = wb.compare(DiceSpec(boost=3), DiceSpec(bend=2, skill=0.9), seeds, metrics=["won"], margins={"won": 0.2})
    words = command_of(found.report("r.html"))
    assert words == ["workbench", "compare", "r.html", "--game", "dice.py", "--report", "r-again.html"]
    assert main([*words[1:3], *words[5:]]) == 0  # This process has the game already.
    pages = [read(path) for path in ("r.html", "r-again.html")]
    for page in pages:
        page.select_one("#command").clear()
    assert pages[0] == pages[1]


def test_a_shipped_spec_is_named_in_the_command(ashdeck):
    found = wb.compare(ashdeck, ashdeck.change({"cards.jab.damage": 4}), [3, 9], bot=("script", "greedy"))
    assert command(found._runs, Path("r.html"), ())[0] == (
        'workbench compare cards --set cards.jab.damage=4 --seeds "3,9" --bot script --new-bot greedy --report r.html'
    )


def test_the_committed_example_is_up_to_date(ember):
    found, page = (
        wb.compare(ember, ember.change({"cards.inferno.damage": 17})),
        Path("exports/reports/inferno-nerf.html"),
    )
    fresh = markdown(gather(found._runs, page, ()), page.name)
    assert fresh == (ROOT / page).with_suffix(".md").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("dice --set skill=1 --report README.html", "README.md: is not a report"),
        ("dice --set skill=1 --report new.json", "ends in .html or .md"),
        ("other.html", "is not a whole page"),
        ("newer.html", "Upgrade"),
        ("damaged.html", "damaged"),
    ],
)
def test_bad_input_is_refused_before_any_run(capsys, arguments, message):
    Path("README.md").write_bytes(b"mine")
    Path("other.html").write_bytes(b"<p>mine")
    for name, version in (("newer.html", 3), ("damaged.html", 1)):
        Path(name).write_bytes(b'<script type="application/json" id="recipe">{"report_version": %d}</script>' % version)
    Dice.runs = 0
    assert main(["compare", *arguments.split()]) == 2
    assert message in capsys.readouterr().err and Dice.runs == 0 and Path("README.md").read_bytes() == b"mine"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "change", "changed"),
    [
        ("cards", {"cards.jab.damage": 4}, ["The deck"]),
        ("farm", {"crops.soybean.summer": 1}, ["The best field in summer"]),
        ("racer", {"vehicles.van.top_speed": 36}, ["Lap map: van"]),
        ("balloons", {"rainbow.multiplier": 3}, ["The board after a run of hints"]),
    ],
)
def test_a_change_shows_in_the_exhibits_that_it_touches(name, change, changed):
    spec = wb.load(name)
    old, new = (game_of(side).exhibits(side) for side in (spec, spec.change(change)))
    assert [title for title in old if old[title]() != new[title]()] == changed
