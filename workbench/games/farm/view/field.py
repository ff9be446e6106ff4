"""A field as a picture: soil, crops, pairs and snow."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.games.farm.constants import COLUMNS, PLOTS, ROWS
from workbench.games.farm.engine import rules
from workbench.games.farm.engine.describe import points
from workbench.games.farm.engine.layouts import EDGES, RANK, Cells
from workbench.games.farm.engine.state import pack
from workbench.games.farm.spec import Crop, FarmSpec
from workbench.games.farm.view import art
from workbench.kit import Ellipse, Picture, Polygon, Rect, Shape, Text, moved

PITCH, _GAP, MARGIN = 72, 8, 6
WIDTH, HEIGHT = COLUMNS * PITCH + 2 * MARGIN, ROWS * PITCH + 2 * MARGIN
INK, QUIET, GOOD, BAD = "#2b2f36", "#667080", "#1d7a4d", "#c5372f"
_WINTER = 3


@dataclass(frozen=True)
class Colours:
    ground: str
    soil: str
    accent: str


SEASON_COLOURS = (
    Colours("#a9d68b", "#f3ead2", "#3f8a3a"),
    Colours("#5fb07a", "#fbeeb8", "#17785a"),
    Colours("#e3a561", "#f7e3c6", "#b45f14"),
    Colours("#a9c6de", "#e6e3e0", "#3a6f9f"),
)


@dataclass(frozen=True)
class FieldView:
    """A field to draw. `cells` holds nothing on closed plots."""

    spec: FarmSpec
    cells: Cells
    season: int
    plots: int = PLOTS
    locked: frozenset[int] = frozenset()
    language: str = "en"

    def crop(self, plot: int) -> Crop | None:
        return self.spec.crops[self.cells[plot] - 1] if self.cells[plot] else None

    def is_living(self, plot: int) -> bool:
        return bool(pack(self.spec)["living"][self.season, self.cells[plot]])

    def bonus(self, plot: int, other: int) -> float:
        living = self.is_living(plot) and self.is_living(other)
        return float(pack(self.spec)["bonus"][self.cells[plot], self.cells[other]]) if living else 0

    def plot_score(self, plot: int) -> float:
        return rules.plot_score(pack(self.spec), self.cells, self.season, plot)

    def counter(self, number: int) -> str:
        """A functional crop's plots against its cap, such as 2/3."""
        cap = self.spec.crops[number - 1].cap
        return f"{min(int((self.cells == number).sum()), cap)}/{cap}"


def centre(plot: int) -> tuple[float, float]:
    row, column = divmod(plot, COLUMNS)
    return MARGIN + (column + 0.5) * PITCH, MARGIN + (row + 0.5) * PITCH


def field(view: FieldView, selected: int | None = None, labels: bool = True) -> list[Shape]:
    """The field, WIDTH by HEIGHT from (0, 0)."""
    colours, half = SEASON_COLOURS[view.season], (PITCH - _GAP) / 2
    shapes: list[Shape] = [Rect(0, 0, WIDTH, HEIGHT, 10, fill=colours.ground)]
    for plot in range(PLOTS):
        (x, y), is_open = centre(plot), RANK[plot] < view.plots
        fill, alpha = (colours.soil, 1) if is_open else ("#000000", 0.08)
        shapes.append(Rect(x - half, y - half, 2 * half, 2 * half, 8, fill=fill, alpha=alpha))
        if is_open and view.season == _WINTER:
            drift = [(-32, -24), (-30, -30), (-24, -33), (24, -33), (30, -30), (32, -24), (20, -21), (8, -25)]
            drift += [(-4, -21), (-16, -25)]
            shapes.append(Polygon([(x + dx, y + dy) for dx, dy in drift], fill="#ffffff"))
        if not is_open and labels:
            shapes.append(Text(x, y, "closed", 10, INK, alpha=0.45))
    shapes += _pair_lines(view)
    if view.season == _WINTER:
        flakes = [(7 + 131 * n % (WIDTH - 14), 7 + 47 * n * n % (HEIGHT - 14), 1.6 + n % 3 / 2) for n in range(44)]
        shapes += [Ellipse(x, y, radius, radius, fill="#ffffff", alpha=0.9) for x, y, radius in flakes]
    for plot in range(PLOTS):
        shapes += _plot(view, plot, labels)
    if selected is not None:
        x, y = centre(selected)
        shapes.append(Rect(x - half, y - half, 2 * half, 2 * half, 8, stroke="#1b4fa0", line=3))
    return shapes


def _pair_lines(view: FieldView) -> list[Shape]:
    """A bar across each paired edge, thicker for a larger bonus, and red for a harmful one."""
    lines: list[Shape] = []
    for a, b in EDGES.tolist():
        if bonus := view.bonus(a, b):
            (ax, ay), (bx, by), thick = centre(a), centre(b), min(2 + 11 * abs(bonus), 13)
            width, height = (26, thick) if ay == by else (thick, 14)
            x, y = (ax + bx - width) / 2, (ay + by - height) / 2
            lines.append(Rect(x, y, width, height, 4, fill="#7a5230" if bonus > 0 else "#e8212e"))
    return lines


def _plot(view: FieldView, plot: int, labels: bool) -> list[Shape]:
    (x, y), crop = centre(plot), view.crop(plot)
    shapes: list[Shape] = []
    if crop and view.is_living(plot):
        shapes += moved(art.drawing_of(crop), x, y - 3 * labels, 0.95 if labels else 1.15)
        if labels:
            shapes.append(Text(x + 28, y + 24.5, points(view.plot_score(plot)), 9.5, INK, "right"))
    elif crop:
        shapes += moved(art.drawing_of(crop), x, y - 3, 0.95, alpha=0.3)
        shapes.append(Rect(x - 28, y + 12, 56, 15, 7, fill="#5a6675"))
        shapes.append(Text(x, y + 19.5, "休眠" if view.language == "zh" else "dormant", 10.5, "#ffffff"))
    if crop and labels and view.language == "zh":
        shapes.append(Text(x + 23, y - 22, crop.glyph, 12, INK))
    if plot in view.locked:
        shapes += moved(art.TOOLS["lock"], x - 22, y - 21, 0.42)
    return shapes


def gallery(fields: Sequence[tuple[str, FieldView]], caption: str, columns: int) -> Picture:
    """Fields in a grid, each under its heading."""
    scale = {1: 1, 2: 0.83}.get(columns, 1.64 / columns)
    width, height, rows = WIDTH * scale + 10, HEIGHT * scale + 32, -(-len(fields) // columns)
    picture = Picture(round(columns * width - 10), round(rows * height - 6), caption)
    for index, (heading, view) in enumerate(fields):
        x, y = index % columns * width, index // columns * height
        picture.add(Text(x + 2, y + 12, heading, min(13, WIDTH * scale / (0.66 * len(heading))), INK, "left", True))
        picture.add(*moved(field(view, labels=columns <= 2), x, y + 25, scale))
    return picture
