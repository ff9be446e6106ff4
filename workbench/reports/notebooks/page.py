"""One notebook that has been run, as the parts of a page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

from workbench.reports.notebooks.hiding import hiding_tags, is_removed
from workbench.reports.notebooks.markdown import highlighted, markdown_html
from workbench.reports.notebooks.offline import Surroundings, stand_alone
from workbench.reports.notebooks.outputs import Outputs
from workbench.reports.notebooks.phone_tables import label_cells


@dataclass(frozen=True)
class Cell:
    """Each part is safe HTML, except `first_line`: plain text that shows in place of folded code."""

    prose: str = ""
    code: str = ""
    first_line: str = ""
    folded: bool = False
    outputs: tuple[str, ...] = ()
    outputs_folded: bool = False


@dataclass
class Page:
    """`sections` holds each second-level heading by its anchor, and `cover` the first picture's address and alt."""

    file: str
    source: str
    title: str = ""
    summary: str = ""
    cover: tuple[str, str] | None = None
    sections: dict[str, str] = field(default_factory=dict)
    cells: list[Cell] = field(default_factory=list)


class PageMaker:
    def __init__(self, path: Path, source: str, pages: Mapping[Path, str], warn: Callable[[str], None]) -> None:
        self._page = Page(pages[path.resolve()], source)
        self._around = Surroundings(path.parent, pages, lambda what: warn(f"{path}: cell {self._number}: {what}"))
        self._number, self._heading, self._anchors = 0, "", set[str]()

    def make(self, notebook: Any) -> Page:
        outputs = Outputs(notebook)
        language = notebook.metadata.get("language_info", {})
        lexer = language.get("pygments_lexer") or language.get("name", "")
        for self._number, cell in enumerate(notebook.cells, start=1):
            tags = hiding_tags(cell)
            if "remove-cell" in tags:
                continue
            if cell.cell_type == "markdown" and "remove-input" not in tags:
                self._page.cells.append(self._prose_cell(cell, folded=bool(tags & {"hide-cell", "hide-input"})))
            elif cell.cell_type == "code" and cell.source.strip():
                source = "" if "remove-input" in tags else cell.source
                shown = [output for output in cell.outputs if not is_removed(output, tags)]
                self._page.cells.append(
                    Cell(
                        code=source and highlighted(source, lexer),
                        first_line=source.strip().partition("\n")[0],
                        folded=bool(tags & {"hide-cell", "hide-input"}),
                        outputs=tuple(str(self._cleaned(html, {})) for html in outputs.html(shown)),
                        outputs_folded=bool(tags & {"hide-cell", "hide-output"}),
                    )
                )
        return self._page

    def _prose_cell(self, cell: Any, folded: bool) -> Cell:
        soup = self._cleaned(markdown_html(cell.source), cell.get("attachments", {}))
        for heading in soup.select("h1, h2, h3, h4, h5, h6"):
            self._note_heading(heading)
        if not (self._page.summary or folded) and (paragraph := soup.find("p")):
            self._page.summary = " ".join(paragraph.text.split())
        return Cell(prose=str(soup), folded=folded)

    def _note_heading(self, heading: Tag) -> None:
        self._heading = heading.text.strip()
        # JupyterLab's own anchors, so that links that work there work here.
        anchor = str(heading.get("id") or self._heading.replace(" ", "-"))
        while anchor in self._anchors:
            anchor += "-"
        self._anchors.add(anchor)
        heading["id"] = anchor
        if heading.name == "h1" and not self._page.title:
            self._page.title = self._heading
        elif heading.name in ("h1", "h2"):
            self._page.sections[anchor] = self._heading

    def _cleaned(self, html: str, attachments: Mapping[str, Any]) -> BeautifulSoup:
        soup = stand_alone(html, self._around, attachments)
        for image in soup.select("img[src]"):
            if not image.get("alt"):
                image["alt"] = f"The picture of cell {self._number}, in {self._heading or self._page.source}"
            self._page.cover = self._page.cover or (str(image["src"]), str(image["alt"]))
        for table in soup.select("table"):
            label_cells(table)
        return soup
