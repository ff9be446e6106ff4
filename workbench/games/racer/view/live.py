"""The live board: the 3D scene, the cockpit over it, the loop that feeds them, and the controls for stepping."""

import asyncio
import html
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from workbench.games.racer.engine.state import DT, TICKS_PER_SECOND
from workbench.games.racer.view import hud, telemetry
from workbench.games.racer.view.poses import HEIGHT, WIDTH, Poses
from workbench.games.racer.view.scene_3d import Parts, Scene3D, looks, new_camera
from workbench.games.racer.view.session import LOOKAHEAD_TICKS, Session, controls
from workbench.games.racer.view.status import status
from workbench.kit import Play, Shape
from workbench.widgets.board.toolbar import Toolbar
from workbench.widgets.latest import Checkpoint, Latest
from workbench.widgets.panel import Panel

_FRAME_SECONDS = 1 / 15
"""The browser draws faster, by blending each frame with a prediction of the next. A key press sends a frame at once."""
_MOST_UNSEEN = 20
"""Frames that may be on their way. Beyond that none is sent, so that a slow browser builds no backlog."""
_SILENCE_SECONDS = 10.0
_SETTLE_SECONDS = 0.15
"""A slider that changes the scene must rest for this long before the scene is built."""


class Cockpit(anywidget.AnyWidget):
    """Takes the keys, moves the scene's actors, and paints the HUD and the plots."""

    _esm = Path(__file__).with_name("cockpit.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("cockpit.css").read_text(encoding="utf-8")
    stage = traitlets.Dict().tag(sync=True)
    sizes = traitlets.Dict().tag(sync=True)


def _plain(shapes: Iterable[Shape]) -> list[dict[str, Any]]:
    return [{"is": type(shape).__name__, **vars(shape)} for shape in shapes]


def _matrices(poses: Poses) -> dict[str, list[float]]:
    return {name: matrix.T.round(4).ravel().tolist() for name, matrix in poses.items()}


class LiveRace:
    def __init__(self, panel: Panel, play: Play) -> None:
        self._panel, self._play = panel, play
        self.session = session = Session(play, self._refresh)
        sizes = {
            "width": WIDTH,
            "height": HEIGHT,
            "plots": telemetry.PLOTS_HEIGHT,
            "left": telemetry.LEFT,
            "right": telemetry.RIGHT,
        }
        self._camera = panel.own(new_camera())  # first, so that the browser loads three.js while the scenery is built
        self._cockpit = panel.own(Cockpit(sizes=sizes))
        self._cockpit.on_msg(lambda _, message, __: self._hear(message))
        self._screen = panel.own(widgets.Box())
        self._screen.add_class("wb-racer")
        self._scene_3d = self._mount(Parts.of(session.spec))
        self._builder, self._wanted_looks = Latest(panel), self._scene_3d.looks
        self._task: asyncio.Task[None] | None = None
        self._telemetry: telemetry.TelemetryPlots | None = None
        self._sent = self._seen = self._keys_number = 0
        self._heard = self._advanced = time.monotonic()
        self._syncing = False
        self._clicked: str | None = None
        self._toolbar, self._laps = Toolbar(panel, play, before=session.pause), panel.own(widgets.HTML())
        below = self._toolbar.notices, self._laps.add_class("wb-laps")
        self.widget = self._toolbar.around(self._screen, WIDTH, *self._controls(), *below)
        self.widget.add_class("wb-racer-board")
        panel.on_close(lambda: self._scene_3d.close())
        panel.on_close(session.close)
        panel.on_close(lambda: self._task and self._task.cancel() and None)  # type: ignore[arg-type]
        self._refresh()

    def _controls(self) -> tuple[list[Any], list[Any]]:
        """Those of the toolbar, and those of its menu."""
        panel, session = self._panel, self.session
        self._vehicle = panel.own(widgets.Dropdown(description="Follow"))
        follow = panel.guarded(self._follow)
        self._vehicle.observe(lambda change: None if self._syncing else follow(change["new"]), "value")
        self._watch = panel.button("Watch", "Play the race back, or let the bot drive on", self._toggle)
        steps = [
            panel.button(label, f"{'Back' if ticks < 0 else 'On'} by {label[1:]}", lambda n=ticks: session.step(n))  # type: ignore[misc]
            for label, ticks in (
                ("−1 s", -TICKS_PER_SECOND),
                ("−1 tick", -1),
                ("+1 tick", 1),
                ("+1 s", TICKS_PER_SECOND),
            )
        ]
        self._wheel = panel.button("Take the wheel", "Drive from this moment", lambda: session.command("drive"))
        self._wheel.add_class("wb-racer-wheel")
        again = panel.button("New race", "Choose a vehicle and start again", lambda: session.command("choose"))
        again.add_class("wb-racer-wheel")
        ticks = panel.row(*steps[1:3]).add_class("wb-repeatable")
        return [self._watch, steps[0], steps[3], self._wheel, self._vehicle], [ticks, again]

    def _toggle(self) -> None:
        self.session.pause() if self.session.mode == "watch" else self.session.watch()

    def _follow(self, vehicle: str) -> None:
        self.session.seat = self.session.spec.seat(vehicle)
        self._refresh()

    def _hear(self, message: dict[str, Any]) -> None:
        self._heard = time.monotonic()
        if "seen" in message:
            self._seen = message["seen"]
        else:  # the focus follows a click on a button, and must not clear that button's error
            self._panel.guarded(self._obey, clears="focus" not in message)(message)

    def _obey(self, message: dict[str, Any]) -> None:
        session = self.session
        if "hello" in message:
            session.has_keys = False  # a reloaded page holds no keys
            self._let_go()
            self._seen, self._telemetry = self._sent, None
            self._refresh()
        elif "keys" in message:
            self._catch_up()
            if message.get("pressed"):
                session.press(message["pressed"])
            before, session.keys = session.keys, frozenset(message["keys"])
            self._keys_number = message["number"]
            if session.mode == "drive" and controls(before) != controls(session.keys):
                # The next tick is run early, so that even the briefest tap counts.
                session.advance(DT)
                self._advanced += DT
            self._send_frame()
        elif "focus" in message:
            session.has_keys = message["focus"]
            if not session.has_keys:
                self._let_go()
            self._send_frame()
            self._sync_controls()
        elif "click" in message:
            region = session.screen().region_at(*message["click"])
            last, self._clicked = self._clicked, region.value if region else None
            # The second half of a double click must not press what the first put under the pointer.
            if region and (not message["again"] or last == region.value):
                session.command(region.value)
        elif "scrub" in message:
            session.go_to(message["scrub"])

    def _let_go(self) -> None:
        """The picture has lost the focus. Only a playback goes on without it."""
        self.session.keys = frozenset()
        if self.session.mode != "watch":
            self.session.pause()

    def _catch_up(self) -> None:
        now = time.monotonic()
        if now > self._advanced:
            elapsed, self._advanced = now - self._advanced, now
            self.session.advance(elapsed)

    async def _loop(self) -> None:
        session = self.session
        try:
            while session.moving:
                await asyncio.sleep(_FRAME_SECONDS)
                if time.monotonic() - self._heard > _SILENCE_SECONDS:
                    session.pause()  # the page was closed or hidden
                    return
                self._catch_up()
                if self._sent - self._seen < _MOST_UNSEEN:
                    self._send_frame()
        except Exception as error:
            self._panel.report(error)

    def _refresh(self) -> None:
        """Redraw after any change other than time passing, which `_loop` handles."""
        if self._wanted_looks != looks(self.session.spec):
            self._request_scene()
        if self._wanted_looks == self._scene_3d.looks:
            self._send_frame(self._changed_layers())
        self._sync_controls()
        self._advanced = self._heard = time.monotonic()
        self._start_loop()

    def _request_scene(self) -> None:
        spec = self.session.spec
        self._wanted_looks = looks(spec)

        def build(checkpoint: Checkpoint) -> Parts:
            time.sleep(_SETTLE_SECONDS)
            checkpoint()
            return Parts.of(spec)

        if self._wanted_looks != self._scene_3d.looks:
            self._builder.request(build, self._replace_scene)

    def _replace_scene(self, parts: Parts) -> None:
        if parts.looks == self._wanted_looks:
            old, self._scene_3d = self._scene_3d, self._mount(parts)
            old.close()
            self._refresh()

    def _mount(self, parts: Parts) -> Scene3D:
        scene = Scene3D(self._panel, parts, self._camera)
        self._cockpit.stage = scene.plan
        # The browser rebuilds every child after one that changes, and the cockpit must keep its focus.
        self._screen.children = (self._cockpit, scene.renderer)
        return scene

    def _changed_layers(self) -> dict[str, Any]:
        session = self.session
        wanted = (session.recording, session.seat, session.ghost)
        if self._telemetry and (self._telemetry.recording, self._telemetry.seat, self._telemetry.ghost) == wanted:
            return {}
        self._telemetry, course = telemetry.TelemetryPlots(*wanted), session.state.setup.course
        self._inset = hud.minimap_inset(course)
        return {"curves": _plain(self._telemetry.curves()), "minimap": _plain(hud.minimap(course))}

    def _start_loop(self) -> None:
        if self.session.moving and (self._task is None or self._task.done()):
            try:
                self._task = asyncio.get_running_loop().create_task(self._loop(), name="workbench-racer")
            except RuntimeError:
                self._task = None  # no kernel, so nobody is watching

    def _send_frame(self, layers: dict[str, Any] | None = None) -> None:
        session, state = self.session, self.session.state
        if self._wanted_looks != self._scene_3d.looks:
            return
        gauges = hud.gauges(session.spec, state, session.seat, self._inset) if session.shows_gauges else []
        cursor = (
            self._telemetry.cursor(state.tick)
            if self._telemetry and session.mode != "drive"
            else telemetry.WHILE_DRIVING
        )
        self._sent += 1
        self._cockpit.send(
            {
                "frame": self._sent,
                "mode": session.mode,
                "tick": state.tick,
                "ticks": self._telemetry.span if self._telemetry else 0,
                "keys": self._keys_number,
                "time": session.seconds if session.mode == "choose" else state.tick * DT,
                "span": LOOKAHEAD_TICKS * DT,
                "now": _matrices(session.poses()),
                "ahead": _matrices(session.poses(LOOKAHEAD_TICKS)) if session.moving else None,
                "gauges": bool(gauges),
                "layers": {"hud": _plain(gauges + session.screen().shapes), "cursor": _plain(cursor)} | (layers or {}),
            }
        )

    def _sync_controls(self) -> None:
        session, spec, state = self.session, self.session.spec, self.session.state
        self._syncing = True
        try:
            options = tuple((vehicle.title, vehicle.id) for vehicle in spec.vehicles)
            if self._vehicle.options != options:
                self._vehicle.options = options
            self._vehicle.index = session.seat
        finally:
            self._syncing = False
        self._watch.description = "Pause" if session.mode == "watch" else "Watch"
        self._wheel.disabled = bool(state.now["over"])
        self._panel.subject.path = f"vehicles.{spec.ids[session.seat]}"
        doing, *laps = map(html.escape, status(session))
        self._toolbar.status.value = doing if self._wanted_looks == self._scene_3d.looks else "Building the new scene…"
        self._laps.value = "".join(f"<div>{line}</div>" for line in laps)
