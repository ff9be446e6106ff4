"""The audit of teams, goals, chips, factions and secret choices."""

from typing import Annotated

import pytest

import workbench as wb
from tests.turns.sided_games import RelaySpec, StakesSpec, ThrowsSpec, Toss, TossSpec, TossState
from workbench import kit
from workbench.game.interface import game_of
from workbench.game.registry import register_kept
from workbench.tools.audit.factions import factions_of

pytestmark = pytest.mark.slow


def audited(spec, **more):
    return wb.audit(spec, **{"effort": 0.01, "workers": 1} | more)


def kinds(audit):
    return [problem.kind for problem in audit.problems if problem.kind != "no skill"]


def row(audit, measure):
    return audit.table.set_index("measure").loc[measure]


@pytest.mark.parametrize("is_declared", [True, False])
@pytest.mark.parametrize("sides", [(0, 1, 0, 1), (0, 1, 1)])
def test_a_fair_game_of_teams_has_no_draws_and_no_seat_advantage(sides, is_declared):
    with register_kept():
        if is_declared:
            type("Declared", (Toss,), {"team_of": lambda self, spec, seat: spec.sides[seat], "compiled": False})
        audit = audited(TossSpec(sides=sides), seeds=2000, bot="random")
    assert (kinds(audit), row(audit, "draws").value, row(audit, "seat advantage").verdict) == ([], 0, "fine")
    assert audit.seats["win"].tolist() == pytest.approx([0.5] * len(sides), abs=0.03)
    assert any("def team_of" in note for note in audit.notes) != is_declared


def test_a_team_with_a_head_start_is_named(tmp_path):
    audit = audited(RelaySpec(rounds=3, luck=12, starts=(4, 0, 4, 0, 0, 0, 0, 0)))
    assert audit.problems[0].detail.startswith("Team 0 (seats 0 and 2) wins")
    assert audit.seats["team"].tolist() == [0, 1, 0, 1] and row(audit, "skill").verdict != "problem"
    assert "4 players in 2 teams" in audit.report(tmp_path / "audit.html").read_text("utf-8")


def test_a_team_against_the_game_has_a_win_rate_and_its_moves_are_weighed():
    # Six pushes make 18, and both seats add the same roll of 0 to 11: half the rolls reach 30.
    spec = RelaySpec(teams=(0, 0), rounds=3, luck=12, goal=30)
    assert row(audited(spec, seeds=4000, bot=lambda spec, s, rng: 1), "win rate").value == pytest.approx(0.5, abs=0.025)
    audit = audited(spec, effort=0.1)
    assert [(problem.kind, problem.moves) for problem in audit.problems] == [("dominant move", ("push",))]


def test_a_game_for_chips_is_judged_by_chips():
    # The ante is paid in one game of ten, so it changes few winners, and is worth 9 chips a game.
    audit = audited(StakesSpec(ante=90), seeds=1500, effort=0.1)
    first = audit.seats.iloc[0]
    assert first["low"] < 9 < first["high"] and "seat advantage" in kinds(audit)
    assert ("dominant move", ("long shot",)) in [(problem.kind, problem.moves) for problem in audit.problems]
    assert audit.plot() is not None


def test_no_secret_choice_is_called_always_right():
    # Rock does best against random play, and paper then beats it.
    audit = audited(ThrowsSpec(rounds=3), effort=0.03)
    assert set(audit.moves["verdict"]) == {"fine"} and row(audit, "always right").verdict == "fine"
    assert audit.problems == []


WEIGHTS = {"elves": 3.0, "orcs": 1.0, "imps": 1.0}


class ClashSpec(kit.Spec):
    game: str = "clash"
    sides: tuple[int, ...] = (0, 1)
    armies: tuple[str, ...] = ("elves", "orcs", "imps")
    colours: tuple[str, ...] = ("red", "blue")
    roads: tuple[str, ...] = ("orcs", "imps", "imps")
    hero_1: str = "orcs"
    hero_2: str = "orcs"
    first: Annotated[float, kit.Number(1, 9)] = 1


class Clash(Toss):
    """A seat wins in proportion to its army's and its hero's weights. The roads are no seat's, and favour seat 0."""

    spec_type, state_type = ClashSpec, TossState

    def apply(self, spec, s, move, rng):
        first = spec.first * WEIGHTS[spec.armies[0]] * WEIGHTS[spec.hero_1]
        first *= WEIGHTS[spec.roads[0]] * WEIGHTS[spec.roads[2]]
        s.turn, s.winner = s.turn + 1, rng.weighted([first, WEIGHTS[spec.armies[1]] * WEIGHTS[spec.hero_2]])


@pytest.mark.parametrize(
    ("changes", "found", "seat"),
    [
        ({}, ["faction advantage"], 0.5),
        ({"armies": ("orcs", "imps"), "hero_2": "elves"}, ["faction advantage"], 0.5),
        ({"armies": ("orcs", "imps"), "first": 3}, ["seat advantage"], 0.75),
        # The first seat's edge hides behind the stronger army in the second: 1/2 this way round, and 9/10 the other.
        ({"armies": ("orcs", "elves"), "first": 3}, ["faction advantage", "seat advantage"], 0.7),
    ],
)
def test_a_strong_faction_is_told_from_a_strong_seat(changes, found, seat):
    audit = audited(ClashSpec(**changes), seeds=3000, bot="random")
    assert sorted(kinds(audit)) == found and audit.seats["win"][0] == pytest.approx(seat, abs=0.025)
    even = wb.Target(id="even", tool="audit", metric="seat_advantage", high=0.1, runs=1000, bot="random")
    assert wb.check(ClashSpec(**changes), [even]).passed == (seat == 0.5)


def test_only_names_that_belong_to_seats_and_matter_change_places():
    spec = ClashSpec(roads=("elves", "orcs", "imps"))
    found = factions_of(game := game_of(spec), spec, game.sides_for(spec))
    assert (found.paths, found.names) == (["armies.0", "armies.1"], ["elves", "orcs"])
