"""The board at the start and at the end of a run, for a report of a change."""

from collections.abc import Callable
from functools import partial

from workbench.games.balloons.bots.runs import BotRunner
from workbench.games.balloons.engine import describe
from workbench.games.balloons.spec import BalloonsSpec
from workbench.games.balloons.view import board
from workbench.kit import Picture


def exhibits(spec: BalloonsSpec) -> dict[str, Callable[[], Picture]]:
    return {
        "The opening board": partial(_board, spec, 0),
        "The board after a run of hints": partial(_board, spec, spec.study.gestures),
    }


def _board(spec: BalloonsSpec, gestures: int) -> Picture:
    picture = board.board(spec, describe.snapshot(spec, BotRunner(spec, "hint").run(spec.seed, gestures)))
    picture.height = round(board.tray_top(picture)) + 2
    picture.caption = f"Seed {spec.seed}, after {gestures} gestures. {picture.caption}"
    return picture
