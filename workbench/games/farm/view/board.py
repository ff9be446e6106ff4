"""The whole board: the field with its score, a plot's explanation, the crop picker and, in the economy, the shop."""

from dataclasses import dataclass, replace

from workbench.games.farm.constants import COLUMNS, PLOTS, ROWS, SEASONS
from workbench.games.farm.engine import layouts, rules
from workbench.games.farm.engine.describe import clock, crop_name, exact, points, season_name, short
from workbench.games.farm.engine.state import CLICKS, pack
from workbench.games.farm.solvers.gap_to_best import GapToBest, gap_to_best, locked_plots
from workbench.games.farm.spec import TRACKS, Crop, FarmSpec
from workbench.games.farm.view import art, field
from workbench.games.farm.view.field import BAD, GOOD, INK, QUIET, SEASON_COLOURS, FieldView
from workbench.kit import Pick, Picture, Record, Rect, Region, Text, fitted, moved, shortened, text_width

WIDTH = 660
_TOP = 44
_SIDE = field.WIDTH + 8
_CARD_WIDTH, _CARD_HEIGHT, _CARDS_A_ROW = WIDTH / 13, 62, 13
_GOOD_WIDTH, _GOOD_HEIGHT = WIDTH / 4, 40
_PAPER = "#f4f5f7"
_DIRECTIONS = {-COLUMNS: "↑", -1: "←", 1: "→", COLUMNS: "↓"}

Brush = int | str
"""A crop's number, or the name of a tool."""
_TOOL_ADVICE = {
    "inspect": "Click a plot to see its score, term by term.",
    "clear": "Click or drag to empty plots.",
    "lock": "Click or drag to lock or unlock plots. Best keeps locked plots, and optimises the rest.",
    "plots first": "Click some plots, and then the crop to plant in them.",
}
_WAITS = {"+10 s": 10, "+1 min": 60, "+10 min": 600, "+1 h": 3600}


@dataclass(frozen=True)
class Selection:
    """What the player is holding and looking at. It is no part of the game's state."""

    brush: Brush = 1
    selected: int | None = None
    language: str = "en"


def plot_at(x: float, y: float) -> int | None:
    row, column = (y - _TOP - field.MARGIN) // field.PITCH, (x - field.MARGIN) // field.PITCH
    return int(row * COLUMNS + column) if 0 <= row < ROWS and 0 <= column < COLUMNS else None


def plot_centre(plot: int) -> tuple[float, float]:
    x, y = field.centre(plot)
    return x, y + _TOP


def board(spec: FarmSpec, state: Record, selection: Selection | None = None) -> Picture:
    """Without a `selection`, the first crop is held and every region is a move."""
    live, selection = selection is not None, selection or Selection()
    cells, locked = layouts.opened(state["cells"], state["plots"]), frozenset(locked_plots(state))
    view = FieldView(spec, cells, int(state["season"]), int(state["plots"]), locked, selection.language)
    best = gap_to_best(spec, state)
    picture = Picture(WIDTH, 0, _caption(state, best))
    _header(picture, view, state, best)
    picture.add(*moved(field.field(view, selection.selected), 0, _TOP))
    _sidebar(picture, view, selection.selected)
    bottom = _picker(picture, view, state, selection.brush, live)
    picture.height = round(_shop(picture, spec, state, bottom) if state["running"] else bottom)
    if not live and rules.is_unlocked(pack(spec), state, 1):
        for plot in _free_plots(state):
            picture.regions.append(_on_plot(plot, ["plant", spec.crops[0].id, layouts.place_of(plot)]))
    return picture


def click_board(spec: FarmSpec, state: Record, picked: tuple[int, ...]) -> Picture:
    """For a page with no drags and no controls of its own. `picked` are the plots that the next crop goes in."""
    picture = board(spec, state, Selection("plots first", picked[-1] if picked else None))
    cards = [region for region in picture.regions if isinstance(region.value, Pick)]
    picture.regions = [region for region in picture.regions if region not in cards]
    for card in cards if picked else ():
        crop = None if (brush := card.value.parts[0]) == "clear" else spec.crops[brush - 1].id
        picture.regions.append(replace(card, value=["plant", crop, *map(layouts.place_of, picked)]))
    for plot in _free_plots(state):
        toggled = tuple(other for other in picked if other != plot) if plot in picked else (*picked, plot)
        picture.regions.append(at := _on_plot(plot, Pick(toggled)))
        if plot in picked:
            picture.add(Rect(at.x + 4, at.y + 4, at.width - 8, at.height - 8, 8, stroke="#1b4fa0", line=3))
    economy = {"Click": "click", **{label: ["wait", time] for label, time in _WAITS.items()}, "Prestige": "prestige"}
    buttons = economy if state["running"] else {"Start economy": "start"}
    top, width = picture.height + 4, WIDTH / len(buttons)
    for index, (label, move) in enumerate(buttons.items()):
        picture.add(Rect(index * width + 2, top, width - 4, 52, 8, fill="#1b4fa0"))
        picture.add(Text((index + 0.5) * width, top + 26, label, 16, "#ffffff", bold=True))
        picture.regions.append(Region(index * width, top, width, 52, move))
    picture.height = top + 54
    return picture


def _free_plots(state: Record) -> list[int]:
    return [plot for plot in range(PLOTS) if layouts.RANK[plot] < state["plots"] and not state["locked"][plot]]


def _on_plot(plot: int, value: object) -> Region:
    x, y = (middle - field.PITCH / 2 for middle in plot_centre(plot))
    return Region(x, y, field.PITCH, field.PITCH, value)


def _share(state: Record, best: GapToBest) -> str:
    if best.share is None:
        return "no field can score"
    kind = "the best" if best.proven else "the best found"
    if state["running"]:
        return f"{best.share:.1%} of {kind}, animals counted"
    locks = " with locks" if locked_plots(state) else ""
    return f"{best.share:.1%} of {kind}{locks}, {points(best.score)}"


def _caption(state: Record, best: GapToBest) -> str:
    season = SEASONS[state["season"]].title()
    text = f"{season}, {state['plots']} plots: {points(state['field'])}, {_share(state, best)}."
    if state["running"]:
        text += f" At {clock(state['time'])}: {short(state['coins'])} coins, {short(state['income'].sum())} a second."
    return text


def _header(picture: Picture, view: FieldView, state: Record, best: GapToBest) -> None:
    accent, left, season = SEASON_COLOURS[view.season].accent, 330, view.spec.seasons[view.season]
    factors = {"pairs": season.pair_strength, "crops": season.crop_factor, "animals": season.animal_factor}
    terms = "    ".join(f"{name} × {exact(factor)}" for name, factor in factors.items())
    picture.add(
        Text(2, 13, season_name(view.season, view.language), 20, accent, "left", True),
        Text(108, 15, f"{view.plots} plots", 13, QUIET, "left"),
        fitted(Text(2, 34, terms, 11.5, INK, "left"), left - 16),
        fitted(Text(left - 14, 14, points(state["field"]), 22, INK, "right", True), 140),
        fitted(Text(left, 12, _share(state, best), 12.5, INK, "left"), WIDTH - left),
        Rect(left, 24, WIDTH - left, 10, 5, fill="#e3e6ea"),
    )
    if best.share and best.share > 0:
        picture.add(Rect(left, 24, (WIDTH - left) * min(best.share, 1), 10, 5, fill=accent))


def _sidebar(picture: Picture, view: FieldView, selected: int | None) -> None:
    picture.add(Rect(_SIDE, _TOP, WIDTH - _SIDE, field.HEIGHT, 10, fill=_PAPER))
    for top, lines in ((16, explanation(view, selected)), (field.HEIGHT - 104, field_terms(view))):
        for index, (label, value) in enumerate(lines):
            y, bold = _TOP + top + 17.5 * index, index == 0 or value.startswith("=")
            colour = GOOD if value.startswith("+") else BAD if value.startswith("-") else INK
            room = WIDTH - _SIDE - 26 - text_width(value, 11.5, bold)
            picture.add(fitted(Text(_SIDE + 10, y, label, 11.5, INK, "left", bold), room, 9))
            picture.add(Text(WIDTH - 10, y, value, 11.5, colour, "right", bold))
    picture.add(Rect(_SIDE + 10, _TOP + field.HEIGHT - 118, WIDTH - _SIDE - 20, 1, fill="#d0d4da"))


def explanation(view: FieldView, plot: int | None) -> list[tuple[str, str]]:
    """A plot's score, term by term: a label and a value for each line."""
    if plot is None:
        return [("No plot selected", ""), ("Plant or inspect one to", ""), ("see how it scores.", "")]
    crop, place = view.crop(plot), str(layouts.place_of(plot))
    if crop is None:
        closed = layouts.RANK[plot] >= view.plots
        return [("Closed", place), ("opens as plot", str(layouts.RANK[plot] + 1))] if closed else [("Bare", place)]
    season, strength = view.season, view.spec.seasons[view.season].pair_strength
    lines = [(crop_name(crop, view.language), place), ("base", exact(crop.base))]
    lines.append((f"suits {season_name(season, view.language).lower()}", f"× {exact(crop.suitability(season))}"))
    if not view.is_living(plot):
        return [*lines, ("dormant: gives no bonus", ""), ("plot", "= 0")]
    total = 0.0
    for other in layouts.SIDES[plot]:
        if neighbour := view.crop(other):
            bonus, arrow = view.bonus(plot, other), _DIRECTIONS[other - plot]
            value = f"{bonus:+.4g}" if bonus else "no pair" if view.is_living(other) else "dormant"
            lines.append((f"  {arrow} {crop_name(neighbour, view.language)}", value))
            total += bonus
    lines.append((f"pairs: 1 + {exact(strength)} × {exact(total)}", f"× {exact(1 + strength * total)}"))
    return [*lines, ("plot", f"= {points(view.plot_score(plot))}")]


def field_terms(view: FieldView) -> list[tuple[str, str]]:
    score, multiplier, herd = rules.score_field(pack(view.spec), view.cells, view.season)
    return [
        ("The field", ""),
        ("sum of plots", points(sum(map(view.plot_score, range(PLOTS))))),
        ("functional crops", f"× {exact(multiplier)}"),
        ("season", f"× {exact(view.spec.seasons[view.season].crop_factor)}"),
        ("score", f"= {points(score)}"),
        ("its help to animals", f"× {exact(herd)}"),
    ]


def _picker(picture: Picture, view: FieldView, state: Record, held: Brush, live: bool) -> float:
    """Returns the y of its bottom edge."""
    spec, top = view.spec, _TOP + field.HEIGHT + 8
    tools = ["clear"] if held == "plots first" else [t for t in art.TOOLS if t != "lock" or not state["running"]]
    brushes: list[Brush] = [*range(1, len(spec.crops) + 1), *tools]
    partners = {} if isinstance(held, str) else spec.partners(spec.crops[held - 1].id)
    for index, brush in enumerate(brushes):
        left, y = index % _CARDS_A_ROW * _CARD_WIDTH, top + index // _CARDS_A_ROW * _CARD_HEIGHT
        x = left + _CARD_WIDTH / 2
        fill, stroke = ("#dce9fb", "#1b4fa0") if brush == held else (_PAPER, None)
        picture.add(Rect(left + 1.5, y, _CARD_WIDTH - 3, _CARD_HEIGHT - 4, 7, fill=fill, stroke=stroke, line=2))
        if isinstance(brush, str):
            picture.add(*moved(art.TOOLS[brush], x, y + 26, 0.62), Text(x, y + 50, brush.title(), 9, QUIET))
        else:
            _card(picture, view, state, brush, x, y, partners)
        if live:
            picture.regions.append(Region(left, y, _CARD_WIDTH, _CARD_HEIGHT, Pick((brush,))))
    y = top + -(-len(brushes) // _CARDS_A_ROW) * _CARD_HEIGHT + 8
    lines = [_TOOL_ADVICE[held], ""] if isinstance(held, str) else about(view, spec.crops[held - 1])
    for index, line in enumerate(lines):
        picture.add(fitted(Text(2, y + 18 * index, line, 11.5, INK, "left"), WIDTH - 4, 9))
    return y + 30


def _card(
    picture: Picture, view: FieldView, state: Record, number: int, x: float, y: float, partners: dict[str, float]
) -> None:
    crop = view.spec.crops[number - 1]
    unlocked = rules.is_unlocked(pack(view.spec), state, number)
    ready = unlocked and crop.suitability(view.season) > 0
    name = crop_name(crop, view.language) if unlocked else f"{crop.unlock} min"
    picture.add(*moved(art.drawing_of(crop), x, y + 28, 0.64, 1 if ready else 0.3))
    picture.add(fitted(Text(x, y + 50, name, 9, INK if ready else QUIET), _CARD_WIDTH - 4, 6.8))
    if crop.is_functional:
        picture.add(fitted(Text(x + 23.5, y + 7, view.counter(number), 8.5, INK, "right"), 21))
    if bonus := partners.get(crop.id):
        picture.add(Rect(x - 23, y + 1, 24, 11, 5, fill=GOOD if bonus > 0 else BAD))
        label = f"{bonus:+.2f}".replace("0.", ".") if abs(bonus) < 1 else f"{bonus:+.3g}"
        picture.add(fitted(Text(x - 11, y + 6.5, label, 8, "#ffffff"), 23))


def about(view: FieldView, crop: Crop) -> list[str]:
    """Two lines on a crop: what it does, and whom it pairs with."""
    names = {other.id: shortened(crop_name(other, view.language), 120, 11.5) for other in view.spec.crops}
    suits = crop.suitability(view.season)
    season = season_name(view.season, view.language).lower()
    first = f"{names[crop.id]} " + (f"yields {short(crop.base * suits)}" if suits else "is dormant") + f" in {season}."
    effects = {"field": crop.field_bonus, "animals": crop.animal_bonus}
    if crop.is_functional:
        adds = " and ".join(f"{100 * bonus:.3g}% to the {what}" for what, bonus in effects.items() if bonus)
        first += f" Each of the first {crop.cap} adds {adds}."
    pairs = ", ".join(f"{names[other]} {bonus:+.3g}" for other, bonus in view.spec.partners(crop.id).items())
    return [first, f"Pairs with {pairs or 'nothing'}."]


def _shop(picture: Picture, spec: FarmSpec, state: Record, top: float) -> float:
    """Returns the y of its bottom edge."""
    due = rules.ribbons_due(pack(spec), state) - state["ribbons"]
    incomes = "   ".join(f"{TRACKS[track]} {short(state['income'][track])}/s" for track in range(CLICKS))
    status = f"{clock(state['time'])} of {spec.economy.hours} h    ribbons {short(state['ribbons'])}"
    if due:
        status += f" (+{short(due)} on prestige)"
    picture.add(
        Rect(0, top, WIDTH, 48, 8, fill="#2f3b4a"),
        Text(12, top + 15, f"{short(state['coins'])} coins", 16, "#ffd75e", "left", True),
        fitted(Text(WIDTH - 12, top + 15, status, 12, "#ffffff", "right"), WIDTH - 190),
        fitted(Text(12, top + 36, f"{incomes}   a click {short(state['click'])}", 12, "#dbe2ea", "left"), WIDTH - 24),
    )
    for index, good in enumerate(spec.goods):
        x, y = index % 4 * _GOOD_WIDTH, top + 54 + index // 4 * _GOOD_HEIGHT
        affordable, track = rules.can_buy(pack(spec), state, index), pack(spec)["track"][index]
        if index < pack(spec)["producers"]:
            herd = spec.seasons[state["season"]].animal_factor * state["herd"] if index >= len(spec.facilities) else 1
            effect = f"+{short(state['gain'][index] * state['boost'][track] * herd)}/s"
        else:
            effect = f"{'base click' if track == CLICKS else TRACKS[track]} ×{pack(spec)['effect'][index]:.3g}"
        sold_out = state["owned"][index] == pack(spec)["most"][index]
        offer = "sold out" if sold_out else f"{short(state['price'][index])} for {effect}"
        fill, stroke, ink = ("#e4f4e6", GOOD, INK) if affordable else (_PAPER, None, QUIET)
        picture.add(
            Rect(x + 2, y, _GOOD_WIDTH - 4, _GOOD_HEIGHT - 4, 6, fill=fill, stroke=stroke),
            fitted(Text(x + 9, y + 11, good.title, 11, ink, "left", True), 112, 9),
            Text(x + _GOOD_WIDTH - 9, y + 11, str(state["owned"][index]), 11, ink, "right", True),
            fitted(Text(x + 9, y + 26, offer, 10, ink, "left"), _GOOD_WIDTH - 16),
        )
        picture.regions.append(Region(x, y, _GOOD_WIDTH, _GOOD_HEIGHT, ["buy", good.id]))
    return top + 54 + -(-len(spec.goods) // 4) * _GOOD_HEIGHT
