"""Scoring a field, and finding the best: `score` and `best`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine import layouts, rules
from workbench.games.farm.engine.layouts import Cells, Layout, LayoutLike
from workbench.games.farm.engine.state import pack
from workbench.games.farm.solvers.best_field import solve
from workbench.games.farm.solvers.puzzle import Puzzle
from workbench.games.farm.spec import FarmSpec, farm_spec
from workbench.games.farm.view.field import FieldView, gallery
from workbench.kit import Picture, Spec, SpecError, brief, check_count
from workbench.widgets.bundle import Bundle, Still, bundle

Locks = Mapping[tuple[int, int], str | None] | LayoutLike | None
"""Crops by (row, column), where None keeps a plot bare; or a layout, whose crops are all locked."""


def score(spec: Spec, layout: LayoutLike, season: str, plots: int = PLOTS) -> float:
    """The field's score in `season`, with its multiplier and the season's crop_factor."""
    spec = farm_spec(spec)
    cells = layouts.read_layout(spec, layout, check_count("plots", plots, 1, PLOTS))
    return score_cells(spec, cells, layouts.season_index(season))


def score_cells(spec: FarmSpec, cells: Cells, season: int) -> float:
    return rules.score_field(pack(spec), cells, season)[0]


@dataclass(frozen=True, repr=False, eq=False)
class Planting:
    """A field that a solver found. It shows as its picture.

    No field scores above `bound`, which is `score` itself when the field is `proven`. With `animals`,
    both of these speak of `worth` in place of `score`.
    """

    spec: FarmSpec
    season: str
    plots: int
    cells: Cells
    bound: float
    proven: bool
    locked: frozenset[int] = field(default=frozenset(), kw_only=True)
    animals: float = field(default=0, kw_only=True)

    @property
    def score(self) -> float:
        return score_cells(self.spec, self.cells, SEASONS.index(self.season))

    @property
    def worth(self) -> float:
        """The score, plus what the field adds to the animals."""
        points, _, herd = rules.score_field(pack(self.spec), self.cells, SEASONS.index(self.season))
        return points + self.animals * (herd - 1)

    @property
    def layout(self) -> Layout:
        """4 lists of 6 crop ids, with None for a bare or closed plot."""
        return layouts.layout_of(self.spec, self.cells)

    @property
    def rows(self) -> list[str]:
        """The layout as rows of glyphs."""
        return layouts.glyph_rows(self.spec, self.cells)

    @property
    def heading(self) -> str:
        status = "proven best" if self.proven else f"not proven: at most {self.bound:.3f}"
        worth = f", worth {self.worth:.3f} with animals" if self.animals else ""
        return f"{self.season.title()}, {self.plots} plots: {self.score:.3f}{worth}, {status}"

    def picture(self, language: str = "en") -> Picture:
        view = FieldView(self.spec, self.cells.copy(), SEASONS.index(self.season), self.plots, self.locked, language)
        return gallery([(self.heading, view)], repr(self), columns=1)

    def __repr__(self) -> str:
        return "\n".join([self.heading, *self.rows])

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return bundle(repr(self), Still(self.picture()).png())


def best(spec: Spec, season: str, plots: int = PLOTS, *, locks: Locks = None, animals: float = 0) -> Planting:
    """The best field, with `proven` true, or past `exact_search.MAX_STATES` the best found and an upper `bound`.

    `animals` is what the animals earn before their multiplier, in points of field score. Above 0, crops
    that help them count for what they add.
    """
    spec = farm_spec(spec)
    puzzle, locked = puzzle_of(spec, season, plots, locks, animals)
    cells, bound = solve(puzzle)
    points, _, herd = rules.score_field(pack(spec), cells, SEASONS.index(season))
    factor = spec.seasons[SEASONS.index(season)].crop_factor
    limit = points + animals * (herd - 1) if bound is None else bound * factor
    return Planting(spec, season, plots, cells.copy(), limit, bound is None, locked=locked, animals=animals)


def puzzle_of(spec: FarmSpec, season: str, plots: int, locks: Locks, animals: Any = 0) -> tuple[Puzzle, frozenset[int]]:
    """Check a solver's arguments. Returns their puzzle and the locked plots."""
    index, plots = layouts.season_index(season), check_count("plots", plots, 1, PLOTS)
    if isinstance(animals, bool) or not isinstance(animals, Real) or not 0 <= float(animals) <= 1e15:
        raise SpecError(f"animals: must be a number from 0 to 1e15, not {brief(animals)}")
    held = _read_locks(spec, locks, plots)
    return Puzzle.of(pack(spec), index, plots, held.items(), float(animals)), frozenset(held)


def _read_locks(spec: FarmSpec, locks: Locks, plots: int) -> dict[int, int]:
    if locks is None:
        return {}
    if not isinstance(locks, Mapping):
        cells = layouts.read_layout(spec, locks, plots)
        return {int(plot): int(cells[plot]) for plot in np.flatnonzero(cells)}
    held = {}
    for place, crop in locks.items():
        try:
            plot = layouts.plot_index(place)
            held[plot] = layouts.crop_number(spec, crop)
            if held[plot]:
                layouts.check_open(plot, plots, f"{crop} is on")
        except SpecError as error:
            raise SpecError(f"locks: {error}") from None
    return held
