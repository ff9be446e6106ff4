"""The farm as the workbench sees it. A play opens on the planting board; a simulated run is the economy."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from workbench.games.farm.bots import choices, runs
from workbench.games.farm.engine import describe, moves, rules
from workbench.games.farm.engine.state import pack
from workbench.games.farm.spec import FarmSpec
from workbench.games.farm.studies import claims
from workbench.games.farm.view import board
from workbench.kit import Event, Game, Metric, Move, Picture, Record, Recorder, Viewer, recorder_of_records


class Farm(Game[FarmSpec, Record]):
    spec_type = FarmSpec
    bots = choices.BOTS
    outcome = "earned"
    headline = ("plots", "share_field")
    default_runs = 200
    scrambles_seed = True

    def stronger_bot(self, spec: FarmSpec) -> tuple[str, int]:
        return "clicker", 40

    def reset(self, spec: FarmSpec, seed: int) -> Record:
        return runs.opening(spec, seed)

    def step(self, spec: FarmSpec, state: Record, move: Move) -> list[Event]:
        return moves.apply(spec, state, move)

    def over(self, spec: FarmSpec, state: Record) -> bool:
        return bool(state["running"]) and describe.is_over(spec, state)

    def check_not_over(self, spec: FarmSpec, state: Record, move: Move) -> None:
        """`step` refuses every move but "stop", which goes back to the planting board."""

    def copy(self, state: Record) -> Record:
        return state.copy()

    def snapshot(self, spec: FarmSpec, state: Record) -> dict[str, Any]:
        return describe.snapshot(spec, state)

    def narrate(self, spec: FarmSpec, events: list[Event]) -> str:
        return describe.narrate(events)

    def draw(self, spec: FarmSpec, state: Record) -> Picture:
        return board.board(spec, state)

    def picture_for(self, spec: FarmSpec, state: Record, viewer: Viewer | None = None) -> Picture:
        return self.draw(spec, state) if viewer is None else board.click_board(spec, state, viewer.picked)

    def live_board(self, panel: Any, play: Any) -> Any:
        from workbench.games.farm.view.live import FarmBoard

        return FarmBoard(panel, play).widget

    def metrics(self, spec: FarmSpec) -> Mapping[str, Metric]:
        return runs.METRICS

    def measure(self, spec: FarmSpec, state: Record) -> Mapping[str, Any]:
        """The other metrics depend on the run's history and on how a bot would replant: see `measure_run`."""
        return {
            "plots": state["plots"],
            "earned": state["earned"].sum(),
            "facilities": state["owned"][: len(spec.facilities)].sum(),
            "prestiges": state["prestiges"],
        }

    def measure_run(self, spec: FarmSpec, bot: str, seed: int, line: list[Move]) -> Mapping[str, Any]:
        """Every metric, from the bot's moves as they are made by hand."""
        state, first_hour = self.reset(spec, seed), None
        for move in line:
            if first_hour is None and move[0] == "wait" and move[1] > (left := int(3600 - state["time"])):
                first_hour = self.copy(state)
                if left:
                    self.step(spec, first_hour, ["wait", left, move[2]])
            self.step(spec, state, move)
        values = runs.BotRunner(spec, bot).metrics_of(state, state if first_hour is None else first_hour)
        return values | dict(self.measure(spec, state))

    def figures(self, spec: FarmSpec) -> Mapping[str, Callable[[], float]]:
        return claims.figures(spec)

    def exhibits(self, spec: FarmSpec) -> Mapping[str, Callable[[], Picture]]:
        from workbench.games.farm.view.exhibits import exhibits

        return exhibits(spec)

    def bot_moves(self, spec: FarmSpec, state: Record, bot: str, seed: int) -> Iterator[Move]:
        if not state["running"]:
            yield "start"
            rules.begin(pack(spec), state)
        runner = runs.BotRunner(spec, bot)
        yield from (moves.decode(spec, move) for move in runner.moves(state, runner.end))

    def seed_runner(self, spec: FarmSpec, bot: str) -> Callable[[int], Mapping[str, Any]]:
        return runs.BotRunner(spec, bot).measure

    def recorder(self, spec: FarmSpec, bot: str, fields: Sequence[str]) -> Recorder:
        readers = describe.readers(spec)
        if not readers.keys() >= set(fields):
            return super().recorder(spec, bot, fields)
        return recorder_of_records(runs.BotRunner(spec, bot).states, [readers[name] for name in fields])
