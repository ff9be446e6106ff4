"""An IPython extension, loaded while a notebook is run for readers, that describes plain matplotlib figures."""

import sys
from typing import Any

import numpy as np

_MOST_AXES, _MOST_SERIES = 6, 6


def load_ipython_extension(shell: Any) -> None:
    # Wrapped, not registered: matplotlib's inline backend removes every formatter that is registered for a Figure.
    plain_format = shell.display_formatter.format

    def format_with_alt(value: Any, *args: Any, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = plain_format(value, *args, **options)
        figures = sys.modules.get("matplotlib.figure")
        if figures and isinstance(value, figures.Figure):
            for kind in data:
                if kind.startswith("image/") and not metadata.setdefault(kind, {}).get("alt"):
                    metadata[kind]["alt"] = describe(value)
        return data, metadata

    shell.display_formatter.format = format_with_alt


def describe(figure: Any) -> str:
    """A figure's titles, its axes, and the range of each thing drawn."""
    described = [_describe_axes(axes) for axes in figure.axes if axes.get_label() != "<colorbar>"]
    sentences = filter(None, [figure.get_suptitle(), *_first(described, _MOST_AXES)])
    return " ".join(f"{sentence.rstrip('.')}." for sentence in sentences) or "An empty figure."


def _describe_axes(axes: Any) -> str:
    title = " ".join(filter(None, (axes.get_title(place) for place in ("left", "center", "right"))))
    named = " against ".join(filter(None, (axes.get_ylabel(), axes.get_xlabel())))
    heading = ", ".join(filter(None, (title, named))) or "Plot"
    if axes.name == "3d":  # Its artists hold projected points.
        return "{}: three dimensions, with heights between {:.4g} and {:.4g}".format(
            heading, *axes.zz_dataLim.intervalx
        )
    lines = [line for line in axes.lines if line.get_transform() is axes.transData]  # leaves out axhline and axvline
    series = [_series("line", line, line.get_xydata()[:, 1]) for line in lines]
    series += [_series("bars", bars, bars.datavalues) for bars in axes.containers if hasattr(bars, "datavalues")]
    series += [_series("image", image, image.get_array()) for image in axes.images]
    for drawn in axes.collections:
        if type(drawn).__name__ == "PathCollection":
            series.append(_series("points", drawn, drawn.get_offsets()[:, 1]))
        elif drawn.get_array() is not None:
            series.append(_series("colours", drawn, drawn.get_array()))
    details = _first([*filter(None, series)] or [text.get_text() for text in axes.texts], _MOST_SERIES)
    return f"{heading}: {'; '.join(details)}" if details else heading


def _series(kind: str, artist: Any, values: Any) -> str:
    try:
        finite: Any = np.ma.masked_invalid(np.ma.asarray(values, float)).compressed()
    except (TypeError, ValueError):  # dates, or words
        return kind
    label = artist.get_label() or ""
    name = f"{kind} {label}" if label and not label.startswith("_") else kind
    return f"{name} between {finite.min():.4g} and {finite.max():.4g}" if len(finite) else ""


def _first(parts: list[str], most: int) -> list[str]:
    return [*parts[:most], f"and {len(parts) - most} more"] if len(parts) > most else parts
