"""A cell's outputs as HTML. Of each output's forms, the best one that needs no kernel is shown."""

import json
import re
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from bs4 import BeautifulSoup
from nbconvert.filters import strip_ansi

from workbench.reports.notebooks.markdown import markdown_html
from workbench.reports.notebooks.offline import data_address
from workbench.widgets.bundle import WIDGET_VIEW

_WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
_IMAGES = ("image/png", "image/jpeg", "image/svg+xml", "image/gif", "image/webp")
_WIDGET_REPR = re.compile(r"\w+\(|<|$")
_BARE_REPR = re.compile(r"<[^\n]*>")


class Outputs:
    """Renders the outputs of one notebook that has been run."""

    def __init__(self, notebook: Any) -> None:
        self._widgets = notebook.metadata.get("widgets", {}).get(_WIDGET_STATE, {}).get("state", {})

    def html(self, outputs: Iterable[Mapping[str, Any]]) -> list[str]:
        return [html for output in _joined_streams(outputs) if (html := self._output(output))]

    def _output(self, output: Mapping[str, Any]) -> str:
        if output["output_type"] == "stream":
            # A carriage return starts its line again, as a progress bar does.
            lines = (line.rstrip("\r").rpartition("\r")[2] for line in output["text"].split("\n"))
            return _text("\n".join(lines), output["name"])
        if output["output_type"] == "error":
            return _text(f"{output['ename']}: {output['evalue']}", "stderr")
        return self._rich(output["data"], output.get("metadata", {}))

    def _rich(self, data: Mapping[str, Any], metadata: Mapping[str, Any]) -> str:
        text, html = data.get("text/plain", ""), data.get("text/html", "")
        for kind in _IMAGES:
            if kind in data:
                about = metadata.get(kind, {})
                alt = about.get("alt") or metadata.get("alt") or ("" if _BARE_REPR.fullmatch(text) else text)
                return _image(data_address(kind, data[kind]), alt, about.get("width"))
        if WIDGET_VIEW in data:
            # Text that is not the widget's repr was written for readers with no kernel.
            return self._widget(data[WIDGET_VIEW]["model_id"]) if _WIDGET_REPR.match(text) else _text(text)
        if html and not _needs_script(html):
            return str(html)
        for kind in ("text/markdown", "text/latex"):
            if kind in data:
                return markdown_html(data[kind])
        if "application/json" in data:
            return _text(json.dumps(data["application/json"], indent=2, ensure_ascii=False))
        if data.keys() - {"text/plain"}:
            return f'{html}<span class="absent">Not included: an output that needs a script or a kernel</span>'
        return _text(text)

    def _widget(self, reference: str) -> str:
        """A widget as it stood when the notebook ended: what it showed, and each control's setting."""
        model = self._widgets.get(reference.removeprefix("IPY_MODEL_"), {})
        state, kind = model.get("state", {}), model.get("model_name", "WidgetModel").removesuffix("Model")
        label = escape(str(state.get("description") or ""))
        if "children" in state:
            titles = [f"<b>{escape(title or '')}</b>" for title in state.get("titles", ())]
            titles += [""] * len(state["children"])
            parts = (title + self._widget(child) for title, child in zip(titles, state["children"], strict=False))
            return f'<div class="{"row" if kind == "HBox" else "column"}"><div>{"</div><div>".join(parts)}</div></div>'
        if kind == "Output":
            return "".join(self.html(state.get("outputs", ())))
        if kind in ("HTML", "HTMLMath"):
            return f"{label} {state.get('value', '')}"
        if kind == "Image" and model.get("buffers") and state.get("format") != "url":
            return _image(data_address(f"image/{state['format']}", model["buffers"][0]["data"]), "", state.get("width"))
        if model.get("model_module") != "@jupyter-widgets/controls":
            return f'<span class="absent">Not included: a {escape(kind)} widget, which needs a kernel</span>'
        words = ": ".join(filter(None, (label, escape(_setting(kind, state)))))
        return words and f'<span class="control">{words}</span>'


def _setting(kind: str, state: Mapping[str, Any]) -> str:
    if "_options_labels" in state:
        picked = state["index"] if isinstance(state["index"], list | tuple) else [state["index"]]
        return ", ".join(state["_options_labels"][index] for index in picked if index is not None)
    value = state.get("value")
    return "" if value is None or kind == "Password" else f"{value:g}" if isinstance(value, float) else str(value)


def _needs_script(html: str) -> bool:
    """Whether nothing would be left to see without its scripts."""
    if "<script" not in html.lower():
        return False
    soup = BeautifulSoup(html, "html.parser")
    return not (soup.get_text().strip() or soup.find(["img", "svg"]))


def _joined_streams(outputs: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    joined: list[Mapping[str, Any]] = []
    for output in outputs:
        if joined and output["output_type"] == "stream" and joined[-1].get("name") == output["name"]:
            joined[-1] = {**output, "text": joined[-1]["text"] + output["text"]}
        else:
            joined.append(output)
    return joined


def _text(text: str, kind: str = "stdout") -> str:
    return f'<pre class="{kind}">{escape(strip_ansi(text).rstrip())}</pre>' if text.strip() else ""


def _image(address: str, alt: str, width: object) -> str:
    size = f' width="{escape(str(width))}"' if width else ""
    return f'<img src="{escape(address)}" alt="{escape(alt)}"{size}>'
