"""`check_game` on the manual's game, broken in one way at a time."""

import threading

import pytest

import workbench as wb
from tests.checks.pig import PLAIN, edited, run_cell

REFUSE = '            raise kit.IllegalMove("a move is roll or hold")'
MOVE = '        make_move(state, move == "roll")'
OVER = "    def over(self"
RESET = "        return State(kit.stream(seed, 0))"
DIE = "state.rng % 6 + 1"
COIN = 'rng.choice(["roll", "hold"])'
FIELD = "    face: int = 0"


def method(*lines):
    return OVER, "".join(f"    {line}\n" for line in lines) + OVER


def check(*changes, **options):
    return wb.check_game(run_cell("import random, threading\n" + edited(PLAIN, *changes))["Pig"], [1, 2], **options)


BROKEN = {
    "a random opening": ("not deterministic", "two openings", "kit.stream(seed, 0)", "random.randint(1, 10**9)"),
    "a global die": (
        "not deterministic",
        "the same moves give two states",
        DIE,
        "random.randint(2, 10**6)",
        "] = 50",
        "] = 10",
    ),
    "a global coin": ("not deterministic", "the bot chose", COIN, 'random.choice(["roll", "hold"])', "] = 6", "] = 20"),
    "a set of strings": (
        *("not deterministic", "in a new Python process"),
        *(DIE, 'int(list({f"{n % 6 + 1} {n}" for n in range(60)})[state.rng % 60][0])'),
    ),
    "a fee before refusing": (
        *("an illegal move changes the state", "state.turn is 1, expected 0"),
        *(REFUSE, f"            state.turn += 1\n{REFUSE}"),
    ),
    "a hidden roll before refusing": (
        *("an illegal move changes the state", "shows a move later"),
        *(REFUSE, f"            state.rng = kit.advance(state.rng)\n{REFUSE}"),
        *method("def snapshot(self, spec, state):", '    return {"pot": state.pot, "face": state.face}'),
    ),
    "no copy": ("undo leaks", "after undoing the last move,", *method("def copy(self, state):", "    return state")),
    "a generator on the game": (
        *("undo leaks", "making it again"),
        *(RESET, f"        self.dice = random.Random(seed)\n{RESET}"),
        *(MOVE, f"        state.rng = self.dice.randint(1, 10**9)\n{MOVE}"),
    ),
    "no end": ("never ends", "step cap", "return is_over(spec, state)", "return False", *method("max_moves = 500")),
    "an endless line": (
        *("never ends", "step cap"),
        *method("def bot_moves(self, *_):", "    while True:", '        yield "hold"'),
    ),
    "a tuple": (
        "the snapshot is not JSON",
        "no tuples",
        *method("def snapshot(self, *_):", '    return {"at": (1, 2)}'),
    ),
    "NaN": ("the snapshot is not JSON", "finite", FIELD, f'{FIELD}\n    odds: float = float("nan")'),
    "tuples for moves": (
        *("a move does not survive saving", "Use lists"),
        *(COIN, '("roll",)', '("roll", "hold"):', '("roll", "hold", ("roll",)):'),
    ),
    "no refusals": ("nonsense is accepted", "IllegalMove", REFUSE, "            pass"),
    "the wrong error": ("a bad move crashes", "KeyError", "kit.IllegalMove", "KeyError"),
    "a cheating bot": ("a bot breaks the rules", "a move is roll or hold", COIN, '"cheat"'),
    "a meddling bot": ("a bot changes the state", "state.pot is 1", COIN, 'setattr(s, "pot", s.pot + 1) or "hold"'),
    "a meddling drawing": (
        *("drawing changes the state", "state.pot"),
        *("        return picture", "        state.pot += 1\n        return picture"),
    ),
    "no picture": ("bad drawing", "not None", "        return picture\n", ""),
    "a new state returned": ("bad events", "in place", MOVE, f"{MOVE}\n        return state"),
    "an unknown outcome": ("bad metrics", "Allowed: won, banked", 'outcome = "won"', 'outcome = "wins"'),
    "a batch of its own mind": (
        *("batch differs from hand play", "gives nothing for banked"),
        *method("def runner(self, spec, bot):", "    plain = super().runner(spec, bot)"),
        *(OVER, f'        return lambda c: plain(c | {{"banked": c["banked"].copy()}})\n{OVER}'),
    ),
    "a batch with other rules": (
        *("batch differs from hand play", "`runner` gives 0 for banked"),
        *method("def runner(self, spec, bot):", '    return lambda c: (c["won"].fill(0), c["banked"].fill(0))'),
        *('"won": state.banked >= spec.goal', '"won": False'),
    ),
    "a slip": ("raises an error", "AttributeError in measure", '"banked": state.banked}', '"banked": state.bank}'),
    "a lock": ("cannot be sent to another process", "lock", *method("lock = threading.Lock()")),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_game_is_told_what_is_wrong(name):
    kind, words, *changes = BROKEN[name]
    result = check(*changes)
    assert not result and not result.passed
    assert kind in [problem.kind for problem in result.problems], result
    problem = next(problem for problem in result.problems if problem.kind == kind)
    assert words in problem.detail and str(problem) in repr(result)
    assert result.problems[0] is problem, result


def test_the_seed_and_moves_reproduce_the_problem():
    (problem,) = check(MOVE, f"{MOVE}\n        assert state.turn < 3").problems
    play = wb.play(wb.load("pig"), problem.seed)
    for move in problem.moves[:-1]:
        play.act(move)
    assert play.snapshot()["turn"] == 2 and f"seed {problem.seed}, moves {list(problem.moves)}" in str(problem)
    with pytest.raises(AssertionError):
        play.act(problem.moves[-1])


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [
        (MOVE, f"{MOVE}\n        while state.turn == 2:\n            pass"),
        method("def runner(self, spec, bot):", "    return lambda columns: [None for _ in iter(int, 1) if False]"),
    ],
    ids=["step", "runner"],
)
def test_an_endless_loop_is_reported_and_stopped(changes):
    (problem,) = check(*changes, seconds=2).problems
    assert problem.kind == "never ends" and problem.moves and "still busy after 2 s" in problem.detail
    assert "workbench-check" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.slow
def test_a_sound_game_passes_with_a_python_generator_and_a_set_in_its_state():
    state = 'State(1)\n        state.dice, state.seen = random.Random(seed), {"a", "b", "c"}\n        return state'
    result = check(RESET, f"        state = {state}", DIE, "state.dice.randint(1, 6)")
    assert result and repr(result) == "pig passed every check, in 4 runs."


@pytest.mark.parametrize("game", [None, int, "gone", wb.kit.Game])
def test_what_is_no_game_is_refused(game):
    with pytest.raises(wb.SpecError, match="expected a subclass of Game|unknown game 'gone'"):
        wb.check_game(game)
