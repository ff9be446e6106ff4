"""`wb.audit`: every check in turn."""

from collections.abc import Mapping
from typing import Any

from workbench.base.errors import SpecError
from workbench.bots.rules import NO_MOVE
from workbench.game.bot import WantedBot, seats_of
from workbench.game.interface import seeds_for
from workbench.run import Workers, check_workers
from workbench.spec.model import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.stats.estimates import Estimate
from workbench.tools.audit.choices import check_choices
from workbench.tools.audit.findings import DesignProblem, Findings, Row
from workbench.tools.audit.leads import check_leads
from workbench.tools.audit.limits import Limits
from workbench.tools.audit.moves.check import check_moves
from workbench.tools.audit.outcomes import check_draws, check_endings, check_goal, check_length
from workbench.tools.audit.overruling import overrule
from workbench.tools.audit.play_off import PlayOff, hold_play_off
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.result import Audit
from workbench.tools.audit.seats import check_seats
from workbench.tools.audit.skill import check_skill
from workbench.tools.audit.verdicts import PROBLEM
from workbench.tools.common.cautions import Method
from workbench.tools.common.interrupts import keeping
from workbench.tools.history.recording import logged
from workbench.tools.move_worth.player import check_effort
from workbench.turns.faults import RuleError
from workbench.turns.game import turn_game
from workbench.widgets.progress import Progress

_OF_SELF_PLAY = (check_seats, check_goal, check_length, check_draws, check_endings, check_leads, check_choices)
_NEED_RIVALS = (check_seats, check_draws, check_leads)


@logged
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

    It trains a bot, and the winner of a play-off plays itself on `seeds`, which are fitted to the game's cost by
    default. `bot` names another to play itself. `effort` multiplies all the work.
    `limits` moves the line between fine and a problem, as in `{"seat_advantage": 0.05}`.

    Speed is counted in lines of the rules and not by the clock, so the answer is the same every time.
    """
    game, found = turn_game(spec, "audit"), Findings()
    game.check_bot(spec, "mcts" if bot is None else bot)  # some games of other engines cannot be searched
    name = None if bot is None else game.check_bot(spec, bot)
    if name and len(seats_of(name)) > 1:
        raise SpecError(f"bot: an audit has one bot play every seat, so it cannot take the lineup {str(name)!r}")
    effort, checked, chosen = check_effort(effort), None if seeds is None else seeds_for(spec, seeds), Limits.of(limits)
    check_workers(workers)
    progress = Progress("audit", 100, " steps")
    setup = AuditSetup(spec, game, checked, name, chosen, effort, workers, _in_hundredths(progress))
    with keeping(lambda: Audit(setup, found, is_whole=False) if found.rows else None), progress:
        try:
            play_off = hold_play_off(setup)
            _review(setup := play_off.judge, found, play_off)
        except RuleError as error:
            if not error.what.startswith(NO_MOVE):
                raise
            _add_dead_end(setup, found, error)
            return Audit(setup, found, is_whole=False)
    found.notes.append(Method(play_off.story))
    return Audit(setup, found)


def _review(setup: AuditSetup, found: Findings, play_off: PlayOff) -> None:
    second, other = play_off.second, Findings()
    for check in _OF_SELF_PLAY:
        if check is check_choices:  # a game with no skill need not be told that it has few choices
            check_skill(setup, found, play_off)
        if setup.has_rivals or check not in _NEED_RIVALS:
            before = len(found.rows)
            check(setup, found)
            if second and (second.has_rivals or check not in _NEED_RIVALS):
                check(second, other)
            overrule(found, found.rows[before:], play_off, other)
    check_moves(setup, found, play_off)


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
    example = setup.example_of("", error.seed, error.moves, len(error.moves), "no move is legal here.")
    detail = f"A game can get stuck: {NO_MOVE}."
    found.problems.append(DesignProblem("stalemate", detail, 2, example))
    found.rows.append(Row("stuck", "a position with no legal move", Estimate(1), 1, PROBLEM, 0, is_share=False))
