"""What a trained side loses when it may not make a move, against rivals who play as before."""

import math
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.bots.learned import Learned
from workbench.game.bot import lineup
from workbench.run import Work, Workers, run_slices
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds
from workbench.stats.estimates import Estimate, Ratio, mean_of
from workbench.stats.moments import ALPHA
from workbench.tools.move_worth.player import Player, cores_of, network_price
from workbench.turns.game import turn_game
from workbench.turns.prices import Prices
from workbench.turns.runs import Played, Runs
from workbench.turns.trainer import Course

Floats = NDArray[np.float64]

# Chosen.
_A_MATCH = 6e8
"""In lines of the rules, at an effort of 1: about half a second."""
_FEWEST_SEEDS, _MOST_SEEDS = 30, 4_000
_PROBES, _LONGEST_PROBE, _LEAST_CUT, _CUT_IN_LENGTHS = 6, 20_000, 200, 10
_ADAPTING, _LEAST_ADAPTING = 0.08, 0.004
"""An adapting seat trains for this share of the player's effort, and for at least this effort."""
_CONTROLS = 3
_MOVES_A_SLICE = 500_000


class Results(NamedTuple):
    """A row a seed, and a column for each side that was taken. A lead is in score, over the best rival if any."""

    results: Floats
    leads: Floats


class Cost(NamedTuple):
    """In shares of the win, or else in score. `level` is what the side gets with no ban, and `lead` the lead lost."""

    estimate: Estimate
    level: float
    lead: float


def _unheard(_: float) -> None:
    pass


class Bans:
    """Every match is on the same seeds. A move is given as its indexes, since several may share a name."""

    def __init__(
        self,
        spec: Spec,
        player: Player,
        prices: Prices,
        effort: float,
        workers: Workers,
        alpha: float = ALPHA,
    ) -> None:
        self.spec, self.game, self.player = spec, (game := turn_game(spec, "move_worth")), player
        self.sides, self._workers, self._alpha = game.sides_for(spec), workers, alpha
        self.bot, self._keys = game.check_bot(spec, player.learned.bot), game._move_keys(spec)
        probe = game.runs_of(spec, self.bot).play(range(1, _PROBES + 1), cut_at=min(_LONGEST_PROBE, game.max_moves))
        self._length = float(np.median(probe.length)) + 1
        self.cut_at = min(max(_LEAST_CUT, int(_CUT_IN_LENGTHS * self._length)), game.max_moves)
        self.seed_price = self._length * network_price(prices) * self.sides.count
        count = int(np.clip(_A_MATCH * math.sqrt(effort) / self.seed_price, _FEWEST_SEEDS, _MOST_SEEDS))
        self.seeds = game.sample_seeds(spec, count - count % 10)
        self._at_once: dict[tuple[int, ...], Cost] = {}
        self.on_work: Callable[[float], None] = _unheard
        """It is called often, for a progress bar."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_workers": None, "on_work": _unheard}

    def slices(self, bot: str, seeds: Seeds, work: Work[Any]) -> Iterator[Any]:
        most = max(1, int(_MOVES_A_SLICE / self._length))
        return run_slices(self.spec, bot, seeds, work, self._workers, self.on_work, most_rows=most)

    @cached_property
    def _self_play(self) -> tuple[Results, Floats]:
        results, leads, counts = zip(*self.slices(self.bot, self.seeds, _Match(self.cut_at).counted), strict=True)
        return Results(np.concatenate(results), np.concatenate(leads)), np.sum(counts, axis=0)

    def use(self, moves: Collection[int]) -> float:
        """Times a game, by one side."""
        return float(self._self_play[1][list(moves)].sum()) / len(self.seeds) / self.sides.count

    @cached_property
    def _is_offered(self) -> Any:
        runs, seeds = self.game.runs_of(self.spec, self.bot), self.seeds[:_FEWEST_SEEDS]
        return np.any([runs.play([seed], choices=True, cut_at=self.cut_at).legal.any(axis=0) for seed in seeds], axis=0)

    def is_met(self, moves: Collection[int]) -> bool:
        """Whether the player makes it, or the first few games offer it."""
        return bool(self.use(moves) or self._is_offered[list(moves)].any())

    @cached_property
    def one_win(self) -> float:
        """A score counts in twice its standard deviation, which is what a win is in an even game."""
        return 1.0 if self.sides.plays_to_win else 2 * float(self._self_play[0].results.std()) or 1.0

    def without(self, moves: Collection[int]) -> Learned:
        return self.player.learned.without(self._keys[move] for move in moves)

    def lineup(self, learned: Learned, side: int) -> str:
        return lineup(*(learned.bot if each == side else self.player.learned.bot for each in self.sides.of_seat))

    def _match(self, learned: Learned) -> Results:
        """It takes each side in turn."""
        columns = []
        for side in range(self.sides.count):
            parts = self.slices(self.lineup(learned, side), self.seeds, _Match(self.cut_at).results)
            columns.append(np.concatenate(list(parts), axis=1)[:, :, side])
        return Results(*np.stack(columns, axis=2))

    def _cost(self, free: list[Results], banned: Results) -> Cost:
        """Several that were `free` are as many trainings, whose spread shows how far luck can take the banned one."""
        results, leads = np.mean(free, axis=0)
        lost = (results - banned.results).mean(axis=1)
        value, low, high = map(float, Ratio(lost, np.ones(len(lost)), len(lost), self.one_win).estimate(self._alpha))
        luck = mean_of([each.results.mean() for each in free], alpha=self._alpha).error if free[1:] else 0
        # Luck moves the odds, so it moves a share that is near nothing by less.
        usual, left = (share * (1 - share) for share in (results.mean(), banned.results.mean()))
        damping = left / usual if self.sides.plays_to_win and left < usual else 1
        half = max(high - value, value - low, luck * math.sqrt(1 + len(free) * damping**2))
        most = 1 if self.sides.plays_to_win else math.inf
        estimate = Estimate(value, max(value - half, -most), min(value + half, most))
        return Cost(estimate, float(results.mean()), float((leads - banned.leads).mean()))

    def cost_at_once(self, moves: Collection[int]) -> Cost:
        """The side makes its next choice instead. Adapting can only lower this."""
        if (key := tuple(moves)) not in self._at_once:
            usual = self._self_play[0]
            self._at_once[key] = self._cost([usual], self._match(self.without(moves)) if self.use(moves) else usual)
        return self._at_once[key]

    def cost_of_always(self, move: int) -> Cost:
        """Of making it whenever it is legal."""
        others = [each for each in range(len(self._keys)) if each != move]
        return self._cost([self._self_play[0]], self._match(self.without(others)))

    def _trained_on(self, start: Learned, seed: int) -> Results:
        effort, rival = max(_ADAPTING * self.player.effort, _LEAST_ADAPTING), self.bot if self.sides.count > 1 else None
        trainer = self.game._trainer(self.spec, Course(effort, seed, rival, start, measures=False))
        trainer.advance = self.on_work
        return self._match(trainer.run(cores_of(self._workers)).learned)

    @cached_property
    def _best_reply(self) -> Results:
        return self._trained_on(self.player.learned, 1)

    @property
    def exploit(self) -> Estimate:
        """What a side gains by a little more training against the player, in wins."""
        return self._cost([self._best_reply], self._self_play[0]).estimate.rescaled(0, self.one_win)

    @cached_property
    def _controls(self) -> list[Results]:
        return [self._best_reply, *(self._trained_on(self.player.learned, 1 + n) for n in range(1, _CONTROLS))]

    def cost(self, moves: Collection[int]) -> Cost:
        """Once it has adapted. Any training exploits a fixed rival, so it is set beside some that had no ban."""
        adapted, bound = self._cost(self._controls, self._trained_on(self.without(moves), 1)), self.cost_at_once(moves)
        if adapted.estimate.value <= bound.estimate.value:
            return adapted
        # The training did it no good, so it plays on as it was.
        return bound._replace(estimate=bound.estimate._replace(low=min(bound.estimate.low, adapted.estimate.low)))


def results_of(game: Any, spec: Spec, played: Played) -> Results:
    """A game that was cut short is nobody's win."""
    sides = game.sides_for(spec)
    scores = leads = sides.scores(played.scores)
    if sides.count > 1 and sides.plays_to_win:
        second, best = np.sort(scores, axis=1).T[-2:, :, None]
        leads = scores - np.where(scores == best, second, best)
    wins = sides.wins(played.scores, played.beaten) * played.ended[:, None]
    return Results(wins if sides.plays_to_win else scores, leads)


class _Match:
    """The work on one match's slices. Seating a trained bot takes longer than many games, so it is done once."""

    def __init__(self, cut_at: int) -> None:
        self._cut_at = cut_at
        self._runs: Runs | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_runs": None}

    def _played(self, game: Any, spec: Spec, bot: str, seeds: Any, log: bool) -> Played:
        runs = self._runs = self._runs or game.as_turn_game().runs_of(spec, bot)
        return runs.play(seeds, log=log, cut_at=self._cut_at)

    def results(self, game: Any, spec: Spec, bot: str, seeds: Any) -> Results:
        return results_of(game.as_turn_game(), spec, self._played(game, spec, bot, seeds, False))

    def counted(self, game: Any, spec: Spec, bot: str, seeds: Any) -> tuple[Any, ...]:
        played, game = self._played(game, spec, bot, seeds, True), game.as_turn_game()
        counts = np.bincount(played.moves[played.moves >= 0], minlength=len(game.move_names(spec)))
        return *results_of(game, spec, played), counts
