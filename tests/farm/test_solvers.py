from itertools import pairwise

import numpy as np
import pytest

from tests.farm import oracle
from tests.farm.cpsat import proven_field
from tests.farm.tables import random_locks, random_table
from workbench.games import farm
from workbench.games.farm.solvers import exact_search
from workbench.games.farm.solvers.optimum import puzzle_of
from workbench.games.farm.solvers.whole_year import best_all_year, year_score

PROVEN = {"spring": 92.953, "summer": 104.381, "autumn": 95.012, "winter": 58.867}


@pytest.mark.parametrize("season", PROVEN)
def test_both_solvers_reach_the_known_optima(spec, season):
    factor = spec.get(f"seasons.{season}.crop_factor")
    found = farm.best(spec, season)
    assert found.proven and found.bound == found.score == farm.score(spec, found.rows, season)
    assert oracle.Season(spec, season).score(oracle.as_field(found.layout)) / factor == pytest.approx(
        PROVEN[season], abs=5e-4
    )
    for seed in range(1, 6):
        annealed = farm.anneal(spec, season, seed=seed)
        assert not annealed.proven and annealed.score == pytest.approx(found.score)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(80))
def test_small_random_instances_against_brute_force(spec, seed):
    table, season, plots = random_table(spec, seed, 1 + seed % 4), oracle.SEASONS[seed // 4 % 4], 1 + 7 * seed % 24
    locks, animals = random_locks(table, seed, plots, free=[8, 6, 5, 4][seed % 4]), seed % 3 * 4
    rules = oracle.Season(table, season)
    most = max(rules.worth(field, animals) for field in oracle.every_field(table, plots, locks))
    found = farm.best(table, season, plots, locks=locks, animals=animals)
    assert found.proven and found.worth == pytest.approx(most, abs=1e-9)
    assert rules.worth(oracle.as_field(found.layout), animals) == pytest.approx(most, abs=1e-9)
    assert all(found.layout[row][column] == crop for (row, column), crop in locks.items())
    bound = exact_search.upper_bound(puzzle_of(table, season, plots, locks, animals)[0]) * rules.factors["crop_factor"]
    assert bound >= most - 1e-9
    if not animals:
        assert farm.anneal(table, season, plots, 20, 1000, locks=locks).score == pytest.approx(most, abs=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("case", ["summer", "winter", "locked", "random"])
def test_full_fields_against_cp_sat(spec, case):
    season, locks = (case, None) if case in PROVEN else ("autumn", {(1, 2): "rice", (0, 0): None, (2, 4): "corn"})
    if case == "random":
        spec, locks = random_table(spec, 5, 7), None
    expected = oracle.Season(spec, season).score(proven_field(spec, season, locks=locks))
    assert farm.best(spec, season, locks=locks).score == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
def test_the_bound_holds_on_full_fields(spec, seed):
    table = random_table(spec, seed, 8)
    assert farm.anneal(table, "spring", rounds=1, iters=1).bound >= farm.best(table, "spring").score - 1e-9


def test_plots_open_from_the_centre(spec):
    for plots in range(1, 25):
        assert set(oracle.as_field(farm.best(spec, "winter", plots).layout)) == set(oracle.OPENING_ORDER[:plots])


def test_a_layout_serves_as_locks(spec):
    by_layout = farm.best(spec, "spring", locks=["稻.....", *["......"] * 3])
    assert by_layout.layout == farm.best(spec, "spring", locks={(0, 0): "rice"}).layout


def test_past_the_limit_the_best_found_comes_with_a_bound(spec):
    # Useless crops leave the optimum where it was, but make the table too large to prove.
    weeds = [{"id": f"weed{n}", "glyph": chr(0x4E00 + n), "base": 0.1} for n in range(30)]
    found = farm.best(spec.change({"crops": [*spec.crops, *weeds]}), "spring")
    assert not found.proven and "not proven" in repr(found)
    assert found.score == pytest.approx(PROVEN["spring"], abs=5e-4)
    assert found.score < found.bound < 1.1 * found.score


def test_the_stated_limit_is_23_living_crops(spec):
    def provable(living):
        weeds = [{"id": f"weed{n}", "glyph": chr(0x4E00 + n)} for n in range(living - 9)]
        return exact_search.can_prove(puzzle_of(spec.change({"crops": [*spec.crops, *weeds]}), "spring", 24, None)[0])

    assert provable(23) and not provable(24)


def test_forty_functional_crops_do_not_hang(spec):
    crops = [{"id": f"c{n}", "glyph": chr(0x4E00 + n), "field_bonus": 0.1, "cap": 24} for n in range(40)]
    found = farm.best(spec.change({"crops": crops, "pairs": []}), "spring")
    assert not found.proven and found.score == pytest.approx(24 * 3.4) == pytest.approx(found.bound)


def test_a_result_cannot_spoil_the_cache(spec):
    farm.best(spec, "winter").cells[:] = 0
    assert farm.best(spec, "winter").score > 41


def test_annealing_is_seeded_and_records_its_way(spec):
    first, again, other = (farm.anneal(spec, "autumn", rounds=3, iters=2000, seed=seed) for seed in (7, 7, 8))
    assert first.trace(2) == again.trace(2) != other.trace(2)
    assert (first.steps[0], first.steps[-1]) == (0, 2000) and all(a <= b for a, b in pairwise(first.steps))
    assert first.trace(0)[0] < 0.7 * first.score and max(first.trace(first.winner)) <= first.score + 1e-9
    # The running score is kept by increments alone, so it must agree with scoring from scratch.
    factor = spec.get("seasons.autumn.crop_factor")
    assert [factor * found.value for found in first.rounds] == pytest.approx(first.round_scores)


def test_swaps_are_what_finds_the_optimum(spec):
    def hits(swaps):
        scores = farm.anneal(spec, "summer", rounds=100, swaps=swaps).round_scores
        return np.isclose(scores, farm.best(spec, "summer").score).sum()

    assert hits(0.3) > 5 * hits(0) + 10


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_the_best_single_field_against_brute_force(spec, seed):
    table = random_table(spec, seed, 3, functional=0.8)
    seasons = [oracle.Season(table, season) for season in oracle.SEASONS]
    most = max(sum(season.score(field) for season in seasons) for field in oracle.every_field(table, 5, {}))
    cells, proven = best_all_year(table, 5)
    assert proven and year_score(table, cells) == pytest.approx(most)


def test_dominated_crops_are_left_out_of_a_proof(spec):
    def kept(table, locks=None):
        return {table.crops[crop - 1].id for crop in exact_search.undominated(puzzle_of(table, "spring", 24, locks)[0])}

    def crop(name, base, **numbers):
        return {"id": name, "glyph": name[0], "base": base, **numbers}

    crops = [
        crop("rich", 1),
        crop("twin", 1),
        crop("poor", 0.9),
        crop("mate", 0.1),
        crop("herb", 0, field_bonus=0.1, cap=1),
    ]
    table = spec.change({"crops": crops, "pairs": [], "boards": []})
    assert kept(table) == {"rich", "twin", "herb"}
    assert kept(table.change({"pairs": [{"a": "poor", "b": "herb", "bonus": 0.5}]})) == {"rich", "twin", "poor", "herb"}
    # `mate` is never worth planting, but where it is locked, `poor` does well beside it.
    paired = table.change({"pairs": [{"a": "poor", "b": "mate", "bonus": 0.1}]})
    assert "poor" not in kept(paired) and "poor" in kept(paired, {(0, 0): "mate"})
