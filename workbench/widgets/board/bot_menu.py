"""The menu of a game's bots. On a board that is played against bots, it names the opponent."""

from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

import ipywidgets as widgets

from workbench.base.errors import SpecError
from workbench.game.bot import given_with
from workbench.game.play import Play
from workbench.widgets.panel import Panel

_plays_with_menus: WeakKeyDictionary[Panel, set[int]] = WeakKeyDictionary()


def has_bot_menu(panel: Panel, play: Play) -> bool:
    return id(play) in _plays_with_menus.get(panel, ())


def bot_menu(panel: Panel, play: Play, width: str) -> Any:
    _plays_with_menus.setdefault(panel, set()).add(id(play))
    label = "Against" if play.viewer and play.viewer.bots else ""
    menu = panel.own(widgets.Dropdown(description=label, layout={"width": width}, _dom_classes=["wb-bot"]))
    unlisted: dict[str, str] = {}  # lineups, mcts:N and functions stay on offer. A function's name carries it
    is_syncing = False

    @panel.guarded
    def choose(name: str) -> None:
        try:
            play.choose_bot(unlisted.get(name) or name)
        finally:
            sync()  # a refused bot does not stay in the menu

    def sync() -> None:
        nonlocal is_syncing
        game, chosen, is_syncing = play.game, play.bot, True
        try:
            bots = dict(game.bots) | ({"trained": game.bot_named("trained")} if game.as_turn_game() else {})
            if chosen not in bots or given_with(chosen):
                unlisted[str(chosen)] = chosen
            for label, name in unlisted.items():
                with suppress(SpecError):  # an edit may have made it unfit
                    bots[label] = game.bot_named(game.check_bot(play.spec, name))
            options = tuple((f"{name} ({bot.caveat})" if bot.caveat else name, name) for name, bot in bots.items())
            if options != menu.options:
                menu.options = options
            menu.value, menu.tooltip = (
                str(chosen),
                f"{chosen}: {bots[chosen].about}" if unlisted else bots[chosen].about,
            )
        finally:
            is_syncing = False

    sync()
    menu.observe(lambda change: None if is_syncing else choose(change["new"]), "value")
    panel.on_close(play.watch(sync))
    return menu
