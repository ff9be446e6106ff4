"""The further checks of a game of turns: legal moves against `apply`, and machine code against Python."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.bots.names import FREE_BOTS
from workbench.checks.imagining_checks import ImaginingChecks
from workbench.checks.run_checks import CheckFailure, Probe
from workbench.compiler.primitives import array_of
from workbench.game.sides import ties_in
from workbench.spec.model import Spec
from workbench.state.model import leaf_at
from workbench.turns.columns import standard_columns
from workbench.turns.faults import RuleError
from workbench.turns.game import TurnGame
from workbench.turns.programs import RunsAsPython

_POSITIONS = 40
_MOST_MOVES_TRIED = 40
_MOST_RUNS, _MOST_MOVES, _PLAYOUTS = 5_000, 1_000_000, 8
_RUNS_FOR_TIES, _LONGEST = 30, 1_000
_DIFFERS = "compiled rules differ from Python"


@dataclass(frozen=True)
class _AllWords:
    offsets: range

    def read(self, words: Any) -> Any:
        return words


def bots_to_check(game: TurnGame) -> list[str]:
    """The free bots are the same for every game, and `random` is enough to drive the rules."""
    return [name for name, bot in game.bots.items() if name == "random" or bot != FREE_BOTS.get(name)]


def undeclared_teams(game: TurnGame, spec: Spec) -> list[str]:
    """A note, if random play shows seats that win and lose together."""
    if not (sides := game.sides_for(spec)).may_hide_teams:
        return []
    with suppress(RuleError):  # on a seed that nobody asked for
        played = game.runs_of(spec, "random").play(
            np.arange(1, 1 + _RUNS_FOR_TIES), cut_at=min(_LONGEST, game.max_moves)
        )
        ties = ties_in(sides, standard_columns(sides, played.length, played.scores, played.beaten))
        return [str(ties)] if ties and not ties.is_level else []
    return []


class TurnProbe(Probe):
    game: TurnGame
    is_first = False
    """It also makes the checks that are needed only once."""

    def further_checks(self) -> list[Callable[[], None]]:
        checks = super().further_checks()
        if self.bot == "random":
            checks += [self.check_queries, self.check_legal_moves, self.check_imagined_states]
        return [*checks, self.check_machine_code, *([self.check_rare_faults] if self.is_first else [])]

    def check_bot(self) -> None:
        """A bot only ever gets a copy."""

    def check_illegal_moves(self) -> None:
        """Our own `step` refuses them, by the `legal` that `check_queries` tries. So one run is enough."""
        if self.is_first or type(self.game).step is not TurnGame.step:
            super().check_illegal_moves()

    def _positions(self) -> Iterator[Any]:
        """The first ones, and others spread over a long game."""
        stride, state = max(1, len(self.line) // _POSITIONS), self._reset()
        for made, move in enumerate(self.line):
            if made < 8 or made % stride == 0:
                yield state
                self.moves = self.line[:made]
            self.moves.append(move)
            self._step(state, move)

    def check_queries(self) -> None:
        game, spec = self.game, self.spec
        for state in self._positions():
            before, seat = self._text(state), game.seat_to_move(spec, self.game.copy(state))
            questions: dict[str, Callable[[], Any]] = {
                "legal": lambda: game.legal_moves(spec, state),  # noqa: B023
                "to_move": lambda: game.to_move(spec, state),  # noqa: B023
                "score": lambda: game.score(spec, state, seat),  # noqa: B023
                "estimate": lambda: game.estimate(spec, state, seat),  # noqa: B023
            }
            for name, ask in questions.items():
                ask()
                advice = "Only `setup` and `apply` may change it"
                self._expect(before, state, "a question changes the state", f"after `{name}` or `over`, {{}}. {advice}")

    def check_legal_moves(self) -> None:
        """`apply` must take whatever `legal` allows, and leave a game that is over or can go on."""
        rules = self.game._rules(self.spec)
        for state in self._positions():
            legal, made = self.game.legal_moves(self.spec, state), list(self.moves)
            for move in legal[:: 1 + len(legal) // _MOST_MOVES_TRIED]:
                self.moves, after = [*made, move], self.game.copy(state)
                try:
                    self._step(after, move)
                except RuleError as error:
                    name = rules.name_of(self.spec, state, rules.number_of(self.spec, state, move))
                    allows, fails = (
                        ("the flow offers", "then fails") if rules.asks else ("`legal` allows", "`apply` fails on it")
                    )
                    detail = f"{allows} the last move, {name}, and {fails}: {error.what}"
                    raise CheckFailure("a legal move fails", detail) from None
                if not (self.game.over(self.spec, after) or self.game.legal_moves(self.spec, after)):
                    raise CheckFailure("no legal move", "the game is not over, and `legal` allows nothing. Add a pass")

    def check_imagined_states(self) -> None:
        checks = ImaginingChecks(self.game, self.spec, self.seed)
        if checks.is_needed:
            checks.of_openings()
            for state in self._positions():
                checks.at(state)

    def check_machine_code(self) -> None:
        """Every word of every state must agree, and so must each choice of the bot."""
        runs = self.game.runs_of(self.spec, self.bot)
        if not runs.is_compiled:
            return
        referee = self.game.referee(self.spec)
        whole: Any = _AllWords(range(referee.state_type._fixed_words()))
        played, state = runs.play([self.seed], [whole], log=True), self._reset()
        for made, (move, words) in enumerate(zip(played.moves.tolist(), played.step_fields[0], strict=True)):
            if len(wrong := np.flatnonzero(words != array_of(state))):
                leaf = leaf_at(referee.state_type, int(wrong[0]))
                raise CheckFailure(_DIFFERS, f"{leaf.name} is {leaf.inside(state)!r} in Python. Set compiled = False")
            if move < 0:
                return
            seat = self.game.seat_to_move(self.spec, state)
            if made < _POSITIONS and (plain := runs.move(state, seat, self.seed, made, as_python=True)) != move:
                raise CheckFailure(_DIFFERS, f"the bot chooses {move} compiled, and {plain} in Python")
            self.moves.append(referee.move_of(referee.numbered(self.spec, state), move))
            self._step(state, self.moves[-1])

    def check_rare_faults(self) -> None:
        """Compiled runs are cheap enough to look for a rare fault, such as a pile that fills up."""
        at_random, searching = (self.game.runs_of(self.spec, bot) for bot in ("random", f"mcts:{_PLAYOUTS}"))
        if not at_random.is_compiled:
            return
        length = int(at_random.play([self.seed]).length[0]) + 1
        with warnings.catch_warnings(), suppress(RunsAsPython):
            warnings.simplefilter("error", RunsAsPython)  # the rest would take long
            at_random.play(np.arange(1, 1 + min(_MOST_RUNS, _MOST_MOVES // length)))
            # A search may rightly put off the end for ever.
            searching.play(np.arange(1, 1 + min(_MOST_RUNS, _MOST_MOVES // (_PLAYOUTS * length**2))), cut_at=4 * length)
