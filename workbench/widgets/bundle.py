"""Display bundles: one output with a live widget, a PNG for readers with no kernel, and text for nbval."""

import base64
from typing import Any

from workbench.draw.shapes import Picture

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

HOW_TO_REVIVE = "A saved picture. To bring it to life, open its notebook in JupyterLab and choose Run > Run All Cells."

Bundle = tuple[dict[str, Any], dict[str, Any]]


def bundle(text: str, png: bytes | None = None, widget: Any = None) -> Bundle:
    """The data and metadata of one output. PNGs are drawn at twice their size on the page.

    A PNG that stands in for a widget says so in its own pixels, which every viewer shows.
    """
    data: dict[str, Any] = {"text/plain": text}
    metadata = {}
    if png is not None:
        alt = text
        if widget is not None:
            from workbench.draw.png import headed

            png, alt = headed(png, HOW_TO_REVIVE), f"{text}\n{HOW_TO_REVIVE}"
        data["image/png"] = base64.b64encode(png).decode()
        metadata["image/png"] = {"width": int.from_bytes(png[16:20]) // 2, "alt": alt}
    if widget is not None:
        data[WIDGET_VIEW] = widget_view(widget)
    return data, metadata


def widget_view(widget: Any) -> dict[str, Any]:
    return {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}


class Still:
    """A picture that shows itself in a notebook."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture

    def png(self) -> bytes:
        from workbench.draw.png import picture_png

        return picture_png(self.picture)

    def __repr__(self) -> str:
        return self.picture.caption

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return bundle(repr(self), self.png())
