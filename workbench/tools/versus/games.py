"""Playing a contest, and keeping its wins by seed: games on one seed are related, and only seeds are independent."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import SpecError
from workbench.bots.names import cost_of
from workbench.game.bot import code_of_given, lineup, seats_of
from workbench.game.contests import Contest, Seating
from workbench.game.interface import game_of, seeds_for
from workbench.game.metrics import Columns
from workbench.game.sides import Ties, ties_in
from workbench.run import Job, Workers
from workbench.spec.seeds import Seeds, WantedSeeds, seed_array
from workbench.stats.estimates import Floats
from workbench.tools.common.measures import TRAINING
from workbench.tools.common.players import Players, players_for
from workbench.tools.common.provenance import Provenance

# All chosen. Seeds are pooled into groups, so that memory does not grow with their number.
_GROUPS, _GROUPS_A_TRAINING = 1_000, 60
_FIRST_BLOCK_GAMES = 200
_LARGEST_BLOCK = 100_000
_SEEDS_FOR_TIES = 200
_MOST_TRAINED_SEATINGS = 30
_FEWEST_SEEDS, _MOST_SEEDS = 30, 2_000


class ContestGames:
    """A cell is an entrant against one set of opponents, in any seats.

    `wins` has a row for each group of seeds, as does `scores` in a game that is played for them.
    """

    def __init__(self, contest: Contest, seeds: Seeds, players: Players) -> None:
        self.contest, self._seeds, self.players, self.done = contest, seeds, players, 0
        self._sizes = np.zeros(_GROUPS if players.learn else min(len(seeds), _GROUPS), np.int64)
        numbers: dict[tuple[int, ...], int] = {}
        self._cells_at = [
            [numbers.setdefault(_cell(seating.entrants, seat), len(numbers)) for seat in range(contest.seats)]
            for seating in contest.seatings
        ]
        cells, each = np.array(list(numbers)), np.eye(len(contest.entrants))
        self.entrant = cells[:, 0]
        self.opponents: Floats = each[cells[:, 1:]].sum(axis=1)
        """A row a cell: how many of each entrant it faces."""
        self.per_seed = np.bincount(np.ravel(self._cells_at))
        """How often each cell is played on one seed."""
        self._sums = np.zeros((1 + contest.sides.for_score, len(self._sizes), len(cells) + contest.seats))
        self.examples: dict[tuple[int, int], tuple[int, Seating]] = {}
        """By winner and loser, the seed and the seating of a game."""
        self._first_wins: dict[int, Floats] = {}
        self.varies = False
        """Whether the seed ever changed who won."""
        self.least_score, self.most_score = math.inf, -math.inf
        self._first_scores: list[Columns] = []

    @property
    def wins(self) -> Floats:
        return self._sums[0, self._sizes > 0, : -self.contest.seats]

    @property
    def seat_wins(self) -> Floats:
        return self._sums[0, self._sizes > 0, -self.contest.seats :]

    @property
    def scores(self) -> Floats:
        return self._sums[1, self._sizes > 0, : -self.contest.seats]

    @property
    def seat_scores(self) -> Floats:
        return self._sums[1, self._sizes > 0, -self.contest.seats :]

    @property
    def ties(self) -> Ties | None:
        """By the first seeds of every seating."""
        if not (parts := self._first_scores):
            return None
        return ties_in(self.contest.sides, {name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    @property
    def sizes(self) -> NDArray[np.int64]:
        """How many seeds are in each group."""
        return self._sizes[self._sizes > 0]

    @property
    def trainings(self) -> NDArray[np.int64] | None:
        """Which played each group, if bots were trained for the contest."""
        return np.flatnonzero(self._sizes) // _GROUPS_A_TRAINING if self.players.learn else None

    def play(self, report: Callable[[int], None], *, in_steps: bool = True) -> None:
        """`report` hears of games. A block of seeds counts once every seating has played it.

        `in_steps` starts with small blocks, so that an interrupt finds something done. Each block costs a little.
        """
        seatings = self.contest.seatings
        in_steps = in_steps and not self.players.learn  # then the wait is for the training
        first = max(_FEWEST_SEEDS, _FIRST_BLOCK_GAMES // len(seatings)) if in_steps else _LARGEST_BLOCK
        jobs = (Job(each.spec, each.bot, block) for block in self._blocks(first) for each in seatings)
        added = np.zeros_like(self._sums)
        for number, job in enumerate(self.players.run(jobs, len(seatings) * len(self._seeds), report)):
            place, shares = number % len(seatings), self._shares(job)
            groups = np.arange(self.done, self.done + len(shares)) % _GROUPS
            if self.players.learn:
                groups = job.columns[TRAINING] * _GROUPS_A_TRAINING + groups % _GROUPS_A_TRAINING
            for sums, values in zip(added, [shares, *self._scores(job)], strict=True):
                for seat, cell in enumerate(self._cells_at[place]):
                    by_group = np.bincount(groups, values[:, seat], len(sums))
                    sums[:, [cell, seat - self.contest.seats]] += by_group[:, None]
            self._note(place, job, shares)
            if place == len(seatings) - 1:
                self._sums, self.done = self._sums + added, self.done + len(shares)
                self._sizes += np.bincount(groups, minlength=len(self._sizes))
                added[:] = 0

    def _blocks(self, size: int) -> Iterator[Seeds]:
        start = 0
        while start < len(self._seeds):
            yield seed_array(self._seeds[start : start + size])
            start, size = start + size, min(4 * size, _LARGEST_BLOCK)

    def _scores(self, job: Job) -> list[Floats]:
        """Nothing, unless the game is played for them."""
        sides = self.contest.sides
        names = [f"score_{seat}" for seat in range(sides.seats)]
        if sides.may_hide_teams and self.done < _SEEDS_FOR_TIES:
            self._first_scores.append({name: job.columns[name][: _SEEDS_FOR_TIES - self.done].copy() for name in names})
        if not sides.for_score:
            return []
        scores = sides.scores(np.stack([job.columns[name] for name in names], axis=1))
        self.least_score, self.most_score = min(self.least_score, scores.min()), max(self.most_score, scores.max())
        return [scores]

    def _shares(self, job: Job) -> Floats:
        if (sides := job.game.sides_for(job.spec)).of_seat != self.contest.sides.of_seat:
            raise SpecError(
                f"{job.spec.id}: the options change who plays with whom, so they cannot take turns at a seat"
            )
        shares = np.stack([job.columns[f"win_{seats[0]}"] for seats in sides.members], axis=1, dtype=float)
        if not (is_sound := (shares >= 0).all(axis=1) & (np.abs(shares.sum(axis=1) - 1) < 1e-6)).all():
            row = int(is_sound.argmin())
            raise SpecError(
                f"{job.spec.id}: the seats' shares of the win must add up to 1, with a tie shared. "
                f"On seed {job.columns['seed'][row]} they are {shares[row].tolist()}"
            )
        return shares

    def _note(self, place: int, job: Job, shares: Floats) -> None:
        seating = self.contest.seatings[place]
        self.varies = self.varies or bool((shares != self._first_wins.setdefault(place, shares[0].copy())).any())
        for seat, other in permutations(range(len(seating.entrants)), 2):
            winner, loser = pair = seating.entrants[seat], seating.entrants[other]
            if winner != loser and pair not in self.examples and (won := shares[:, seat] == 1).any():
                self.examples[pair] = int(job.columns["seed"][won.argmax()]), seating

    def provenance(self) -> Provenance:
        """One for the whole contest, which names every bot."""
        seeds, spec = self._seeds[: self.done], self.contest.spec
        lineups = {frozenset(seats_of(each.bot)): each.bot for each in self.contest.seatings}
        sources = [self.players.provenance(spec, bot, seeds) for bot in lineups.values()]
        if len({each.bot for each in self.contest.seatings}) == 1:
            return sources[0]
        everyone = lineup(*self.contest.entrants)
        caveats = {name: game_of(spec).bot_named(name).caveat for name in self.contest.entrants}
        return replace(
            sources[0],
            bot=", ".join(self.contest.names),
            caveat="; ".join(f"{name} {caveat}" for name, caveat in caveats.items() if caveat),
            notes=tuple(dict.fromkeys(note for source in sources for note in source.notes)),
            bot_code=code_of_given(everyone),
        )


def players_of(contest: Contest, seeds: Seeds, workers: Workers, *, are_options: bool, effort: float = 1) -> Players:
    """Bots are trained for each seating of options. In a tournament, "trained" is one entrant, who stays the same."""
    if not are_options:
        return Players([contest.spec], [], len(seeds), workers)
    specs = [seating.spec for seating in contest.seatings]
    return players_for(specs, contest.seatings[0].bot, len(seeds), workers, most=_MOST_TRAINED_SEATINGS, effort=effort)


def _cell(entrants: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return entrants[seat], *sorted(entrants[:seat] + entrants[seat + 1 :])


def seeds_of(contest: Contest, wanted: WantedSeeds) -> Seeds:
    """By default, about twice the game's usual runs in all, and fewer when a bot searches."""
    if wanted is None:
        cost = max(cost_of(seating.bot) for seating in contest.seatings)
        fitting = 2 * game_of(contest.spec).default_runs / cost / len(contest.seatings)
        wanted = int(float(f"{min(max(fitting, _FEWEST_SEEDS), _MOST_SEEDS):.1g}"))
    return seeds_for(contest.spec, wanted)
