"""Decisions from real games: what the seat could read, and what a trained bot thinks of each legal move."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from workbench.bots.history import new_history, note_move
from workbench.bots.rule_list import read_features, reader_of
from workbench.bots.rules import Brief, Terms, list_legal
from workbench.bots.simple import greedy_bot
from workbench.bots.trained import copied
from workbench.compiler.kinds import TupleOf
from workbench.compiler.packing import Packer
from workbench.compiler.primitives import new_reals, new_wholes, overwrite
from workbench.compiler.program import Stopped
from workbench.learning.encoding import Feature
from workbench.learning.inputs import Reader
from workbench.learning.network import Network, evaluate
from workbench.learning.policy import Policy
from workbench.state.chance import Rng
from workbench.turns.programs import BRIEF, TERMS, kind_of, packed, program_for
from workbench.turns.referee import Referee

_MOST_DECISIONS, _MOST_OPTIONS = 8_000, 200_000  # chosen


class Decisions(NamedTuple):
    """The first four have a row a decision, and the rest an entry for each of its legal moves."""

    before: Any
    """A column a feature."""
    after: Any
    made: Any
    greedy: Any
    """The move that `greedy` would make, or -1 if it was not asked."""
    counts: Any
    options: Any
    chances: Any
    """The bot's, before they are sharpened."""


class Games(NamedTuple):
    """One side's decisions are noted in each, and only one in so many, since those of a game are alike."""

    seeds: Any
    line: Any
    """Each game's moves, and then -1."""
    sides: Any
    one_in: int


class _Job(NamedTuple):
    games: Games
    asks_greedy: int
    features: int
    reader: Reader
    network: Network


def decisions_in(
    referee: Referee, spec: Any, games: Games, policy: Policy, features: Sequence[Feature], asks_greedy: bool
) -> Decisions:
    game = referee.game
    terms, seen = game._terms(spec), game._seen_type(spec)
    reader = reader_of(replace(policy.encoding, features=tuple(features)), seen)
    network = policy.network(seen)._replace(sharpness=1.0)
    job = _Job(games, int(asks_greedy), len(features), reader, network)
    rows = min(len(games.line), _MOST_DECISIONS)
    sizes = *[rows * len(features)] * 2, rows, rows, rows, _MOST_OPTIONS
    out = Decisions._make([*(np.zeros(size, np.int64) for size in sizes), np.zeros(_MOST_OPTIONS)])
    brief = Brief(0, np.empty(0), new_history(), ())
    count = _compiled(referee, spec, terms, job, brief, out) if game.runs_of(spec, "random").is_compiled else None
    count = _review(referee, spec, terms, job, brief, out) if count is None else count
    bins = (each.reshape(rows, len(features))[:count].astype(np.int32) for each in out[:2])
    return Decisions(*bins, *(each[:count] for each in out[2:5]), *(each[: out.counts.sum()] for each in out[5:]))


def _compiled(referee: Referee, of: Any, *rest: Any) -> int | None:
    def entry(spec: Any, terms: Terms, job: _Job, brief: Brief, out: Decisions) -> int:
        return _review(referee, spec, terms, job, brief, out)

    spec, kinds, packer = packed(of, referee), (TERMS, kind_of(rest[1]), BRIEF, kind_of(rest[3])), Packer()
    program = program_for(referee, _review, entry, (spec.kind, *kinds))
    try:
        return None if program.refusal else program([*spec.words, *packer.words(rest, TupleOf(kinds))], 0)  # type: ignore[misc]
    except Stopped as stop:
        stop.raise_if_endless()
        return None


def _review(game: Referee, spec: Any, terms: Terms, job: _Job, brief: Brief, out: Decisions) -> int:
    """Make the games' moves again, and give how many decisions were noted."""
    blank, s, rng, own = game.state_type(), game.state_type(), Rng(), Rng()
    options, found, legal = new_wholes(terms.moves), new_reals(terms.players + terms.moves), [0]
    (seeds, line, sides, one_in), step, row, end = job.games, 0, 0, 0
    for number in range(len(seeds)):
        overwrite(s, blank)
        rng._restart(int(seeds[number]), 0)
        own._restart(int(seeds[number]), -1)
        game.begin(spec, s, rng)
        brief.history[0] = 0
        while (move := int(line[step])) >= 0:
            seat, first, step = game.to_move(spec, s), row * job.features, step + 1
            is_noted = terms.side_of[seat] == int(sides[number]) and own.below(one_in) == 0
            if is_noted := is_noted and len(list_legal(game, spec, terms, s, legal)) > 1:
                if row == len(out.made) or end + len(legal) > len(out.options):
                    return row
                words = game.seen(spec, s, seat, own)
                read_features(job.reader, words, seat, out.before, first, job.features)
                count = evaluate(job.network, words, seat, brief.history, options, copied(legal, options), found)
                for place in range(count):
                    out.options[end + place], out.chances[end + place] = options[place], found[terms.players + place]
                out.greedy[row] = greedy_bot(game, spec, terms, s, own, brief) if job.asks_greedy else -1
                out.made[row], out.counts[row], row, end = move, count, row + 1, end + count
            game.advance(spec, terms, s, move, rng)
            note_move(brief.history, seat, move)
            if is_noted:
                read_features(job.reader, game.seen(spec, s, seat, own), seat, out.after, first, job.features)
        step += 1
    return row
