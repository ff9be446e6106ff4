"""A decision list that copies a bot, where a mistake counts by how much the bot cares. All sums are whole numbers."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from workbench.bots.rule_list import FAR, UNSEEN, Condition, Rule
from workbench.compiler.kernels.jit import kernel
from workbench.flows.catalog import is_spare
from workbench.learning.encoding import Feature
from workbench.tools.train.decisions import Decisions
from workbench.tools.train.subjects import obscurity
from workbench.tools.train.wording import MOST_LINES, lines_of, verb_of

# Chosen.
_PRICES = (0.04, 0.02, 0.01, 0.005, 0.003, 0.002)
"""The share of random play's regret that a rule must save. It falls, so that the weightiest rules come first."""
_MOST_RULES, _MOST_MOVES, _MOST_VERBS = 32, 50, 8
_WORST_ODDS = 16  # in bits: the bot has hardly tried moves that it likes less, so it cannot rank them
_EQUALITY = 1.3  # the price of "is 5", beside that of "is at least 5"
_MIXES, _SPREAD, _SELDOM, _FAVOURITE = (0.2, 0.35, 0.5, 0.65), 0.15, 0.05, 0.85
_OFTEN_MIXED = 0.025  # of all decisions


class Fitter:
    def __init__(self, seen: Decisions, features: Sequence[Feature], names: Sequence[str]) -> None:
        self._seen, self._features, self._names, self._count = seen, features, names, len(seen.made)
        self._column = dict(zip(features, np.ascontiguousarray(seen.before.T), strict=True))
        self._of, starts = np.repeat(np.arange(self._count), seen.counts), np.cumsum(seen.counts) - seen.counts
        fraction, power = np.frexp(np.maximum.reduceat(seen.chances, starts)[self._of] / seen.chances)
        bits = np.minimum(power + 2 * fraction - 2, _WORST_ODDS)  # near log2, and the same on every machine
        self._regrets = np.rint(100 * np.sqrt(bits))
        self._random = self._mean(self._regrets, np.ones(len(bits), bool))
        self._values = [np.unique(column[column != UNSEEN]) for column in self._column.values()]
        self._firsts = np.cumsum([0, *map(len, self._values)])
        self._bins = np.empty(seen.before.shape, np.int32)
        for number, column in enumerate(self._column.values()):
            places = self._firsts[number] + np.searchsorted(self._values[number], column)
            self._bins[:, number] = np.where(column == UNSEEN, self._firsts[-1], places)
        self._obscurity = np.array([obscurity(each) for each in features], float)
        self._is_ordered = np.array([each.is_ordered for each in features], bool)
        liked, verbs = np.bincount(seen.options[bits == 0], minlength=len(names)), defaultdict(list)
        for move, name in enumerate(names):
            liked[move] *= not is_spare(name)
            verbs[verb_of(name)].append(move)
        kinds = [moves for verb, moves in verbs.items() if verb and 2 < len(moves) < len(names)]
        acts = [[move] for move in np.argsort(-liked, kind="stable")[:_MOST_MOVES].tolist() if liked[move]]
        acts += sorted(kinds, key=lambda moves: -liked[moves].sum())[:_MOST_VERBS]
        self._acts = list(map(tuple, acts))
        self._regret_of = cache(lambda moves: self._mean(self._regrets, np.isin(seen.options, moves)))

    def _mean(self, values: Any, is_counted: Any) -> Any:
        """For each decision, over some of its moves. It is -1 where none of them is legal."""
        counts, sums = (np.bincount(self._of[is_counted], each, self._count) for each in (None, values[is_counted]))
        return np.where(counts, sums // np.maximum(counts, 1), -1).astype(np.int64)

    def _holds(self, conditions: Sequence[Condition]) -> Any:
        holds = np.ones(self._count, bool)
        for feature, low, high in conditions:
            holds &= (low <= self._column[feature]) & (self._column[feature] <= high)
        return holds

    def _applies(self, rule: Rule) -> Any:
        return self._holds(rule.conditions) & (self._regret_of(rule.moves) >= 0)

    def shares(self, rules: Sequence[Rule]) -> list[float]:
        """Of the decisions, that each rule would make."""
        left, found = np.ones(self._count), []
        for rule in rules:
            left = left - (made := left * self._applies(rule) * rule.percent / 100)
            found.append(float(made.sum()) / max(self._count, 1))
        return found

    def followed(self, rules: Sequence[Rule], is_greedy: bool) -> tuple[Any, Any]:
        """For each decision, the place of the rule that makes it, and the regret."""
        places, regrets = np.full(self._count, len(rules)), self._random
        if is_greedy:
            regrets = self._mean(self._regrets, self._seen.options == self._seen.greedy[self._of])
        for place, rule in reversed(list(enumerate(rules))):
            holds = self._applies(rule)
            places[holds], regrets = place, np.where(holds, self._regret_of(rule.moves), regrets)
        return places, regrets

    def fitted(self, is_greedy: bool) -> list[Rule]:
        """At each price, it tries a new rule for each move, and then makes each rule afresh or drops it."""
        rules: list[Rule] = []
        for share in _PRICES:
            price, followed = max(1, share * self._random.sum()), self.followed(rules, is_greedy)
            for moves in self._acts:
                if (grown := self._with_rule(rules, moves, price, followed)) is not rules:
                    rules, followed = grown, self.followed(grown, is_greedy)
            for rule in list(rules):
                rest = [each for each in rules if each is not rule]
                rules = self._with_rule(rest, rule.moves, price, self.followed(rest, is_greedy))
        return rules

    def _with_rule(self, rules: list[Rule], moves: tuple[int, ...], price: float, followed: Any) -> list[Rule]:
        places, regrets = followed
        gains = np.where(self._regret_of(moves) < 0, 0, regrets - self._regret_of(moves))
        if len(rules) == _MOST_RULES or gains[gains > 0].sum() <= price:
            return rules
        gain, place, conditions = self._best(gains, places, price)
        if gain <= price / 2:
            return rules
        grown = self._tidied([*rules[:place], Rule(moves, conditions), *rules[place:]])
        return grown if len(lines_of(grown, self._names)) <= MOST_LINES else rules

    def _best(self, gains: Any, places: Any, price: float, depth: int = 2) -> tuple[float, int, tuple[Condition, ...]]:
        """The place and the conditions that gain most, less the conditions' price."""

        def after(given: tuple[Condition, ...], gains: Any = gains) -> tuple[float, int, tuple[Condition, ...]]:
            gain, (place, number, low, high) = _best_condition(
                self._bins, self._firsts, self._is_ordered, price * self._obscurity, gains * self._holds(given), places
            )
            gain -= price * sum(obscurity(each.feature) for each in given)
            if number < 0:
                return gain, place, given
            values, feature = self._values[number], self._features[number]
            least = -FAR if feature.is_ordered and low == 0 else int(values[low])
            most = FAR if feature.is_ordered and high == len(values) - 1 else int(values[high])
            return gain, place, (*given, Condition(feature, least, most))

        # A condition may pay only with another, so the first ones are also sought with most of their losses forgiven.
        found, starts = [after(())], [tuple[Condition, ...]()]
        for _ in range(depth - 1):
            within = gains * self._holds(starts[-1])
            weight = min(0.3, within[within > 0].sum() / max(1, -within[within < 0].sum()))
            starts.append(after(starts[-1], np.where(gains < 0, gains * weight, gains).astype(np.int64))[2])
        for first in dict.fromkeys([found[0][2], *starts]):
            if first:
                found.append(after(first))
                found += [after(found[-1][2][1:])] if found[-1][2][1:] else []
        return max(found, key=lambda each: each[0])

    def _tidied(self, rules: list[Rule]) -> list[Rule]:
        """Each moves up to the last rule with its verb, if it never competes with those between."""
        done: list[tuple[Rule, str, Any]] = []
        for rule in rules:
            verb, holds, place = verb_of(self._names[rule.moves[0]]), self._applies(rule), len(done)
            while place and done[place - 1][1] != verb and not (holds & done[place - 1][2]).any():
                place -= 1
            done.insert(place if place and done[place - 1][1] == verb else len(done), (rule, verb, holds))
        return [rule for rule, _, _ in done]

    @property
    def mixed_share(self) -> float:
        """Of the decisions, in which the bot has no clear favourite."""
        return 1 - np.count_nonzero(self._seen.chances > _FAVOURITE) / self._count if self._count else 0.0

    def with_mixing(self, rules: list[Rule], is_greedy: bool) -> list[Rule]:
        """Put first any case where the bot often makes another move than the rules do, with a steady chance."""
        seen, places, mixed = self._seen, np.zeros(self._count, np.int64), list[Rule]()
        deciding = self.followed(rules, is_greedy)[0]
        chosen = np.array([*(rule.moves[0] if len(rule.moves) == 1 else -1 for rule in rules), -1])[deciding]
        chosen = np.where(is_greedy & (deciding == len(rules)), seen.greedy, chosen)  # at -1 the rules mix already
        chances = {
            move: self._mean(1e4 * seen.chances, seen.options == move) / 1e4 * (chosen >= 0) * (chosen != move)
            for move, *others in self._acts
            if not others
        }
        left, least = np.ones(self._count), 100 * _OFTEN_MIXED * self._count
        while len(mixed) + len(lines_of(rules, self._names)) < MOST_LINES:
            found = [(least, Rule(()))]
            for (move, chance), level in itertools.product(chances.items(), _MIXES):
                fit = np.where(chance < _SELDOM, -4, np.maximum(1 - np.square((chance / left - level) / _SPREAD), -3))
                gains = (100 * fit * (self._regret_of((move,)) >= 0)).astype(np.int64)
                if gains[gains > 0].sum() <= least:
                    continue
                # Two cases may have no conditions in common, so the commonest is also tried alone.
                values, counts = np.unique(chance[gains > 0], return_counts=True)
                for each in (gains, np.where(chance == values[counts.argmax()], gains, -abs(gains))):
                    gain, _, conditions = self._best(each, places, least / 10, depth=3)
                    found.append((gain, Rule((move,), conditions)))
            if not (rule := max(found, key=lambda each: each[0])[1]).moves:
                break
            applies, chance = self._applies(rule), chances[rule.moves[0]]
            percent = int(np.clip(5 * round(20 * (chance / left)[applies].mean()), 5, 95))
            chance[applies], left = 0, left * (1 - applies * percent / 100)
            mixed.append(rule._replace(percent=percent))
        return mixed + rules


@kernel
def _best_condition(bins: Any, firsts: Any, is_ordered: Any, prices: Any, gains: Any, places: Any) -> Any:
    """A rule gains from the decisions that its place and later ones make. The feature is -1 for no condition."""
    sums, whole = np.zeros(firsts[-1] + 1, np.int64), 0
    most, best = 0.0, (0, -1, 0, 0)
    for place in range(places.max(), -1, -1):
        is_new = False
        for row in range(len(gains)):
            if places[row] == place and gains[row]:
                gain = gains[row]
                whole, is_new = whole + gain, is_new or gain > 0
                for number in range(len(prices)):
                    sums[np.uint64(bins[row, number])] += gain
        if is_new and whole > most:
            most, best = float(whole), (place, -1, 0, 0)
        for number in range(len(prices) if is_new else 0):
            own, below = sums[firsts[number] : firsts[number + 1]], 0
            seen, price = own.sum(), prices[number]
            for at in range(len(own)):
                if is_ordered[number] and seen - below - price > most:
                    most, best = seen - below - price, (place, number, at, len(own) - 1)
                below += own[at]
                if is_ordered[number] and below - price > most:
                    most, best = below - price, (place, number, 0, at)
                if own[at] - _EQUALITY * price > most:
                    most, best = own[at] - _EQUALITY * price, (place, number, at, at)
    return most, best
