"""Curves in the studio and the report, and what a click on one opens."""

import shlex
from pathlib import Path

import pytest

import workbench as wb
from tests.curves.purse import Purse, history
from workbench.cli import main
from workbench.tools.compare.report.recipe import read_recipe
from workbench.tools.studio.view import StudioView

pytestmark = pytest.mark.slow


def click(chart, plot, x, y):
    figure = chart._chart
    across, up = figure.transFigure.inverted().transform(figure.axes[plot].transData.transform((x, y)))
    chart.widget._handle_custom_msg({"x": across, "y": 1 - up}, [])


def test_a_click_in_the_studio_opens_the_nearest_run_at_that_step(purse):
    studio = wb.studio(purse, range(1, 101), workers=1, curves=["day", "gold"])
    view = StudioView(studio)
    click(view.picker.chart, 1, 3.2, 12.3)
    at_move_3 = [history(purse, seed)[3][1] for seed in range(1, 101)]
    assert (studio.play.seed, studio.play.position) == (at_move_3.index(12) + 1, 3)
    less = sum(gold < 12 for gold in at_move_3)
    assert f"gold is 12 at move 3. Of the runs there, {less}" in view.picker.status.value
    view.panel.close()


def test_the_studio_draws_an_edit_beside_the_first_spec(purse):
    studio = wb.studio(purse, range(1, 101), workers=1, curves="gold", by="day")
    studio.play.use(rich := purse.change({"prize": 40}))
    expected = wb.trace({"before your edits": purse, "now": rich}, "gold", range(1, 101), by="day")
    assert expected.finding in repr(studio)
    studio.play.use(purse)
    assert wb.trace(purse, "gold", range(1, 101), by="day").finding in repr(studio).splitlines()


def test_bad_curves_are_refused_before_any_run(purse):
    for arguments, message in [({"curves": "glod"}, "curves: unknown"), ({"by": "day"}, "name at least one curve")]:
        with pytest.raises(wb.SpecError, match=message):
            wb.studio(purse, 10, **arguments)
    assert Purse.moves == 0


def test_a_report_shows_curves_and_its_command_and_recipe_keep_them(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    start = "compare cards --set params.enemyHp=55 --seeds 200 --bot greedy"
    for options, message in [("--curve playerHp", "give --report"), ("--curve hp --report a.html", "unknown numeric")]:
        assert main(shlex.split(f"{start} {options}")) != 0
        printed = capsys.readouterr()
        assert (message in printed.err, printed.out) == (True, "")
    assert main(shlex.split(line := f"{start} --curve enemyHp --by turn --report a.html")) == 0
    page = Path("a.html").read_text(encoding="utf-8")
    assert f"workbench {line}" in page
    assert "The median of enemyHp at turn" in page
    assert [read_recipe("a.html")[key] for key in ("curves", "by")] == [["enemyHp"], "turn"]
