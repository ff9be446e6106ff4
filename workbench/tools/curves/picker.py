"""Curves that answer a click: the run nearest to that point opens on the board, and is drawn over the bands."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from workbench.game.play import Play
from workbench.tools.curves.curve import Curve
from workbench.tools.curves.plots import Opened, bands
from workbench.tools.curves.subject import move_at
from workbench.widgets.board.live_board import board_widget
from workbench.widgets.live_chart import LiveChart
from workbench.widgets.panel import Panel

_ADVICE = "Click a curve to open the run that passes nearest to that point."


class CurvePicker:
    """`on_pick(curve, seed, move)` puts a run of `curves[chosen]` on a board."""

    def __init__(self, panel: Panel, on_pick: Callable[[Curve, int, int], None], **looks: float) -> None:
        self._on_pick, self._looks, self.chosen = on_pick, looks, -1
        self.chart = LiveChart(panel, self._pick)
        self.status = panel.own(widgets.HTML(layout={"max_width": "756px"}))
        self.status.add_class("wb-curves-status")

    def show(self, curves: Sequence[Curve], caption: str, notes: Sequence[str] = ()) -> None:
        self._curves, self._caption = curves, caption
        self._draw(None, " ".join([_ADVICE, *notes]))

    def _draw(self, opened: Opened | None, words: str) -> None:
        self.chart.show(bands(self._curves, opened, **self._looks), self._caption)
        self.status.value = html.escape(words)

    def _pick(self, plot: int, step: float, value: float) -> None:
        curve = self._curves[self.chosen]
        fields = curve.subject.columns.fields
        if plot < len(fields):
            step, seed, words = curve.run_near(fields[plot], step, value)
            steps, values = curve.subject.run(seed)
            opened = Opened(seed, steps, values, move_at(steps, step))
            self._on_pick(curve, seed, opened.move)
            self._draw(opened, f"{curve.subject.named(words)} Undo and Next step through it.")


def run_picker(curves: Sequence[Curve], caption: str) -> tuple[Panel, bytes]:
    """The live plot, and its PNG. A spec's board is made when first it is needed."""
    panel, boards = Panel(), dict[Curve, tuple[Play, Any]]()
    place = panel.row()

    def open_run(curve: Curve, seed: int, move: int) -> None:
        if curve in boards:
            curve.subject.open_on(boards[curve][0], seed, move)
        else:
            play = curve.subject.opened(seed, move)
            boards[curve] = play, board_widget(panel, play)
        place.children = [boards[curve][1]]

    picker = CurvePicker(panel, open_run)
    picker.show(curves, caption)
    under = panel.row(picker.status, align_items="center")
    if len(curves) > 1:
        options = [(curve.subject.label, index) for index, curve in enumerate(curves)]
        menu = panel.own(widgets.Dropdown(options=options, value=len(curves) - 1, description="Runs of"))
        menu.style.description_width = "initial"
        menu.observe(lambda change: setattr(picker, "chosen", change["new"]), "value")
        under.children = [menu, picker.status]
    panel.fill(picker.chart.widget, under, place)
    return panel, picker.chart.widget.png
