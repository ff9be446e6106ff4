"""Display bundles: one output with a live widget, a PNG for readers with no kernel, and text for nbval."""

import base64
import os
from collections.abc import Callable
from typing import Any

from workbench.draw.shapes import Picture

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

HOW_TO_REVIVE = "A saved picture. To bring it to life, open its notebook in JupyterLab and choose Run > Run All Cells."

PHONE_WIDTH = 378  # chosen: a screen of 390 px shows it at nine tenths
FOR_PAGE = "WORKBENCH_FOR_PAGE"

Bundle = tuple[dict[str, Any], dict[str, Any]]


def is_for_page() -> bool:
    """Whether this kernel is running a notebook to export it, for readers who cannot run it."""
    return FOR_PAGE in os.environ


def bundle(
    text: str, png: bytes | None = None, widget: Any = None, narrow: Callable[[], bytes] | None = None
) -> Bundle:
    """The data and metadata of one output. PNGs are drawn at twice their size on the page.

    A PNG that stands in for a widget says so in its own pixels, which every viewer shows. On an exported page
    it does not, and `narrow` draws it again for a phone.
    """
    data: dict[str, Any] = {"text/plain": text}
    metadata = {}
    if png is not None:
        alt = text
        if widget is not None and not is_for_page():
            from workbench.draw.png import headed

            png, alt = headed(png, HOW_TO_REVIVE), f"{text}\n{HOW_TO_REVIVE}"
        data["image/png"] = base64.b64encode(png).decode()
        metadata["image/png"] = {"width": int.from_bytes(png[16:20]) // 2, "alt": alt}
        if narrow and is_for_page():
            metadata["image/png"]["narrow"] = base64.b64encode(narrow()).decode()
    if widget is not None:
        data[WIDGET_VIEW] = widget_view(widget)
    return data, metadata


def widget_view(widget: Any) -> dict[str, Any]:
    return {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}


class Still:
    """A picture that shows itself in a notebook."""

    def __init__(self, picture: Picture, narrow: Callable[[], bytes] | None = None) -> None:
        self.picture, self._narrow = picture, narrow

    def png(self) -> bytes:
        from workbench.draw.png import picture_png

        return picture_png(self.picture)

    def __repr__(self) -> str:
        return self.picture.caption

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return bundle(repr(self), self.png(), narrow=self._narrow)
