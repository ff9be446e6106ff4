"""The list of a comparison's flipped seeds: one click plays a seed out on both sides."""

import html
from typing import TYPE_CHECKING

import ipywidgets as widgets
import pandas as pd

from workbench.base.errors import SpecError
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.play import Play
from workbench.spec.changes import own_values
from workbench.tools.common.measures import format_outcome
from workbench.widgets.board.live_board import board_widget
from workbench.widgets.cell import after_each_cell
from workbench.widgets.panel import Panel

if TYPE_CHECKING:
    from workbench.tools.compare.paired_runs import PairedRuns, Side

_MOST_LISTED = 500
_MOST_NAMED = 3


def _what_differs(side: "Side", other: "Side") -> str:
    names = [side.spec.id] if side.spec.id != other.spec.id else []
    if (rules := rules_fingerprint(side.game)) != rules_fingerprint(other.game):
        names.append(f"rules {rules}")
    if side.bot != other.bot:
        names.append(f"bot {side.bot}")
    values = own_values(side.spec, other.spec)
    more = f" and {len(values) - _MOST_NAMED} more" if len(values) > _MOST_NAMED else ""
    return ", ".join(names + values[:_MOST_NAMED]) + more or side.spec.id


def flip_picker(flips: pd.DataFrame, runs: "PairedRuns") -> Panel:
    panel, sides = Panel(), dict(zip(("Before", "After"), runs.sides, strict=True))
    options = [
        (f"seed {seed}: {format_outcome(sides['Before'].spec, a)} → {format_outcome(sides['After'].spec, b)}", seed)
        for seed, a, b in flips.head(_MOST_LISTED).itertuples(index=False)
    ]
    picker = panel.own(widgets.Dropdown(options=options, layout={"width": "auto"}))
    picker.add_class("wb-flips")
    rest = f"The first {_MOST_LISTED} of {len(flips):,} seeds." if len(flips) > _MOST_LISTED else ""
    boards, plays = panel.row(flex_flow="row"), dict[str, Play]()

    def open_seed() -> None:
        runs.check_rules()
        for name, side in sides.items():
            if name not in plays:
                play = plays[name] = Play(side.spec, picker.value)
                other = sides["After" if name == "Before" else "Before"]
                heading = panel.own(widgets.HTML(f"<b>{name}</b>: {html.escape(_what_differs(side, other))}"))
                heading.add_class("wb-side")
                board = board_widget(panel, play)
                board.layout.flex = "0 0 auto"
                boards.children += (panel.column(heading, board, flex="1 1 0", min_width="0"),)
            plays[name].choose_bot(bot := runs.bot_for(side, picker.value))
            plays[name].restart(picker.value)
            plays[name].finish(bot)

    def withdraw_if_stale() -> None:
        """Under other rules, the boards would not show the outcomes that the list names."""
        try:
            runs.check_rules()
            advice.value, picker.disabled = rest, False
        except SpecError as error:
            advice.value, picker.disabled = f"<b>These seeds cannot be replayed: {html.escape(str(error))}.</b>", True
        button.disabled = picker.disabled
        boards.layout.display = "none" if picker.disabled else None

    advice = panel.own(widgets.HTML())
    button = panel.button("Watch before and after", "Play this seed out on both sides", open_seed)
    button.icon = "play"
    withdraw_if_stale()
    panel.on_close(after_each_cell(withdraw_if_stale))
    picker.observe(panel.guarded(lambda _: open_seed()), "value")
    panel.fill(panel.row(button, picker, advice, align_items="center"), boards)
    return panel
