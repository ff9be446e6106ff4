"""Paints pictures live on ipycanvas, and turns clicks into their regions' values."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, Literal

from ipycanvas import Canvas
from ipycanvas.canvas import COMMANDS, _CanvasManager

from workbench.draw.shapes import Ellipse, Picture, Point, Polygon, Rect, Shape, Text
from workbench.widgets.panel import Panel

_DENSITY = 2  # canvas pixels to a CSS pixel, or it blurs on a HiDPI screen
_FONT = '"DejaVu Sans", Verdana, sans-serif'


class LiveCanvas:
    """A canvas that keeps its picture, so that it can paint it again after a page reload."""

    def __init__(self, panel: Panel, picture: Picture, on_click: Callable[[Any], object] | None = None) -> None:
        # ipycanvas's shared manager remembers a "current canvas" that a reloaded page has forgotten,
        # which breaks every canvas. With its own manager, always batching, a frame is one whole message.
        self._manager = panel.own(_CanvasManager(caching=True))
        self.widget = panel.own(Canvas(_canvas_manager=self._manager))
        self.widget.add_class("wb-canvas")
        self._panel = panel
        if on_click:
            self.widget.on_mouse_down(panel.guarded(partial(self._click, on_click)))
        self.widget.on_client_ready(lambda: self.show(self.picture))
        self.show(picture)
        panel.on_close(self._release)

    def _release(self) -> None:
        """JupyterLab holds on to closed widgets until the page is reloaded, and a board's pixels take megabytes."""
        with self.widget.hold_sync():
            self.widget.width = self.widget.height = 1

    def show(self, picture: Picture) -> None:
        self.picture = picture
        canvas = self.widget
        canvas.width, canvas.height = picture.width * _DENSITY, picture.height * _DENSITY
        canvas.layout.width = f"{picture.width}px"
        self._manager._current_canvas = None
        try:
            canvas.set_transform(_DENSITY, 0, 0, _DENSITY, 0, 0)
            brush = _Brush(canvas)
            brush.set(line_join="round")
            for shape in (Rect(0, 0, picture.width, picture.height, fill="#ffffff"), *picture.shapes):
                brush.paint(shape)
            canvas.flush()
        finally:
            self._manager._commands_cache, self._manager._buffers_cache = [], []

    def on_drag(self, handler: Callable[[Literal["start", "move", "end"], Point], object]) -> None:
        """Report drags by mouse or touch, in the picture's coordinates. Leaving the canvas ends one.

        Moves are sparse, so hit-test the segment from the point before.
        """
        last: Point | None = None

        def pointer(phase: Literal["start", "move", "end"], x: float | None = None, y: float = 0) -> None:
            nonlocal last
            if phase == "start" or last is not None:
                point = last if x is None else (x / _DENSITY, y / _DENSITY)
                last = None if phase == "end" else point
                # An error from the press must outlast the release that follows it.
                self._panel.guarded(handler, clears=phase == "start")(phase, point)

        canvas = self.widget
        canvas.add_class("wb-draggable")
        canvas.on_mouse_down(partial(pointer, "start"))
        canvas.on_mouse_move(partial(pointer, "move"))
        canvas.on_mouse_up(partial(pointer, "end"))
        canvas.on_mouse_out(partial(pointer, "end"))
        canvas.on_touch_start(lambda touches: pointer("start", *touches[0]) if len(touches) == 1 else None)
        canvas.on_touch_move(lambda touches: pointer("move", *touches[0]))
        canvas.on_touch_end(lambda _: pointer("end"))
        canvas.on_touch_cancel(lambda _: pointer("end"))

    def _click(self, on_click: Callable[[Any], object], x: float, y: float) -> None:
        if region := self.picture.region_at(x / _DENSITY, y / _DENSITY):
            on_click(region.value)


class _Brush:
    """Paints one frame."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._styles: dict[str, object] = {}

    def set(self, **styles: object) -> None:
        # Assigning to the canvas sends the same commands, but its validation is most of a frame's time.
        for name, value in styles.items():
            if self._styles.get(name) != value:
                self._styles[name] = value
                self._canvas._canvas_manager.send_command(self._canvas, [COMMANDS["set"], [Canvas.ATTRS[name], value]])

    def paint(self, shape: Shape) -> None:
        canvas = self._canvas
        self.set(global_alpha=float(shape.alpha))
        if shape.fill:
            self.set(fill_style=shape.fill)
        if isinstance(shape, Text):
            self.set(font=f"{'bold ' if shape.bold else ''}{shape.size}px {_FONT}", text_align=shape.align)
            canvas.fill_text(shape.text, shape.x, shape.y + shape.baseline)
            return
        canvas.begin_path()
        _trace(canvas, shape)
        if shape.fill:
            canvas.fill()
        if shape.stroke:
            self.set(stroke_style=shape.stroke, line_width=float(shape.line))
            canvas.stroke()


def _trace(canvas: Canvas, shape: Rect | Ellipse | Polygon) -> None:
    if isinstance(shape, Ellipse):
        canvas.ellipse(shape.x, shape.y, shape.rx, shape.ry, 0, 0, math.tau)
    elif isinstance(shape, Polygon):
        for point in shape.points:
            canvas.line_to(*point)
        if shape.closed:
            canvas.close_path()
    elif not shape.corner:
        canvas.rect(shape.x, shape.y, shape.width, shape.height)
    else:
        left, top, right, bottom = shape.x, shape.y, shape.x + shape.width, shape.y + shape.height
        corners = [(right, top), (right, bottom), (left, bottom), (left, top), (right, top)]
        canvas.move_to(left + shape.corner, top)
        for corner, following in pairwise(corners):
            canvas.arc_to(*corner, *following, shape.corner)
        canvas.close_path()
