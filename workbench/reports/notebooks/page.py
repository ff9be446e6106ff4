"""One notebook that has been run, as a page: nbconvert with the templates here, in place of its own that need a CDN."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from bs4 import BeautifulSoup, Tag
from jinja2 import PackageLoader
from markupsafe import Markup
from nbconvert import TemplateExporter
from nbconvert.preprocessors import CoalesceStreamsPreprocessor, TagRemovePreprocessor
from pygments.formatters import HtmlFormatter

from workbench.reports.notebooks.markdown import highlighted, markdown_html
from workbench.reports.notebooks.offline import Surroundings, data_address, stand_alone
from workbench.reports.pages import PHONE, render

# Jupyter Book and nbconvert's examples also spell a cell's parts in these ways.
_PARTS = {"": "cell", "source": "input", "code": "input", "outputs": "output", "all-outputs": "output"}
_COLLAPSED = {"source_hidden": "hide-input", "outputs_hidden": "hide-output"}


def page_html(notebook: Any, path: Path, source: str, pages: Mapping[Path, str], warn: Callable[[str], None]) -> str:
    """`source` is the name to show for `path`, and `pages` has the page of each notebook of the site."""
    headings: dict[str, Tag] = {}

    def cleaned(html: str, number: int) -> Markup:
        cell = notebook.cells[number - 1]
        around = Surroundings(path.parent, pages, lambda what: warn(f"{path}: cell {number}: {what}"))
        soup = stand_alone(html, around, cell.get("attachments", {}))
        for part in soup.select(".live-only"):
            part.decompose()
        for image in soup.select("img:not([alt]), img[alt='']"):
            image["alt"] = f"The picture of cell {number}, in {source}"
        for heading in soup.select("h1, h2, h3, h4, h5, h6") if cell.cell_type == "markdown" else ():
            # JupyterLab's own anchors, so that links that work there work here.
            anchor = str(heading.get("id") or heading.text.strip().replace(" ", "-"))
            while anchor in headings:
                anchor += "-"
            heading["id"], headings[anchor] = anchor, heading
        return Markup(soup)

    cells = _cells_html(notebook, cleaned)
    title = next((heading for heading in headings.values() if heading.name == "h1"), None)
    sections = [heading for heading in headings.values() if heading.name in ("h1", "h2") and heading is not title]
    light, dark = (HtmlFormatter(style=name).get_token_style_defs(".highlight") for name in ("xcode", "github-dark"))
    parts = {"source": source, "title": title and title.text.strip(), "sections": sections, "cells": cells}
    return render(__package__, "page.html", **parts, light=light, dark=dark)


def _cells_html(notebook: Any, cleaned: Callable[[str, int], Markup]) -> str:
    language = notebook.metadata.get("language_info", {})
    widgets = notebook.metadata.get("widgets", {}).get("application/vnd.jupyter.widget-state+json", {}).get("state", {})
    extra = {
        "cleaned": cleaned,
        "widgets": widgets,
        "phone": PHONE,
        "lexer": language.get("pygments_lexer") or language.get("name", ""),
    }
    cells = [_plain(cell, n) for n, cell in enumerate(notebook.cells, 1) if cell.cell_type in ("markdown", "code")]
    plain = nbformat.from_dict({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
    return str(_exporter().from_notebook_node(plain, extra)[0])


@cache
def _exporter() -> Any:
    filters = {each.__name__: each for each in (markdown_html, highlighted, data_address, needs_script)}
    exporter = TemplateExporter(template_file="cells.html", extra_loaders=[PackageLoader(__package__)], filters=filters)
    exporter.environment.autoescape = exporter.environment.trim_blocks = True
    removing = TagRemovePreprocessor(
        remove_cell_tags={"remove-cell"}, remove_input_tags={"remove-input"}, remove_all_outputs_tags={"remove-output"}
    )
    for preprocessor in (removing, CoalesceStreamsPreprocessor()):
        exporter.register_preprocessor(preprocessor, enabled=True)
    return exporter


def _plain(cell: Any, number: int) -> dict[str, Any]:
    """With one spelling of each tag, and no other metadata: nbconvert refuses some that JupyterLab opens."""
    tags = {tag for key, tag in _COLLAPSED.items() if cell.metadata.get("jupyter", {}).get(key)}
    for tag in cell.metadata.get("tags") or ():
        verb, _, part = str(tag).lower().replace("_", "-").replace(",", "").partition("-")
        tags.add(f"{verb}-{_PARTS.get(part, part)}")
    run = {"outputs": cell.outputs, "execution_count": None} if cell.cell_type == "code" else {}
    return {"cell_type": cell.cell_type, "source": cell.source, "metadata": {"tags": [*tags], "number": number}, **run}


def needs_script(html: str) -> bool:
    """Whether nothing would be left to see without its scripts."""
    if "<script" not in html.lower():
        return False
    soup = BeautifulSoup(html, "html.parser")
    return not (soup.get_text().strip() or soup.find(["img", "svg"]))
