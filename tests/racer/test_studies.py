"""The racer's own studies, and the shared tools on the racer."""

import pytest
from scipy import stats

import workbench as wb
from tests.racer.circuits import SHIPPED, racing_on, stadium
from workbench.games import racer

SEEDS = range(1, 49)
SPRINT = SHIPPED.change({"race.laps": 1})


@pytest.mark.slow
def test_balance_agrees_with_simulate():
    study = racer.balance(SHIPPED, SEEDS)
    assert study.orders.tolist() == [2] * 24
    for band in ("off", "on"):
        races, table = wb.simulate(SHIPPED.change({"race.rubber_band": band == "on"}), SEEDS), study.table.loc[band]
        for vehicle, wins in races["winner"].value_counts().items():
            interval = stats.binomtest(wins, 48).proportion_ci(method="wilson")
            assert table.loc[vehicle, ["wins", "low", "high"]].tolist() == pytest.approx([wins / 48, *interval])
        assert table["best_lap"].min() == pytest.approx(races["best_lap"].min())
        assert table.filter(like="sector").sum(axis=1).tolist() == pytest.approx(table["lap"].tolist())
        assert study.grid.loc[band].mean(axis=1).tolist() == pytest.approx(table["wins"].tolist())
        assert f"{races['boosts'].mean():.2f} boosts, {races['rescues'].mean():.2f} rescues" in repr(
            study.map(band == "on")
        )
    assert study.plot().png() and study.map().png()


@pytest.mark.slow
def test_studies_cope_with_races_that_nobody_finishes():
    spec = SPRINT.change({"race.slowest_pace": 30})
    assert wb.simulate(spec, [1])["winner"].isna().all()
    study = racer.balance(spec, [1, 2])
    assert study.table["wins"].sum() == study.table["finished"].sum() == 0 and study.plot().png()


@pytest.mark.slow
def test_the_shortcut_gains_time_and_sometimes_backfires():
    study = racer.shortcut_worth(SHIPPED, SEEDS)
    assert (study.table["low"] > 0).all() and study.table["backfires"].max() > 0.05
    assert study.table["made_it"].min() > 0.7 and study.plot().png()
    with pytest.raises(wb.SpecError, match="has no shortcut"):
        racer.shortcut_worth(racing_on(stadium()))


@pytest.mark.slow
def test_a_shortcut_that_is_all_ice_loses():
    icy = SPRINT.change(
        {"track.zones.trail-ice.start": 730, "track.zones.trail-ice.length": 320, "physics.ice_grip": 0.2}
    )
    assert racer.shortcut_worth(icy, range(1, 25)).table["high"].max() < 0


@pytest.mark.slow
def test_compare_sweep_and_tune():
    faster = SPRINT.change({"vehicles.van.top_speed": 36})
    assert wb.compare(SPRINT, faster, SEEDS, metrics=["winner=van"]).table.loc["winner=van", "low"] > 0.2
    assert len(wb.sweep(SPRINT, {"vehicles.van.top_speed": [25, 36]}, range(1, 13)).table) >= 2
    target = {"id": "van", "metric": "winner=van", "low": 0.6, "runs": 24}
    tuned = wb.tune(SPRINT, {"vehicles.van.top_speed": (28, 38)}, [target], trials=6).spec
    assert tuned.get("vehicles.van.top_speed") > SPRINT.get("vehicles.van.top_speed")
