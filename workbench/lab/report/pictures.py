"""The report's images, and each metric's distribution before and after."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image as Bitmap

from workbench.core.game import Metric, game_of
from workbench.core.shapes import Picture
from workbench.lab.measures import metric_title
from workbench.lab.paired_runs import PairedRuns
from workbench.lab.view.distributions import MOST_DISTRIBUTIONS, draw_distribution
from workbench.lab.wording.movements import Movement
from workbench.lab.wording.phrases import capitalised
from workbench.ui.charts import chart
from workbench.ui.palette import INK
from workbench.ui.png import DENSITY, picture_png


@dataclass(frozen=True)
class Image:
    address: str
    alt: str
    width: int

    @classmethod
    def of_png(cls, png: bytes, alt: str) -> Self:
        return cls(_address("png", png), alt, Bitmap.open(io.BytesIO(png)).width // DENSITY)

    @classmethod
    def of(cls, picture: Picture) -> Self:
        """As WebP: a report has dozens of boards, and as PNG they would be too large to mail."""
        webp = io.BytesIO()
        Bitmap.open(io.BytesIO(picture_png(picture))).convert("RGB").save(webp, "webp", quality=75, method=2)
        return cls(_address("webp", webp.getvalue()), picture.caption, picture.width)


def _address(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def distributions(runs: PairedRuns, movements: Sequence[Movement]) -> list[tuple[str, str, Image]]:
    """The title, meaning and picture of the outcome, the game's headline metrics, and the others that moved most."""
    spec = runs.sides[0].spec
    game, compared = game_of(spec), {row.measure.column for row in movements}
    usual = game.outcome_for(spec), *game.headline_for(spec)
    wanted = dict.fromkeys([*usual, *(row.measure.column for row in movements if row.moved)])
    metrics, names = game.metrics(spec), [name for name in wanted if name in compared] or [movements[0].measure.column]
    varied = [name for name in names if len(pd.unique(np.concatenate(runs.readable(name)))) > 1]
    return [
        (
            capitalised(metric_title(name, metrics[name])),
            metrics[name].about,
            _distribution(name, metrics[name], *runs.readable(name)),
        )
        for name in varied[:MOST_DISTRIBUTIONS] or names[:1]
    ]


def _distribution(name: str, metric: Metric, before: NDArray[Any], after: NDArray[Any]) -> Image:
    figure, (axes,) = chart(height=2.3)
    figure.set_figwidth(5)
    words = draw_distribution(axes, name, metric, {"before": before, "after": after})
    axes.set_ylabel("share of seeds", fontsize=9, color=INK)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.98), ncols=2, frameon=False, fontsize=9, borderaxespad=0)
    return Image.of_png(figure.png(), f"The distribution of {name}. Before: {words[0]}. After: {words[1]}.")
