"""The game's own pictures of a spec, before and after a change, with what changed outlined."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from workbench.draw.shapes import Picture, Rect, Region, Shape
from workbench.game.interface import game_of
from workbench.reports.pictures import Image
from workbench.tools.compare.paired_runs import PairedRuns

_MARK, _HALO = "#ff2fa0", "#ffffff"
_MOST_NAMED = 8


@dataclass(frozen=True)
class Exhibit:
    """A side's image is None when its spec has no such picture."""

    title: str
    before: Image | None
    after: Image | None

    @property
    def changed(self) -> bool:
        return self.before != self.after


def exhibits(runs: PairedRuns) -> list[Exhibit]:
    old, new = (side.spec for side in runs.sides)
    offers, paths, found = [game_of(spec).exhibits(spec) for spec in (old, new)], old.differences(new), []
    for title in {**offers[0], **offers[1]}:
        before, after = (offered[title]() if title in offered else None for offered in offers)
        if before and before == after:
            found.append(Exhibit(title, image := Image.of(before), image))
        else:
            sides = ((before, after), (after, before))
            found.append(
                Exhibit(title, *(Image.of(marked(own, other, paths)) if own else None for own, other in sides))
            )
    return found


def marked(picture: Picture, other: Picture | None, paths: Collection[str]) -> Picture:
    """`picture` with its changed regions outlined, and named in its caption. `paths` are those that differ.

    A region's value is the spec path that it shows, or a pair: a place's name, and what the spec leads to there.
    """
    values = [region.value for region in other.regions] if other else []
    changed = [region for region in picture.regions if _has_changed(region.value, values, paths)]
    if not changed or other is None:
        return picture
    names = list(dict.fromkeys(str(r.value if isinstance(r.value, str) else r.value[0]) for r in changed))
    listed = ", ".join(names[:_MOST_NAMED])
    if len(names) > _MOST_NAMED:
        listed += f" and {len(names) - _MOST_NAMED} more"
    outlines = [shape for region in changed for shape in _outline(region)]
    caption = f"{picture.caption} Outlined as changed: {listed}."
    return replace(picture, shapes=[*picture.shapes, *outlines], caption=caption)


def _has_changed(value: Any, others: list[Any], paths: Collection[str]) -> bool:
    if isinstance(value, tuple) and len(value) == 2:
        return value not in others
    if not isinstance(value, str):
        return False
    # An id may hold a dot, so `cards.a.b.cost` is not a change to the card `a` if `a.b` is a card too.
    longer = [name for name in others if isinstance(name, str) and name.startswith(f"{value}.")]
    return any(_lies_under(path, value) and not any(_lies_under(path, name) for name in longer) for path in paths)


def _lies_under(path: str, outer: str) -> bool:
    return path == outer or path.startswith(f"{outer}.")


def _outline(region: Region) -> list[Shape]:
    """Edged in white, to show on any ground."""
    box = (region.x, region.y, region.width, region.height, 9)
    return [Rect(*box, stroke=_HALO, line=6), Rect(*box, stroke=_MARK, line=3.5)]
