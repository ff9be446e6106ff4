"""Tools that draw conclusions train their players, and their intervals cover the luck of training."""

import math
import shlex
import time
from pathlib import Path

import numpy as np
import pytest

import workbench as wb
from tests.learning.games import MarketSpec
from tests.tools import adapting
from tests.tools.adapting import CrossesSpec, SlowStallSpec, StallSpec
from workbench.cli import main
from workbench.game.registry import register_kept
from workbench.stats.estimates import Ratio
from workbench.stats.moments import Moments
from workbench.stats.paired import paired_difference
from workbench.stats.percentiles import Percentile, percentile_difference
from workbench.stats.trainings import difference_across, summary_across
from workbench.tools.common import players
from workbench.tools.compare.flip_picker import flip_picker

slow = pytest.mark.slow
STALL = StallSpec()
RAGS = STALL.change({"wares.rag.value": 9})
ROLLS = 10.5  # the mean of a seat's three


@pytest.fixture
def courses(monkeypatch):
    """Every training that a tool asks for, as its spec and its course."""
    asked, train = [], players.Players._train

    def noting(self, specs, wanted):
        asked.extend(zip(specs, wanted, strict=True))
        return train(self, specs, wanted)

    monkeypatch.setattr(players.Players, "_train", noting)
    return asked


def test_an_interval_over_trainings_by_hand():
    """Their means are 1, 2 and 6, whose standard error is the root of 7/3. Student's value for two degrees is 4.303."""
    trainings, values = np.arange(300) % 3, np.tile([1.0, 2.0, 6.0], 100)
    half = 4.3027 * math.sqrt(7 / 3)
    ends = pytest.approx((3 - half, 3 + half), abs=1e-3)
    assert summary_across(Moments.of(values), values, trainings).interval() == ends
    found = difference_across(paired_difference(values, 2 * values), values, 2 * values, trainings)
    assert (found.low, found.high) == ends and found.verdict == "cannot tell"
    assert Ratio(values, np.ones(300), 300, 5, trainings).estimate()[1:] == ends
    median = summary_across(Percentile.among(values, 0.5), values, trainings)
    assert median.interval() == pytest.approx((2 - half, 2 + half), abs=1e-3)
    assert summary_across(Moments.of(values), values, 0 * trainings).interval() == (-math.inf, math.inf)


@pytest.mark.parametrize("luck", [0, 0.05, 1])
@pytest.mark.parametrize("share", [None, 0.5])
def test_luck_of_any_size_is_called_real_at_most_once_in_twenty(luck, share):
    generator, trainings, repeats, called = np.random.default_rng(1), np.arange(500) % 5, 100 if share else 1000, 0
    for _ in range(repeats):
        a, b = (generator.normal(size=500) + luck * generator.normal(size=5)[trainings] for _ in "ab")
        found = percentile_difference(a, b, share) if share else paired_difference(a, b)
        called += difference_across(found, a, b, trainings).moved
    assert called <= 0.05 * repeats + 2 * math.sqrt(0.05 * repeats)


@pytest.fixture(scope="module")
def rags():
    return wb.compare(STALL, RAGS.change({"head_start": 2}), 1000, workers=2)


@slow
def test_each_side_is_played_as_well_as_it_can_be(rags):
    assert rags.table.loc["score_0", ["a", "b"]].tolist() == pytest.approx([15 + ROLLS, 27 + ROLLS], abs=0.6)
    assert "Moves that name rag go from 0" in rags.finding and rags.finding.endswith("Played by trained bots.")
    assert [source.bot for source in rags.provenance] == ["trained"] * 2


@slow
def test_naming_trained_gives_the_same_on_any_number_of_cores(rags, monkeypatch):
    monkeypatch.setattr("workbench.turns.trainer._in_memory", type(wb.turns.trainer._in_memory)())
    assert wb.compare(STALL, RAGS.change({"head_start": 2}), 1000, "trained", workers=1).table.equals(rags.table)


@slow
def test_a_flipped_seed_is_replayed_by_the_training_that_played_it():
    found = wb.compare(CrossesSpec(), CrossesSpec(salt=1), 100, effort=0.3)
    for seed, *outcomes in found.flips.head(12).itertuples(index=False):
        plays = [found.replay(seed, side) for side in "ab"]
        assert [play.game.measure(play.spec, play.state)["win_0"] for play in plays] == outcomes
    assert len(found.flips) >= 12
    panel = flip_picker(found.flips, found._runs)
    _, controls, boards, error = panel.root.children
    controls.children[1].value = int(found.flips["seed"][1])
    assert len(boards.children) == 2 and not error.value
    panel.close()


@slow
def test_an_interrupt_stops_every_training(monkeypatch):
    def interrupt(self, count):
        raise KeyboardInterrupt

    wb.compare(STALL, RAGS, 10)  # so that the trial of how much to train is done
    monkeypatch.setattr("workbench.widgets.progress.Progress.advance", interrupt)
    started = time.process_time()
    with pytest.raises(wb.Interrupted) as stop:
        wb.compare(STALL, RAGS, 10, effort=1000)  # minutes of work
    assert stop.value.partial is None and time.process_time() - started < 20


@slow
@pytest.mark.parametrize("kind", [StallSpec, CrossesSpec])
def test_idle_changes_are_seldom_called_real(kind):
    """Of twelve, one in twenty would give over two in 2% of tries. With no chance, the seeds alone give more."""
    found = [wb.compare(kind(salt=n), kind(salt=n + 1), 2000, effort=0.25, metrics=["win_0"]) for n in range(0, 24, 2)]
    assert all(len(each.flips) for each in found)
    assert sum(each.table.loc["win_0", "verdict"] in ("higher", "lower") for each in found) <= 2


@slow
def test_a_card_that_becomes_worth_buying_is_found():
    spec = MarketSpec().change({"cards.burrow.cards": 0})
    found = wb.compare(spec, spec.change({"cards.burrow.coins": 6}), 1000, effort=0.4)
    assert "Moves that name burrow go from" in found.finding


@slow
def test_a_bot_from_train_is_not_trained_again(courses):
    found = wb.compare(STALL, RAGS, 200, wb.train(STALL, effort=0.005))
    assert not courses and abs(found.table.loc["score_0", "diff"]) < 1


@slow
def test_a_lineup_trains_only_its_trained_seats():
    row = wb.compare(STALL, RAGS, 1000, "trained:8 vs random").table["b"]
    assert [row["score_0"], row["score_1"]] == pytest.approx([27 + ROLLS, 3 * (5 + 1 + 9 - 20) / 4 + ROLLS], abs=2)


def test_plain_python_is_not_trained_unasked_and_says_so(courses):
    found = wb.compare(SlowStallSpec(), SlowStallSpec(head_start=2), 50)
    assert not courses and "Played by random. Good players may find otherwise." in found.finding


@slow
def test_simulate_and_saved_targets_keep_to_random(courses):
    target = {"id": "low", "metric": "score_0", "low": -2, "high": 2, "runs": 2000}  # 3 * (5 + 1 - 20) / 4 + 10.5 is 0
    saved = STALL.change({"targets": [target]})
    assert wb.simulate(saved, 10).attrs["bot"] == "random" and wb.check(saved).passed
    assert wb.tune(saved, ["head_start"], trials=2).finding.endswith("confirm it. Played by random.") and not courses


@slow
def test_a_report_is_made_again_by_its_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("stall.py").write_text(Path(adapting.__file__).read_text("utf-8").split("def first_take")[0], "utf-8")
    asked = "compare --game stall.py --set wares.rag.value=9 --seeds 300 --effort 0.5 --curve turn --report first.html"
    with register_kept():
        assert main(asked.split()) == 0
        command = Path("first.md").read_text("utf-8").split("```sh\n")[1].splitlines()[0]
        assert main(shlex.split(command)[1:]) == 0
    first, again = (Path(f"{n}.md").read_text("utf-8").split("The full report")[0] for n in ("first", "first-again"))
    assert first == again and "Played by trained bots" in first and "effort=5" in first


@slow
def test_a_sweep_adapts_in_each_cell():
    found = wb.sweep(STALL, {"wares.rag.value": [0, 3, 9, 12]}, metrics=["score_0"])
    assert (found.table["score_0"] - ROLLS).tolist() == pytest.approx([15, 15, 27, 36], abs=0.6)
    assert found.finding.endswith("Played by trained bots.")


@slow
def test_a_large_sweep_trains_for_only_so_many_cells(courses):
    found = wb.sweep(STALL, {"salt": range(40)}, 50, metrics=["score_0"], effort=0.25)
    assert len({spec.hash for spec, _ in courses}) == 16 and "Only 16 settings were trained for." in repr(found)


@slow
def test_bots_that_go_on_from_another_spec_adapt_too(monkeypatch, courses):
    monkeypatch.setattr(players, "_AFFORDABLE", 0)
    found = wb.worth(STALL, "wares", 500, column="value", step=8, metric="score_0", only=["rope", "curse"], effort=2)
    assert found.table["diff"].tolist() == pytest.approx([3 * (9 - 5), 0], abs=1)
    assert [spec.hash for spec, course in courses if not course.start] == [STALL.hash] * 5
    assert found.finding.startswith("Under trained") and "never made a move that names curse" in found.finding
    assert found.moves.loc["take gem", "chosen"] > 0.95


@slow
def test_each_option_of_a_matchup_is_played_in_its_own_way():
    """A witch gets 7 a turn from curses, a rich seat 6 from gems, and a plain one 5."""
    found = wb.matchups(STALL, ["picks.0", "picks.1"], ["plain", "witch"], 500)
    assert found.dominant == "witch" and found.finding.endswith("Played by trained bots.")
    play = found.watch("witch", "plain")
    play.seek(play.length)
    assert play.state.points[(seat := play.spec.picks.index("witch"))] > play.state.points[1 - seat]


@slow
def test_tune_confirms_with_fresh_trainings_and_names_the_bot_in_its_target(courses):
    wanted = {"id": "rich", "metric": "score_0", "low": 23 + ROLLS, "high": 25 + ROLLS, "runs": 1000}
    tuned = wb.tune(STALL, {"wares.rag.value": (7, 9)}, [wanted], trials=3)
    assert tuned.met and tuned.spec.get("wares.rag.value") == 8 and tuned.spec.targets[0].bot == "trained"
    searched, confirmed = ({course.seed for _, course in part} for part in (courses[:-5], courses[-5:]))
    assert not searched & confirmed and {spec.hash for spec, _ in courses[-5:]} == {tuned.spec.hash}


@slow
def test_the_best_setting_is_that_of_players_who_adapt():
    best = wb.tune(STALL, {"wares.rag.value": (8, 9)}, maximise="score_0", seeds=200, trials=2)
    assert best.objective["value"].tolist() == pytest.approx([15 + ROLLS, 27 + ROLLS, 12], abs=0.6)


@pytest.mark.parametrize("effort", [0, -1, "much", True, math.nan])
def test_a_bad_effort_is_refused(effort):
    with pytest.raises(wb.SpecError, match=r"effort: must be a number from 0\.1 to 1,000"):
        wb.compare(STALL, RAGS, 10, "random", effort=effort)
