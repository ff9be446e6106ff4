"""The bot that follows the first rule of a list that applies. The rules are data, so one program plays any list."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from workbench.bots.learned import Learned
from workbench.bots.rules import Brief, Rules, Terms, list_legal
from workbench.bots.simple import greedy_bot
from workbench.compiler.kernels.jit import kernel
from workbench.compiler.primitives import new_wholes
from workbench.game.bot import Bot
from workbench.learning.encoding import Encoding, Feature
from workbench.learning.inputs import Reader, count_cards, read
from workbench.learning.network import Network
from workbench.learning.policy import Policy
from workbench.state.model import State

FAR = 2**20
"""Beyond any bin. It is the open end of a condition."""
UNSEEN = -2 * FAR


class Condition(NamedTuple):
    """The feature's bin is from `low` to `high`. It fails for a seat that cannot see the feature."""

    feature: Feature
    low: int
    high: int


class Rule(NamedTuple):
    """Make any of these moves that is legal, in this `percent` of the cases where the conditions hold."""

    moves: tuple[int, ...]
    conditions: tuple[Condition, ...] = ()
    percent: int = 100


@dataclass(frozen=True, eq=False, kw_only=True)
class RuleList(Policy):
    """It has no weights. Where no rule applies it plays as `greedy` does, or else at random."""

    rules: tuple[Rule, ...]
    is_greedy: bool

    def network(self, kind: type[State]) -> Network:
        """Programs take a bot's data in this form. `banned` has a bit for each rule that names the move."""
        read = tuple(dict.fromkeys(each.feature for rule in self.rules for each in rule.conditions))
        named, table = np.zeros(len(self.encoding.moves), np.int64), [self.is_greedy, len(read), len(self.rules)]
        for number, rule in enumerate(self.rules):
            named[list(rule.moves)] |= 1 << number
            table += [rule.percent, len(rule.conditions)]
            table += [word for feature, low, high in rule.conditions for word in (read.index(feature), low, high)]
        reader = reader_of(Encoding(self.encoding.players, (), read, self.encoding.by_seat), kind)  # type: ignore[arg-type]
        return _BLANK._replace(reader=reader, codes=np.array(table, np.int64), banned=named)


_BLANK = Policy.blank(1, ["move"], None).network(State)


class Ruled(Learned):
    """A bot's `choose`, whose policy is a `RuleList`."""

    @property
    def __name__(self) -> str:
        return "strategy"

    @property
    def bot(self) -> Bot:
        return Bot("Follows a few plain rules that were drawn from a trained bot", self)


@lru_cache(maxsize=64)
def reader_of(encoding: Encoding, kind: Any) -> Reader:
    """For `read_features`: each source's row is its feature's number."""
    reader, numbers = encoding.reader(kind)
    reader.sources["row"] = [number for of_seat in numbers for number in of_seat]
    return reader


@kernel
def read_features(reader: Reader, words: Any, seat: int, into: Any, first: int, count: int) -> int:
    """Write their bins from `first` on, and give the new end."""
    counters = np.empty(reader.counters, np.int32)
    count_cards(reader, words, seat, counters)
    into[first : first + count] = UNSEEN
    for number in range(reader.first_source[seat], reader.first_source[seat + 1]):
        into[first + reader.sources[number].row] = read(reader.sources[number], words, counters)
    return first + count


def rules_bot(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> Any:
    legal, seat = list_legal(game, spec, terms, s, []), game.to_move(spec, s)
    if len(legal) == 1:
        return legal[0]
    table, named = brief.networks[seat].codes, brief.networks[seat].banned
    bins, at, possible = new_wholes(int(table[1])), 3, 0
    read_features(brief.networks[seat].reader, game.seen(spec, s, seat, rng), seat, bins, 0, len(bins))
    for move in legal:
        possible |= int(named[move])
    for rule in range(int(table[2])):
        percent, end, holds = int(table[at]), at + 2 + 3 * int(table[at + 1]), possible >> rule & 1
        for place in range(at + 2, end, 3):
            holds &= int(table[place + 1] <= bins[int(table[place])] <= table[place + 2])
        if holds and rng.below(100) < percent:
            return rng.choice([move for move in legal if int(named[move]) >> rule & 1])
        at = end
    return greedy_bot(game, spec, terms, s, rng, brief) if table[0] else rng.choice(legal)
