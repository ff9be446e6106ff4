"""A button for each of a result's problems, which opens a game that shows it."""

import html
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import ipywidgets as widgets

from workbench.game.play import Play
from workbench.widgets.board.live_board import board_widget
from workbench.widgets.panel import Panel


def watch_buttons(games: Mapping[str, Callable[[], tuple[Play, str]]]) -> Panel:
    """Each gives its game, and what to look for in it. A second click puts the board away."""
    panel, boards = Panel(), dict[str, tuple[Any, ...]]()
    place = panel.row()

    def watch(label: str) -> None:
        if label not in boards:
            play, caption = games[label]()
            boards[label] = (
                panel.own(widgets.HTML(html.escape(caption), layout={"width": "100%"})),
                board_widget(panel, play),
            )
        place.children = () if place.children == boards[label] else boards[label]

    buttons = [
        panel.button(f"Watch {label}", "Open or close a game that shows it", partial(watch, label)) for label in games
    ]
    for button in buttons:
        button.icon = "play"
    panel.fill(panel.row(*buttons), place)
    return panel
