"""The single-file page: the JavaScript kernel, a board and one spec, with nothing to fetch."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from workbench.base.atomic import write_atomically
from workbench.base.paths import PathLike, as_path, read_bytes, shipped
from workbench.games.cards.spec import CardsSpec, Rules, cards_spec
from workbench.games.cards.view import art
from workbench.kit import Polygon, Shape, Spec, SpecError

_SUFFIXES = (".html", ".htm")
_FROZEN_CARD_KEYS = {"id", "name", "count", "cost", "damage", "block"}
_CARRIED_SPEC = re.compile(rb'<script id="spec" type="application/json">([^<]*)</script>')
_COLOURS = ("NIGHT", "PANEL", "EDGE", "INK", "FAINT", "PAPER", "EMBER", "GOLD", "BLOOD", "STEEL", "MOSS")


def write_page(spec: Spec, path: PathLike) -> Path:
    """Write a playable HTML page of a spec. One that goes beyond the frozen rules is refused."""
    if as_path(path).suffix.lower() not in _SUFFIXES:
        raise SpecError(f"{path}: a page's name must end in .html")
    return write_atomically(path, _page(cards_spec(spec)).encode())


def spec_in_page(path: Path) -> CardsSpec | None:
    """The spec that a page carries, or None for any file that `write_page` did not write."""
    try:
        if path.suffix.lower() not in _SUFFIXES or not path.is_file():
            return None
        found = _CARRIED_SPEC.search(read_bytes(path))
        return CardsSpec.from_data(json.loads(found[1])) if found else None
    except (OSError, ValueError, RecursionError):
        return None


def _page(spec: CardsSpec) -> str:
    if options := _options_used(spec):
        raise SpecError(f"{spec.id}: the page plays only the frozen rules, and this spec sets {', '.join(options)}")
    here = Path(__file__).parent
    environment = Environment(autoescape=True, undefined=StrictUndefined, keep_trailing_newline=True)
    environment.policies["json.dumps_kwargs"] = {}
    return environment.from_string((here / "page.html").read_text(encoding="utf-8")).render(
        spec=_carried(spec),
        colours={name.lower(): getattr(art, name) for name in _COLOURS},
        art=json.dumps(_drawings(), separators=(",", ":")),
        kernel=(shipped("exports/handoff") / "kernel.mjs").read_text(encoding="utf-8"),
        board=(here / "page.js").read_text(encoding="utf-8"),
    )


def _options_used(spec: CardsSpec) -> list[str]:
    """The path of each value that the frozen rules lack."""
    found = [f"rules.{name}" for name, value in spec.rules if value != getattr(Rules(), name)]
    for card in spec.cards:
        changed = card.model_dump(exclude=_FROZEN_CARD_KEYS, exclude_defaults=True)
        found += [f"cards.{card.id}.{name}" for name in changed]
    return found


def _carried(spec: CardsSpec) -> dict[str, Any]:
    """The spec in the design's own keys. Its notes and targets are left out."""
    data = spec.model_dump(mode="json", include={"id", "spec_version", "seed", "rng", "params", "strategy"})
    cards = [card.model_dump(include=_FROZEN_CARD_KEYS, exclude=None if card.name else {"name"}) for card in spec.cards]
    return data | {"cards": cards}


def _drawings() -> dict[str, list[dict[str, Any]]]:
    """The notebook board's own drawings, placed at (0, 0)."""
    drawings = {"knight": art.knight(0, 0), "golem": art.golem(0, 0)}
    drawings |= {"sword": art.sword(0, 0, 1), "shield": art.shield(0, 0, 1), "flame": art.flame(0, 0, 1)}
    return {name: [_polygon(shape) for shape in shapes] for name, shapes in drawings.items()}


def _polygon(shape: Shape) -> dict[str, Any]:
    assert isinstance(shape, Polygon)
    style = {key: value for key, value in asdict(shape).items() if key in ("fill", "stroke", "line") and value}
    points = "L".join(f"{round(x, 1):g} {round(y, 1):g}" for x, y in shape.points)
    return style | {"path": f"M{points}{'Z' if shape.closed else ''}"}
