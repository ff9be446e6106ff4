"""Who judges the game: a bot is trained, and every other that the audit has plays against it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from workbench.base.errors import SpecError
from workbench.stats.estimates import Estimate
from workbench.tools.audit.matches import Match, affordable_seeds, play_match
from workbench.tools.audit.moves.uses import HARDLY, MOST_SHUNNED, shunned_in, uses_in
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.verdicts import CHECK_ALPHA
from workbench.tools.common.phrases import listed
from workbench.tools.move_worth.bans import Bans
from workbench.tools.move_worth.player import MOST_TRAINING, Player, cores_of, given_player, trained_player
from workbench.turns.trainer import MOST_MOVES, Course

# Chosen.
_MOST_OWN_BOTS = 3
_THOROUGH = 0.2
"""The effort that a bot is given before its habits are taken for facts."""
_FIRST, _IF_AHEAD = (0.03, 1_000), (0.1, 4_000)
"""A match's share of the allowance, and its most seeds."""
_BETTER, _FAR_BETTER = 0.01, 0.1  # as skills
_EXPLOITED, _MISSED_PLAN = 0.2, 0.05
"""Of a win. A bot is poor if this much is gained by a little training against it, or by using a move that it shuns."""

_LEVEL = Estimate(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class PlayOff:
    """`matches` are against the bot of `holder`. That is the trained one, or the search if none can be trained."""

    setup: AuditSetup
    holder: AuditSetup
    bans: Bans | None
    matches: list[Match]

    def _skill(self, bot: str) -> Estimate:
        return next((match.skill for match in self.matches if match.bot == bot), _LEVEL)

    @cached_property
    def _winners(self) -> list[str]:
        """The strongest first."""
        won = [match for match in self.matches if match.skill.low > _BETTER]
        return [match.bot for match in sorted(won, key=lambda match: -match.skill.value)]

    @property
    def best(self) -> str:
        return self._winners[0] if self._winners else self.holder.bot

    def _played_by(self, bot: str) -> AuditSetup:
        return self.holder if bot == self.holder.bot else self.setup.played_by(bot)

    @cached_property
    def judge(self) -> AuditSetup:
        """The bot that was given, or else the strongest that plays more than one game."""
        if self.setup.given_bot:
            return self.setup
        return next((each for each in map(self._played_by, self._winners) if each.is_varied), self.holder)

    @cached_property
    def second(self) -> AuditSetup | None:
        """The best gives a second opinion, if it is not the judge."""
        return None if self.best == self.judge.bot else self._played_by(self.best)

    @property
    def is_judge_outplayed(self) -> bool:
        return bool(self._skill(self.best).low > self._skill(self.judge.bot).high)

    @cached_property
    def uses(self) -> pd.DataFrame:
        return uses_in(self.holder.log, self.setup.names)

    @cached_property
    def hole(self) -> str:
        """An easy way to beat the trained bot, if there is one."""
        if not (bans := self.bans):
            return ""
        for move in shunned_in(self.uses)[:MOST_SHUNNED]:
            if bans.cost_of_always(move).estimate.high < -_MISSED_PLAN * bans.one_win:
                return f"the trained bot does far better if it is made to use {self.setup.names[move]!r}"
        # With no chance, any bot's few lines can be learnt by heart, so that says little.
        is_exploited = self.setup.has_chance and bans.exploit.low > _EXPLOITED
        return "a little more training far outplays the trained bot" if is_exploited else ""

    @cached_property
    def flaw(self) -> str:
        """Why the trained bot is clearly poor, if it is. That its own search beats it is no flaw."""
        if not self.bans:
            return "no bot can be trained for this game"
        for bot in self._winners:
            if self.setup.guided_playouts(bot) is None and self._skill(bot).low > _FAR_BETTER:
                return f"the trained bot plays far worse than {bot}, and needs more effort"
        return self.hole and f"{self.hole}, so it needs more effort"

    @property
    def story(self) -> str:
        others = [bot for bot in (self.holder.bot, *(match.bot for match in self.matches)) if bot != self.best]
        how = "came ahead of" if self._winners else "was not clearly beaten by"
        text = f"In a play-off, {self.best} {how} {listed(others)}." if others else "No bot was left for a play-off."
        if self.second and not self.setup.given_bot:
            text += " It plays the same game every time, so it only checks the verdicts."
        if self.bans and self.bans.player.is_improving:
            text += " The trained bot was still improving."
        if self.setup.search == "greedy":
            text += " The game is too slow to search at this effort."
        return text


def hold_play_off(setup: AuditSetup) -> PlayOff:
    game, spec, _ = setup.game, setup.spec, setup.search  # random play comes first, and all the bots share it
    if not _can_be_trained(setup):
        return _among(setup, None)
    if given := setup.given_bot and given_player(game, spec, setup.given_bot, setup.effort):
        return _among(setup, given)
    play_off = _among(setup, player := trained_player(game, spec, setup.effort, setup.workers))
    most = MOST_TRAINING * setup.effort
    effort = most if play_off.flaw else min(_THOROUGH, most) if _has_habit(play_off.uses) else 0
    if effort <= player.effort:
        return play_off
    # It had stopped improving, but perhaps short of some plan or exception. A long training explores for longer.
    trained = game._trainer(spec, Course(effort, measures=False)).run(cores_of(setup.workers))
    return _among(setup, Player(trained.learned, effort))


def _has_habit(uses: pd.DataFrame) -> bool:
    """Whether there is a move that it hardly ever makes, or nearly always."""
    return bool(shunned_in(uses) or (uses["preferred"] > 1 - HARDLY).any())


def _can_be_trained(setup: AuditSetup) -> bool:
    try:
        setup.game.check_bot(setup.spec, "trained")
    except SpecError:
        return False
    return len(setup.names) <= MOST_MOVES and bool(
        setup.survey.ended.any() or setup.played_by(setup.search).log.ended.any()
    )


def _among(setup: AuditSetup, player: Player | None) -> PlayOff:
    bots, bans = [*setup.own_bots[:_MOST_OWN_BOTS], setup.search], None
    if player:
        bans = Bans(setup.spec, player, setup.prices, setup.effort, setup.workers, CHECK_ALPHA)
        if playouts := setup.playouts_at(setup.guided_price):
            bots.append(setup.game.check_bot(setup.spec, player.learned.searching(playouts).bot))
    holder = setup.played_by(bans.bot if bans else setup.search)
    others = [bot for bot in dict.fromkeys([setup.given_bot, *bots]) if bot and bot != holder.bot]
    return PlayOff(setup, holder, bans, [_challenge(holder, bot) for bot in others])


def _challenge(holder: AuditSetup, bot: str) -> Match:
    for share, most in (_FIRST, _IF_AHEAD):
        match = play_match(
            holder, bot, holder.bot, holder.sample(affordable_seeds(holder, bot, holder.bot, share, most))
        )
        if not match.skill.low <= _BETTER < match.skill.value - _BETTER:
            break
    return match
