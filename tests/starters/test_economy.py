"""The economy's curves and waits, against a Markov chain that shares no code with its rules."""

from collections import defaultdict
from itertools import product

import numpy as np
import pytest

import workbench as wb
from workbench.game.registry import register_kept
from workbench.starters.copying import starters

RUNS, MOST_LEGENDS = 40_000, 24
ERRORS = 4.5  # standard errors: some thousands of figures are compared


@pytest.fixture(scope="module")
def spec():
    with register_kept():
        wb.load_game(starters()["economy"] / "game.py")
        yield wb.load("economy")


def incomes(spec, day):
    due = [source for source in spec.sources if day % source.every == 0]
    for hits in product((True, False), repeat=len(due)):
        chance = np.prod([source.chance if hit else 1 - source.chance for source, hit in zip(due, hits, strict=True)])
        if chance:
            yield sum(source.gems for source, hit in zip(due, hits, strict=True) if hit), chance


def spent(spec, gems, levels, buys):
    """(gems left, levels, summons). Gems only fall during a day, so every upgrade is bought before any summon."""
    levels = list(levels)
    for n, sink in enumerate(spec.sinks if buys else ()):
        while levels[n] < sink.levels and gems >= (price := sink.price + levels[n] * sink.price_rise):
            gems, levels[n] = gems - price, levels[n] + 1
    return gems % spec.summon_price, tuple(levels), gems // spec.summon_price


def chain(spec, buys):
    """For each day, each field's exact distribution at its end. A state is (gems, levels, misses, legends)."""
    hit = np.interp(np.arange(1, spec.pity + 1), [spec.pity - spec.soft_pity, spec.pity], [spec.legend_chance, 1])
    first = np.zeros((spec.pity, MOST_LEGENDS))
    first[0, 0] = 1
    states = {(spec.first_gems, (0,) * len(spec.sinks)): first}
    for day in range(1, spec.days + 1):
        following, paid = defaultdict(float), list(incomes(spec, day))
        for ((gems, levels), luck), (income, chance) in product(states.items(), paid):
            mined = sum(level * sink.daily_gems for level, sink in zip(levels, spec.sinks, strict=True))
            *purse, summons = spent(spec, gems + income + mined, levels, buys)
            for _ in range(summons):
                won, luck = hit @ luck, np.roll((1 - hit)[:, None] * luck, 1, axis=0)
                luck[0] = np.r_[0, won[:-1]]
            following[tuple(purse)] += chance * luck
        states = following
        luck = sum(states.values())
        assert luck.sum() == pytest.approx(1)
        gems = np.bincount([gems for gems, _ in states], [each.sum() for each in states.values()])
        yield {"gems": gems, "misses": luck.sum(axis=1), "legends": luck.sum(axis=0)}


def slack(share):
    return ERRORS * np.sqrt(np.abs(share * (1 - share)) / RUNS) + 2 / RUNS


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "changes"),
    [("spender", {"days": 42}), ("summoner", {"days": 20, "pity": 9, "soft_pity": 1, "legend_chance": 0.1})],
)
def test_curves_and_waits_match_the_exact_chain(spec, bot, changes):
    spec = spec.change(changes)
    exact = list(chain(spec, buys=bot == "spender"))
    table = wb.trace(spec, ["gems", "misses", "legends"], RUNS, bot, by="day").table
    assert (len(table), set(table["runs"])) == (3 * spec.days, {RUNS})
    for row in table.itertuples():
        shares = exact[row.step - 1][row.field]
        values, below = np.arange(len(shares)), np.r_[0, shares.cumsum()]
        mean = values @ shares
        assert row.mean == pytest.approx(mean, abs=ERRORS * np.sqrt((values - mean) ** 2 @ shares / RUNS) + 1e-9)
        for percent in (1, 10, 50, 90, 99):
            value, share = int(getattr(row, f"p{percent}")), percent / 100
            assert below[value] - slack(share) <= share <= below[value + 1] + slack(share)
    for level in (1, 3, 6):
        there = np.array([day["legends"][level:].sum() for day in exact])
        wait = wb.time_to(spec, "legends", level, RUNS, bot, by="day")
        sampled = np.bincount(wait.table["step"], wait.table["runs"], spec.days + 1)[1:].cumsum() / RUNS
        assert (np.abs(sampled - there) <= slack(there)).all()
        assert wait.reached == sampled[-1]
        for share in (0.5, 0.99):
            first, last = (
                np.r_[1 : spec.days + 1, np.inf][there.searchsorted(share + n * slack(share))] for n in (-1, 1)
            )
            assert first <= wait.quantile(share) <= last


def test_a_season_worked_by_hand(spec):
    sure = spec.change({"days": 4, "pity": 2, "soft_pity": 1, "legend_chance": 0, "sources.quests.chance": 1})
    play = wb.play(sure)
    for move in ("buy gem mine", "summon", "end day", "end day", "summon", "end day", "end day"):
        play.act(move)
    # 300 to start, 100 a day, and 20 from the mine on three days. The second summon, on day 3, is the legend.
    expected = {"gems": 260, "earned": 460, "legends": 1, "misses": 0, "longest_drought": 2, "ended": True}
    assert {name: play.snapshot()[name] for name in expected} == expected


@pytest.mark.slow
def test_the_saver_never_starts_what_it_cannot_finish(spec):
    table = wb.trace(spec, "misses", 2000, "saver", by="day").table
    assert table["mean"].iloc[:-1].max() == 0 < table["mean"].iloc[-1]


def test_a_finding_does_not_repeat_the_power_as_the_score(spec):
    found = wb.compare(spec, spec.change({"legend_power": 300}), 200, bot="spender")
    assert found.table.loc[["power", "score_0"], "verdict"].tolist() == ["higher", "higher"]
    assert found.finding.startswith("The mean power rises") and "score" not in found.finding
