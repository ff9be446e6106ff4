"""A menu of a game's bots. All the menus of one play agree."""

from typing import Any

import ipywidgets as widgets

from workbench.core.play import Play
from workbench.ui.panel import Panel


def bot_menu(panel: Panel, play: Play, width: str) -> Any:
    menu = panel.own(widgets.Dropdown(layout={"width": width, "flex": "none"}))
    menu.add_class("wb-bot")
    choose, is_syncing = panel.guarded(play.choose_bot), False

    def sync() -> None:
        nonlocal is_syncing
        bots, is_syncing = play.game.bots, True
        try:
            options = tuple((f"{name} ({bot.caveat})" if bot.caveat else name, name) for name, bot in bots.items())
            if options != menu.options:
                menu.options = options
            menu.value, menu.tooltip = play.bot, bots[play.bot].about
        finally:
            is_syncing = False

    sync()
    menu.observe(lambda change: None if is_syncing else choose(change["new"]), "value")
    panel.on_close(play.watch(sync))
    return menu
