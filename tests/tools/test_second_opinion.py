"""With no bot named, a stronger one plays too, and a comparison says when the two disagree."""

import shlex
from typing import Annotated

import numpy as np
import pytest

import workbench as wb
from tests.shown import html_of
from tests.tools.adapting import KeptStall, KeptStallSpec
from workbench import kit
from workbench.cli import main
from workbench.game.registry import register_kept


class OddsSpec(kit.Spec):
    """Each bot's chance to win is a parameter, so the truth is known."""

    game: str = "two-opinions"
    weak: Annotated[float, kit.Number(0, 1)] = 0.5
    strong: Annotated[float, kit.Number(-1, 1)] = 0.5


class Odds(kit.Game):
    spec_type, outcome, scrambles_seed = OddsSpec, "won", True
    bots = {"weak": kit.Bot("Weak"), "strong": kit.Bot("Strong")}
    reset = step = draw = lambda *_: None

    def metrics(self, spec):
        return {"won": kit.Metric("A win", "bool")}

    def stronger_bot(self, spec):
        return "strong", 400

    def runner(self, spec, bot):
        def run(columns):
            if getattr(spec, bot) < 0:
                raise ZeroDivisionError("lost its way")
            columns["won"][:] = columns["seed"] * 0.6180339887 % 1 < getattr(spec, bot)

        return run


def compared(weak, strong, **options):
    return wb.compare(*(OddsSpec(id="odds", weak=w, strong=s) for w, s in zip(weak, strong, strict=True)), **options)


@pytest.mark.parametrize(
    ("weak", "strong", "words"),
    [
        ((0.3, 0.5), (0.8, 0.6), "finds the opposite"),
        ((0.3, 0.5), (0.7, 0.7), "finds no such change"),
        ((0.0, 0.0), (0.7, 0.4), "finds a far larger change"),
        ((1.0, 0.0), (1.0, 1.0), "finds no such change"),
    ],
)
def test_a_disagreement_is_in_the_finding_and_leaves_the_table_alone(weak, strong, words):
    found = compared(weak, strong)
    assert found.finding.endswith(f"But another bot, strong, {words}.")
    assert any("depends on who plays" in note for note in found.notes)
    named = compared(weak, strong, bot="weak")
    assert found.table.equals(named.table)
    assert "strong," not in repr(named)


@pytest.mark.parametrize(
    ("weak", "strong"),
    [
        pytest.param((0.3, 0.5), (0.6, 0.7), id="half the change"),
        pytest.param((0.5, 0.51), (0.7, 0.7), id="too small to argue over"),
        pytest.param((0.5, 0.5), (0.7, 0.7), id="no change"),
    ],
)
def test_agreement_stays_in_the_small_print(weak, strong):
    found = compared(weak, strong)
    assert "But" not in found.finding
    assert "depends on who plays" not in repr(found)
    assert "Second opinion from strong" in html_of(found).partition("How it was measured")[2]


@pytest.mark.parametrize(
    ("weak", "strong"),
    [
        pytest.param((0.6, 0.4), (0.99, 0.98), id="the same change in odds"),
        pytest.param((0.6, 0.4), (1.0, 1.0), id="no room to move"),
        pytest.param((0.64, 0.2), (0.99, 0.87), id="a quarter of the change"),
        pytest.param((0.1, 0.2), (0.4, 0.72), id="three times the change"),
    ],
)
def test_a_change_of_another_size_is_a_caution_but_no_disagreement(weak, strong):
    found = compared(weak, strong)
    assert "But" not in found.finding
    assert any(note.startswith("The size of the change depends on who plays.") for note in found.notes)


def test_a_stronger_bot_that_fails_costs_nothing():
    found = compared((0.3, 0.5), (0.5, -1))
    assert found.table.loc["won", "verdict"] == "higher"
    assert "No second opinion" in repr(found) and "lost its way" in repr(found)


@pytest.mark.parametrize(
    ("stat", "strong", "words"),
    [
        # 0.99 ** 400 is under 2.5%, and 0.999 ** 400 is far over it.
        ("p99", 0.5, "Second opinion from strong, on 400 seeds: the 99th percentile of"),
        ("p99.9", 0.5, "No second opinion: 400 seeds with strong cannot measure the 99.9th percentile of"),
        ("p99", 0.1, "No second opinion: 400 seeds with strong cannot measure the 99th percentile of"),
        ("mean", 0, "No second opinion: 400 seeds with strong cannot measure the mean"),
    ],
)
def test_runs_too_few_to_give_a_figure_are_no_opinion(stat, strong, words):
    class RaceSpec(OddsSpec):
        game: str = "two-finishers"

    with register_kept():

        class Race(Odds):
            spec_type, outcome = RaceSpec, "time"

            def metrics(self, spec):
                return {"time": kit.Metric("NaN if it never finishes", "float64")}

            def runner(self, spec, bot):
                def run(columns):
                    luck = columns["seed"] * 0.6180339887 % 1
                    columns["time"][:] = np.where(luck < 2 * getattr(spec, bot), luck, np.nan)

                return run

        spec = RaceSpec(id="race", strong=strong)
        assert words in repr(wb.compare(spec, spec.change({"weak": 0.6}), stat=stat))


def with_mauls(damage):
    data = wb.load("cards-rich").to_data()
    data["cards"].append({"id": "maul", "count": 2, "cost": 3, "damage": damage})
    return type(wb.load("cards-rich")).from_data(data)


@pytest.mark.slow
def test_greedy_likes_a_weaker_card_and_the_report_says_so_each_time(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, after = (with_mauls(damage).change({"targets": []}) for damage in (23, 5))
    found = wb.compare(before, after, 3000)
    assert found.table.loc["won", "verdict"] == "higher"
    assert "But another bot, lookahead," in found.finding
    monkeypatch.setattr("workbench.tools.compare.report.writing.playthrough", lambda *_: None)
    assert "But another bot, lookahead," in found.report("first.html").read_text("utf-8")
    command = (tmp_path / "first.md").read_text("utf-8").split("```sh\n")[1].splitlines()[0]
    assert main(shlex.split(command)[1:]) == 0
    first, again = (
        (tmp_path / name).read_text("utf-8").split("The full report")[0] for name in ("first.md", "first-again.md")
    )
    assert first == again and "depends on who plays" in again


@pytest.mark.slow
@pytest.mark.parametrize("change", [{"params.enemyHp": 132}, {"cards.guard.block": 5}, {"cards.strike.damage": 7}])
def test_ordinary_changes_to_emberdeck_are_no_disagreement(change):
    spec = wb.load("cards-rich")
    assert "But" not in wb.compare(spec, spec.change(change)).finding


@pytest.mark.slow
def test_in_a_game_of_turns_trained_bots_find_the_ware_that_its_own_bot_passes_over():
    spec = KeptStallSpec()
    found = wb.compare(spec, spec.change({"wares.rag.value": 9}), 500, metrics=["score_0"])
    assert found.table.loc["score_0", "diff"] == 0
    assert "But another bot, trained, finds a far larger change. Played by gems." in found.finding
    assert found.finding.endswith("never made a move that names rag, on the first 300 seeds.")


@pytest.mark.slow
def test_a_trained_bot_that_is_far_weaker_than_the_games_own_gives_no_opinion():
    """To learn a code of twelve moves that pays only when whole, it would have to guess 1 in 4 ** 12."""

    class LockSpec(KeptStallSpec):
        game: str = "lock-test"

    with register_kept():

        class Lock(KeptStall):
            spec_type = LockSpec
            bots = {"knowing": kit.Bot("Knows the code", choose=lambda spec, s, rng: s.turn // 2 * 7 % 11 % 4)}

            def apply(self, spec, s, move, rng):
                s.points[s.turn % 2] -= move != s.turn // 2 * 7 % 11 % 4
                s.turn += 1

            def over(self, spec, s):
                return s.turn == 24

            def score(self, spec, s, player):
                return s.turn == 24 and s.points[player] >= 0

        found = wb.compare(LockSpec(), LockSpec(salt=1), 100, effort=0.1)
    assert "No second opinion: a briefly trained bot plays far worse than knowing." in repr(found)
