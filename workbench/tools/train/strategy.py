"""What a trained bot does, in a few rules. They are fitted to its decisions, mended by playing, and then measured."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from workbench.bots.names import Seat, seat_for
from workbench.bots.rule_list import FAR, Rule, Ruled, RuleList
from workbench.bots.simple import random_bot
from workbench.game.bot import Bot, name_of
from workbench.game.interface import seeds_for
from workbench.spec.model import Spec
from workbench.spec.seeds import seed_array
from workbench.stats.estimates import Estimate, Ratio, mean_of
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.train.decisions import Decisions, Games, decisions_in
from workbench.tools.train.fitting import Fitter
from workbench.tools.train.subjects import Subjects
from workbench.tools.train.wording import MOST_LINES, Wording, lines_of
from workbench.turns.game import TurnGame
from workbench.turns.runs import Played, Runs
from workbench.turns.trainer import Trained, results_against

# Chosen.
_DECISIONS, _ONE_IN, _REFITS = 5_000, 3, 3
_TRIAL = 0.07e9
"""The work of playing one list of rules, in nanoseconds."""
_FEWEST_SEEDS, _MOST_SEEDS, _MENDING_TRIALS, _MEASURING_TRIALS = 16, 2_000, 10, 5
_SLOWNESS = 60  # of plain Python
_LONGEST = 10  # times the usual game. Rules can go round in a circle
_MUCH_MIXING = 0.2
_CLEAR_GAIN = 0.1
"""In standard deviations of a result. A greedy last resort tells the designer less, so it must gain this much."""
_MUCH_REGRET = 0.01
"""A change that adds this share of random play's regret describes another player, so it must clearly play better."""


class _Study:
    """A bot takes each side in turn, against the rivals that the trained one learnt to play."""

    def __init__(self, game: TurnGame, spec: Spec, trained: Trained, against: str | None) -> None:
        self.learned, self._spec, self._referee = trained.learned, spec, game.referee(spec)
        self.own = game._seats(spec, name_of(self.learned.bot))  # which checks that the bot fits
        self._rivals, self._terms = game._seats(spec, against) if against else self.own, game._terms(spec)
        self.subjects = Subjects(game, spec, self.learned.policy.encoding)
        self._features, self.names = self.subjects.features, game._move_keys(spec)
        self._slowness = 1 if trained.is_compiled else _SLOWNESS
        self._may_be_greedy = trained.is_compiled and not game.bot_named("greedy").caveat
        self._length = max(trained.moves / trained.games, 1)
        self.cut_at = min(game.max_moves, int(_LONGEST * self._length) + 200)
        move_cost = (600 + 5 * len(self.names) + 4 * len(self.learned.policy.encoding.features)) * self._slowness
        self.trial = int(np.clip(_TRIAL / (move_cost * self._length * self._terms.sides), _FEWEST_SEEDS, _MOST_SEEDS))
        self._luck = np.random.default_rng(1)

    def _fresh_seeds(self, *shape: int) -> Any:
        """They are scattered, for a game that does not scramble them."""
        return self._luck.integers(2**30, 2**31 - 1, shape)

    def played(self, seats: list[Seat], seeds: Any) -> Played:
        return Runs(self._referee, self._spec, self._terms, "trained", seats).play(seeds, log=True, cut_at=self.cut_at)

    def watched(self, bot: Seat, asks_greedy: bool, one_in: int = _ONE_IN) -> Decisions:
        sides, count = self._terms.sides, _DECISIONS * one_in
        if self._slowness > 1:
            count, one_in = _DECISIONS // 8, 1
        count, lines = max(2, int(count / self._length)), []
        seeds = self._fresh_seeds(count, sides)
        for side in range(sides):
            seats = [bot if of == side else rival for of, rival in zip(self._terms.side_of, self._rivals, strict=True)]
            played = self.played(seats, seeds[:, side])
            lines.append(np.split(played.moves, played.starts[1:-1]))
        line = np.concatenate([each for row in zip(*lines, strict=True) for each in row])
        games = Games(seeds.ravel(), line, np.tile(np.arange(sides), count), one_in)
        asks_greedy &= self._may_be_greedy
        return decisions_in(self._referee, self._spec, games, self.learned.policy, self._features, asks_greedy)

    def fitter(self, *seen: Decisions) -> Fitter:
        return Fitter(Decisions(*map(np.concatenate, zip(*seen, strict=True))), self._features, self.names)

    def ruled(self, rules: list[Rule], is_greedy: bool) -> Bot:
        policy = RuleList(self.learned.policy.encoding, np.empty(0, "f"), rules=tuple(rules), is_greedy=is_greedy)
        return Ruled(policy, self.learned.game, self.learned.rules).bot

    def results(self, bot: Bot, seeds: Any) -> Any:
        seat = seat_for("", bot)
        return results_against(self._referee, self._spec, seat, self._rivals, seeds, self.cut_at).mean(axis=1)

    def best_rules(self, first: Decisions) -> tuple[list[Rule], bool]:
        """Rules go where the bot never does, so they are fitted again with what it would have done there (DAgger)."""
        seen, seeds, fitter = [first], self._fresh_seeds(self.trial), self.fitter(first)
        lists = [fitter.fitted(is_greedy) for is_greedy in (False, True)[: 1 + self._may_be_greedy]]
        results = [self.results(self.ruled(rules, bool(n)), seeds) for n, rules in enumerate(lists)]
        is_greedy = bool(mean_of(results[-1] - results[0]).low > _CLEAR_GAIN * results[0].std())
        found = [(results[is_greedy].mean(), lists[is_greedy])]
        for _ in range(_REFITS):
            seen.append(self.watched(seat_for("", self.ruled(found[-1][1], is_greedy)), is_greedy))
            rules = (fitter := self.fitter(*seen)).fitted(is_greedy)
            found.append((self.results(self.ruled(rules, is_greedy), seeds).mean(), rules))
        _, rules = max(found, key=lambda each: each[0])
        for change in (_dropped, _shifted):
            rules = self._mended(rules, is_greedy, fitter, change)
        return rules, is_greedy

    def _mended(self, rules: list[Rule], is_greedy: bool, fitter: Fitter, change: Callable[[Rule], Any]) -> list[Rule]:
        """To agree often is not to play well. A change is tried on a few seeds, and on the rest if it shows promise."""
        first, rest = np.split(seeds := self._fresh_seeds(2 * self.trial), [len(seeds) // 8])
        base, left = self.results(self.ruled(rules, is_greedy), seeds), _MENDING_TRIALS * self.trial
        much, shares = _MUCH_REGRET * fitter.followed([], False)[1].sum(), fitter.shares(rules)
        # Rules that seldom apply are the first to be dropped, and the last to be shifted.
        for rule in [rules[place] for place in np.argsort(shares, kind="stable")][:: 1 if change is _dropped else -1]:
            for new in change(rule):
                changed = [each for old in rules for each in (new if old is rule else [old])]
                if left <= 0 or len(lines_of(changed, self.names)) > MOST_LINES:
                    continue
                before, after = (fitter.followed(each, is_greedy)[1].sum() for each in (rules, changed))
                is_plainer, bot = change is _dropped and after - before < much, self.ruled(changed, is_greedy)
                found, left = self.results(bot, first), left - len(first)
                if (gain := mean_of(found - base[: len(first)])).value < gain.error / 4 * (-1 if is_plainer else 1):
                    continue
                found, left = np.concatenate([found, self.results(bot, rest)]), left - len(rest)
                if (gain := mean_of(found - base)).low > 0 or (is_plainer and gain.value >= 0):
                    rules, base = changed, found
                    break
        return rules


def _dropped(rule: Rule) -> Iterator[list[Rule]]:
    yield []
    for each in rule.conditions:
        yield [rule._replace(conditions=tuple(other for other in rule.conditions if other is not each))]


def _shifted(rule: Rule) -> Iterator[list[Rule]]:
    for each in rule.conditions:
        feature, step = each.feature, max(1, each.feature.bins // 16)
        for by in (step, -step):
            if each.high == FAR and feature.low < each.low + by <= feature.high:
                moved = each._replace(low=each.low + by)
            elif each.low == -FAR and feature.low <= each.high + by < feature.high:
                moved = each._replace(high=each.high + by)
            else:
                continue
            yield [rule._replace(conditions=tuple(moved if other is each else other for other in rule.conditions))]


class Strategy(Result):
    """`text` has the rules, and `bot` plays only those. `loss` is how much less they win, or score, than the bot.

    `table` has the share of the trained bot's decisions that each rule `decides`.
    """

    def __init__(self, game: TurnGame, spec: Spec, trained: Trained, against: str | None) -> None:
        study, policy, self._sides = _Study(game, spec, trained, against), trained.learned.policy, game.sides_for(spec)
        seen = study.watched(study.own[0], asks_greedy=True)
        (rules, is_greedy), fitter = study.best_rules(seen), study.fitter(seen)
        notes = []
        if game.referee(spec).keeps_secrets and policy.sharpness == 1:
            rules = fitter.with_mixing(rules, is_greedy)
            if (share := fitter.mixed_share) > _MUCH_MIXING:
                notes.append(f"The bot mixes its moves in {share:.0%} of its decisions. Rules tell only part of that.")
        self.bot, seeds = study.ruled(rules, is_greedy), seeds_for(spec, _MEASURING_TRIALS * study.trial)
        ours, theirs = (study.results(bot, seed_array(seeds)) for bot in (self.bot, study.learned.bot))
        losses = Ratio(theirs - ours, np.ones(len(seeds)), len(seeds), reach=float(self._sides.plays_to_win))
        self.loss = Estimate(*map(float, losses.estimate()))
        self._means, self._against = (ours.mean(), theirs.mean()), against

        wording = Wording(game, spec, policy.encoding, study.subjects, study.watched(Seat(random_bot), False, one_in=1))
        lines, shares = lines_of(rules, study.names), iter(fitter.shares(rules))
        last = "the move that gains most at once, as the greedy bot does" if is_greedy else "any legal move"
        rows = [(wording.line(line), sum(next(shares) for _ in line)) for line in lines]
        self._count, numbered = len(rows), [f"{number}. {text}" for number, (text, _) in enumerate(rows, 1)]
        rows.append((f"{'Otherwise make' if rows else 'Make'} {last}.", max(0, 1 - sum(share for _, share in rows))))
        self.text = "\n".join(
            ["Follow the first rule that gives a legal move."][: len(lines)] + numbered + [rows[-1][0]]
        )

        if self.loss.high < -_CLEAR_GAIN * (theirs - ours).std():
            notes.append("So few rules should not outplay the bot. Train it with more effort.")
        if not study.played(
            [seat_for("", self.bot)] * self._sides.seats, seed_array(seeds)[: study.trial // 2]
        ).ended.all():
            notes.append(
                f"Left to themselves, these rules can go round in a circle. Games were cut at {study.cut_at:,} moves."
            )
        source = Provenance.of(spec, name_of(self.bot), seeds)
        super().__init__(pd.DataFrame(rows, columns=["rule", "decides"]), [source], notes)

    @property
    def finding(self) -> str:
        is_wins, (value, low, high) = self._sides.plays_to_win, self.loss
        digits = int(np.clip(1 - np.floor(np.log10(self.loss.error or 1)), 0, 4))
        ours, theirs = (f"{mean:.1%}" if is_wins else f"{mean:z,.{digits}f}" for mean in self._means)
        gap, least, most = (
            f"{100 * each:z.1f}" if is_wins else f"{each:z,.{digits}f}"
            for each in ((value, low, high) if value >= 0 else (-value, -high, -low))
        )
        rival = f" against {self._against or 'the trained bot'}" if self._sides.count > 1 else ""
        bot = "it" if rival and not self._against else "the trained bot"
        verb, count = "win" if is_wins else "score", self._count
        who = f"These {count} rules {verb}" if count > 1 else f"This {'rule' if count else 'way of playing'} {verb}s"
        return (
            f"{who} {ours}{rival}, where {bot} {verb}s {theirs}. "
            f"That is {gap}{' points' * is_wins} {'less' if value >= 0 else 'more'} ({least} to {most})."
        )

    def _details(self) -> list[str]:
        return self.text.splitlines()

    def _readable(self) -> pd.DataFrame:
        return pd.DataFrame()

    def _chart(self) -> None:
        return None
