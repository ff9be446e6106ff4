"""Writes a board's edits into its cell, so that Run All, an export and CI all start from them."""

import html
from itertools import count
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from workbench.game.edits import edits_between
from workbench.game.play import Play
from workbench.widgets.cell import kernel_shell, name_of, running_cell, running_source
from workbench.widgets.editor.edit_call import edit_call, expression_showing, with_call
from workbench.widgets.panel import Panel

_LONGEST_CALL = 200_000  # Chosen: a track of a few thousand points fits.
_serials = count()


class CellWriter(anywidget.AnyWidget):
    """Answers each request with the cell's code as it then is. It needs no view."""

    _esm = Path(__file__).with_name("cell_writer.js").read_text(encoding="utf-8")
    request = traitlets.Dict().tag(sync=True)


class KeptEdits:
    """`widget` says where the edits are. `holder` is what the cell shows: the play, or its studio."""

    def __init__(self, panel: Panel, play: Play, holder: object) -> None:
        self._panel, self._play, self._holder = panel, play, holder
        self._opening, self._last = play._open_for_edits(), (play.spec, play.bot)
        self._cell, self._source = running_cell(), running_source()
        self._expression: str | None = None
        self._call: str | None = None  # while the browser has yet to write it
        self._writer: CellWriter | None = None
        self.widget = panel.own(widgets.HTML())
        if self._cell and (shell := kernel_shell()):
            is_result = getattr(shell.displayhook, "msg", None) is not None  # ipykernel never sets `is_active`
            self._expression = expression_showing(holder, self._source, shell.user_ns, is_result)
            panel.on_close(play.watch(self._follow))
        self._tell()

    def _follow(self) -> None:
        (spec, bot), self._last = self._last, (self._play.spec, self._play.bot)
        # An edit made by a cell's code is in the notebook already.
        if (spec is self._play.spec and bot == self._play.bot) or running_cell():
            return
        (spec, bot), chosen = self._opening, self._play.bot
        is_named = chosen != bot and type(chosen) is str  # a function's name alone would not bring it back
        self._call = edit_call(edits_between(spec, self._play.spec), chosen if is_named else None)
        self._write()

    def _write(self) -> None:
        call = self._call or ""
        if not (self._cell and self._expression) or len(call) > _LONGEST_CALL:
            self._give_up()
            return
        # Code that does not show the board is sent as it is: the designer may have mended it since.
        now = with_call(self._source, self._expression, call) or self._source
        request = {"id": self._cell[0], "was": self._source, "now": now, "serial": next(_serials)}
        self._source = now
        if self._writer is None:
            self._writer = self._panel.own(CellWriter(request=request))
            self._writer.on_msg(self._panel.guarded(self._answered, clears=False))
        self._writer.request = request

    def _answered(self, _: object, answer: dict[str, Any], __: object) -> None:
        if self._call is None or self._writer is None or answer["serial"] != self._writer.request["serial"]:
            return
        if not (answer["source"] and with_call(answer["source"], self._expression or "", self._call)):
            self._give_up()
        elif answer["source"] == self._source:
            self._call = None
            self._tell()
        else:
            self._source = answer["source"]
            self._write()

    def _give_up(self) -> None:
        self._tell(is_lost=bool(self._call))
        self._call = None

    def _tell(self, is_lost: bool = False) -> None:
        name = name_of(self._holder)
        where = f"<code>{html.escape(name)}.spec</code>" if name else "the <code>.spec</code> of this play or studio"
        kept = ", and in this cell's code" if self._expression and not is_lost else ""
        text = f'<div class="wb-quiet">Kept in {where}{kept}. Run the cells below again.</div>'
        text = "" if self._play.spec == self._opening[0] else text
        if is_lost:
            text += (
                '<div class="wb-notice"><b>These edits could not be written into the cell,</b> so Run All and an export'
                " will not have them. Press Save, and load that file in this cell.</div>"
            )
        self.widget.value = text
