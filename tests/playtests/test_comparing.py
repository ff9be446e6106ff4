"""Generated sessions beside a spec, and beside each other."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.playtests.climb import ClimbSpec, generated
from tests.turns.games import RaceSpec
from workbench.stats.unpaired import Sample, unpaired_difference
from workbench.tools.playtests.closest_bot import _scores


@pytest.mark.slow
def test_either_side_may_be_sessions():
    sessions, spec = generated(np.random.default_rng(1), 200, grip=0.2), ClimbSpec()
    one, other = (wb.compare(*sides, bot="steady") for sides in ((sessions, spec), (spec, sessions)))
    assert one.table["verdict"].tolist() == ["higher", "cannot tell", "cannot tell"]
    assert one.table.loc["won", "low"] < 0.3 < one.table.loc["won", "high"]
    assert other.table["high"].tolist() == pytest.approx((-one.table["low"]).tolist())
    assert one.finding.startswith("The win rate is ") and "with the bot steady" in one.finding
    assert [text.get_text() for text in one.plot().legends[0].texts] == ["the sessions", "bot steady"]


def test_it_names_the_closest_bot_and_those_it_cannot_tell_from_it():
    result = wb.compare(ClimbSpec(), generated(np.random.default_rng(2), 150))
    assert result.bots["verdict"].to_dict() == {"steady": "closest", "twin": "cannot tell", "slow": "further"}
    assert result.finding.startswith(
        "Of 3 bots, steady plays most like the sessions, but they cannot tell it from twin."
    )
    assert result.provenance[0].bot == "steady"
    slow = wb.compare(ClimbSpec(), generated(np.random.default_rng(2), 400, pace=40), bot=["steady", "slow"])
    assert slow.bots["verdict"].to_dict() == {"slow": "closest", "steady": "further"}


def test_the_forecast_score_by_its_definition():
    runs, seen = np.array([3.0, 1, 1, 8]), np.array([0.0, 1, 5, 9])
    by_pairs = np.abs(runs - seen[:, None]).mean(axis=1) - np.abs(runs - runs[:, None]).mean() / 2
    assert _scores(runs, seen) == pytest.approx(by_pairs)


def test_two_playtests_need_no_game():
    def playtest(wins, losses, hero):
        rows = {"session": range(wins + losses), "Won": ["yes"] * wins + ["no"] * losses, "hero": hero}
        return wb.observed(pd.DataFrame(rows), generated=True)

    june, july = playtest(48, 32, "monk"), playtest(56, 14, "thief")
    assert list(wb.compare(june, july).table.index) == ["Won", "hero=monk", "hero=thief"]
    row = wb.compare(june, july, metrics=["Won"]).table.loc["Won"]
    # By hand, from Wilson's intervals: 0.4905 to 0.7004, and 0.6918 to 0.8770.
    assert [row["low"], row["high"]] == pytest.approx([0.0524, 0.3339], abs=1e-4)
    with pytest.raises(wb.SpecError, match="nothing is played"):
        wb.compare(june, july, bot="steady")


def test_a_tail_takes_more_sessions_than_a_playtest_has():
    sessions = generated(np.random.default_rng(3), 100, pace=60)
    assert wb.compare(ClimbSpec(), sessions, bot="steady", stat="median").table.loc["climbTime", "verdict"] == "higher"
    result = wb.compare(ClimbSpec(), sessions, bot="steady", stat="p99")
    assert result.table.loc["climbTime", "verdict"] == "cannot tell" and "at least 368 runs" in repr(result)


def _by_players(generator, sizes):
    players = np.repeat(np.arange(len(sizes)), sizes)
    return Sample(generator.normal(1, 1, len(sizes))[players] + generator.normal(size=len(players)), players)


SMALL_SAMPLES = {
    "a rate": (True, lambda generator: Sample(1.0 * (generator.random(20) < 0.9)), 0.9),
    "a skewed time": (False, lambda generator: Sample(generator.exponential(1, 15)), 1),
    "six unlike players": (False, lambda generator: _by_players(generator, [20, 10, 8, 5, 3, 2]), 1),
}


@pytest.mark.parametrize("kind", SMALL_SAMPLES)
def test_intervals_hold_the_truth_in_small_playtests(kind):
    (is_rate, draw, mean), generator = SMALL_SAMPLES[kind], np.random.default_rng(4)
    held = []
    for _ in range(500):
        found = unpaired_difference(Sample(1.0 * (generator.random(400) < 0.5)), draw(generator), is_rate)
        held.append(found.low <= mean - 0.5 <= found.high)
    assert 0.93 <= np.mean(held) <= 0.995


def test_few_players_widen_the_interval():
    rows = pd.DataFrame({"falls": np.repeat([0, 1, 2, 4], 25), "tester": np.repeat([*"abcd"], 25)})
    told, untold = (wb.compare(ClimbSpec(), wb.observed(each), bot="steady").table for each in (rows, rows[["falls"]]))
    # Four players are four numbers: Student's half-width is 3.18 times their standard error of 0.854.
    assert (told["high"] - told["low"]).item() / 2 == pytest.approx(2.72, rel=0.1)
    assert (untold["high"] - untold["low"]).item() / 2 == pytest.approx(0.3, abs=0.05)


@pytest.mark.slow
def test_a_game_of_turns():
    spec = RaceSpec()
    rows = wb.simulate(spec, 20, "ten").assign(win_0=1.0, win_1=0.0)
    result = wb.compare(spec, wb.observed(rows), bot="ten", stat="median")
    # Its `player` is a field of the state, and not who played. A seat's wins stay a rate, whatever the stat.
    assert result.provenance[1].seeds == "20 generated sessions" and "player" in result.table.index
    row = result.table.loc["win_0"]
    assert row["a"] < 0.7 and row["verdict"] == "higher" and row["high"] < 0.5 and result.plot().png()
