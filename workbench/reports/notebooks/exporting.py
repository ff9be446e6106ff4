"""Notebooks, run and written as a site that needs no kernel and no network."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from pygments.formatters import HtmlFormatter

from workbench.reports.notebooks import running as notebooks
from workbench.reports.notebooks.earlier_pages import EarlierPage, earlier_pages
from workbench.reports.notebooks.folder import INDEX, check_folder, replace_site
from workbench.reports.notebooks.keeping import files_kept
from workbench.reports.notebooks.page import Page, PageMaker
from workbench.reports.pages import render

_TURN = re.compile(r'<nav class="turn">.*?</nav>', re.DOTALL)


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
    near, whole = dict.fromkeys(path.parent for path in unique), {place.resolve() for place in whole_folders}
    # A page whose notebook is missing does not reserve its name, because that notebook may only have moved.
    reserved = {} if only else _pages_by_notebook(earlier_pages(folder, near))
    sources = _source_names(list(dict.fromkeys([*reserved, *unique])))
    files = _page_names(sources, reserved)
    check_folder(folder, [*files.values(), INDEX])
    made = {}
    for number, (path, notebook) in enumerate(loaded.items(), start=1):
        say(f"Running {path} ({number} of {len(loaded)})")
        with files_kept(say) as variables:
            notebooks.run(notebook, path, "the site is unchanged", variables)
        made[files[path.resolve()]] = PageMaker(path, sources[path.resolve()], files, warn).make(notebook)
    # Read again, as another export may have ended while these ran.
    earlier = {old.page.file: old for old in earlier_pages(folder, near)}
    others = {name: old for name, old in earlier.items() if name not in made}
    kept = {name: old for name, old in others.items() if not (only or old.is_orphan_of(whole))}
    pages = {name: old.page for name, old in kept.items()} | made
    ordered = _in_order(pages, list(earlier)) if kept else list(made.values())
    made_from = {name: old.notebook for name, old in kept.items() if old.notebook} | {files[p]: p for p in unique}
    replace_site(folder, _rendered(ordered, kept), made_from)
    for name, old in others.items():
        if name not in kept:
            say(f"Removed {folder / name}: {'it is not in this export' if only else f'{old.page.source} has gone'}")
    if kept:
        say(f"Kept from earlier exports: {', '.join(page.file for page in ordered if page.file in kept)}")
    return folder / INDEX


def _pages_by_notebook(earlier: Sequence[EarlierPage]) -> dict[Path, str]:
    return {old.notebook: old.page.file for old in earlier if old.notebook and old.notebook.is_file()}


def _in_order(pages: Mapping[str, Page], before: Sequence[str]) -> list[Page]:
    """A site that was sorted by name stays sorted. Otherwise the old order is kept, and new pages come last."""

    def stem(name: str) -> str:
        return name.removesuffix(".html")

    names = sorted(pages, key=stem) if before in (sorted(before), sorted(before, key=stem)) else [*before, *pages]
    return [pages[name] for name in dict.fromkeys(names) if name in pages]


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


def _rendered(pages: Sequence[Page], kept: Mapping[str, EarlierPage]) -> dict[str, str]:
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight")) for style in ("xcode", "github-dark")
    )
    files = {}
    for before, page, after in zip([None, *pages], pages, [*pages[1:], None], strict=False):
        turn = render(__package__, "turn.html", before=before, after=after).strip()
        if page.file in kept:  # its neighbours may be new
            files[page.file] = turn.join(_TURN.split(kept[page.file].html))
        else:
            files[page.file] = render(__package__, "page.html", page=page, turn=turn, light=light, dark=dark)
    return files | {INDEX: render(__package__, "index.html", pages=pages)}
