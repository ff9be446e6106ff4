"""The racer as the workbench sees it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from workbench.games.racer.bots import runs
from workbench.games.racer.engine import describe, grid_orders, moves
from workbench.games.racer.engine.course import course_of
from workbench.games.racer.engine.state import RaceState, pack
from workbench.games.racer.spec import RacerSpec
from workbench.kit import Bot, Event, Game, Metric, Move, Picture, Recorder, recorder_of_records
from workbench.spec.seeds import Seeds


class Racer(Game[RacerSpec, RaceState]):
    spec_type = RacerSpec
    bots: ClassVar[Mapping[str, Bot]] = {"driver": Bot("Follows the racing line, in the style of each vehicle")}
    outcome = "winner"
    headline = ("best_lap", "margin")
    default_runs = 240
    scrambles_seed = True

    def reset(self, spec: RacerSpec, seed: int) -> RaceState:
        return runs.opening(spec, seed)

    def step(self, spec: RacerSpec, state: RaceState, move: Move) -> list[Event]:
        return moves.apply(spec, state, move)

    def over(self, spec: RacerSpec, state: RaceState) -> bool:
        return bool(state.now["over"])

    def check_not_over(self, spec: RacerSpec, state: RaceState, move: Move) -> None:
        """Nothing to do: `step` refuses a move after the end, with a message of its own."""

    def copy(self, state: RaceState) -> RaceState:
        return state.copy()

    def snapshot(self, spec: RacerSpec, state: RaceState) -> dict[str, Any]:
        return describe.snapshot(spec, state)

    def narrate(self, spec: RacerSpec, events: list[Event]) -> str:
        return describe.narrate(events)

    def draw(self, spec: RacerSpec, state: RaceState) -> Picture:
        from workbench.games.racer.view import board

        return board.board(spec, state)

    def live_board(self, panel: Any, play: Any) -> Any:
        from workbench.games.racer.view.live import LiveRace

        return LiveRace(panel, play).widget

    def metrics(self, spec: RacerSpec) -> Mapping[str, Metric]:
        return runs.metrics(spec)

    def measure(self, spec: RacerSpec, state: RaceState) -> Mapping[str, Any]:
        return runs.measure(spec, state)

    def figures(self, spec: RacerSpec) -> Mapping[str, Callable[[], float]]:
        return {"lap_length": lambda: course_of(spec.track).length}

    def exhibits(self, spec: RacerSpec) -> Mapping[str, Callable[[], Picture]]:
        from workbench.games.racer.view.exhibits import exhibits

        return exhibits(spec)

    def seeds_warning(self, spec: RacerSpec, seeds: Seeds) -> str:
        return grid_orders.uneven_coverage(len(spec.vehicles), seeds)

    def bot_moves(self, spec: RacerSpec, state: RaceState, bot: str, seed: int) -> Iterator[Move]:
        return moves.bot_line(state)

    def seed_runner(self, spec: RacerSpec, bot: str) -> Callable[[int], Mapping[str, Any]]:
        return partial(runs.run_seed, spec, pack(spec))

    def recorder(self, spec: RacerSpec, bot: str, fields: Sequence[str]) -> Recorder:
        readers = describe.readers(spec)
        if not readers.keys() >= set(fields):
            return super().recorder(spec, bot, fields)
        return recorder_of_records(partial(runs.states, pack(spec)), [readers[name] for name in fields])
