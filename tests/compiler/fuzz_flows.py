"""The fuzzer's rules with questions put into them. Python's own generator is the oracle for both ways of pausing."""

import warnings
from itertools import pairwise

from tests.compiler.grammar import source_of
from tests.compiler.running import Table, opening
from tests.flows.games import played_plainly
from workbench import kit
from workbench.compiler.primitives import words_of
from workbench.game.interface import game_of
from workbench.game.play import Play
from workbench.game.registry import register_kept
from workbench.turns.faults import RuleError

_ASK = "b = yield kit.ask(0, 'B', (-1, 0, 1, 3, 4))"
_SEEDS, _MOST_MOVES = (1, 2, 3), 40


def asking_source(opening, body, closing):
    def asking(statement):
        lines = statement.splitlines()
        for place in reversed(range(len(lines))):
            if lines[0].startswith("for") and lines[place] == "    tick(s)":
                lines.insert(place + 1, f"    {_ASK}")
        return "\n".join([_ASK, *lines])

    return "from workbench import kit\n" + source_of(opening, list(map(asking, body)), [_ASK, *closing])


class FuzzedSpec(kit.Spec):
    id: kit.Id = "fuzzed"
    game: str = "fuzzed"


def _game_with(rule):
    start = opening()._data()

    class Fuzzed(kit.TurnGame):
        spec_type, state_type = FuzzedSpec, Table

        def score(self, spec, s, player):
            return s.n

        def flow(self, spec, s, rng):
            s.row, s.hand, s.grid[0], s.grid[1] = start["row"], start["hand"], start["grid"][0], start["grid"][1]
            yield from rule(s, (yield kit.ask(0, "A", (-2, 0, 1, 2, 5))), 0)


def _plainly(spec, seed):
    """Its states and answers, up to any error."""
    steps = []
    try:
        for s, answer in played_plainly(spec, seed, _MOST_MOVES):
            steps.append((repr(s), answer))
    except Exception:
        pass
    return steps


def difference_in(rule):
    """Whether it compiled, and how the three ways of playing differ, if they do."""
    with register_kept(), warnings.catch_warnings(action="ignore"):
        _game_with(rule)
        game = game_of(spec := FuzzedSpec())
        for seed in _SEEDS:
            play = Play(spec, seed)
            steps = _plainly(spec, seed)
            for (_, answer), (wanted, _) in pairwise(steps[:_MOST_MOVES]):
                try:
                    play.act(answer)
                except RuleError as error:
                    return False, "" if "kept across the question" in error.what else error.what
                if repr(play.state) != wanted:
                    return False, f"paused in Python, on seed {seed}"
        runs, referee = game.runs_of(spec, "random"), game.referee(spec)
        if not runs.is_compiled:
            return False, runs.why_not_compiled * any(
                word in runs.why_not_compiled for word in ("fault", "fails", "LLVM")
            )
        for seed in _SEEDS:
            try:
                played = runs.play([seed], [_AllWords(referee.state_type._fixed_words())], log=True, cut_at=_MOST_MOVES)
            except RuleError:
                continue
            states = referee.positions(spec, seed, played.moves[:-1].tolist())
            if any(words.tolist() != words_of(s) for words, s in zip(played.step_fields[0], states, strict=True)):
                return True, f"compiled, on seed {seed}"
    return True, ""


class _AllWords:
    def __init__(self, count):
        self.offsets = range(count)

    def read(self, words):
        return words
