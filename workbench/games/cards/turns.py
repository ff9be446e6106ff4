"""Ashdeck as a game of turns, for the search, training and the audit. Every rule is a call of its kernels.

Move 0 ends the turn, and move n plays the leftmost card of row n - 1, since slots differ from deal to deal.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from workbench import kit
from workbench.bots.learned import Learned
from workbench.bots.names import Seat, playouts_of
from workbench.bots.rules import Terms
from workbench.compiler.kernels.minstd import MODULUS
from workbench.compiler.primitives import MIXERS, new_wholes
from workbench.games.cards.bots import choices, runs
from workbench.games.cards.engine.describe import refusal_reason
from workbench.games.cards.engine.rules import LEGAL, attack, refusal, shuffle, sort_bag, start, step
from workbench.games.cards.engine.state import END_TURN, RULES, STATE, decode, encode, pack, write_rules
from workbench.games.cards.spec import MAX_DECK, MAX_HAND, CardsSpec, check_move
from workbench.kit import Bot, Columns, IllegalMove, Record, Rng, inlined, kernel
from workbench.state.fields import NOBODY
from workbench.state.model import leaves_of
from workbench.turns.columns import Readable
from workbench.turns.faults import explained
from workbench.turns.runs import Runs

Words = NDArray[np.int64]


class Fight(kit.State):
    """The kernels' two records, as words. In Python they are NumPy arrays, which a kernel can change in place."""

    state = kit.array(STATE.itemsize // 8)
    rules = kit.array(RULES.itemsize // 8)

    def _start(self, path: str) -> Self:
        super()._start(path)
        vars(self).update(state=np.array(self.state), rules=np.array(self.rules))
        return self

    def _take(self, other: Any) -> None:
        self.state[:], self.rules[:] = other.state, other.rules

    def _words(self) -> list[int]:
        return [*self.state.tolist(), *self.rules.tolist()]


class Fighter(kit.State):
    hp: int
    block: int
    strength: int
    vulnerable: int
    weak: int


class Seen(kit.State):
    """What a network reads. Of a pile that is declared hidden it reads only the counts, and no order matters here."""

    player: Fighter
    enemy: Fighter
    turn: int
    energy: int
    played_this_turn: int
    intent: int
    incoming: int
    hand: kit.Pile = kit.pile(MAX_HAND, seen_by="nobody", pool="hand")
    bag: kit.Pile = kit.pile(MAX_DECK, seen_by="nobody", pool="bag")
    discard: kit.Pile = kit.pile(MAX_DECK, seen_by="nobody", pool="discard")


_STATE_WORDS = [Readable(leaf) for leaf in leaves_of(Fight) if leaf.path[0] == "state"]
_RNG, _OVER, _WON, _PILES = (STATE.fields[name][1] // 8 for name in ("rng", "over", "won", "bag"))  # type: ignore[index]
_SEEN_WORDS = Seen._layout().words
_TURN, _HAND, _BAG, _DISCARD = (
    leaf.offset for leaf in leaves_of(Seen) if leaf.name in ("turn", "hand", "bag", "discard")
)
_UNMIXERS = np.array([(shift, pow(factor, -1, 2**64)) for shift, factor in reversed(MIXERS)], np.uint64)


def _greedy(spec: CardsSpec, s: Fight, rng: Rng) -> int:
    return _greedy_move(s.rules, s.state)


def _lookahead(spec: CardsSpec, s: Fight, rng: Rng) -> int:
    return _lookahead_move(s.rules, s.state)


class Turns(kit.TurnGame):
    """It has no `spec_type`, so it is not registered. Its `random` bot is the free one, which may end a turn early."""

    state_type = Fight
    bots: ClassVar[Mapping[str, Bot]] = {
        "greedy": Bot(runs.BOTS["greedy"].about, _greedy),
        "lookahead": Bot(runs.BOTS["lookahead"].about, _lookahead),
    }
    scrambles_seed = False
    _observes = True

    def moves(self, spec: CardsSpec) -> list[str]:
        return ["end turn", *(f"play {card.id}" for card in spec.cards)]

    def setup(self, spec: CardsSpec, s: Fight, rng: Rng) -> None:
        write_rules(spec, s.rules)
        _start(s.rules, s.state, rng.key)
        rng.below(1)  # the fight has a generator of its own, and this shows that chance has a part

    def legal(self, spec: CardsSpec, s: Fight, move: int) -> bool:
        return _is_legal(s.rules, s.state, move)

    def apply(self, spec: CardsSpec, s: Fight, move: int, rng: Rng) -> None:
        _make(s.rules, s.state, move)

    def over(self, spec: CardsSpec, s: Fight) -> bool:
        return bool(s.state[_OVER])

    def beat_game(self, spec: CardsSpec, s: Fight) -> bool:
        return bool(s.state[_WON])

    def score(self, spec: CardsSpec, s: Fight, player: int) -> float:
        return _worth(s.rules, s.state)

    def imagine(self, spec: CardsSpec, s: Fight, player: int, rng: Rng) -> None:
        _imagine(s.state, rng.randint(1, MODULUS - 1))

    def _terms(self, spec: CardsSpec, moves: int | None = None) -> Terms:
        """The guided search knows a position by the other words, which are all in sight."""
        unseen = (_RNG, _RNG + 1, NOBODY, False), (_PILES, Fight._layout().words, NOBODY, False)
        return super()._terms(spec, moves)._replace(secrets=unseen)

    def _seen_type(self, spec: CardsSpec) -> type[kit.State]:
        return Seen

    def _observation(self, spec: CardsSpec, s: Fight, seat: int) -> Any:
        _observe(s.rules, s.state, seen := new_wholes(_SEEN_WORDS))
        return seen

    def _board_moves(self, spec: CardsSpec, seed: int, moves: Sequence[int]) -> list[str]:
        return _as_slots(pack(spec), seed, moves)

    def runs_of(self, spec: CardsSpec, bot: str) -> Runs:
        if not _is_function(found := self.bot_named(bot)) or bot in self.bots:
            return super().runs_of(spec, bot)
        seats = [Seat(_FunctionSeat(found))]
        return Runs(self.referee(spec), spec, self._terms(spec), bot, seats, as_python=True)


TURNS = Turns()


class GeneralBot:
    """A bot that is not one of Ashdeck's own, making Ashdeck's own moves."""

    def __init__(self, spec: CardsSpec, name: str, bot: Bot) -> None:
        self._spec, self._name, self._bot, self._rules = spec, name, bot, pack(spec)
        self._runs = None
        if not _is_function(bot):
            # As `mcts`, the search plays for the score, in which a win comes first.
            terms = TURNS._terms(spec)._replace(plays_to_win=bool(bot.choose or not playouts_of(name)))
            self._runs = Runs(TURNS.referee(spec), spec, terms, name, TURNS._seats(spec, name))

    @property
    def is_compiled(self) -> bool:
        return bool(self._runs and self._runs.is_compiled)

    def moves(self, state: Record, seed: int) -> Iterator[str]:
        made: list[str] = []
        s, rng = Fight(), Rng()
        write_rules(self._spec, s.rules)
        while not state["over"]:
            count = int(state["turn"] + state["played"]) - 1
            with explained(self._spec, self._name, lambda: (seed, made)):
                if self._runs:
                    s.state.view(STATE)[0] = state
                    slot = _slot_of(state, self._runs.move(s, 0, seed, count))
                else:
                    rng._restart(seed, count + 1)
                    slot = _slot_chosen(self._bot, self._spec, self._rules, state, rng)
            made.append(decode(slot))
            yield made[-1]
            step(self._rules, state, slot)

    def lines(self, seeds: Words) -> list[list[str]]:
        """Each fight's moves."""
        if not self._runs:
            return [list(self.moves(runs.opening(self._spec, seed), seed)) for seed in seeds.tolist()]
        played = self._runs.play(seeds, log=True)
        lines = np.split(played.moves, played.starts[1:-1])
        return [_as_slots(self._rules, seed, line[:-1]) for seed, line in zip(seeds.tolist(), lines, strict=True)]

    def from_seeds(self, columns: Columns) -> None:
        assert self._runs
        words = self._runs.play(columns["seed"], _STATE_WORDS).fields
        runs.note_ends(self._rules, np.stack(words, axis=1).view(STATE)[:, 0], tuple(map(columns.get, runs.METRICS)))


def _is_function(bot: Bot) -> bool:
    """A designer's. It gets the kernel's record and names a slot, so it runs as Python."""
    return bool(bot.choose) and not isinstance(bot.choose, Learned)


@dataclass(frozen=True)
class _FunctionSeat:
    bot: Bot

    def __call__(self, game: Any, spec: CardsSpec, terms: Any, s: Fight, rng: Rng, brief: Any) -> int:
        state = s.state.view(STATE)[0]
        return _move_of(state, _slot_chosen(self.bot, spec, s.rules.view(RULES)[0], state, rng))


def _slot_chosen(bot: Bot, spec: CardsSpec, rules: Record, state: Record, rng: Rng) -> int:
    assert bot.choose
    seen = np.array([state])
    if not bot.sees_all:
        _imagine(seen.view(np.int64), rng.randint(1, MODULUS - 1))
    chosen = bot.choose(spec, seen[0], rng)
    is_slot = isinstance(chosen, Integral) and int(chosen) >= END_TURN
    slot = int(chosen) if is_slot else encode(check_move(chosen))
    if (answer := refusal(rules, state, slot)) != LEGAL:
        raise IllegalMove(f"the bot chose {decode(slot)}: {refusal_reason(spec, state, slot, answer)}")
    return slot


def _as_slots(rules: Record, seed: int, moves: Any) -> list[str]:
    state, slots = kit.blank(STATE), []
    start(rules, state, seed)
    for move in moves:
        step(rules, state, slot := _slot_of(state, int(move)))
        slots.append(decode(slot))
    return slots


@inlined
def _slot_of(state: Record, move: int) -> int:
    if move == 0:
        return END_TURN
    for slot in range(state.held):
        if state.hand[slot] == move - 1:
            return slot
    return int(state.held)


@inlined
def _move_of(state: Record, slot: int) -> int:
    return 0 if slot == END_TURN else 1 + np.int64(state.hand[slot])  # type: ignore[return-value]


@inlined
def _unmixed(value: int) -> int:
    """The inverse of `mixed(value, 0)`."""
    bits = np.uint64(value)
    for row in range(len(_UNMIXERS)):
        shift = _UNMIXERS[row, 0]
        bits *= _UNMIXERS[row, 1]
        bits ^= bits >> shift ^ bits >> shift >> shift
    return np.int64(bits)  # type: ignore[return-value]


@kernel
def _start(rule_words: Words, words: Words, key: int) -> None:
    """A fight is dealt from the raw seed, and `setup` is given only a key that is the seed mixed twice."""
    rules, state = rule_words.view(RULES)[0], words.view(STATE)[0]
    start(rules, state, _unmixed(_unmixed(key)))


@inlined
def _is_legal(rule_words: Words, words: Words, move: int) -> bool:
    rules, state = rule_words.view(RULES)[0], words.view(STATE)[0]
    return refusal(rules, state, _slot_of(state, move)) == LEGAL


@inlined
def _make(rule_words: Words, words: Words, move: int) -> None:
    rules, state = rule_words.view(RULES)[0], words.view(STATE)[0]
    step(rules, state, _slot_of(state, move))


@inlined
def _worth(rule_words: Words, words: Words) -> float:
    """A win first, then the lead in HP."""
    rules, state = rule_words.view(RULES)[0], words.view(STATE)[0]
    return float(state.won + state.player.hp / rules.playerHp - state.enemy.hp / rules.enemyHp)


@kernel
def _imagine(words: Words, generator: int) -> None:
    state = words.view(STATE)[0]
    drawn, size = state.drawn, state.bag_size
    state.rng = generator
    sort_bag(state)
    shuffle(state)
    for index in range(size - drawn, size):  # what is left behind there would give away the true order
        state.bag[index] = 0


@inlined
def _observe(rule_words: Words, words: Words, seen: Words) -> None:
    rules, state = rule_words.view(RULES)[0], words.view(STATE)[0]
    for word in range(_TURN):  # both start with the two fighters
        seen[word] = words[word]
    seen[_TURN], seen[_TURN + 1], seen[_TURN + 2] = state.turn, state.energy, state.played_this_turn
    seen[_TURN + 3] = state.intent
    seen[_TURN + 4] = attack(rules, rules.intents[state.intent], state.enemy, state.player)
    _show(state.hand, 0, state.held, seen, _HAND)
    _show(state.bag, state.drawn, state.bag_size, seen, _BAG)
    _show(state.discard, 0, state.discarded, seen, _DISCARD)


@inlined
def _show(pile: Any, first: int, stop: int, seen: Words, at: int) -> None:
    seen[at] = stop - first
    for index in range(stop - first):
        seen[at + 1 + index] = pile[first + index]


@kernel
def _greedy_move(rule_words: Words, words: Words) -> int:
    rules, state = rule_words.view(RULES)[0], words.view(STATE)[0]
    return _move_of(state, choices.greedy_move(rules, state))


@kernel
def _lookahead_move(rule_words: Words, words: Words) -> int:
    rules, state = rule_words.view(RULES)[0], words.view(STATE)[0]
    return _move_of(state, choices.lookahead_move(rules, state, np.empty(2, STATE)))
