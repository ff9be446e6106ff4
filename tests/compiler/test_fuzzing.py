import pytest

from tests.compiler import fuzz
from workbench.compiler.flow import Flow

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_random_rules_give_pythons_result_and_nearly_all_compile(first):
    outcomes = {seed: fuzz.judge_seed(seed) for seed in range(first, first + 20)}
    assert {seed: outcome for seed, outcome in outcomes.items() if outcome.verdict in fuzz.FAULTS} == {}
    assert sum(outcome.verdict == fuzz.AGREES for outcome in outcomes.values()) >= 16


def test_it_catches_a_compiler_whose_closures_miss_a_later_assignment(monkeypatch):
    source = "def rule(s, a, b):\n    read = lambda: a\n    a = b\n    note(s, read())\n    return 0\n"
    monkeypatch.setattr(Flow, "_needs_cell", lambda *_: False)
    assert fuzz.judge(source).verdict == fuzz.DIFFERS


def test_random_flows_pause_as_pythons_own_generators_do():
    outcomes = {seed: fuzz.judge_seed(seed) for seed in range(fuzz.FIRST_FLOW, fuzz.FIRST_FLOW + 24, 4)}
    assert {seed: outcome for seed, outcome in outcomes.items() if outcome.verdict in fuzz.FAULTS} == {}
    assert sum(outcome.verdict == fuzz.AGREES for outcome in outcomes.values()) >= 3
