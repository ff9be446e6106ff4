"""The shared look of plots. Figures are made without pyplot, so none is left open."""

import io
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text as Label
from matplotlib.ticker import PercentFormatter

from workbench.draw.fonts import families_for, missing_glyphs_allowed
from workbench.draw.palette import GRID, INK
from workbench.widgets.bundle import Bundle, bundle


class Chart(Figure):
    """A matplotlib figure that shows itself in a notebook, with its key numbers as its text."""

    caption = ""

    def png(self) -> bytes:
        return figure_png(self)

    def narrow_png(self) -> bytes:
        """For a phone."""
        from workbench.widgets.narrow import narrowed

        _set_fonts(self)
        with missing_glyphs_allowed():
            return figure_png(narrowed(self))

    def __repr__(self) -> str:
        return self.caption

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return bundle(self.caption, self.png(), narrow=self.narrow_png)


def _set_fonts(figure: Figure) -> None:
    # Fonts are picked by the text, and a tick has none until it is asked for.
    for axes in (axes for axes in figure.axes if axes.axison):
        axes.get_xticklabels()
        axes.get_yticklabels()
    labels = figure.findobj(Label)
    families = families_for(label.get_text() for label in labels)
    for label in labels:
        label.set_fontfamily(families)


def figure_png(figure: Figure) -> bytes:
    _set_fonts(figure)
    png = io.BytesIO()
    with missing_glyphs_allowed():  # `savefig` would draw it twice
        FigureCanvasAgg(figure).print_png(png, metadata={"Software": None})  # type: ignore[no-untyped-call]
    return png.getvalue()


def chart(rows: int = 1, columns: int = 1, *, height: float = 3.2, **options: Any) -> tuple[Chart, list[Axes]]:
    layout = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.05)
    figure = Chart(figsize=(8.4, height), dpi=180, layout=layout, facecolor="white")
    subplots = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for axes in subplots:
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color("#b8bcc4")
        axes.tick_params(colors=INK, color="#b8bcc4", labelsize=9)
        axes.grid(color=GRID, linewidth=0.7)
        axes.set_axisbelow(True)
    return figure, subplots


def title(axes: Axes, text: str) -> None:
    axes.set_title(plain(text), loc="left", fontsize=10.5, fontweight="bold", color=INK)


def percent(axis: Any) -> None:
    axis.set_major_formatter(PercentFormatter(1))


def plain(text: object) -> str:
    """Escape `$`, so that matplotlib does not read a user's text as a formula."""
    return str(text).replace("$", r"\$")
