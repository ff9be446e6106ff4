"""Pop & Link as the workbench sees it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from workbench.games.balloons.bots import choices, runs
from workbench.games.balloons.engine import describe, moves, timeline
from workbench.games.balloons.engine.state import WORK, pack
from workbench.games.balloons.spec import BalloonsSpec
from workbench.games.balloons.view import board
from workbench.kit import Event, Game, Metric, Move, Picture, Record, Recorder, blank, recorder_of_records


class Balloons(Game[BalloonsSpec, Record]):
    """It is endless. A bot's run stops after `study.gestures`."""

    spec_type = BalloonsSpec
    bots = choices.BOTS
    outcome = "combo_rate"
    headline = ("tens", "score")
    default_runs = 200
    scrambles_seed = True

    def stronger_bot(self, spec: BalloonsSpec) -> tuple[str, int]:
        return "lookahead", 8

    def reset(self, spec: BalloonsSpec, seed: int) -> Record:
        return runs.opening(pack(spec), blank(WORK), seed)

    def step(self, spec: BalloonsSpec, state: Record, move: Move) -> list[Event]:
        return moves.apply(spec, state, move)

    def copy(self, state: Record) -> Record:
        return state.copy()

    def undo_limit(self, spec: BalloonsSpec) -> int:
        return spec.tools.undo

    def snapshot(self, spec: BalloonsSpec, state: Record) -> dict[str, Any]:
        return describe.snapshot(spec, state)

    def narrate(self, spec: BalloonsSpec, events: list[Event]) -> str:
        return timeline.narrate(events)

    def draw(self, spec: BalloonsSpec, state: Record) -> Picture:
        picture = board.board(spec, describe.snapshot(spec, state))
        board.add_tools(picture)
        picture.regions = [region for region in picture.regions if region.value == moves.BREEZE]
        return picture

    def live_board(self, panel: Any, play: Any) -> Any:
        from workbench.games.balloons.view.live import LiveBoard

        return LiveBoard(panel, play).widget

    def metrics(self, spec: BalloonsSpec) -> Mapping[str, Metric]:
        return runs.METRICS

    def measure(self, spec: BalloonsSpec, state: Record) -> Mapping[str, Any]:
        return runs.measure(state)

    def exhibits(self, spec: BalloonsSpec) -> Mapping[str, Callable[[], Picture]]:
        from workbench.games.balloons.view.exhibits import exhibits

        return exhibits(spec)

    def bot_moves(self, spec: BalloonsSpec, state: Record, bot: str, seed: int) -> Iterator[Move]:
        return runs.bot_moves(spec, state, bot, seed)

    def seed_runner(self, spec: BalloonsSpec, bot: str) -> Callable[[int], Mapping[str, Any]]:
        runner = runs.BotRunner(spec, bot)
        return lambda seed: runs.measure(runner.run(seed, spec.study.gestures))

    def recorder(self, spec: BalloonsSpec, bot: str, fields: Sequence[str]) -> Recorder:
        readers = describe.readers(spec)
        if not readers.keys() >= set(fields):
            return super().recorder(spec, bot, fields)
        states = partial(runs.BotRunner(spec, bot).states, gestures=spec.study.gestures)
        return recorder_of_records(states, [readers[name] for name in fields])
