"""The live board. It turns input into moves of the play, and always draws the play's current state."""

import html
import random
from typing import Any

import ipywidgets as widgets

from workbench.games.balloons.engine import moves
from workbench.games.balloons.spec import BalloonsSpec, balloons_spec
from workbench.games.balloons.view import art, board, overlays
from workbench.games.balloons.view.animation import Animation
from workbench.games.balloons.view.draft import Draft
from workbench.games.balloons.view.drag import Drag
from workbench.games.balloons.view.frame_loop import FrameLoop
from workbench.games.balloons.view.hand_play import hand_play_of
from workbench.games.balloons.view.inspector import Inspector
from workbench.games.balloons.view.records import Records
from workbench.games.balloons.view.speaker import Speaker
from workbench.kit import Picture, Play, Point
from workbench.widgets.board.canvas import LiveCanvas
from workbench.widgets.board.toolbar import Controls
from workbench.widgets.panel import Panel

_SIDE_WIDTH = 290
_AROUND_HEIGHT = 185  # JupyterLab's bars, the toolbar and the status line
_SETUP_ADVICE = (
    "Pick a number under the board. Tap a balloon to give it that number, or the sky to add one. "
    "Drag to move a balloon; × removes."
)


class LiveBoard:
    def __init__(self, panel: Panel, play: Play) -> None:
        self._panel, self._play, self._records = panel, play, Records()
        self._drag: Drag | None = None
        self._draft: Draft | None = None
        self._hint: list[int] = []
        self._records_open = self._confirming = self._answering = False
        self._hand_play = hand_play_of(play)
        self._why_no_records = self._hand_play.why_no_records(play)
        self._state, self._scene = play.state, play.snapshot()
        self._frames = FrameLoop(panel, self._paint)
        self._inspector = Inspector(panel, play, self._frames.repaint)
        self.canvas = LiveCanvas(panel, self._picture())
        self.canvas.on_drag(self.pointer)
        panel.on_close(play.watch(self._follow))
        self._lay_out(panel, Controls(panel, play))
        self._show_records()
        self._load_kernels()

    def _load_kernels(self) -> None:
        """Load or compile the kernels now, on a copy, so that the player's first gesture does not wait for them."""
        drag = Drag(self._spec, self._state, (0, 0))
        drag.ids = self._play.hint() or []
        if drag.outcome:
            moves.apply(self._spec, self._state.copy(), drag.ids)

    def _lay_out(self, panel: Panel, controls: Controls) -> None:
        self._sound = panel.checkbox("Sound", "Play tones", self._records.sound, self._sound_switched)
        self._calm = panel.checkbox("Reduce motion", "Show results at once", False, lambda: self._frames.begin(None))
        self._speaker = panel.own(Speaker(layout={"display": "none"}))
        self._speaker.observe(lambda change: setattr(self._calm, "value", change["new"]), "reduced_motion")
        self._notice = panel.own(widgets.HTML())
        self._set_up = panel.button("Set up", "Arrange a position by hand", self._open_draft)
        self._drafting = panel.column(
            panel.row(
                panel.button("Apply", "Play on from this position", self._apply_draft),
                panel.button("Clear", "Remove every balloon", lambda: self._use_draft(Draft(self._spec, []))),
                panel.button("Cancel", "Leave the game as it was", lambda: self._use_draft(None)),
            ),
            panel.own(widgets.HTML(_SETUP_ADVICE)),
            display="none",
        )
        side = controls.notices, self._drafting, self._notice, self._inspector.widget, self._speaker
        picture = panel.row(self.canvas.widget, panel.column(*side, flex="1 1 120px", width="0"), grid_gap="0 8px")
        seldom = (self._set_up, *self._inspector.overlays, self._sound, self._calm, controls.restart)
        self.widget = controls.around(picture, 0, controls.usual, seldom)
        self._fit()

    @property
    def _spec(self) -> BalloonsSpec:
        return balloons_spec(self._play.spec)

    def _paint(self) -> None:
        self.canvas.show(self._picture())
        self._fit()

    def _fit(self) -> None:
        """A tall board shrinks a little, so that it is on one screen with its toolbar."""
        width, height = self.canvas.picture.width, self.canvas.picture.height
        on_screen = f"(100vh - {_AROUND_HEIGHT}px) * {width / height:.3f}"
        self.canvas.widget.layout.max_width = f"min(100%, max({0.75 * width:.0f}px, {on_screen}))"
        self.widget.layout.max_width = f"{width + _SIDE_WIDTH}px"

    def _follow(self) -> None:
        """Show the play's new state, whether a gesture, a button or code brought it about."""
        play, before = self._play, self._scene
        if play.state is self._state:
            return
        self._why_no_records = self._hand_play.why_no_records(play)
        stepped = play.state_before is self._state
        self._state, self._scene = play.state, play.snapshot()
        self._drag, self._hint, self._records_open = None, [], False
        animation = Animation(self._spec, before, play.events) if stepped else None
        # Keep a position that is being set up when the spec is edited, but drop it when a move is made.
        draft = self._draft
        self._use_draft(Draft(self._spec, draft.balloons) if draft and draft.spec is not play.spec else None)
        self._inspector.resume()
        self._frames.begin(None if self._calm.value else animation)
        if self._answering:
            self._frames.answer()
        if animation:
            self._play_cues(animation.cues)
        self._inspector.follow()

    def _act(self, move: Any) -> None:
        self._hand_play.add(self._play, move)
        self._answering = True
        try:
            self._play.act(move)
        finally:
            self._answering = False
        if not self._why_no_records:
            self._records.raise_to(self._scene["score"], self._scene["highest"])
            self._show_records()

    def pointer(self, phase: str, point: Point) -> None:
        """A drag's start, move or end, in the picture's coordinates."""
        on_board = point[0] - board.LEFT, point[1] - board.TOP
        if phase == "start":
            self._press(point, on_board)
        elif self._draft is not None:
            self._draft.move_to(on_board)
            if phase == "end":
                self._draft.release()
        elif self._drag is not None:
            self._pull(self._drag, on_board, released=phase == "end")
        else:
            return
        self._frames.repaint()

    def _press(self, point: Point, on_board: Point) -> None:
        self._drag = None
        if self._inspector.stepping:
            self._inspector.resume()
        elif self._frames.busy:
            return
        elif region := self._picture().region_at(*point):
            self._use_tool(region.value)
        elif self._draft is None:
            self._drag = Drag(self._spec, self._state, on_board)
        elif 0 <= on_board[1] <= self._spec.board.height:
            self._draft.press(on_board)

    def _pull(self, drag: Drag, point: Point, released: bool) -> None:
        linked = len(drag.ids)
        drag.move_to(point)
        if released:
            self._drag = None
            if drag.outcome:
                self._act(drag.ids)
        elif len(drag.ids) != linked:
            self._play_cues([{"sound": "link", "step": len(drag.ids), "ms": 0}])

    def _use_tool(self, tool: Any) -> None:
        self._records_open = tool in ("records", "ask to clear", "clear records")
        self._confirming = tool == "ask to clear"
        if self._draft is not None:
            self._draft.brush = tool
        elif tool == "undo":
            self._undo()
        elif tool == "hint":
            self._hint = self._play.hint() or []
        elif tool == "breeze":
            self._act(moves.BREEZE)
        elif tool == "new game":
            self._play.restart(random.randint(1, 999_999))
        elif tool == "records":
            self._records.refresh()
            self._show_records()
        elif tool == "clear records":
            self._records.clear()
            self._show_records()

    def _is_new_game(self) -> bool:
        """Whether this game has replaced another, and has had no move yet."""
        return bool(self._play.former_games and not self._play.length)

    def _undo(self) -> None:
        if self._is_new_game():
            self._play.bring_back()
        else:
            self._play.undo()

    def _picture(self) -> Picture:
        if self._inspector.stepping:
            picture = self._inspector.step_picture()
            board.add_tools(picture, disabled=board.TOOLS)
            return picture
        if self._draft is not None:
            scene = self._scene | {"balloons": self._draft.numbered()}
            picture = board.board(self._spec, scene)
            self._inspector.add_neighbours(picture, scene)
            self._draft.add_brushes(picture)
            return picture
        animation, ms = self._frames.animation, self._frames.ms
        picture = board.board(self._spec, animation.scene(ms) if animation else self._scene, self._why_no_records)
        board.add_tools(picture, disabled=[] if self._play.can_undo or self._is_new_game() else ["undo"])
        if animation is None or ms >= animation.busy:
            self._inspector.add_neighbours(picture, self._scene)
            self._inspector.add_last_drop(picture)
        if animation:
            animation.decorate(picture, ms)
        self._add_chain(picture)
        if self._records_open:
            remark = self._why_no_records or "Undo never lowers a record"
            board.add_records(picture, self._records.best_score, self._records.highest, remark, self._confirming)
        return picture

    def _add_chain(self, picture: Picture) -> None:
        if self._hint and self._drag is None:
            hinted = overlays.members(self._scene, self._hint)
            picture.add(*overlays.chain(hinted, art.GOLD))
            picture.add(*overlays.tag(hinted, "start", art.GOLD))
        if (drag := self._drag) is not None and drag.ids:
            linked = overlays.members(self._scene, drag.ids)
            picture.add(*overlays.chain(linked, art.ACCENT))
            # In the sky, where it hides no balloon that the chain might go on to.
            text, colour = f"{self._spec.chain.shortest - len(linked)} more", art.FAINT
            if outcome := drag.outcome:
                text, colour = f"Makes {outcome[0]} · at least {outcome[1]:,}", art.ACCENT
                picture.add(*overlays.tag(linked[::-1], f"→ {outcome[0]}", colour))
            picture.add(*art.pill(picture.width / 2, board.TOP + 20, text, 14, colour))

    def _open_draft(self) -> None:
        self._drag, self._records_open = None, False
        self._inspector.resume()
        self._frames.begin(None)
        self._use_draft(Draft(self._spec, self._scene["balloons"]))

    def _apply_draft(self) -> None:
        if self._draft is not None:
            self._act(self._draft.move())

    def _use_draft(self, draft: Draft | None) -> None:
        self._draft = draft
        self._drafting.layout.display = None if draft else "none"
        self._set_up.layout.display = self._inspector.widget.layout.display = "none" if draft else None
        self._frames.repaint()

    def _play_cues(self, cues: list[dict[str, Any]]) -> None:
        if cues and self._sound.value:
            self._speaker.send(cues)

    def _sound_switched(self) -> None:
        if self._sound.value != self._records.sound:
            self._records.set_sound(self._sound.value)
            self._show_records()

    def _show_records(self) -> None:
        self._sound.value = self._records.sound
        message = html.escape(self._records.message)
        self._notice.value = message and f'<div class="wb-error" role="status">{message}</div>'
