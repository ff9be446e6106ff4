"""Pop & Link's board, as shapes: the score on top, the balloons in the middle, the tools below."""

from collections.abc import Collection
from dataclasses import replace

from workbench.games.balloons.engine.timeline import Balloon, Scene
from workbench.games.balloons.spec import BalloonsSpec
from workbench.games.balloons.view import art
from workbench.games.balloons.view.art import ACCENT, EDGE, FAINT, INK, WHITE
from workbench.kit import Picture, Point, Rect, Region, Text, fitted, text_width

LEFT, TOP = 12, 106
"""Where the board's own (0, 0) lies in the picture."""
TOOLS = ("undo", "hint", "breeze", "records")
_FLOOR, _TRAY = 14, 62


def at(balloon: Balloon) -> Point:
    return balloon["x"] + LEFT, balloon["y"] + TOP


def tray_top(picture: Picture) -> float:
    return picture.height - _TRAY + 8


def board(spec: BalloonsSpec, scene: Scene, remark: str = "") -> Picture:
    """Everything but the tools. A `remark` about the score takes the title's place."""
    width, height = spec.board.width, spec.board.height
    picture = Picture(width + 2 * LEFT, TOP + height + _FLOOR + _TRAY, _caption(spec, scene))
    picture.add(Rect(0, 0, picture.width, picture.height, fill=art.SKY))
    picture.add(
        Rect(LEFT - 3, TOP - 3, width + 6, height + _FLOOR + 2, 15, fill=art.BOARD),
        *art.cloud(LEFT + 0.22 * width, TOP + 44, 30),
        *art.cloud(LEFT + 0.76 * width, TOP + 76, 38),
        *art.bunch(scene["balloons"], LEFT, TOP),
        # New balloons fall from behind this.
        Rect(0, 0, picture.width, TOP - 3, fill=art.SKY),
    )
    for out, colour in enumerate(reversed(art.RAINBOW) if scene["rainbow"] else [EDGE], start=3):
        frame = (LEFT - out, TOP - out, width + 2 * out, height + _FLOOR - 4 + 2 * out, 12 + out)
        picture.add(Rect(*frame, stroke=colour, line=1.4))
    _score(picture, scene, remark)
    _energy(picture, spec, scene)
    return picture


def _caption(spec: BalloonsSpec, scene: Scene) -> str:
    energy = f"energy {scene['energy']} of {spec.rainbow.threshold}"
    rainbow = f"rainbow for {scene['rainbow']} more" if scene["rainbow"] else energy
    return (
        f"Score {scene['score']:,}, highest {scene['highest']}, {rainbow}, "
        f"next {' '.join(map(str, scene['preview']))}. {len(scene['balloons'])} balloons."
    )


def _score(picture: Picture, scene: Scene, remark: str) -> None:
    right = picture.width - LEFT
    title = Text(picture.width / 2, 14, "Pop & Link", 16, ACCENT, bold=True)
    picture.add(
        Text(LEFT + 2, 15, "SCORE", 10, FAINT, "left", bold=True),
        fitted(Text(LEFT + 48, 15, remark, 11, art.BERRY, "left"), right - LEFT - 92) if remark else title,
        fitted(Text(LEFT + 1, 39, f"{scene['score']:,}", 26, INK, "left", bold=True), right - LEFT - 104),
        Text(right - 46, 36, "HIGHEST", 10, FAINT, "right", bold=True),
        *art.token(scene["highest"], right - 21, 27, 19),
    )


def _energy(picture: Picture, spec: BalloonsSpec, scene: Scene) -> None:
    right, left = picture.width - LEFT, LEFT - 4
    tray = 46 + 28 * len(scene["preview"])
    width, full = right - tray - left - 2, spec.rainbow.threshold
    if scene["rainbow"]:
        label, count = f"RAINBOW ×{spec.rainbow.multiplier}", f"{scene['rainbow']} left"
        share = scene["rainbow"] / spec.rainbow.gestures
    else:
        label, count, share = "RAINBOW", f"{scene['energy']} / {full}", scene["energy"] / full
    size = min(10, (width - 26) / text_width(label + count, 1, bold=True))
    picture.add(
        Rect(left, 58, width, 38, 12, fill=WHITE),
        Text(left + 10, 70, label, size, art.BERRY if scene["rainbow"] else FAINT, "left", bold=True),
        Text(left + width - 10, 70, count, size, INK, "right", bold=True),
        Rect(left + 10, 80, width - 20, 9, 4.5, fill="#e4eff8"),
    )
    for band, colour in reversed(list(enumerate(art.RAINBOW, start=1))):
        if share:
            picture.add(Rect(left + 10, 80, (width - 20) * min(share, band / len(art.RAINBOW)), 9, 4.5, fill=colour))
    picture.add(
        Rect(right + 4 - tray, 58, tray, 38, 12, fill=WHITE),
        Text(right + 12 - tray, 77, "NEXT", 10, FAINT, "left", bold=True),
    )
    for index, number in enumerate(scene["preview"]):
        picture.add(*art.token(number, right + 59 - tray + 28 * index, 75, 13))


def add_tools(picture: Picture, disabled: Collection[str] = ()) -> None:
    pitch, top = (picture.width - 2 * LEFT + 14) / len(TOOLS), tray_top(picture)
    for index, tool in enumerate(TOOLS):
        left, width, usable = LEFT - 4 + index * pitch, pitch - 6, tool not in disabled
        picture.add(
            Rect(left, top, width, 46, 14, fill=WHITE, stroke=EDGE, alpha=1 if usable else 0.5),
            *art.icon(tool, left + width / 2, top + 16, ACCENT if usable else EDGE),
            Text(left + width / 2, top + 35, tool.capitalize(), 11, INK, bold=True, alpha=1 if usable else 0.35),
        )
        if usable:
            picture.regions.append(Region(left, top, width, 46, tool))


def add_records(picture: Picture, best_score: int, highest: int, remark: str, confirming: bool = False) -> None:
    """The records panel, or its question before it clears them. A tap beside its buttons closes it."""
    middle, top = picture.width / 2, picture.height / 2 - 150
    picture.add(
        Rect(0, 0, picture.width, picture.height, fill=art.SKY, alpha=0.78),
        Rect(middle - 145, top, 290, 300, 20, fill=WHITE, stroke=EDGE),
        Text(middle, top + 30, "Clear these records?" if confirming else "Records", 19, INK, bold=True),
        Text(middle, top + 66, "BEST SCORE", 10, FAINT, bold=True),
        fitted(Text(middle, top + 89, f"{best_score:,}", 26, INK, bold=True), 260),
        Text(middle, top + 122, "HIGHEST BALLOON", 10, FAINT, bold=True),
        *(art.token(highest, middle, top + 153, 20) if highest else [Text(middle, top + 150, "none yet", 13, INK)]),
        fitted(Text(middle, top + 194, "This cannot be undone" if confirming else remark, 11, FAINT), 274),
    )
    picture.regions = [Region(0, 0, picture.width, picture.height, "close")]
    first, second = (Region(left, top + 214, 124, 40, None) for left in (middle - 129, middle + 5))
    if confirming:
        _button(picture, replace(first, value="records"), "Keep them", art.SKY, INK)
        _button(picture, replace(second, value="clear records"), "Clear", art.BERRY, WHITE)
        return
    _button(picture, replace(first, value="new game"), "New game", ACCENT, WHITE)
    _button(picture, replace(second, value="close"), "Close", art.SKY, INK)
    if best_score or highest:
        # Placed away from where "Clear" will appear, so that a double tap cannot confirm it.
        _button(picture, Region(middle - 70, top + 262, 140, 28, "ask to clear"), "Clear records…", WHITE, art.BERRY)


def _button(picture: Picture, region: Region, label: str, fill: str, ink: str) -> None:
    picture.add(
        Rect(region.x, region.y, region.width, region.height, 14, fill=fill),
        Text(region.x + region.width / 2, region.y + region.height / 2, label, 13, ink, bold=True),
    )
    picture.regions.append(region)
