"""Training a policy by self-play, or against a rival. Work is counted and not timed, so a seed gives one policy."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from workbench.bots.names import Seat
from workbench.learning import gradient
from workbench.learning.network import BLOCKS
from workbench.learning.optimiser import new_optimiser, update
from workbench.learning.policy import Policy
from workbench.learning.schedule import Schedule
from workbench.learning.sharing import sharing_of
from workbench.turns import self_play
from workbench.turns.prices import training_prices
from workbench.turns.referee import Referee
from workbench.turns.shards import SHARDS, Shards, Threads, Totals

# Fitted to the CPU time of the benchmark's games, in nanoseconds.
_A_ROW, _A_SOURCE, _A_DECISION, _A_SHARE, _A_BATCH = 9.0, 4.0, 400.0, 30.0, 200_000.0

# Chosen.
_BATCH = 300.0
"""The work of a batch is the root of this times all the work, so a longer training has more batches and larger ones."""
_SURVEYS = (0.01, 0.05, 0.2, 0.5)
_WORK_A_SURVEY = 0.7e9
_FIRST_MOVES, _STRIDE = 2_000, 26
_AVERAGED = 0.1
"""The finished weights are a mean over about this share of the training."""
_RECENT, _OFTEN_CIRCLES = 0.98, 0.002
_LEAST_SPREAD = 1 / 25
"""Of the variance of the final lead, against its mean square. Values must stay near 1 where the lead hardly varies."""
_LEAST_VARIANCE = 1e-4
_HORIZON = 200
"""Of one seat's decisions. A longer game is discounted, since one move would be lost in all that follows it."""
_LONGEST_LOOK = 0.15


class Training:
    """`work` is in nanoseconds of one core. `rivals` has a bot for each seat, or is empty for self-play."""

    def __init__(
        self, referee: Referee, spec: Any, work: float, seed: int, rivals: Sequence[Seat], start: Policy, goes_on: bool
    ) -> None:
        self._game, self._spec, self._terms = referee.game, spec, referee.game._terms(spec)
        self._luck, self._policy, self._average = np.random.default_rng(seed), start, start.weights.copy()
        self._shards = Shards(referee, spec, seed, rivals)
        self._lesson, self._tape, self._step = np.zeros(self_play.SETTINGS), np.zeros(gradient.SETTINGS), np.zeros(2)
        self._teach(start)
        self._move_price, self._python_price = training_prices(referee, spec, rivals, self._shards.is_compiled)
        # Another engine's game may have secrets that cannot be imagined, and then the search has a caveat.
        has_secrets = (referee.hides or bool(self._game.bot_named("mcts").caveat)) and self._terms.players > 1
        self._schedule = Schedule(self._terms.plays_to_win, has_secrets, True, goes_on)
        self._recent, self._update_price, self._recent_price = Totals(), 0.0, self._move_price + 1000
        self.work, self.done, self.totals = work, 0.0, Totals()

    @property
    def is_compiled(self) -> bool:
        return self._shards.is_compiled

    @property
    def policy(self) -> Policy:
        """As it stands now."""
        weights, lead_weight = gradient.aligned_copy(self._average), float(self._lesson[self_play.LEAD_WEIGHT])
        schedule = self._schedule._replace(can_circle=self.totals.circles > _OFTEN_CIRCLES * self.totals.decisions)
        return replace(self._policy, weights=weights, lead_weight=lead_weight, sharpness=schedule.sharpness)

    def run(self, threads: Threads, after_batch: Callable[[], None]) -> None:
        self._look_around(threads)
        surveys = [share * self.work for share in _SURVEYS[-max(1, int(self.work / _WORK_A_SURVEY)) :]]
        surveys = [share / 4 for share in surveys] if len(surveys) < 3 else surveys
        while self.done < self.work:
            if surveys and self.done > surveys[0]:
                del surveys[0]
                self._widen(threads)
            before = self.done
            self._set()
            self._play(threads)
            self._step[1] = min(1.0, (self.done - before) / (_AVERAGED * self.done))
            threads.run(self._updates)
            after_batch()

    def _look_around(self, threads: Threads) -> None:
        """A first few games show what there is to read, and whether chance has a part."""
        self._lesson[self_play.STRIDE] = 2
        self._lesson[self_play.QUOTA] = min(_FIRST_MOVES, 0.01 * self.work / SHARDS / self._recent_price)
        while not self.done or (not self.totals.games and self.done < _LONGEST_LOOK * self.work):
            self._play(threads)
        self._schedule = self._schedule._replace(has_chance=self.totals.lucky_games > 0)
        self.totals = self.totals._replace(circles=0)  # with no inputs yet, all positions looked alike
        self._widen(threads)
        self._lesson[self_play.STRIDE] = _STRIDE

    def _teach(self, policy: Policy) -> None:
        self._policy = replace(policy, sharpness=1.0)
        network = self._policy.network(self._game._seen_type(self._spec))
        self._shards.teach(network, self._lesson, self._tape)
        self._sources = len(network.reader.sources) / self._terms.players

    def _widen(self, threads: Threads) -> None:
        """Better play reaches new states, so the inputs are surveyed again as it goes."""
        old, game, survey = self._policy, self._game, self._shards.survey(self._recent.length)
        encoding = old.encoding.widened(game._seen_type(self._spec), survey, game._tells_moves(self._spec))
        self._average = replace(old, weights=self._average).carried_to(encoding).weights
        self._teach(old.carried_to(encoding, None if old.encoding.features else self._luck))
        self._set()
        self._play(threads)
        gradients, uses = zip(*((tape.gradient, tape.uses) for tape in self._shards.tapes), strict=True)
        sharing = sharing_of(encoding, np.sum(uses, axis=0).reshape(-1, encoding.players))
        weights = self._policy.weights.reshape(-1), self._average.reshape(-1)
        step = partial(update, new_optimiser(sharing), *weights, gradients, uses, self._step)
        self._updates = [partial(step, block) for block in range(BLOCKS)]
        self._update_price = _A_BATCH + _A_SHARE * len(sharing.shares)
        threads.run(self._updates)

    def _set(self) -> None:
        now, recent, lesson = self._schedule.at(self.done / self.work, self._recent.length), self._recent, self._lesson
        mean, square = (each / (recent.games or 1) for each in (recent.gains, recent.gain_squares))
        horizons = max(1.0, recent.length * recent.decisions / (recent.moves or 1) / self._terms.players / _HORIZON)
        discount = (1 - 1 / horizons) / _HORIZON
        lesson[self_play.LEAD_WEIGHT] = (
            now.lead * horizons / (math.sqrt(max(square - mean * mean, square * _LEAST_SPREAD)) or 1)
        )
        lesson[self_play.EXPLORED], lesson[self_play.EXPLORED_MOVES] = now.explored, recent.length
        batch = max(math.sqrt(self.work * _BATCH), 3 * self._update_price)
        lesson[self_play.QUOTA] = max(0.0, batch / SHARDS / self._recent_price - min(recent.length, _HORIZON) / 2)
        scale = 1 / math.sqrt(max(recent.advantage_squares / (recent.decisions or 1), _LEAST_VARIANCE))
        self._tape[:], self._step[0] = (now.trace, now.entropy, now.uniform, now.value, scale, discount), now.rate

    def _play(self, threads: Threads) -> None:
        found = self._shards.play(threads)
        work = found.moves * self._move_price + found.rows_used * _A_ROW
        work += found.decisions * (_A_DECISION + _A_SOURCE * self._sources)
        self._recent_price = work / max(found.moves, 1) or self._recent_price
        self.done += work + self._update_price + found.python_moves * self._python_price
        self.totals, self._recent = self.totals.plus(found), self._recent.plus(found, _RECENT if found.games else 1)
