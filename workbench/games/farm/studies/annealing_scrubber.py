"""An annealing in a notebook: a scrubber over its best round, and a button that plants its field."""

from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from workbench.games.farm.view import field
from workbench.kit import Picture, Play
from workbench.widgets.board.canvas import LiveCanvas
from workbench.widgets.board.live_board import board_widget, on_show
from workbench.widgets.cell import after_each_cell
from workbench.widgets.panel import Panel

if TYPE_CHECKING:
    from workbench.games.farm.studies.annealing_study import Annealing


def scrubber(annealing: "Annealing") -> Any:
    def picture(index: int) -> Picture:
        return field.gallery([annealing.frame(index)], repr(annealing), columns=1)

    panel, last = Panel(), len(annealing.steps)
    canvas = LiveCanvas(panel, picture(last))
    slider = panel.own(widgets.IntSlider(last, max=last, readout=False, layout={"width": "330px"}))
    playback = panel.own(widgets.Play(last, max=last, interval=120, show_repeat=False))
    playback.observe(lambda change: setattr(slider, "value", change["new"]), "value")
    slider.observe(panel.guarded(lambda change: canvas.show(picture(change["new"]))), "value")
    playback.observe(lambda _: setattr(playback, "value", slider.value % last) if playback.playing else None, "playing")
    words = panel.own(widgets.HTML(f"{annealing.heading}.<br><b>{annealing.verdict}</b>"))
    panel.fill(words, canvas.widget, panel.row(playback, slider), _planter(panel, annealing))
    return panel.root


def _planter(panel: Panel, annealing: "Annealing") -> Any:
    given = annealing.play or Play(annealing.spec)
    status, new_board, refusal = panel.own(widgets.HTML()), panel.row(), panel.error_line()

    def plant() -> None:
        status.value = ""
        play = (shown := on_show(given)) or given
        moves = annealing.plant(play)
        if shown is None:
            new_board.children = [board_widget(panel, play)]
        undo = "Undo" if moves == 1 else f"Undo, {moves} times,"
        status.value = f"Planted on the board, where it scores {play.state['field']:.3f}. {undo} takes it back."

    panel.on_close(after_each_cell(lambda: setattr(status, "value", "")))  # that cell may have replaced the board
    button = panel.button("Plant this field", "Put the best field that annealing found on the board", plant, refusal)
    return panel.column(panel.row(button, status, align_items="center"), refusal, new_board)
