"""A bot that learns a game from its rules alone."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

from workbench.base.errors import SpecError, brief, check_count, unknown
from workbench.bots.learned import Learned
from workbench.bots.rule_list import Ruled
from workbench.game.bot import Bot, WantedBot, seats_of
from workbench.spec.model import Spec
from workbench.spec.seeds import check_seeds
from workbench.tools.common.interrupts import keeping
from workbench.tools.history.recording import logged
from workbench.tools.train.result import TrainedBot
from workbench.turns.game import TurnGame, turn_game
from workbench.turns.trainer import Course, Trained
from workbench.widgets.training import run_with_progress

_LEAST_EFFORT, _MOST_EFFORT = 0.001, 1_000  # chosen
_GOING_ON = 0.2  # chosen


@logged
def train(
    spec: Spec,
    *,
    effort: float = 1,
    against: WantedBot | None = None,
    start: Bot | None = None,
    without: Iterable[str] | str = (),
    seed: int = 1,
    workers: int | None = None,
) -> TrainedBot:
    """Learn to play by self-play. An `effort` of 1 is about half a minute on two cores.

    `against` is a bot to exploit, which then plays the other sides. `start` is a trained bot to go on from, perhaps of
    another spec, and then the same effort is a fifth of the work. A `seed` gives the same bot with any number of
    `workers`, and a bot that has been trained once is read from the cache.

    `without` names moves that it makes only when nothing else is legal, so that it finds the best plan that is left.
    """
    game = turn_game(spec, "train")
    if isinstance(effort, bool) or not isinstance(effort, Real) or not _LEAST_EFFORT <= effort <= _MOST_EFFORT:
        raise SpecError(f"effort: must be a number from {_LEAST_EFFORT} to {_MOST_EFFORT:,}, not {brief(effort)}")
    begun = None if start is None else _learned(start, spec)
    work = float(effort) * (_GOING_ON if begun else 1)
    banned = _banned(game, spec, without)
    course = Course(work, int(check_seeds([seed])[0]), _rival(game, spec, against), begun, banned=banned)
    cores = None if workers is None else check_count("workers", workers, 1, 1024)
    trainer = game._trainer(spec, course)

    def result(trained: Trained) -> TrainedBot:
        return TrainedBot.of(trained, spec, float(effort), course)

    with keeping(lambda: result(part) if (part := trainer.so_far()) else None):
        return result(run_with_progress(trainer, cores))


def _learned(start: Any, spec: Spec) -> Learned:
    if not isinstance(learned := getattr(start, "choose", None), Learned) or isinstance(learned, Ruled):
        raise SpecError(f"start: must be a bot from wb.train or wb.load_bot, not {brief(start)}")
    if learned.game != spec.game:
        raise SpecError(f"start: it was trained on the game {learned.game!r}, and this is {spec.game!r}")
    return learned


def _banned(game: TurnGame, spec: Spec, without: Any) -> tuple[str, ...]:
    names = [without] if isinstance(without, str) or not isinstance(without, Iterable) else list(without)
    known = game._move_keys(spec) if names else []
    for name in names:
        if name not in known:
            raise SpecError(f"without: {unknown('move', name, known)}")
    return tuple(sorted(set(names)))


def _rival(game: TurnGame, spec: Spec, against: WantedBot | None) -> str | None:
    if against is None:
        return None
    if game.sides_for(spec).count == 1:
        raise SpecError(f"against: {spec.id} has one side, so there is nobody to play against")
    if len(seats_of(name := game.check_bot(spec, against))) > 1:
        raise SpecError(f"against: must be one bot, which takes all the other sides, not {str(name)!r}")
    return name
