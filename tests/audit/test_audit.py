"""An audit's arguments, statistics, page and command."""

import shlex
from html import unescape
from pathlib import Path
from typing import ClassVar
from urllib.parse import unquote

import numpy as np
import pytest

import workbench as wb
from tests.audit.games import Sail, SailSpec, sail
from workbench import kit
from workbench.cli import main
from workbench.game.interface import game_of
from workbench.stats.estimates import share_of
from workbench.tools.audit import tool as review
from workbench.tools.audit.findings import Findings
from workbench.tools.audit.limits import Limits
from workbench.tools.audit.moves import check_moves
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.records import Games
from workbench.tools.audit.result import Audit
from workbench.tools.audit.seats import check_seats, seat_gap


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"spec": wb.load("cards")}, "needs a game of turns"),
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
    assert verdicts["always right"] == verdicts["never worth making"] == "cannot tell"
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


class SkipperedSpec(SailSpec):
    game: str = "skippered-sail"


def with_the_wind(spec, s, rng):
    return s.wind


def often_with_the_wind(spec, s, rng):
    return s.wind if s.wind > 2 or rng.random() < 0.5 else rng.below(3)


class Skippered(Sail):
    spec_type = SkipperedSpec
    bots: ClassVar = {
        "skipper": kit.Bot("Sails with the wind", choose=with_the_wind),
        "random": kit.Bot("Is no fool", choose=often_with_the_wind),
    }


def measured(spec, gap):
    """An audit in which the search plays itself 100 times, and seat 0 wins `gap` more of them than seat 1."""
    wins = np.eye(2)[(np.arange(100) >= 50 + gap // 2).astype(int)]
    games = Games(np.arange(1, 101), np.full(100, 12), np.ones(100, bool), wins, np.zeros(100, bool))
    setup, found = (
        AuditSetup(spec, game_of(spec), None, None, Limits.of({"seat_advantage": 0.15}), 0.2, 1, lambda *_: None),
        Findings(),
    )
    vars(setup).update(bot="mcts:20", log=games, more_self_play=lambda _: games)
    check_seats(setup, found)
    return Audit(setup, found, is_whole=False)


@pytest.mark.slow
def test_the_games_own_bot_settles_a_seat_advantage_only_if_the_search_agrees():
    """With equal play the seats' miles differ with a deviation of 6.7, so 2 miles' head start is a gap of 23.5%."""
    alone = measured(sail(head_start=2), 30)
    assert alone.finding.startswith("No problem is certain in sail.") and "is past its limit: 30%" in alone.finding
    helped = measured(SkipperedSpec(id="helped", head_start=2), 30)
    (problem,), (gap,) = helped.problems, helped.table.itertuples()
    assert (problem.kind, problem.bot) == ("seat advantage", "skipper") and gap.value == pytest.approx(0.235, abs=0.025)
    assert "skipper" in gap.about and "skipper" in [source.bot for source in helped.provenance]
    for head_start, searched_gap in ((2, 10), (-2, 30), (12, 30)):
        assert measured(SkipperedSpec(id="helped", head_start=head_start), searched_gap).problems == []


@pytest.mark.slow
def test_a_search_that_is_lost_condemns_neither_the_game_nor_its_moves():
    audit = wb.audit(SkipperedSpec(id="lost", tailwind=6), 300, bot="mcts:1", effort=0.05)
    verdicts = audit.table.set_index("measure")["verdict"]
    assert (verdicts["skill"], verdicts["never worth making"], audit.problems) == ("fine", "cannot tell", [])
    assert any(note.startswith("mcts:1 plays this game far worse than skipper") for note in audit.notes)


@pytest.mark.slow
def test_a_game_that_always_ended_is_not_left_in_doubt():
    row = wb.audit(sail(), 150, effort=0.05).table.set_index("measure").loc["unfinished"]
    assert row["verdict"] == "fine" and row["about"].startswith("random games") and "all 150 of" in row["about"]


class SowingSpec(kit.Spec):
    game: str = "sowing"


class SowingState(kit.State):
    turn: int
    coins: int
    seeds: int


def sower(spec, s, rng):
    return 1


class Sowing(kit.TurnGame):
    """A coin now, or three at the end. `estimate` counts only the coins in hand, so the search takes those."""

    spec_type, state_type, playout_moves = SowingSpec, SowingState, 0
    bots: ClassVar = {"sower": kit.Bot("Always sows", choose=sower)}

    def moves(self, spec):
        return ["take", "sow"]

    def legal(self, spec, s, move):
        return True

    def apply(self, spec, s, move, rng):
        s.turn, s.coins, s.seeds = s.turn + 1, s.coins + (move == 0) + (rng.random() < 0.1), s.seeds + move

    def over(self, spec, s):
        return s.turn == 40

    def score(self, spec, s, player):
        return s.coins + 3 * s.seeds

    def estimate(self, spec, s, player):
        return s.coins + 120


@pytest.mark.slow
def test_a_short_sighted_search_judges_no_move(monkeypatch):
    """The check of skill is left out, since it would find this search lost too."""
    monkeypatch.setattr(review, "_CHECKS", (check_moves,))
    audit = wb.audit(SowingSpec(id="sowing"), 100, bot="mcts:20", effort=0.05)
    assert audit.problems == [] and audit.table.set_index("measure").loc["always right", "verdict"] == "cannot tell"
    assert any("far worse than sower" in note and "`estimate`" in note for note in audit.notes)
