"""The loop that plays games and learns from them. The same lines run as machine code and as Python."""

from typing import Any, NamedTuple

from workbench.bots.history import is_secret_choice, note_move
from workbench.bots.rules import Brief, Terms, list_legal, seat_to_move
from workbench.bots.trained import copied, share_of_win, weigh_leads
from workbench.compiler.primitives import new_reals, overwrite
from workbench.learning.gradient import Tape, decide, is_full, learn
from workbench.learning.network import Network
from workbench.state.chance import Rng
from workbench.state.model import State
from workbench.turns.referee import Referee, choose

EVERY_SIDE = -1
_LAST_SEED = 2**31 - 2
_SLIPS, _OVERRUN = 0.1, 400  # chosen
_FIRST_CHECKS, _CHECKS_APART = 4, 200  # chosen

LEAD_WEIGHT, EXPLORED, EXPLORED_MOVES, QUOTA, STRIDE, SETTINGS = range(6)
"""The words of `Lesson.settings`."""
MOVES, PYTHON_MOVES, GAMES, CUT_GAMES, LUCKY_GAMES, LENGTHS, GAINS, GAIN_SQUARES, TOTALS = range(9)
"""The words of `Shard.totals`. A gain is the change in one of the learner's leads over a whole game."""


class Lesson(NamedTuple):
    """What all shards share. Against a rival, the learner takes each side in turn, and `rival_at` plays the others."""

    network: Network
    settings: Any
    rival_at: Any
    budget_at: Any
    rivals_networks: Any
    most_moves: int


class Cursor(State):
    """Where a shard's games stand. A long one goes on from batch to batch."""

    rng: Rng
    own: Rng
    """The learner's chance, and the source of seeds."""
    rivals: Rng
    seed: int
    made: int = -1
    games: int
    side: int
    first_lead: float
    explorer: int
    favoured: int
    explores_until: int
    decisions: int
    sampled: int


class Shard(NamedTuple):
    """One stream of games. It has a gradient of its own, so no sum depends on which thread plays it."""

    s: Any
    cursor: Cursor
    tape: Tape
    line: Any
    history: Any
    options: Any
    leads: Any
    sample: Any
    """A ring of rows: a seat, and the words that it saw."""
    checks: Any
    """By move, how often it was found public, or -1 once it has been secret. Empty if this shard does not look."""
    totals: Any


def play_and_learn(game: Referee, choosers: Any, spec: Any, terms: Terms, lesson: Lesson, shard: Shard) -> int:
    """Until a game ends with the quota of moves made, or runs far past it."""
    s, at, net, legal = shard.s, shard.cursor, lesson.network, [0]
    stop = shard.totals[MOVES] + lesson.settings[QUOTA]
    while True:
        if at.made < 0:
            _begin(game, spec, terms, lesson, shard)
        while not (is_over := game.over(spec, s)) and at.made < lesson.most_moves:
            seat = seat_to_move(game, spec, terms, s)
            if at.side not in (EVERY_SIDE, terms.side_of[seat]):
                brief = Brief(int(lesson.budget_at[seat]), new_reals(0), shard.history, lesson.rivals_networks)
                move = choose(game, choosers[int(lesson.rival_at[seat])], spec, terms, s, at.rivals, brief)
            elif len(list_legal(game, spec, terms, s, legal)) == 1:
                move = legal[0]
            elif shard.totals[MOVES] > stop + _OVERRUN or is_full(net, shard.tape):
                learn(net, shard.tape, shard.leads, False)
                shard.totals[LUCKY_GAMES] += at.rng._uses() > 0
                return 0
            else:
                move = _decide(game, spec, terms, lesson, shard, seat, legal)
            shard.line[at.made] = move
            at.made += 1
            shard.totals[MOVES] += 1
            game.advance(spec, terms, s, move, at.rng)
            if game.keeps_secrets:
                note_move(shard.history, seat, move)
        _finish(game, spec, terms, lesson, shard, is_over)
        if shard.totals[MOVES] >= stop:
            return 0


def _begin(game: Referee, spec: Any, terms: Terms, lesson: Lesson, shard: Shard) -> None:
    at = shard.cursor
    at.seed, at.made, at.games = at.own.randint(1, _LAST_SEED), 0, at.games + 1
    at.side = at.games % terms.sides if len(lesson.rival_at) else EVERY_SIDE
    # Exploring starts: one seat opens by making one move whenever it can. That finds plans which pay only late.
    at.explorer, at.favoured = at.own.below(terms.players), at.own.below(terms.moves)
    is_exploring = at.own.random() < lesson.settings[EXPLORED]
    at.explores_until = int(1.5 * at.own.random() * lesson.settings[EXPLORED_MOVES]) if is_exploring else 0
    at.rng._restart(at.seed, 0)
    at.rivals._restart(at.seed, 1)
    overwrite(shard.s, game.state_type())
    game.begin(spec, shard.s, at.rng)
    shard.history[0] = 0
    weigh_leads(game, spec, terms, shard.s, 1.0, shard.leads)
    at.first_lead = shard.leads[_reported_seat(terms, at)]
    shard.totals[MOVES] += 1  # so that games of no moves still use up the work


def _decide(game: Referee, spec: Any, terms: Terms, lesson: Lesson, shard: Shard, seat: int, legal: list[int]) -> int:
    at, words = shard.cursor, game.seen(spec, shard.s, seat, shard.cursor.own)
    luck = at.own.random()
    if at.made < at.explores_until and seat == at.explorer:
        luck = -1.0 - at.favoured if at.favoured in legal else luck
        luck = -1.0 - at.own.choice(legal) if luck >= 0 and at.own.random() < _SLIPS else luck
    weigh_leads(game, spec, terms, shard.s, float(lesson.settings[LEAD_WEIGHT]), shard.leads)
    count = copied(legal, shard.options)
    move = int(decide(lesson.network, shard.tape, words, seat, shard.history, shard.options, count, shard.leads, luck))
    if at.decisions % int(lesson.settings[STRIDE]) < 2:
        first = at.sampled * (1 + len(words)) % len(shard.sample)
        shard.sample[first] = seat
        for place in range(len(words)):
            shard.sample[first + 1 + place] = words[place]
        at.sampled += 1
    checks = shard.checks[move] if game.keeps_secrets and len(shard.checks) else -1
    if game.keeps_secrets and checks >= 0 and (checks < _FIRST_CHECKS or at.own.below(_CHECKS_APART) == 0):
        shard.checks[move] = -1 if is_secret_choice(game, spec, terms, shard.s, at.rng, legal, move) else checks + 1
    at.decisions += 1
    return move


def _finish(game: Referee, spec: Any, terms: Terms, lesson: Lesson, shard: Shard, is_over: bool) -> None:
    """A game that had to be cut short is nobody's win."""
    at, leads, totals = shard.cursor, shard.leads, shard.totals
    leaders = weigh_leads(game, spec, terms, shard.s, 1.0, leads)
    gain = leads[_reported_seat(terms, at)] - at.first_lead
    totals[GAMES], totals[CUT_GAMES] = totals[GAMES] + 1, totals[CUT_GAMES] + (not is_over)
    totals[LENGTHS], totals[GAINS] = totals[LENGTHS] + at.made, totals[GAINS] + gain
    totals[GAIN_SQUARES] += gain * gain
    totals[LUCKY_GAMES] += at.rng._uses() > 0
    for seat in range(terms.players):
        share = share_of_win(game, spec, terms, shard.s, leads[seat], leaders) if is_over else 0.0
        leads[seat] = share + leads[seat] * lesson.settings[LEAD_WEIGHT]
    learn(lesson.network, shard.tape, leads, True)
    at.made = -1


def _reported_seat(terms: Terms, at: Cursor) -> int:
    return terms.side_of.index(at.games % terms.sides)
