"""A studio's widgets: the plots, which run again in the background, above the board and the editor."""

import html
from typing import TYPE_CHECKING

import ipywidgets as widgets

from workbench.base.errors import SpecError
from workbench.tools.studio.histograms import Bar
from workbench.widgets.board.bot_menu import bot_menu
from workbench.widgets.board.canvas import LiveCanvas
from workbench.widgets.board.live_board import board_widget
from workbench.widgets.editor.spec_editor import Editor
from workbench.widgets.latest import Latest
from workbench.widgets.panel import Panel

if TYPE_CHECKING:
    from workbench.tools.curves.curve import Curve
    from workbench.tools.curves.picker import CurvePicker
    from workbench.tools.studio.tool import Plotted, Studio


class StudioView:
    def __init__(self, studio: "Studio") -> None:
        self._studio, self.panel, play = studio, Panel(), studio.play
        panel = self.panel
        self._latest = Latest(panel)
        self._canvas = LiveCanvas(panel, studio.plots(), self._pick)
        self._shown, self._picked = studio.plotted, studio.picked
        self._wanted = self._shown.subject
        self._status = panel.own(widgets.HTML(self._caption(), layout={"flex": "1 1 300px"}))
        self._status.add_class("wb-plots-status")
        panel.on_close(play.watch(self._follow))
        under = panel.row(panel.own(widgets.Label("Bot")), bot_menu(panel, play, "110px"), self._status)
        under.layout.align_items = "center"
        below = panel.row(board_widget(panel, play), Editor(panel, play, studio).widget)
        self.picker = self._curve_picker() if self._shown.curves else None
        self._show_curves()
        curves = (self.picker.chart.widget, self.picker.status) if self.picker else ()
        panel.fill(self._canvas.widget, under, *curves, below)

    def _curve_picker(self) -> "CurvePicker":
        from workbench.tools.curves.picker import CurvePicker

        def open_run(curve: "Curve", seed: int, move: int) -> None:
            if self._shown.subject != self._wanted:
                raise SpecError("These curves are out of date. Click again once the new ones are drawn")
            curve.subject.open_on(self._studio.play, seed, move)

        return CurvePicker(self.panel, open_run, height=1.5)

    def _show_curves(self) -> None:
        if self.picker:
            from workbench.tools.curves.trace import Trace

            found = Trace(curves := self._shown.labelled_curves)
            self.picker.show(curves, found.finding, found.notes)

    def _pick(self, bar: Bar) -> None:
        if self._shown.subject == self._wanted:
            self._studio.open_bar(bar)

    def _follow(self) -> None:
        subject = self._studio.subject()
        if subject != self._wanted:
            self._wanted, self._status.value = subject, "Simulating…"
            self._latest.request(lambda checkpoint: self._studio.run(subject, checkpoint), self._show, self._failed)
        elif self._shown.subject == subject and self._picked != self._studio.picked:
            self._show(self._shown)

    def _show(self, plotted: "Plotted") -> None:
        is_new = plotted is not self._shown
        self._shown = self._studio.plotted = plotted
        if is_new:
            self._show_curves()
        self._picked = self._studio.picked
        self._canvas.show(self._studio.drawn())
        self._status.value = html.escape(self._caption())

    def _failed(self) -> None:
        self._status.value = "<b>These plots are out of date:</b> the new runs failed."

    def _caption(self) -> str:
        if self._picked:
            bar, seed = self._picked
            found = f"Seed {seed}: {bar.metric} {bar.label}, like {bar.share:.2%} of runs."
            return f"{found} Click again for another. Undo and Next step through it."
        advice = "Click a bar to open one of its seeds on the board."
        return f"{advice} The outline is the spec before your edits." if self._shown.is_edited else advice
