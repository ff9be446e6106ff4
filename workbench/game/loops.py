"""Playing a `Game` in plain Python, a move at a time. A game that is compiled replaces these."""

import itertools
import random
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from workbench.base.errors import IllegalMove, SpecError, brief
from workbench.game.metrics import Columns, Runner, cell_of

if TYPE_CHECKING:
    from workbench.game.interface import Game


def bot_moves(game: "Game[Any, Any]", spec: Any, state: Any, bot: str, seed: int) -> Iterator[Any]:
    choose = game.bot_named(bot).choose
    if choose is None:
        raise SpecError(f"bot {bot!r} of {spec.game} has no `choose` function")
    generator = random.Random(f"bot {seed}")
    made = 0
    while not game.over(spec, state) and (move := choose(spec, state, generator)) is not None:
        if (made := made + 1) > game.max_moves:
            raise SpecError(
                f"bot {bot!r} did not finish seed {seed} in {game.max_moves:,} moves. "
                "A run needs an end or a step cap: make `over` true, or have the bot return None"
            )
        yield move
        try:
            game.step(spec, state, move)
        except IllegalMove as error:
            raise SpecError(f"bot {bot!r}, seed {seed}: move {made}, {brief(move)}, is illegal: {error}") from None


def seed_runner(game: "Game[Any, Any]", spec: Any, bot: str) -> Callable[[int], Mapping[str, Any]]:
    def run(seed: int) -> Mapping[str, Any]:
        state = game.reset(spec, seed)
        for _ in game.bot_moves(spec, state, bot, seed):
            pass
        return game.measure(spec, state)

    return run


def runner(game: "Game[Any, Any]", spec: Any, bot: str) -> Runner:
    metrics, per_thread = game.metrics(spec), threading.local()

    def run(columns: Columns) -> None:
        if not hasattr(per_thread, "run_seed"):
            per_thread.run_seed = game.seed_runner(spec, bot)
        for row, seed in enumerate(columns["seed"].tolist()):
            values = per_thread.run_seed(seed)
            for name, metric in metrics.items():
                try:
                    columns[name][row] = cell_of(metric, values[name])
                except (KeyError, TypeError, ValueError, OverflowError):
                    wanted = f"one of {metric.labels}" if metric.labels else metric.dtype
                    found = brief(values[name]) if name in values else "nothing of that name"
                    raise SpecError(
                        f"metric {name!r} must be {wanted}, and `measure` gives {found} (bot {bot!r}, seed {seed})"
                    ) from None

    return run


def snapshots(game: "Game[Any, Any]", spec: Any, bot: str, seed: int) -> Iterator[dict[str, Any]]:
    """Of the opening, and after each move."""
    state = game.reset(spec, seed)
    yield game.snapshot(spec, state)
    for move in game.bot_moves(spec, game.copy(state), bot, seed):
        game.step(spec, state, move)
        yield game.snapshot(spec, state)


def snapshot_after(game: "Game[Any, Any]", spec: Any, moves: int, seed: int) -> dict[str, Any]:
    """The default bot makes them, or as many as there are."""
    return list(itertools.islice(snapshots(game, spec, game.default_bot(spec), seed), moves + 1))[-1]
