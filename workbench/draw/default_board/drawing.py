"""Drawing the table: the far seats, the middle, the near seat, and the question with its buttons."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from math import ceil

from workbench.draw.default_board.layout import BAR, GAP, LINE, MARGIN, NAME, PAD, Area, Box, Layout, bar_for
from workbench.draw.default_board.scene import GOLD, HIDDEN, INK, LIGHT, QUIET, SIDE_COLOURS, Item, Scene
from workbench.draw.default_board.tiles import TILE, Painter
from workbench.draw.faces import paragraphs
from workbench.draw.shapes import Ellipse, Picture, Rect, Region, Text, fitted, text_width

_FELT, _BAR = "#1c2a3a", "#111b27"


def picture_of(scene: Scene, layout: Layout) -> Picture:
    painter = Painter(picture := Picture(layout.width, 0, _caption(scene)), scene)
    top, (_, width, height) = float(MARGIN), layout.far
    for place, seat in enumerate(scene.far):
        row, column = divmod(place, layout.across)
        _seat(
            painter, seat, layout.far, MARGIN + column * (width + 2 * PAD + GAP), top + row * (height + 2 * PAD + GAP)
        )
    top += ceil(len(scene.far) / layout.across) * (height + 2 * PAD + GAP)
    _tiles(painter, scene.items, layout.middle, MARGIN, top)
    top += layout.middle.height + GAP
    if scene.near:
        _seat(painter, scene.own, layout.near, MARGIN, top)
        top += layout.near.height + 2 * PAD + GAP
    areas = [(scene.items, layout.middle), *((scene.seats[seat].items, layout.far) for seat in scene.far)]
    if left_out := sum(label not in area.tiles for items, area in areas for label in items):
        picture.add(Text(MARGIN + 2, top + 6, f"{left_out} more fields are in play.snapshot()", 11, QUIET, "left"))
        top += LINE
    picture.height = ceil(top + _ask(painter, MARGIN, top, layout.bar, layout.places) + MARGIN)
    picture.shapes.insert(0, Rect(0, 0, picture.width, picture.height, 12, fill=_FELT))
    return picture


def with_question(drawn: Picture, spots: Sequence[Hashable], scene: Scene) -> Picture:
    """A board of the game's own, with the question under it. `spots` are those of its regions."""
    painter = Painter(picture := replace(drawn, shapes=list(drawn.shapes), regions=[]), scene)
    for spot, region in zip(spots, drawn.regions, strict=True):
        painter.light_within(spot, region.outline or Box(region.x, region.y, region.width, region.height).corners)
    picture.height += GAP + ceil(_ask(painter, 0, picture.height + GAP))
    return picture


def _ask(painter: Painter, x: float, y: float, least: float = BAR, places: Sequence[str] = ()) -> float:
    """The question, and a button for whatever cannot be clicked on the table. Returns their height."""
    picture, scene, room = painter.picture, painter.scene, painter.picture.width - 2 * x
    buttons = [(cell, value) for cell, value in scene.buttons if cell.spot not in painter.lit]
    boxes, height = bar_for(scene, [cell for cell, _ in buttons], room, places)
    picture.add(Rect(x, y, room, height := max(height, least), 8, fill=_BAR))
    free = min((box.x for box in boxes if box.y < BAR), default=room) - 3 * PAD
    status = scene.status
    if len(buttons) > len(boxes):
        status += f". {len(buttons) - len(boxes):,} more moves have no button: use play.act"
    if scene.question:
        picture.add(fitted(Text(x + 2 * PAD, y + 10, status, 10, QUIET, "left"), free, 8))
        lines = paragraphs([(scene.question, True)], Rect(0, y + 16, free, BAR - 17), 16)
        picture.add(*(Text(x + 2 * PAD, line.y, line.text, line.size, GOLD, "left", bold=True) for line in lines))
    else:
        picture.add(fitted(Text(x + 2 * PAD, y + BAR / 2, status, 16, LIGHT, "left", bold=True), free, 8))
    for (cell, value), box in zip(buttons, boxes, strict=False):
        box = box.moved(x, y)
        if cell.face:
            painter.glow(box)
            painter.card(cell._replace(spot=None), box)
        else:
            painter.cell(cell._replace(spot=None), box, 13, radius=7)
        picture.regions.append(Region(*box, value))
    return height


def _caption(scene: Scene) -> str:
    status = f"{scene.status}: {scene.question.rstrip('.')}" if scene.question else scene.status
    if len(scene.seats) > 1:
        return f"{status}{'' if status[-1] in '?!…' else '.'} Scores: {', '.join(seat.score for seat in scene.seats)}"
    items = {**scene.items, **(scene.near.items if scene.near else {})}
    values = [(label, item.rows[0][0]) for label, item in items.items() if item.kind == "value"]
    shown = [f"score {seat.score}" for seat in scene.seats]
    shown += [f"{label} {cell.text}" for label, cell in values if cell is not HIDDEN]
    return f"{status}{'' if status.endswith(('?', '!', '…')) else ':'} {', '.join(shown[:6])}" if shown else status


def _seat(painter: Painter, number: int, area: Area, x: float, y: float) -> None:
    seat, whole = painter.scene.seats[number], Box(x, y, area.width + 2 * PAD, area.height + 2 * PAD)
    colour, x, y = SIDE_COLOURS[seat.side], x + PAD, y + PAD
    painter.light(("seat", number), whole)
    painter.picture.add(Rect(*whole, 8, fill=TILE, stroke=colour if seat.is_marked else None, line=1.5))
    room, middle = area.tiles[NAME][0].width, y + LINE / 2
    score = fitted(Text(0, middle, seat.score, 14, bold=True), room * 0.35)
    wide = max(LINE, text_width(score.text, score.size, bold=True) + 10)
    name = fitted(Text(x + wide + 6, middle, seat.name, 13, colour, "left", bold=seat.is_marked), room - wide - 8, 8)
    badge = Ellipse(x + wide / 2, middle, wide / 2, LINE / 2, fill=colour)
    painter.picture.add(badge, Text(x + wide / 2, middle, score.text, score.size, INK, bold=True), name)
    _tiles(painter, seat.items, area, x, y)


def _tiles(painter: Painter, items: Mapping[str, Item], area: Area, x: float, y: float) -> None:
    for label, (box, cell) in area.tiles.items():
        if label in items:
            painter.tile(label, items[label], box.moved(x, y), *cell)
