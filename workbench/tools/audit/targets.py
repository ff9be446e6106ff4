"""An audit's measures, as the numbers that a design target may name. Only those that are named are played for."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from workbench.game.tool_targets import AUDIT_BOT, OF_RIVALS
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds
from workbench.spec.target import Target
from workbench.stats.estimates import Estimate, mean_of, share_of
from workbench.stats.moments import ALPHA
from workbench.tools.audit.choices import a_turn, real_choices
from workbench.tools.audit.leads import Leads
from workbench.tools.audit.limits import Limits
from workbench.tools.audit.matches import play_match
from workbench.tools.audit.moves.uses import ALWAYS_RIGHT, MUST_HAVE, NEVER_LEGAL, NEVER_WORTH
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.result import Audit
from workbench.tools.audit.seats import Seatings
from workbench.tools.audit.tool import audit
from workbench.tools.audit.verdicts import CANNOT_TELL
from workbench.tools.check.readings import Measured
from workbench.tools.common.phrases import counted
from workbench.tools.common.provenance import Provenance
from workbench.turns.game import turn_game

_EFFORT = 0.02  # chosen: the seeds are given, so this buys only the random games that set the longest length


def measure(spec: Spec, target: Target, seeds: Seeds, workers: Workers, report: Callable[[int], None]) -> Measured:
    game = turn_game(spec, "audit")
    bot, is_counting = game.check_bot(spec, target.bot or AUDIT_BOT), True

    def report_seeds(played_by: str, count: int, share: float) -> None:
        report(count if is_counting and played_by == bot else 0)

    setup = AuditSetup(spec, game, seeds, bot, Limits(), _EFFORT, workers, report_seeds)
    left_out, is_counting = int((~setup.log.ended).sum()), False
    notes = [f"Wins, draws and lengths leave out {counted(left_out, 'game')} that did not end."] if left_out else []
    notes += [str(setup.ties)] if setup.ties else []
    return Provenance.of(spec, bot, seeds, notes), _Measures(setup, seeds, workers).estimate


@dataclass
class _Measures:
    _setup: AuditSetup
    _seeds: Seeds
    _workers: Workers

    def estimate(self, metric: str) -> Estimate:
        setup, log = self._setup, self._setup.log
        measures: dict[str, Callable[[], Estimate]] = {
            "seat_advantage": lambda: Seatings.around(setup, setup.bot, log).gap(alpha=ALPHA),
            "length": lambda: mean_of(log.length[log.ended]),
            "draws": lambda: share_of(~setup.is_won(log)[log.ended]),
            "unfinished": lambda: share_of(~log.ended),
            "decided": lambda: share_of(self._leads.decided) if self._leads else Estimate(),
            "comebacks": lambda: share_of(1 - self._leads.held(0.5)) if self._leads else Estimate(),
            "skill": self._skill,
            "legal_moves": lambda: a_turn(log, log.option_count, ALPHA),
            "real_choices": lambda: a_turn(log, real_choices(log), ALPHA) if setup.has_opinions else Estimate(),
            "forced": lambda: share_of(log.by_game(log.option_count == 1), log.length),
            "dead_moves": lambda: self._count_of(NEVER_LEGAL, NEVER_WORTH),
            "dominant_moves": lambda: self._count_of(ALWAYS_RIGHT),
            "problems": lambda: Estimate(*[sum(each.kind != "must-have move" for each in self._whole.problems)] * 3),
            "must_have_moves": lambda: self._count_of(MUST_HAVE),
        }
        return Estimate() if metric in OF_RIVALS and not setup.has_rivals else measures[metric]()

    @cached_property
    def _leads(self) -> Leads | None:
        leads = Leads(self._setup)
        return None if leads.reason or leads.is_too_short else leads

    def _skill(self) -> Estimate:
        return play_match(self._setup, self._setup.bot, "random", self._seeds).skill_within(ALPHA)

    @cached_property
    def _whole(self) -> Audit:
        return audit(self._setup.spec, self._seeds, bot=self._setup.bot, workers=self._workers)

    def _count_of(self, *measures: str) -> Estimate:
        rows = self._whole.table[self._whole.table["measure"].isin(measures)]
        count = self._whole.moves.get("verdict", pd.Series()).isin(measures).sum()
        is_unknown = not count and (rows.empty or (rows["verdict"] == CANNOT_TELL).any())
        return Estimate(*[math.nan if is_unknown else count] * 3)
