"""An audit's arguments, statistics, page and command."""

import shlex
from html import unescape
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest

import workbench as wb
from tests.audit.games import Sail, SailSpec, sail
from workbench.cli import main
from workbench.stats.estimates import share_of
from workbench.tools.audit.seats import seat_gap


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"spec": wb.load("farm")}, "is not a game of turns"),
        ({"bot": "mcts vs random"}, "one bot play every seat"),
        ({"bot": "best"}, "unknown bot"),
        ({"effort": 0}, "effort: must be"),
        ({"seeds": 0}, "seeds: must be"),
        ({"limits": {"seat_advantge": 0.1}}, "Did you mean 'seat_advantage'"),
        ({"limits": {"draws": 20}}, "a share from 0 to 1"),
        ({"limits": {"longest": 0.5}}, "longest: must be a whole number"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, cause, monkeypatch):
    monkeypatch.delattr("workbench.tools.audit.tool.AuditSetup")
    with pytest.raises(wb.SpecError, match=cause):
        wb.audit(**{"spec": sail()} | arguments)


def test_intervals_cover_the_truth_when_a_seeds_games_are_related():
    rng, missed = np.random.default_rng(1), 0
    for _ in range(400):
        turns = rng.integers(1, 30, 60)
        share = share_of(rng.binomial(turns, rng.beta(1, 4, 60)), turns, alpha=0.05)
        missed += not share.low <= 0.2 <= share.high
    assert missed <= 20


@pytest.mark.parametrize("seats", [2, 5])
def test_even_seats_seldom_show_any_gap(seats):
    rng = np.random.default_rng(2)
    gaps = [seat_gap(np.eye(seats)[rng.integers(seats, size=200)], 0.05) for _ in range(1000)]
    assert sum(gap.low > 0 for gap in gaps) <= 59  # 50 are due, and 59 is as high as chance takes it nine times in ten


@pytest.mark.slow
def test_it_repeats_on_any_number_of_cores_and_obeys_its_limits():
    one, two = (wb.audit(sail(head_start=4), 300, effort=0.02, workers=workers) for workers in (1, 2))
    assert repr(one) == repr(two) and one.table.equals(two.table)
    assert one.table.set_index("measure").loc["seat advantage", ["games", "verdict"]].tolist() == [300, "problem"]
    assert wb.audit(sail(head_start=4), 300, effort=0.02, limits={"seat_advantage": 0.6}).problems == []


@pytest.mark.slow
def test_too_few_games_cannot_tell():
    audit = wb.audit(sail(head_start=2, oars=0), 3, effort=0.01, limits={"rarely_legal": 1e-6})
    assert audit.problems == []
    assert "Cannot tell whether the seats are even enough" in audit.finding
    assert set(audit.table.set_index("measure").loc[["skill", "never legal"], "verdict"]) == {"cannot tell"}


class SlowSailSpec(SailSpec):
    game: str = "slow-sail"


class SlowSail(Sail):
    spec_type, compiled = SlowSailSpec, False


@pytest.mark.slow
def test_plain_python_gets_less_work_and_no_guesses():
    audit = wb.audit(SlowSailSpec(id="slow", rounds=3, head_start=20), effort=0.01, workers=1)
    verdicts = audit.table.set_index("measure")["verdict"]
    assert [problem.kind for problem in audit.problems] == ["seat advantage"]
    assert verdicts["never worth making"] != "problem" and verdicts["skill"] != "problem"
    assert any("too slow to search" in note for note in audit.notes)


@pytest.mark.slow
def test_the_page_has_a_game_for_each_problem_and_its_command_makes_it_again(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    spec = sail(rounds=1, head_start=4, oars=0).change({"id": "<b>sail"})
    audit = wb.audit(spec, 200, effort=0.03, limits={"draws": 0.4})
    page = audit.report("audit.html").read_text("utf-8")
    assert page.count('class="stepper"') == len(audit.problems) == 2
    assert "<b>sail" not in page and "http" not in page.replace("http-equiv", "").split("data:image")[0]
    Path("spec.json").write_text(unquote(page.split('href="data:application/json,')[1].split('"')[0]), "utf-8")
    command = shlex.split(unescape(page.split('id="command">')[1].split("<")[0]))
    assert command[3:5] == ["--game", "games.py"]
    assert main([*command[1:3], *command[5:]]) == 0
    assert repr(audit) in capsys.readouterr().out
    assert Path("audit-again.html").read_text("utf-8") == page


@pytest.mark.parametrize("option", [["--report", "audit.pdf"], ["--limit", "draws"]])
def test_the_command_refuses_bad_options(option, capsys):
    assert main(["audit", "sail", *option]) == 2
    assert "must be" in capsys.readouterr().err


@pytest.mark.slow
def test_a_game_that_always_ended_is_not_left_in_doubt():
    row = wb.audit(sail(), 150, effort=0.02).table.set_index("measure").loc["unfinished"]
    assert row["verdict"] == "fine" and row["about"].startswith("random games") and "all 150 of" in row["about"]
