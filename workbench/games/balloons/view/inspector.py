"""The designer's controls for looking inside a gesture."""

from collections.abc import Callable

import ipywidgets as widgets

from workbench.games.balloons.engine import timeline
from workbench.games.balloons.engine.timeline import Scene
from workbench.games.balloons.spec import balloons_spec
from workbench.games.balloons.view import overlays
from workbench.kit import Event, Picture, Play
from workbench.widgets.panel import Panel

_NOW = -1


class Inspector:
    """Two overlays, and the last move's events as a list to step through."""

    def __init__(self, panel: Panel, play: Play, repaint: Callable[[], None]) -> None:
        self._play, self._repaint = play, repaint
        self._neighbours = panel.checkbox("Neighbours", "Join every pair within reach", False, self._show)
        self._drops = panel.checkbox("Drops", "Show the places that the last drop tried", False, self._show)
        self.overlays = self._neighbours, self._drops
        self._list = panel.own(widgets.Select(rows=7, layout={"width": "auto"}))
        self._list.add_class("wb-events")
        self._table = panel.own(widgets.HTML())
        steps = panel.row(
            panel.button("Earlier", "Show the event before", lambda: self._step(-1)),
            panel.button("Later", "Show the next event of the last move", lambda: self._step(1)),
        )
        heading = panel.own(widgets.HTML("The last move, step by step", _dom_classes=["wb-quiet"]))
        self.widget = panel.column(heading, self._list, steps, self._table)
        self.follow()
        self._list.observe(panel.guarded(lambda _: self._show()), "value")

    @property
    def stepping(self) -> bool:
        return self._list.value not in (_NOW, None)

    def follow(self) -> None:
        """List the move that the play has just made."""
        self._scenes, self._events = timeline.last_move(self._play)
        options = [(f"{index + 1}. {timeline.in_words(event)}", index) for index, event in enumerate(self._events)]
        self._list.options = [("Now: play on", _NOW), *options]
        self.resume()
        self._tabulate()

    def resume(self) -> None:
        self._list.value = _NOW

    def step_picture(self) -> Picture:
        spec, index = balloons_spec(self._play.spec), self._list.value
        before, event, after = self._scenes[index], self._events[index], self._scenes[index + 1]
        return overlays.step(spec, before, event, after, self._neighbours.value)

    def add_neighbours(self, picture: Picture, scene: Scene) -> None:
        if self._neighbours.value:
            picture.add(*overlays.neighbours(balloons_spec(self._play.spec), scene))

    def add_last_drop(self, picture: Picture) -> None:
        if drop := self._drop():
            picture.add(*overlays.landings(drop))

    def _drop(self) -> Event | None:
        if not (self.stepping or self._drops.value):
            return None
        events = [self._events[self._list.value]] if self.stepping else self._events
        return next((event for event in reversed(events) if event["kind"] == "drop"), None)

    def _step(self, by: int) -> None:
        self._list.index = (self._list.index + by) % len(self._list.options)

    def _show(self) -> None:
        self._tabulate()
        self._repaint()

    def _tabulate(self) -> None:
        drop = self._drop()
        self._table.value = _places_table(drop) if drop else ""


def _places_table(drop: Event) -> str:
    rows = ["<tr><th>lane</th><th>chains</th><th>long</th><th>relays</th><th>score</th></tr>"]
    for lane, place in enumerate(sorted(drop["places"], key=lambda place: place["entry"]), start=1):
        cells = (lane, place["chains"], place["long"], place["relays"], place["worth"] if place["fits"] else "full")
        style = ' style="font-weight: bold; color: #e0558c"' if place is drop["places"][drop["taken"]] else ""
        rows.append(f"<tr{style}>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>")
    return f'<table class="wb-places" style="width: 100%; text-align: right">{"".join(rows)}</table>'
