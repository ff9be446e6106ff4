"""`wb.audit`: every check in turn."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

from workbench.base.errors import SpecError, brief
from workbench.bots.rules import NO_MOVE
from workbench.game.bot import WantedBot, seats_of
from workbench.game.interface import game_of, seeds_for
from workbench.run import Workers, check_workers
from workbench.spec.model import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.stats.estimates import Estimate
from workbench.tools.audit.choices import check_choices
from workbench.tools.audit.findings import DesignProblem, Example, Findings, Row
from workbench.tools.audit.leads import check_leads
from workbench.tools.audit.limits import Limits
from workbench.tools.audit.moves import check_moves
from workbench.tools.audit.outcomes import check_draws, check_endings, check_goal, check_length
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.result import Audit
from workbench.tools.audit.seats import check_seats
from workbench.tools.audit.skill import check_skill
from workbench.tools.audit.verdicts import PROBLEM
from workbench.tools.common.interrupts import keeping
from workbench.turns.faults import RuleError
from workbench.turns.game import TurnGame
from workbench.widgets.progress import Progress

_CHECKS = (
    check_seats,
    check_goal,
    check_length,
    check_draws,
    check_endings,
    check_leads,
    check_skill,
    check_choices,
    check_moves,
)
_NEED_RIVALS = (check_seats, check_draws, check_leads)
_LEAST_EFFORT, _MOST_EFFORT = 0.01, 1000


def audit(
    spec: Spec,
    seeds: WantedSeeds = None,
    *,
    bot: WantedBot | None = None,
    limits: Mapping[str, Any] | None = None,
    effort: float = 1,
    workers: Workers = None,
) -> Audit:
    """A design review of a game of turns: its seats, endings, skill, comebacks and moves.

    `bot` plays itself on `seeds`; both are fitted to the game's cost by default. `effort` multiplies all the work.
    `limits` moves the line between fine and a problem, as in `{"seat_advantage": 0.05}`.
    """
    game, found = turn_game_of(spec), Findings()
    game.check_bot(spec, "mcts" if bot is None else bot)  # some games of other engines cannot be searched
    name = None if bot is None else game.check_bot(spec, bot)
    if name and len(seats_of(name)) > 1:
        raise SpecError(f"bot: an audit has one bot play every seat, so it cannot take the lineup {str(name)!r}")
    if isinstance(effort, bool) or not isinstance(effort, Real) or not _LEAST_EFFORT <= effort <= _MOST_EFFORT:
        raise SpecError(f"effort: must be a number from {_LEAST_EFFORT} to {_MOST_EFFORT:,}, not {brief(effort)}")
    checked, chosen = None if seeds is None else seeds_for(spec, seeds), Limits.of(limits)
    check_workers(workers)
    progress = Progress("audit", 100, " steps")
    setup = AuditSetup(spec, game, checked, name, chosen, float(effort), workers, _in_hundredths(progress))
    with keeping(lambda: Audit(setup, found, is_whole=False) if found.rows else None), progress:
        try:
            for check in _CHECKS:
                if setup.has_rivals or check not in _NEED_RIVALS:
                    check(setup, found)
        except RuleError as error:
            if not error.what.startswith(NO_MOVE):
                raise
            _add_dead_end(setup, found, error)
            return Audit(setup, found, is_whole=False)
    return Audit(setup, found)


def turn_game_of(spec: Spec) -> TurnGame:
    if not isinstance(game := game_of(spec), TurnGame):
        raise SpecError(f"{spec.id}: an audit needs a game of turns, and {spec.game} is not a kit.TurnGame")
    return game


def _in_hundredths(progress: Progress) -> Any:
    spent = 0.0

    def report(bot: str, seeds: int, share: float) -> None:
        nonlocal spent
        before, spent = spent, spent + 100 * share
        progress.advance(int(spent) - int(before))

    return report


def _add_dead_end(setup: AuditSetup, found: Findings, error: RuleError) -> None:
    """The rules can be played no further, so the audit ends with this."""
    state = setup.game.reset(setup.spec, error.seed)
    for move in error.moves:
        setup.game.step(setup.spec, state, move)
    if setup.game.legal_moves(setup.spec, state):
        raise error  # only a game that the search imagined got stuck, so there is none to watch
    example = Example(setup.spec, setup.rules, "", error.seed, error.moves, len(error.moves), "no move is legal here.")
    detail = f"A game can get stuck: {NO_MOVE}."
    found.problems.append(DesignProblem("stalemate", detail, 2, example))
    found.rows.append(Row("stuck", "a position with no legal move", Estimate(1), 1, PROBLEM, 0, is_share=False))
