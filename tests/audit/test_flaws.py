"""Each planted flaw is found, alone, with a game that shows it. What only looks like one is not."""

import pytest

import workbench as wb
from tests.audit.games import ROW, sail

pytestmark = pytest.mark.slow


def audited(effort=0.02, **changes):
    return wb.audit(sail(**changes), effort=effort)


def only(kind, audit):
    assert [problem.kind for problem in audit.problems] == [kind]
    return audit.problems[0]


def row(audit, measure):
    return audit.table.set_index("measure").loc[measure]


def at_end(problem):
    play = problem.watch()
    play.seek(play.length)
    return play


def test_a_head_start_is_a_seat_advantage_and_the_seed_shows_it():
    problem = only("seat advantage", audited(head_start=4))
    assert problem.detail.startswith("Seat 0 wins")
    assert wb.simulate(sail(head_start=4), [problem.seed], problem.bot)["win_0"].tolist() == [1]


def test_one_hopeless_seat_of_five_is_found():
    assert "seat 4 wins" in only("seat advantage", audited(seats=5, rounds=3, last_start=-9)).detail


def test_a_seat_that_nearly_always_wins_is_not_also_a_runaway_leader():
    audit = audited(head_start=15)
    only("seat advantage", audit)
    assert row(audit, "comebacks").verdict == "cannot tell"


@pytest.mark.parametrize("changes", [{}, {"seats": 1}, {"seats": 3, "rounds": 3}, {"crew": True}])
def test_a_game_of_pure_luck_has_no_skill(changes):
    audit = audited(tailwind=0, **changes)
    only("no skill", audit)
    assert row(audit, "skill").value == 0  # every move does the same, so each seed's games cancel


def test_a_leader_who_gains_more_runs_away():
    problem = only("runaway leader", audited(slipstream=4))
    halfway, end = problem.watch().state, at_end(problem).state
    assert halfway.turn == 6
    assert (halfway.miles[0] - halfway.miles[1]) * (end.miles[0] - end.miles[1]) > 0


@pytest.mark.parametrize("share", [0.05, 1])
def test_games_that_never_end(share):
    audit = wb.audit(sail(doldrums=share), effort=0.02, limits={"longest": 100})
    assert at_end(only("stalemate", audit)).state.is_becalmed
    assert row(audit, "unfinished").low <= share <= row(audit, "unfinished").high


def test_a_position_with_no_move_is_a_stalemate():
    audit = audited(reef=0.01)
    state = only("stalemate", audit).watch().state
    assert (state.is_aground, state.turn) == (True, 3)
    assert "stopped there" in audit.finding


def test_too_many_draws():
    state = only("stalemate", audited(margin=10)).watch().state
    assert abs(state.miles[0] - state.miles[1]) < 10


def test_a_move_that_is_never_legal():
    problem = only("dead move", audited(oars=0))
    assert problem.moves == ("row",)
    assert "never legal" in problem.detail


def test_a_move_that_is_never_worth_making():
    problem = only("dead move", audited(0.1, rowing=-2, calm_rowing=-5))
    play = problem.watch()
    assert problem.moves == ("row",)
    assert ROW in play.game.legal_moves(play.spec, play.state)


@pytest.mark.parametrize("seats", [1, 2])
def test_a_move_that_is_always_right(seats):
    problem = only("dominant move", audited(0.1, seats=seats, rowing=5, calm_rowing=2))
    assert problem.moves == ("row",)
    assert "leaves 'north', 'east' and 'south' never worth making" in problem.detail


def test_the_worst_problem_comes_first():
    kinds = [problem.kind for problem in audited(oars=0, head_start=3, tailwind=0).problems]
    assert kinds == ["no skill", "seat advantage", "dead move"]


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({}, id="fair"),
        pytest.param({"seats": 1}, id="alone"),
        pytest.param({"seats": 8, "rounds": 3}, id="eight seats"),
        pytest.param({"seats": 3, "rounds": 3, "crew": True}, id="a shared score is no draw"),
        pytest.param({"storm": 0.4, "shelter": 9}, id="a strong move that is only ever forced"),
        pytest.param({"oars": 0.0002}, id="a move that is rarely offered"),
    ],
)
def test_no_false_alarm(changes):
    assert audited(**changes).problems == []


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({"rowing": -3, "calm": 0.03}, id="seldom right"),
        pytest.param({"rowing": 5, "calm": 0.05, "calm_rowing": -6}, id="seldom wrong"),
    ],
)
def test_a_move_with_a_rare_exception_is_not_condemned(changes):
    for effort in (0.02, 0.1):  # too little to learn it, and the least that gives a verdict
        assert audited(effort, **changes).problems == []


def test_a_game_with_no_choice_says_so():
    no_skill, dead = audited(storm=1).problems
    assert no_skill.detail.endswith("No turn offers a choice.")
    assert dead.moves == ("north", "east", "south", "row")


def test_a_poor_move_that_came_up_on_few_turns_is_not_condemned():
    audit = audited(0.1, oars=0.04, rowing=-9, calm_rowing=-12)
    assert 20 < audit.moves["offered"][ROW] < 300
    assert (audit.problems, audit.moves["verdict"][ROW]) == ([], "cannot tell")
