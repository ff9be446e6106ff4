"""Three Wells' rules, on positions worked by hand. The wells are c2, d4 and c6, and the rocks c3 and d5."""

import pytest

import workbench as wb
from workbench import kit
from workbench.game.registry import register_kept
from workbench.starters.copying import starters

RAM, HARE, OWL, BOAR, FOX, ASP = range(6)
GRID = kit.HexGrid(radius=3)
AT = {GRID.name(cell): cell for cell in GRID.cells}


@pytest.fixture(scope="module")
def game():
    with register_kept():
        yield wb.load_game(starters()["hex-skirmish"] / "game.py")


@pytest.fixture
def spec(game):
    return wb.load("hex-skirmish").change({"luck": 0})


def staged(game, spec, cells):
    """Only the units in `cells` stand. The ram opens by staying where it was dealt, and is then gone."""
    s = game.reset(spec, 1)
    for number, unit in enumerate(s.units):
        if number in cells:
            unit.cell = AT[cells[number]]
        elif number != RAM:
            unit.hp, unit.ready = 0, False
    s.units[RAM].hp = 0
    game.step(spec, s, (RAM, s.units[RAM].cell, None))
    return s


def test_a_walk_goes_round_rocks_and_units(game, spec):
    s = staged(game, spec, {BOAR: "d3", HARE: "d4"})
    options = game.question(spec, s).options
    assert " ".join(sorted({GRID.name(cell) for _, cell, _ in options})) == "b1 b2 c1 c2 d1 d2 d3 e2 e3 e4 e5 f3 f4"
    assert {GRID.name(cell) for _, cell, target in options if target == HARE} == {"d3", "e4"}


def test_a_rock_hides_an_enemy_that_is_within_reach(game, spec):
    s = staged(game, spec, {ASP: "d3", HARE: "b3", OWL: "f3"})
    assert {target for _, cell, target in game.question(spec, s).options if cell == AT["d3"]} == {None, OWL}


@pytest.mark.parametrize(
    ("cell", "target", "points", "hp"),
    [("e4", None, 0, [4, 3]), ("d4", HARE, 1, [1, 3]), ("d4", OWL, 1 + 2, [4, 0])],
)
def test_wells_and_felled_enemies_score(game, spec, cell, target, points, hp):
    s = staged(game, spec, {BOAR: "f4", HARE: "c4", OWL: "c5"})
    game.step(spec, s, (BOAR, AT[cell], target))
    assert s.points == [0, points] and [s.units[HARE].hp, s.units[OWL].hp] == hp
    assert {unit for unit, _, _ in game.question(spec, s).options} == ({HARE, OWL} if hp[1] else {HARE})


@pytest.mark.parametrize(
    ("changes", "seats"),
    [
        ({}, [0, 1, 0, 1, 0, 1]),
        ({"team_size": 2}, [0, 1, 2, 3, 0, 1]),
        ({"team_size": 2, "cooperative": True}, [0, 1, 0]),
    ],
)
def test_the_players_take_turns_until_every_unit_has_acted(game, spec, changes, seats):
    spec = spec.change(changes | {"rounds": 1, "fighters.asp.power": 0, "fighters.boar.power": 0})
    s, asked = game.reset(spec, 1), []
    while question := game.question(spec, s):
        asked.append(question.seat)
        game.step(spec, s, question.options[0])
    assert asked == seats


def test_the_game_strikes_the_weakest_from_a_well(game, spec):
    spec = spec.change({"cooperative": True, "fury": 2, "rounds": 1})
    s = staged(game, spec, {BOAR: "f4", HARE: "c4", OWL: "c5"})
    assert (s.units[BOAR].cell, s.units[BOAR].hp, s.units[OWL].hp, s.points) == (AT["d4"], 7 + 2, 0, [0, 3])


@pytest.mark.parametrize(("points", "win"), [(1, 1), (2, 0)])
def test_partners_beat_the_game_together_and_a_tie_is_a_loss(game, spec, points, win):
    spec = spec.change({"cooperative": True, "team_size": 2, "rounds": 1})
    s = staged(game, spec, {HARE: "c4"})
    s.points = [1, points]
    game.step(spec, s, (HARE, AT["d4"], None))
    assert [game.measure(spec, s)[name] for name in ("win_0", "win_1", "score_0")] == [win, win, 2]


def test_partners_win_together_against_a_team(game, spec):
    spec = spec.change({"team_size": 2, "rounds": 1})
    s = staged(game, spec, {FOX: "e4"})
    game.step(spec, s, (FOX, AT["d4"], None))
    assert [game.measure(spec, s)[f"win_{seat}"] for seat in range(4)] == [0, 1, 0, 1]


def test_a_team_with_no_units_is_refused(spec):
    with pytest.raises(wb.SpecError, match="needs some in each team"):
        spec.change({f"fighters.{id}.team": 0 for id in ("boar", "fox", "asp")})
