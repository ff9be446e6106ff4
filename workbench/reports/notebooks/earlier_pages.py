"""The pages that earlier exports left in a site: which of them stay, and what the index says of each."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup

from workbench.reports.notebooks.folder import INDEX, listed_pages
from workbench.reports.notebooks.page import Page


@dataclass(frozen=True)
class EarlierPage:
    """`page` has no cells. `notebook` is None where the site's list does not say which it was."""

    page: Page
    html: str
    notebook: Path | None

    def is_orphan_of(self, folders: Collection[Path]) -> bool:
        """Whether its notebook was deleted from one of `folders`. Any other path may be wrong if the site has moved."""
        return self.notebook is not None and self.notebook.parent in folders and not os.path.lexists(self.notebook)


def earlier_pages(folder: Path, near: Collection[Path]) -> list[EarlierPage]:
    """In the index's order. A notebook that the list does not name is looked for in the folders `near`."""
    found = []
    for name, notebook in listed_pages(folder).items():
        if name != INDEX and (folder / name).is_file():
            html = (folder / name).read_bytes().decode(errors="replace")
            page = _entry(name, html)
            guesses = (place / page.source for place in near)
            found.append(EarlierPage(page, html, notebook or next(filter(os.path.isfile, guesses), None)))
    return found


def _entry(name: str, html: str) -> Page:
    """A page's entry in the index, read from its HTML. Every release has written these parts the same way."""
    soup = BeautifulSoup(html, "html.parser")

    def text(selector: str) -> str:
        return " ".join(tag.text.split()) if (tag := soup.select_one(selector)) else ""

    image = soup.select_one("main img[src]")
    source = text("header.bar span").rpartition(" · ")[0] or name
    cover = (str(image["src"]), str(image.get("alt", ""))) if image else None
    return Page(name, source, text("title"), text(".prose p"), cover)
