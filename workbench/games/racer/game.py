"""The racer as the workbench sees it."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

from workbench.core.game import Bot, Columns, Event, Game, Metric, Move, Runner
from workbench.core.shapes import Picture
from workbench.games.racer import describe, moves
from workbench.games.racer.course import course_of
from workbench.games.racer.spec import RacerSpec
from workbench.games.racer.state import RaceState, pack


class Racer(Game[RacerSpec, RaceState]):
    spec_type = RacerSpec
    bots: ClassVar[Mapping[str, Bot]] = {"driver": Bot("Follows the racing line, in the style of each vehicle")}
    outcome = "winner"
    headline = ("best_lap", "margin")
    default_runs = 240

    def reset(self, spec: RacerSpec, seed: int) -> RaceState:
        return moves.on_the_grid(pack(spec), seed)

    def step(self, spec: RacerSpec, state: RaceState, move: Move) -> list[Event]:
        return moves.apply(spec, state, move)

    def copy(self, state: RaceState) -> RaceState:
        return state.copy()

    def snapshot(self, spec: RacerSpec, state: RaceState) -> dict[str, Any]:
        return describe.snapshot(spec, state)

    def narrate(self, spec: RacerSpec, events: list[Event]) -> str:
        return describe.narrate(events)

    def draw(self, spec: RacerSpec, state: RaceState) -> Picture:
        from workbench.games.racer import view

        return view.board(spec, state)

    def live_board(self, panel: Any, play: Any) -> Any:
        from workbench.games.racer.live import LiveRace

        return LiveRace(panel, play).widget

    def metrics(self, spec: RacerSpec) -> Mapping[str, Metric]:
        return describe.metrics(spec)

    def measure(self, spec: RacerSpec, state: RaceState) -> Mapping[str, Any]:
        return describe.measure(spec, state)

    def figures(self, spec: RacerSpec) -> Mapping[str, Callable[[], float]]:
        return {"lap_length": lambda: course_of(spec.track).length}

    def exhibits(self, spec: RacerSpec) -> Mapping[str, Callable[[], Picture]]:
        from workbench.games.racer.exhibits import exhibits

        return exhibits(spec)

    def bot_moves(self, spec: RacerSpec, state: RaceState, bot: str, seed: int) -> Iterator[Move]:
        return moves.bot_line(state)

    def runner(self, spec: RacerSpec, bot: str) -> Runner:
        setup = pack(spec)

        def run(columns: Columns) -> None:
            for row, seed in enumerate(columns["seed"].tolist()):
                state = moves.on_the_grid(setup, seed)
                moves.hold(state, moves.TO_THE_END)
                values = describe.measure(spec, state)
                values["winner"] = spec.seat(values["winner"]) if values["winner"] else -1
                for name, value in values.items():
                    columns[name][row] = value

        return run
