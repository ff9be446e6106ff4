"""The farm as the workbench sees it. A play opens on the planting board; a simulated run is the economy."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from workbench.core.game import Event, Game, Metric, Move, Runner
from workbench.core.shapes import Picture
from workbench.games.farm import bots, claims, layouts, moves, rules, runs, screen, words
from workbench.games.farm.spec import SEASONS, TRACKS, FarmSpec
from workbench.games.farm.state import Record, pack


class Farm(Game[FarmSpec, Record]):
    spec_type = FarmSpec
    bots = bots.BOTS
    outcome = "earned"
    headline = ("plots", "share_field")
    default_runs = 200

    def reset(self, spec: FarmSpec, seed: int) -> Record:
        return runs.opening(spec, seed)

    def step(self, spec: FarmSpec, state: Record, move: Move) -> list[Event]:
        return moves.apply(spec, state, move)

    def copy(self, state: Record) -> Record:
        return state.copy()

    def snapshot(self, spec: FarmSpec, state: Record) -> dict[str, Any]:
        cells = layouts.opened(state["cells"], state["plots"])
        return {
            "season": SEASONS[state["season"]],
            "plots": int(state["plots"]),
            "layout": layouts.layout_of(spec, cells),
            "set_aside": layouts.layout_of(spec, state["cells"] - cells),
            "locked": [layouts.place_of(plot) for plot in state["locked"].nonzero()[0]],
            "score": float(state["field"]),
            "running": bool(state["running"]),
            "following": bool(state["following"]),
            "over": moves.is_over(spec, state),
            **{name: state[name].item() for name in ("rng", "time", "coins", "ribbons", "prestiges", "last_prestige")},
            "owned": {good.id: owned for good, owned in zip(spec.goods, state["owned"].tolist(), strict=False)},
            "income": dict(zip(TRACKS, state["income"].tolist(), strict=False)),
            "click": float(state["click"]),
            "earned": dict(zip(TRACKS, state["earned"].tolist(), strict=True)),
        }

    def narrate(self, spec: FarmSpec, events: list[Event]) -> str:
        return words.narrate(events)

    def draw(self, spec: FarmSpec, state: Record) -> Picture:
        return screen.board(spec, state)

    def live_board(self, panel: Any, play: Any) -> Any:
        from workbench.games.farm.live import FarmBoard

        return FarmBoard(panel, play).widget

    def metrics(self, spec: FarmSpec) -> Mapping[str, Metric]:
        return runs.METRICS

    def measure(self, spec: FarmSpec, state: Record) -> Mapping[str, Any]:
        """The other metrics depend on how a bot would replant, so only `runner` gives them."""
        return {
            "plots": state["plots"],
            "earned": state["earned"].sum(),
            "facilities": state["owned"][: len(spec.facilities)].sum(),
            "prestiges": state["prestiges"],
        }

    def figures(self, spec: FarmSpec) -> Mapping[str, Callable[[], float]]:
        return claims.figures(spec)

    def exhibits(self, spec: FarmSpec) -> Mapping[str, Callable[[], Picture]]:
        from workbench.games.farm.exhibits import exhibits

        return exhibits(spec)

    def bot_moves(self, spec: FarmSpec, state: Record, bot: str, seed: int) -> Iterator[Move]:
        if not state["running"]:
            yield "start"
            rules.begin(pack(spec), state)
        farmer = runs.Farmer(spec, bot)
        yield from (moves.decode(spec, move) for move in farmer.moves(state, farmer.end))

    def runner(self, spec: FarmSpec, bot: str) -> Runner:
        return runs.Runs(spec, bot)
