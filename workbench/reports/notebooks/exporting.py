"""Notebooks, run and written as a site that needs no kernel and no network."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from workbench.reports.notebooks import running as notebooks
from workbench.reports.notebooks.folder import INDEX, check_folder, listed_pages, replace_site
from workbench.reports.notebooks.keeping import files_kept
from workbench.reports.notebooks.page import page_html
from workbench.reports.pages import render
from workbench.widgets.bundle import FOR_PAGE

_CODE = re.compile(r'<div class="highlight">.*?</div>', re.DOTALL)
_LAST_TURN = re.compile(r'\A(.*)<nav class="turn">.*?</nav>', re.DOTALL)


def export(
    paths: Sequence[Path],
    folder: Path,
    say: Callable[[str], None],
    warn: Callable[[str], None],
    whole_folders: Collection[Path] = (),
    only: bool = False,
) -> Path:
    """Run the notebooks and put their pages in the site in `folder`. Nothing is written unless all of them run.

    Its other pages stay, unless `only` is set or their notebook has gone from one of `whole_folders`.
    """
    unique = {path.resolve(): path for path in paths}
    loaded = {path: notebooks.read(path) for path in unique.values()}
    # A page whose notebook is missing does not reserve its name, because that notebook may only have moved.
    reserved = {} if only else {path: name for name, path in _pages_in(folder).items() if path and path.is_file()}
    sources = _source_names(list(dict.fromkeys([*reserved, *unique])))
    files = _page_names(sources, reserved)
    check_folder(folder, [*files.values(), INDEX])
    made = {}
    for number, (path, notebook) in enumerate(loaded.items(), start=1):
        say(f"Running {path} ({number} of {len(loaded)})")
        with files_kept(say) as variables:
            notebooks.run(notebook, path, "the site is unchanged", variables | {FOR_PAGE: "1"})
        made[files[path.resolve()]] = page_html(notebook, path, sources[path.resolve()], files, warn)
    earlier = _pages_in(folder)  # read again, as another export may have ended while these ran
    whole, kept, removed = {place.resolve() for place in whole_folders}, {}, {}
    for name, origin in earlier.items():
        if name in made:
            continue
        if only:
            removed[name] = "it is not in this export"
        elif origin and origin.parent in whole and not os.path.lexists(origin):  # elsewhere, the site may have moved
            removed[name] = f"{origin.name} has gone"
        else:
            kept[name] = (folder / name).read_bytes().decode(errors="replace")
    pages = _in_order(kept | made, list(earlier)) if kept else made
    origins = {name: origin for name in kept if (origin := earlier[name])} | {files[path]: path for path in unique}
    replace_site(folder, _linked(pages), origins)
    for name, reason in removed.items():
        say(f"Removed {folder / name}: {reason}")
    if kept:
        say(f"Kept from earlier exports: {', '.join(name for name in pages if name in kept)}")
    return folder / INDEX


def _pages_in(folder: Path) -> dict[str, Path | None]:
    return {name: path for name, path in listed_pages(folder).items() if name != INDEX and (folder / name).is_file()}


def _in_order(pages: Mapping[str, str], before: Sequence[str]) -> dict[str, str]:
    """A site that was sorted by name stays sorted. Otherwise the old order is kept, and new pages come last."""

    def stem(name: str) -> str:
        return name.removesuffix(".html")

    names = sorted(pages, key=stem) if before in (sorted(before), sorted(before, key=stem)) else [*before, *pages]
    return {name: pages[name] for name in names if name in pages}


def _source_names(paths: Sequence[Path]) -> dict[Path, str]:
    """Each file's name, with enough of its folder to tell it from other files of that name."""
    names = {}
    for path in paths:
        namesakes = [other.parts for other in paths if other.name == path.name]
        shared = max(n for n in range(len(path.parts)) if all(parts[:n] == path.parts[:n] for parts in namesakes))
        names[path] = "/".join(path.parts[max(shared, 1) :])
    return names


def _page_names(sources: dict[Path, str], reserved: Mapping[Path, str]) -> dict[Path, str]:
    """Each notebook's page name, distinct even on a disk that ignores case. An existing page keeps its name."""
    names = dict(reserved)
    taken = Counter(name.removesuffix(".html").casefold() for name in (INDEX, *names.values()))
    for path, source in sources.items():
        if path in names:
            continue
        name = stem = source.removesuffix(path.suffix).replace("/", "-")
        while taken[name.casefold()]:
            taken[stem.casefold()] += 1
            name = f"{stem}-{taken[stem.casefold()]}"
        taken[name.casefold()] = 1
        names[path] = f"{name}.html"
    return names


def _linked(pages: Mapping[str, str]) -> dict[str, str]:
    """The pages, each with links to its neighbours, and their index."""
    entries, files = [_entry(name, html) for name, html in pages.items()], {}
    for name, before, after in zip(pages, [None, *entries], [*entries[1:], None], strict=False):
        turn = render(__package__, "turn.html", before=before, after=after).strip()
        found = _LAST_TURN.match(pages[name])
        files[name] = found[1] + turn + pages[name][found.end() :] if found else pages[name]
    return files | {INDEX: render(__package__, "index.html", pages=entries)}


def _entry(name: str, html: str) -> dict[str, Any]:
    """What the index says of a page. It is read from the HTML, since that is all that an earlier export left."""
    soup = BeautifulSoup(_CODE.sub("", html), "html.parser")  # which is most of a page's tags

    def text(selector: str) -> str:
        return " ".join(tag.text.split()) if (tag := soup.select_one(selector)) else ""

    source, cover = text("header.bar span").rpartition(" · ")[0] or name, soup.select_one("main img[src]")
    return {"file": name, "source": source, "title": text("title"), "summary": text("main > .prose p"), "cover": cover}
