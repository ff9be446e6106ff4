"""Moves as users write them: a verb, alone or in a list with its arguments. They are checked here."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from workbench.games.farm.bots.choices import BOTS
from workbench.games.farm.bots.runs import BotRunner
from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine import layouts, rules
from workbench.games.farm.engine.describe import clock, is_over, short
from workbench.games.farm.engine.layouts import Cells
from workbench.games.farm.engine.state import BUY, CLICK, MOVE, PLANT, PRESTIGE, WAIT, pack
from workbench.games.farm.solvers.gap_to_best import gap_to_best, locked_plots
from workbench.games.farm.spec import MAX_OWNED, FarmSpec
from workbench.kit import Event, IllegalMove, Move, Record, SpecError, blank, brief, check_count, unknown

_MOST_CLICKS = 20
_LONGEST = 1_000_000_000


def apply(spec: FarmSpec, state: Record, move: Move) -> list[Event]:
    name, *arguments = move if isinstance(move, list | tuple) and move else [move]
    if not isinstance(name, str) or name not in VERBS:
        raise IllegalMove(unknown("move", name, VERBS))
    verb = VERBS[name]
    if not verb.fewest <= len(arguments) <= verb.most:
        raise IllegalMove(f"{name} is written {verb.usage}, not {brief(move)}")
    if verb.running is True and not state["running"]:
        raise IllegalMove(f'{name} belongs to the economy. Make the move "start" first')
    if verb.running is False and state["running"]:
        raise IllegalMove(f'{name} belongs to the planting board. Make the move "stop" to leave the economy')
    if state["running"] and name != "stop" and is_over(spec, state):
        raise IllegalMove(f"the {spec.economy.hours} hours are over")
    try:
        return verb.make(spec, state, *arguments)
    except SpecError as error:
        cause = str(error).removeprefix(f"{name}: ")  # a layout's errors begin with that word already
        raise IllegalMove(f"{name}: {cause}") from None


def decode(spec: FarmSpec, move: Record) -> Move:
    """A bot's move as a user would write it."""
    if move["kind"] == WAIT:
        return ["wait", int(move["amount"]), float(move["clicks"])]
    if move["kind"] == BUY:
        return ["buy", spec.goods[move["amount"]].id]
    return ["layout", layouts.glyph_rows(spec, move["cells"])] if move["kind"] == PLANT else "prestige"


def _step(spec: FarmSpec, state: Record, kind: int, **fields: Any) -> None:
    move = blank(MOVE)
    for name, value in {"kind": kind, **fields}.items():
        move[name] = value
    rules.step(pack(spec), state, move)


def _set_field(spec: FarmSpec, state: Record, cells: Cells, kind: str) -> list[Event]:
    changed, before = (cells != state["cells"]).nonzero()[0].tolist(), float(state["field"])
    for plot in set(changed) & set(locked_plots(state)):
        raise SpecError(f"plot {layouts.place_of(plot)} is locked")
    for crop in {int(cells[plot]) for plot in changed} - {0}:
        if not rules.is_unlocked(pack(spec), state, crop):
            raise SpecError(f"{spec.crops[crop - 1].id} unlocks at minute {spec.crops[crop - 1].unlock}")
    _step(spec, state, PLANT, cells=cells)
    state["following"] = kind == "best" and not state["running"]
    return [{"kind": kind, "changed": len(changed), "before": before, "score": float(state["field"])}]


def _replace_open(spec: FarmSpec, state: Record, cells: Cells, kind: str) -> list[Event]:
    """Closed plots keep what they held, so that opening them again brings it back."""
    return _set_field(spec, state, cells + state["cells"] - layouts.opened(state["cells"], state["plots"]), kind)


def _open_plots(state: Record, places: tuple[Any, ...]) -> list[int]:
    plots = [layouts.plot_index(place) for place in places]
    for plot in plots:
        layouts.check_open(plot, state["plots"], "it cannot be done on")
    return plots


def _plant(spec: FarmSpec, state: Record, crop: Any, *places: Any) -> list[Event]:
    number, cells = layouts.crop_number(spec, crop), state["cells"].copy()
    for plot in map(layouts.plot_index, places):
        layouts.check_open(plot, state["plots"], f"{crop or 'nothing'} cannot go on")
        cells[plot] = number
    return _set_field(spec, state, cells, "plant")


def _layout(spec: FarmSpec, state: Record, layout: Any) -> list[Event]:
    return _replace_open(spec, state, layouts.read_layout(spec, layout, state["plots"]), "plant")


def _best(spec: FarmSpec, state: Record) -> list[Event]:
    return _replace_open(spec, state, gap_to_best(spec, state).cells, "best")


def _clear(spec: FarmSpec, state: Record) -> list[Event]:
    return _set_field(spec, state, state["cells"] * state["locked"], "plant")


def _locking(locked: bool) -> Callable[..., list[Event]]:
    def make(spec: FarmSpec, state: Record, *places: Any) -> list[Event]:
        state["locked"][_open_plots(state, places)] = locked
        return [{"kind": "lock", "locked": len(locked_plots(state))}]

    return make


def _season(spec: FarmSpec, state: Record, season: Any) -> list[Event]:
    state["season"], state["following"] = layouts.season_index(season), False
    rules.rescore(pack(spec), state)
    return [{"kind": "season", "season": season}]


def _plots(spec: FarmSpec, state: Record, plots: Any) -> list[Event]:
    state["plots"] = check_count("the number", plots, 1, PLOTS)
    rules.rescore(pack(spec), state)
    return [{"kind": "plots", "plots": int(plots)}, *(_best(spec, state) if state["following"] else [])]


def _start(spec: FarmSpec, state: Record) -> list[Event]:
    rules.begin(pack(spec), state)
    return [{"kind": "start"}]


def _stop(spec: FarmSpec, state: Record) -> list[Event]:
    """Back to the planting board, with the field as the economy left it."""
    kept = {name: state[name].copy() for name in ("rng", "season", "plots", "cells")}
    for name in state.dtype.names:
        state[name] = 0
    rules.start(pack(spec), state, 1)
    for name, value in kept.items():
        state[name] = value
    rules.rescore(pack(spec), state)
    return [{"kind": "stop"}]


def _buy(spec: FarmSpec, state: Record, name: Any, count: Any = 1) -> list[Event]:
    names = [good.id for good in spec.goods]
    if name not in names:
        raise SpecError(unknown("facility, animal or upgrade", name, names))
    good, coins, plots = names.index(name), float(state["coins"]), int(state["plots"])
    for bought in range(check_count("the count", count, 1, MAX_OWNED)):
        if state["owned"][good] == pack(spec)["most"][good]:
            raise SpecError(f"a farm holds at most {state['owned'][good]:,} of {name}")
        if not rules.can_buy(pack(spec), state, good):
            cost = f"{name} costs {short(state['price'][good])}, and you have {short(coins)}"
            raise SpecError(f"your {short(coins)} coins buy {bought} of {name}, not {count}" if bought else cost)
        _step(spec, state, BUY, amount=good)
    spent, owned = coins - float(state["coins"]), int(state["owned"][good])
    opened = [{"kind": "plots", "plots": int(state["plots"])}] if state["plots"] != plots else []
    return [{"kind": "buy", "good": name, "owned": owned, "spent": spent}, *opened]


def _events_of_wait(spec: FarmSpec, before: Record, state: Record) -> list[Event]:
    """What happened while time passed."""
    earned, seconds = float(state["earned"].sum() - before["earned"].sum()), int(state["time"] - before["time"])
    events: list[Event] = [{"kind": "wait", "seconds": seconds, "earned": earned}]
    if state["season"] != before["season"]:
        events.append({"kind": "season", "season": SEASONS[state["season"]]})
    then, now = int(before["time"]), int(state["time"])
    events += [{"kind": "unlock", "crop": crop.id} for crop in spec.crops if then < 60 * crop.unlock <= now]
    return [*events, {"kind": "over"}] if is_over(spec, state) else events


def _wait(spec: FarmSpec, state: Record, seconds: Any, clicks: Any = 0) -> list[Event]:
    if isinstance(clicks, bool) or not isinstance(clicks, Real) or not 0 <= float(clicks) <= _MOST_CLICKS:
        raise SpecError(f"clicks a second: must be a number from 0 to {_MOST_CLICKS}, not {brief(clicks)}")
    before = state.copy()
    _step(spec, state, WAIT, amount=check_count("seconds", seconds, 1, _LONGEST), clicks=clicks)
    return _events_of_wait(spec, before, state)


def _auto(spec: FarmSpec, state: Record, seconds: Any, bot: Any = "greedy") -> list[Event]:
    if not isinstance(bot, str) or bot not in BOTS:
        raise SpecError(unknown("bot", bot, BOTS))
    before, runner = state.copy(), BotRunner(spec, bot)
    until = min(int(state["time"]) + check_count("seconds", seconds, 1, _LONGEST), runner.end)
    after = runner.advanced(state, until)[0]
    for name in state.dtype.names:
        state[name] = after[name]
    return _events_of_wait(spec, before, state)


def _click(spec: FarmSpec, state: Record) -> list[Event]:
    _step(spec, state, CLICK)
    return [{"kind": "click", "earned": float(state["click"])}]


def _prestige(spec: FarmSpec, state: Record) -> list[Event]:
    if rules.ribbons_due(pack(spec), state) <= state["ribbons"]:
        needed = spec.economy.ribbon_coins * (float(state["ribbons"]) + 1) ** (1 / spec.economy.ribbon_power)
        earned = f"{short(state['earned'].sum())} by {clock(state['time'])}"
        raise SpecError(f"the next ribbon takes {short(needed)} lifetime coins, and you have earned {earned}")
    _step(spec, state, PRESTIGE)
    return [{"kind": "prestige", "ribbons": float(state["ribbons"])}]


@dataclass(frozen=True)
class Verb:
    """`running` says whether it needs the economy (True), the planting board (False) or either."""

    make: Callable[..., list[Event]]
    usage: str
    fewest: int = 0
    most: int = 0
    running: bool | None = None


VERBS = {
    "plant": Verb(_plant, '["plant", crop or None, [row, column], ...]', 2, 1 + PLOTS),
    "layout": Verb(_layout, '["layout", rows]', 1, 1),
    "best": Verb(_best, '"best"'),
    "clear": Verb(_clear, '"clear"'),
    "lock": Verb(_locking(True), '["lock", [row, column], ...]', 1, PLOTS, False),
    "unlock": Verb(_locking(False), '["unlock", [row, column], ...]', 1, PLOTS, False),
    "season": Verb(_season, '["season", name]', 1, 1, False),
    "plots": Verb(_plots, '["plots", number]', 1, 1, False),
    "start": Verb(_start, '"start"', running=False),
    "stop": Verb(_stop, '"stop"', running=True),
    "click": Verb(_click, '"click"', running=True),
    "buy": Verb(_buy, '["buy", id] or ["buy", id, count]', 1, 2, True),
    "wait": Verb(_wait, '["wait", seconds] or ["wait", seconds, clicks a second]', 1, 2, True),
    "auto": Verb(_auto, '["auto", seconds] or ["auto", seconds, bot]', 1, 2, True),
    "prestige": Verb(_prestige, '"prestige"', running=True),
}
