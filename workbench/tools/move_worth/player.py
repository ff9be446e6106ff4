"""The trained bot that weighs moves. An audit has the same one, so whichever comes second finds it in memory."""

from numbers import Real
from typing import NamedTuple

from workbench.base.errors import SpecError, brief
from workbench.bots.learned import Learned
from workbench.game.fingerprint import rules_fingerprint
from workbench.run import Workers, check_workers
from workbench.spec.model import Spec
from workbench.tools.train.enough import train_enough
from workbench.turns.game import TurnGame
from workbench.turns.prices import Prices
from workbench.widgets.progress import status_line

MOST_TRAINING = 0.5  # chosen: of `wb.train`'s effort, for each of the tool's
_LEAST_EFFORT, _MOST_EFFORT = 0.01, 1000
_NETWORK_LINES = 700  # fitted to the CPU time of the test games


class Player(NamedTuple):
    """`effort` is that of its training. One that was given counts as having had the most that the tool allows."""

    learned: Learned
    effort: float
    is_improving: bool = False


def check_effort(effort: float) -> float:
    if isinstance(effort, bool) or not isinstance(effort, Real) or not _LEAST_EFFORT <= effort <= _MOST_EFFORT:
        raise SpecError(f"effort: must be a number from {_LEAST_EFFORT} to {_MOST_EFFORT:,}, not {brief(effort)}")
    return float(effort)


def trained_player(game: TurnGame, spec: Spec, effort: float, workers: Workers) -> Player:
    with status_line(f"Training a bot for {spec.id}"):
        return Player(*train_enough(game, spec, MOST_TRAINING * effort, cores=cores_of(workers)))


def given_player(game: TurnGame, spec: Spec, bot: str, effort: float) -> Player | None:
    """Without its search. None if that bot is not a trained one."""
    policy = game._seats(spec, bot)[0].policy
    return Player(Learned(policy, spec.game, rules_fingerprint(game)), MOST_TRAINING * effort) if policy else None


def cores_of(workers: Workers) -> int | None:
    """Training stays on this machine, even beside a cluster."""
    return cores if isinstance(cores := check_workers(workers), int) else None


def network_price(prices: Prices) -> float:
    """Of one move by a trained bot, in lines of the rules."""
    return prices.start + _NETWORK_LINES
