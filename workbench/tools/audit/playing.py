"""One audit's game, limits and allowance of work, and the playing that all its checks share."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from workbench.bots.learned import Learned
from workbench.bots.names import FREE_BOTS, playouts_of
from workbench.game.bot import given_with
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.sides import Sides, Ties, ties_in
from workbench.run import Work, Workers, run_slices
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds
from workbench.stats.estimates import Estimate, share_of
from workbench.tools.audit.factions import Factions, factions_of
from workbench.tools.audit.findings import Example
from workbench.tools.audit.limits import Limits
from workbench.tools.audit.records import Array, Games, Log, Survey, games_of, log_of, survey_of
from workbench.tools.audit.verdicts import CHECK_ALPHA, PROBLEM, at_most
from workbench.tools.common.provenance import Provenance
from workbench.tools.move_worth.player import network_price
from workbench.turns.game import TurnGame
from workbench.turns.prices import Prices

# All chosen.
_ALLOWANCE = 3e10
"""In lines of the rules: about 15 seconds of one core."""
_PATIENCE_WITH_PYTHON = 3
_SURVEY_SHARE, _SELF_PLAY_SHARE = 0.08, 0.42
_MOST_SURVEYED, _MOST_GAMES, _MOST_IF_UNSURE = 50_000, 4_000, 60_000
_USUALLY_SURVEYED = 12_000
_GAMES_AT_PLAYOUTS = ((200, 2_000), (100, 1_500), (50, 600), (20, 30))
"""The search gets the most playouts that still leave it this many games."""
_USUAL_OPTIONS = 10
_GUIDED_PLAYOUT = 2.5
"""In moves of a trained bot."""
_PYTHON = 300
_PROBES, _LONGEST_PROBE, _GAMES_REPLAYED = 12, 20_000, 8
_LEAST_CUT, _CUT_IN_LENGTHS = 1_000, 20
_SLICE_BYTES = 30e6

_OF_THE_BOT = ("log", "ties", "sides", "factions", "win_per_point", "is_varied")


def _unheard(*_: object) -> None:
    pass


class AuditSetup:
    def __init__(
        self,
        spec: Spec,
        game: TurnGame,
        seeds: Seeds | None,
        bot: str | None,
        limits: Limits,
        effort: float,
        workers: Workers,
        report: Callable[[str, int, float], None],
    ) -> None:
        """`report` hears of work done: the bot, its seeds, and the share of the allowance that they cost."""
        self.spec, self.game, self.limits, self.effort = spec, game, limits, effort
        self.players, self.names, self.rules = game.players(spec), game.move_names(spec), rules_fingerprint(game)
        self.given_seeds, self.given_bot, self.workers, self._report = seeds, bot, workers, report
        self.played: dict[str, Seeds] = {}
        self.bot = bot or "random"
        """The one that plays itself. Unless one was given, it is for the play-off to choose."""

    def played_by(self, bot: str) -> "AuditSetup":
        """The same audit, with another bot playing itself. What random play showed is shared."""
        if bot == self.bot and given_with(bot) == given_with(self.bot):
            return self
        other = object.__new__(AuditSetup)
        vars(other).update({name: each for name, each in vars(self).items() if name not in _OF_THE_BOT}, bot=bot)
        return other

    @cached_property
    def own_bots(self) -> list[str]:
        """Those that the designer wrote and that play fair, the default first."""
        return [name for name, bot in self.game.bots.items() if name not in FREE_BOTS and not bot.caveat]

    def __getstate__(self) -> dict[str, Any]:
        """An audit may come back from a process pool. Its progress bar and its cluster stay behind."""
        return vars(self) | {"_report": _unheard, "workers": None}

    @cached_property
    def is_compiled(self) -> bool:
        return self.game.runs_of(self.spec, "random").is_compiled

    @cached_property
    def allowance(self) -> float:
        return _ALLOWANCE * self.effort * (1 if self.is_compiled else _PATIENCE_WITH_PYTHON)

    @cached_property
    def prices(self) -> Prices:
        return Prices.of(self.game.referee(self.spec), self.spec, self.is_compiled)

    @cached_property
    def _probe(self) -> Games:
        affordable = _SURVEY_SHARE * self.allowance / (_PROBES * self.prices.move)
        cut_at = self.limits.longest or int(np.clip(affordable, _LEAST_CUT, _LONGEST_PROBE))
        work = partial(games_of, min(cut_at, self.game.max_moves))
        return Games.joined(list(self.slices("random", self.sample(_PROBES), work, 0)))

    @cached_property
    def cut_at(self) -> int:
        """The length at which a game counts as unfinished."""
        ended = self._probe.length[self._probe.ended]
        usual = _CUT_IN_LENGTHS * float(np.median(ended)) if len(ended) else 0
        return min(self.limits.longest or max(_LEAST_CUT, math.ceil(usual / 1000) * 1000), self.game.max_moves)

    @cached_property
    def survey(self) -> Survey:
        """Random play is cheap, so it is what finds rare things."""
        return self.surveyed(
            _SURVEY_SHARE, min(_MOST_SURVEYED * self.effort, _USUALLY_SURVEYED * math.sqrt(self.effort))
        )

    def surveyed(self, share: float, most: float) -> Survey:
        length = float(np.minimum(self._probe.length, self.cut_at).mean())
        price = (length + 1) * (self.prices.move + self.prices.logging)
        self.played["random"] = seeds = self.sample(self.affordable(share, price, _PROBES, most))
        work = partial(survey_of, self.cut_at)
        return Survey.joined(list(self.slices("random", seeds, work, price, self._rows_logged(length))))

    @cached_property
    def random_stalls(self) -> Estimate | None:
        """The share of random games that do not end, if that is a problem. Where most do not, random play is lost."""
        share = share_of(~self.survey.ended, alpha=CHECK_ALPHA / 2)
        return share if share.value < 0.5 and at_most(share, self.limits.unfinished) == PROBLEM else None

    @cached_property
    def play_cut_at(self) -> int:
        """Once games are known to stall, the search need not sit through them."""
        if self.random_stalls is None:
            return self.cut_at
        return min(self.cut_at, 3 * int(self.survey.length[self.survey.ended].max()) + 1)

    @cached_property
    def playout_price(self) -> float:
        """The mean over turns, of which long games have more."""
        lengths = np.where(self.survey.ended, self.survey.length, 2 * self.prices.horizon)
        return float(np.average(self.prices.playout(lengths), weights=self._random_lengths + 1))

    @property
    def _random_lengths(self) -> Any:
        return np.minimum(self.survey.length, self.play_cut_at)

    def playouts_at(self, price: float) -> int:
        """For a search whose playouts cost that much. 0 if the game is too slow for it."""
        for playouts, games in _GAMES_AT_PLAYOUTS:
            if self._random_lengths.mean() * playouts * price * games <= _SELF_PLAY_SHARE * self.allowance:
                return playouts
        return 0

    @cached_property
    def search(self) -> str:
        """A game that is too slow to search gets the greedy bot."""
        log = log_of(100, self.game, self.spec, "random", np.arange(1, 4))
        breadth = max(1, round(float(log.option_count.mean()) / _USUAL_OPTIONS)) if len(log.move) else 1
        playouts = breadth * self.playouts_at(breadth * self.playout_price)
        return f"mcts:{playouts}" if playouts else "greedy"

    @property
    def guided_price(self) -> float:
        return _GUIDED_PLAYOUT * network_price(self.prices)

    def guided_playouts(self, bot: str) -> int | None:
        """0 for a trained bot that does not search, and None for one that is not trained."""
        choose = self.game.bot_named(bot).choose
        return choose.playouts if isinstance(choose, Learned) else None if choose else playouts_of(bot, "trained")

    @property
    def is_trained(self) -> bool:
        return self.guided_playouts(self.bot) is not None

    @property
    def has_opinions(self) -> bool:
        """Whether the log says what the bot thought of each move."""
        return self.is_trained or bool(playouts_of(self.bot))

    def turn_price(self, bot: str) -> float:
        if (playouts := self.guided_playouts(bot)) is not None:
            return network_price(self.prices) + playouts * self.guided_price
        if playouts := playouts_of(bot):
            return playouts * self.playout_price
        if bot == "random":
            return self.prices.move
        is_slow = self.is_compiled and bot in self.own_bots and not self.game.runs_of(self.spec, bot).is_compiled
        return self.prices.start * (_PYTHON if is_slow else min(len(self.names), _USUAL_OPTIONS))

    @cached_property
    def has_chance(self) -> bool:
        """Whether the rules drew anything in one of a few random games."""
        for seed in range(1, _GAMES_REPLAYED + 1):
            line = self.game.runs_of(self.spec, "random").play([seed], log=True, cut_at=self.play_cut_at).moves[:-1]
            if any(s._run.rng._uses() for s in self.game.referee(self.spec).positions(self.spec, seed, line.tolist())):
                return True
        return False

    @cached_property
    def is_varied(self) -> bool:
        """With no chance, a bot that has none of its own plays one game over and over."""
        if self.has_chance:
            return True
        played = self.game.runs_of(self.spec, self.bot).play(range(1, _PROBES + 1), log=True, cut_at=self.play_cut_at)
        return len({line.tobytes() for line in np.split(played.moves, played.starts[1:-1])}) > 1

    @cached_property
    def log(self) -> Log:
        """The bot against itself. Its games may be far longer than random ones, so they are played in rounds."""
        turn = self.turn_price(self.bot) + self.prices.logging
        parts: list[Log] = []
        done, length = 0, float(self._random_lengths.mean())
        while True:
            price = (length + 1) * turn
            wanted = len(self.given_seeds or ()) or self.affordable(
                _SELF_PLAY_SHARE, price, 4, _MOST_GAMES * self.effort
            )
            if wanted <= 1.2 * done and (self.given_seeds is None or wanted == done):
                self.played[self.bot] = self.seeds(done)
                return Log.joined(parts)
            seeds = self.seeds(min(wanted, 8 * done or max(2, wanted // 64)))[done:]
            parts += self.slices(self.bot, seeds, partial(log_of, self.play_cut_at), price, self._rows_logged(length))
            done += len(seeds)
            length = sum(int(part.length.sum()) for part in parts) / done

    def more_self_play(self, share: float) -> Games:
        """The games of `log` and, unless the seeds were given, as many more as that share of the allowance buys."""
        price, done = float(self.log.length.mean() + 1) * self.turn_price(self.bot), len(self.log)
        more = self.affordable(share, price, 0, _MOST_IF_UNSURE * self.effort)
        if self.given_seeds is not None or not more:
            return self.log
        self.played[self.bot] = seeds = self.sample(done + more)
        return Games.joined([self.log, self.games(self.bot, seeds[done:], price)])

    @cached_property
    def ties(self) -> Ties | None:
        scores = np.concatenate([self.survey.scores, self.log.scores])
        return ties_in(self.game.sides_for(self.spec), {f"score_{seat}": each for seat, each in enumerate(scores.T)})

    @property
    def has_undeclared_teams(self) -> bool:
        """The audit judges them as teams, but the bots do not know of them."""
        return bool(self.ties and not self.ties.is_level)

    @cached_property
    def sides(self) -> Sides:
        return self.ties.sides if self.ties and self.has_undeclared_teams else self.game.sides_for(self.spec)

    @property
    def has_rivals(self) -> bool:
        return self.sides.count > 1

    @cached_property
    def factions(self) -> Factions | None:
        return factions_of(self.game, self.spec, self.sides)

    def wins(self, games: Games) -> Array:
        """A column a side."""
        return self.sides.wins(games.scores, games.beaten)

    def is_won(self, games: Games) -> Array:
        """It ended, and one side won."""
        return games.ended & (self.wins(games).max(axis=1) == 1)  # type: ignore[no-any-return]

    def results(self, games: Games) -> Array:
        """What each side plays for."""
        return self.wins(games) if self.sides.plays_to_win else self.sides.scores(games.scores)

    @cached_property
    def win_per_point(self) -> float:
        """Of `results`. A score counts in twice its standard deviation, which is what a win is in an even game."""
        if self.sides.plays_to_win:
            return 1.0
        return 0.5 / (float(self.results(self.log).std() or self.results(self.survey).std()) or 1)

    def affordable(self, share: float, price: float, least: int, most: float) -> int:
        """A round number of things at that price."""
        count = int(np.clip(share * self.allowance / max(price, 1), least, max(most, least)))
        return count - count % 10 ** max(len(str(count)) - 2, 0)  # type: ignore[no-any-return]

    def sample(self, count: int) -> Seeds:
        return self.game.sample_seeds(self.spec, count)

    def seeds(self, count: int) -> Seeds:
        """The first of those that were given, or else a sample."""
        return self.sample(count) if self.given_seeds is None else self.given_seeds[:count]

    def games(self, bot: str, seeds: Seeds, price: float, spec: Spec | None = None) -> Games:
        return Games.joined(list(self.slices(bot, seeds, partial(games_of, self.play_cut_at), price, spec=spec)))

    def slices(
        self, bot: str, seeds: Seeds, work: Work[Any], price: float, most: int | None = None, spec: Spec | None = None
    ) -> Iterator[Any]:
        def report(rows: int) -> None:
            self._report(bot, rows, rows * price / self.allowance)

        return run_slices(spec or self.spec, bot, seeds, work, self.workers, report, most_rows=most)

    def _rows_logged(self, length: float) -> int:
        return max(1, int(_SLICE_BYTES / (24 * len(self.names) * (length + 16))))

    def example(self, bot: str, seed: int, caption: str, at: int | None = None) -> Example:
        """By default at its end."""
        moves = self.game.runs_of(self.spec, bot).play([seed], log=True, cut_at=self.play_cut_at).moves[:-1].tolist()
        at = len(moves) if at is None else int(at)
        return self.example_of(bot, int(seed), moves, at, caption)

    def example_of(self, bot: str, seed: int, moves: Sequence[int], at: int, caption: str) -> Example:
        on_board = tuple(self.game._board_moves(self.spec, seed, moves))
        return Example(self.spec, self.rules, bot, seed, on_board, at, caption)

    def example_at(self, turn: int, caption: str) -> Example:
        """Of a turn of the log."""
        game = self.log.game_of_turn[turn]
        return self.example(self.bot, self.log.seeds[game], caption, turn - self.log.first_turn[game])

    def typical_game(self) -> Example:
        seed = self.log.seeds[np.argsort(self.log.length, kind="stable")[len(self.log) // 2]]
        return self.example(self.bot, seed, "a game of the usual length.", 0)

    def provenance(self) -> list[Provenance]:
        return [Provenance.of(self.spec, bot, seeds) for bot, seeds in self.played.items()]
