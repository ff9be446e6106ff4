"""`check_game` holds every column of `simulate` to hand play, or says which it could not."""

import pytest

import workbench as wb
from tests.checks.pig import COMPILED, edited, run_cell
from workbench.checks.run_checks import CheckFailure, Probe
from workbench.game.interface import game_of
from workbench.games.farm.bots import runs

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["farm", "cards", "racer", "balloons"])
def played(request):
    spec = wb.load(request.param)
    spec = spec.change({"economy.hours": 2}) if spec.game == "farm" else spec
    game = game_of(spec)
    probe = Probe(game, spec, game.default_bot(spec), 1)
    probe.check_termination()
    probe.check_determinism()
    return probe


def test_a_fault_in_any_one_metric_of_a_shipped_game_is_caught(played, monkeypatch):
    played.check_batch()
    assert played.not_compared == {}
    sound, filled = played.game.runner(played.spec, played.bot), {}
    for name in played.game.metrics(played.spec):

        def faulty(columns, name=name):
            if not filled:
                sound(columns)
                filled.update({key: column.copy() for key, column in columns.items()})
            for key, column in filled.items():
                columns[key][:] = column
            right = columns[name][1]
            columns[name][1] = not right if right.dtype == bool else right * 1.001 + 1 if right == right else 0

        monkeypatch.setattr(type(played.game), "runner", lambda *_, faulty=faulty: faulty)
        with pytest.raises(CheckFailure) as caught:
            played.check_batch()
        assert f" for {name}, " in caught.value.detail


def test_the_farms_first_hour_taken_at_the_wrong_time_fails_the_check(monkeypatch):
    run = runs.BotRunner.run
    monkeypatch.setattr(runs.BotRunner, "run", lambda self, seed, marks: run(self, seed, marks // 6))
    (problem,) = wb.check_game(wb.load("farm").change({"economy.hours": 2}), [1]).problems
    assert problem.kind == "batch differs from hand play" and "for plots_1h" in problem.detail


def test_a_metric_that_only_the_runner_gives_is_named():
    source = edited(COMPILED, ', "banked": state.banked}', "}")
    run_cell(source + '    bots = {"steady": Pig.bots["steady"]}\n')
    result = wb.check_game("pig", 2)
    assert result and result.runs == 2 and list(result.not_compared) == ["banked"]
    assert repr(result).splitlines() == [
        "pig passed every check that could be made, in 2 runs.",
        "Batch and hand play were not compared on banked: `measure` gives nothing of that name.",
    ]
