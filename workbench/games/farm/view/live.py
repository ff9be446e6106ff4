"""The board in a notebook: painting with the pointer, the season and plot controls, and the economy's clock."""

import asyncio
import html
import math
import time
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as widgets

from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine import layouts
from workbench.games.farm.engine.describe import LANGUAGES, is_over, season_name
from workbench.games.farm.spec import FarmSpec, farm_spec
from workbench.games.farm.studies.claims import FEWEST_PLOTS
from workbench.games.farm.view import board
from workbench.games.farm.view.board import Selection
from workbench.games.farm.view.crop_editor import CropEditor
from workbench.games.farm.view.field_rescue import rescue_field
from workbench.kit import IllegalMove, Move, Pick, Play, Point
from workbench.widgets.board.canvas import LiveCanvas
from workbench.widgets.board.toolbar import Controls
from workbench.widgets.panel import Notice, Panel

_SPEEDS = {"Paused": 0, "1×": 1, "10×": 10, "60×": 60, "600×": 600}
_TICK_SECONDS = 0.25
_STROKE_STEP = 8  # pixels between the points tested along a drag


class FarmBoard:
    """Follows a play, whether its moves come from here or from code."""

    def __init__(self, panel: Panel, play: Play) -> None:
        self._panel, self._play, self._selection = panel, play, Selection()
        self._stroke: list[int] | None = None  # the plots painted by the drag under way
        self._pointer, self._locking = (0.0, 0.0), True
        self._open: tuple[str, Any] | None = None  # a gesture, and the state that its move led to
        self._quiet = self._syncing = False
        self._clock: asyncio.TimerHandle | None = None
        self.canvas = LiveCanvas(panel, board.board(self._spec, play.state, self._selection))
        self.canvas.on_drag(self._dragged)
        panel.on_close(play.watch(self._follow))  # before the toolbar, which should hear of a field once it is rescued
        self._rescue_note = Notice(panel)
        self.widget = self._lay_out(panel, Controls(panel, play))
        panel.on_close(self._pause)
        self._sync_controls()

    @property
    def _spec(self) -> FarmSpec:
        return farm_spec(self._play.spec)

    def _button(self, label: str, tooltip: str, move: Move) -> Any:
        return self._panel.button(label, tooltip, partial(self._play.act, move))

    def _lay_out(self, panel: Panel, controls: Controls) -> Any:
        """The toolbar has the planting board's controls, or the economy's while that runs."""
        self._season = panel.own(widgets.Dropdown(tooltip="The season to score the field in"))
        self._season.observe(self._season_chosen, "index")
        self._plots = panel.own(widgets.IntSlider(PLOTS, FEWEST_PLOTS, PLOTS, description="Plots"))
        self._plots.add_class("wb-farm-plots").observe(self._plots_moved, "value")
        language = panel.own(widgets.Dropdown(options=LANGUAGES, description="Names in"))
        language.observe(panel.guarded(lambda change: self._hold(language=change["new"])), "value")
        manners = {"I wait": "wait", "I keep clicking": "click", "The bot plays": "auto"}
        self._manner = panel.own(widgets.Dropdown(options=manners, tooltip="What happens while time passes"))
        self._speed = panel.own(widgets.Dropdown(options=_SPEEDS, tooltip="Let the clock run"))
        self._speed.observe(panel.guarded(lambda _: self._run_clock(time.monotonic())), "value")
        next_season, *jumps = (
            panel.button(label, "Fast-forward", partial(self._jump, seconds))
            for label, seconds in (("Next season", None), ("+10 s", 10), ("+1 min", 60), ("+1 h", 3600))
        )
        about_best = "Plant the best field for this season, around any locked plots"
        planting = [
            self._season,
            self._button("Plant best", about_best, "best"),
            self._button("Start economy", "Play the idle game by hand, from nothing", "start"),
        ]
        farming = [self._button("Click", "Earn one click", "click"), next_season, self._speed, self._manner]
        rare_farming = [
            panel.row(*jumps).add_class("wb-repeatable"),
            self._button("Plant best", about_best, "best"),
            self._button("Prestige", "Trade coins, facilities and animals for ribbons", "prestige"),
            self._button("Leave economy", "Go back to the planting board", "stop"),
        ]
        self._designing, self._farming = [*planting, self._plots], [*farming, *rare_farming]
        clear = self._button("Clear field", "Empty every plot that is not locked", "clear")
        bot = panel.row(*controls.bot).add_class("wb-repeatable")
        often = [controls.undo, controls.next, *planting, *farming]
        seldom = [self._plots, *rare_farming, clear, bot, language, controls.new, controls.restart]
        below = controls.notices, self._rescue_note.widget, CropEditor(panel, self._play).widget
        return controls.around(self.canvas.widget, board.WIDTH, often, seldom, *below)

    def _follow(self) -> None:
        self._rescue_note.say(html.escape(rescue_field(self._play)))
        self._refresh()

    def _refresh(self) -> None:
        if self._quiet:
            return
        brush, running = self._selection.brush, self._play.state["running"]
        if brush > len(self._spec.crops) if isinstance(brush, int) else brush == "lock" and running:
            self._selection = replace(self._selection, brush=1)
        self.canvas.show(board.board(self._spec, self._play.state, self._selection))
        self._sync_controls()

    def _sync_controls(self) -> None:
        state = self._play.state
        for widget in self._designing:
            widget.layout.display = "none" if state["running"] else None
        for widget in self._farming:
            widget.layout.display = None if state["running"] else "none"
        names = tuple(season_name(season, self._selection.language) for season in range(len(SEASONS)))
        self._syncing = True
        if self._season.options != names:
            self._season.options = names
        self._season.index, self._syncing = int(state["season"]), False
        if state["running"]:
            self._panel.subject.path = "economy"
        elif isinstance(brush := self._selection.brush, int):
            self._panel.subject.path = f"crops.{self._spec.crops[brush - 1].id}"
        if not state["running"]:
            self._plots.min = min(self._plots.min, int(state["plots"]))
            self._plots.value = int(state["plots"])
        if not state["running"] or is_over(self._spec, state):
            self._speed.value = 0

    def _hold(self, **changes: Any) -> None:
        self._selection = replace(self._selection, **changes)
        self._refresh()

    def _is_open(self, gesture: str) -> bool:
        """Whether the last move was made by `gesture`, and nothing has happened since."""
        return self._open is not None and self._open[0] == gesture and self._open[1] is self._play.state

    def _extend(self, gesture: str, move: Move) -> None:
        """Make `move` in place of the gesture's last, so that a whole drag is one move and one undo."""
        replacing, self._quiet = self._is_open(gesture), True
        try:
            if replacing:
                self._play.undo()
            try:
                self._play.act(move)
            except IllegalMove:
                if replacing:
                    self._play.redo()
                raise
            self._open = (gesture, self._play.state)
        finally:
            self._quiet = False
            self._refresh()

    def _season_chosen(self, change: dict[str, Any]) -> None:
        if not self._syncing:
            self._panel.guarded(self._play.act)(["season", SEASONS[change["new"]]])

    def _plots_moved(self, change: dict[str, Any]) -> None:
        if change["new"] != self._play.state["plots"]:
            self._panel.guarded(self._extend)("plots", ["plots", change["new"]])

    def _dragged(self, phase: str, point: Point) -> None:
        if phase == "start":
            try:
                self._press(point)
            except IllegalMove:
                self._stroke = None
                raise
        elif self._stroke is not None:
            (x, y), steps = self._pointer, math.ceil(math.dist(self._pointer, point) / _STROKE_STEP) or 1
            shares = [step / steps for step in range(1, steps + 1)]
            self._pointer = point
            self._paint([board.plot_at(x + (point[0] - x) * share, y + (point[1] - y) * share) for share in shares])
        if phase == "end":
            self._stroke = None

    def _press(self, point: Point) -> None:
        self._stroke, self._open, self._pointer = None, None, point
        if (plot := board.plot_at(*point)) is not None:
            self._locking, self._stroke = not self._play.state["locked"][plot], []
            self._selection = replace(self._selection, selected=plot)
            if not self._paint([plot]):
                self._refresh()
        elif region := self.canvas.picture.region_at(*point):
            if isinstance(region.value, Pick):
                self._hold(brush=region.value.parts[0])
            else:
                self._play.act(region.value)

    def _paint(self, plots: list[int | None]) -> bool:
        """Add to the stroke those of `plots` that the brush would change. Says whether there were any."""
        fresh = [plot for plot in dict.fromkeys(plots) if plot is not None and self._would_change(plot)]
        if not fresh or self._stroke is None:
            return False
        self._stroke += fresh
        self._selection, brush = replace(self._selection, selected=fresh[-1]), self._selection.brush
        if brush == "lock":
            verb: list[Any] = ["lock" if self._locking else "unlock"]
        else:
            verb = ["plant", self._spec.crops[brush - 1].id if isinstance(brush, int) else None]
        self._extend("stroke", [*verb, *map(layouts.place_of, self._stroke)])
        return True

    def _would_change(self, plot: int) -> bool:
        state, brush = self._play.state, self._selection.brush
        if brush == "inspect" or layouts.RANK[plot] >= state["plots"]:
            return False
        if brush == "lock":
            return bool(state["locked"][plot] != self._locking)
        return bool(not state["locked"][plot] and state["cells"][plot] != (0 if brush == "clear" else brush))

    def _time_move(self, seconds: int) -> Move:
        if self._manner.value == "click":
            return ["wait", seconds, self._spec.player.click_rate]
        return [self._manner.value, seconds]

    def _jump(self, seconds: int | None) -> None:
        length = 60 * self._spec.land.season_minutes
        self._play.act(self._time_move(seconds or length - int(self._play.state["time"]) % length))

    def _pause(self) -> None:
        if self._clock:
            self._clock.cancel()
        self._clock = None

    def _run_clock(self, since: float) -> None:
        self._pause()
        if self._speed.value:
            self._clock = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick, since)

    def _tick(self, since: float) -> None:
        """Advance by the real time elapsed, so that a busy kernel loses none. Consecutive waits merge into one move."""
        seconds = int((time.monotonic() - since) * self._speed.value)
        try:
            if seconds and self._stroke is None:
                since += seconds / self._speed.value
                gesture = f"clock {self._manner.value}"
                if self._manner.value == "auto":
                    self._play.act(self._time_move(seconds))
                else:
                    waited = self._play.events[0]["seconds"] if self._is_open(gesture) else 0
                    self._extend(gesture, self._time_move(waited + seconds))
        except Exception as error:
            self._speed.value = 0
            self._panel.report(error)
        self._run_clock(since)
