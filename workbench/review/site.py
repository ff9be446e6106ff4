"""Notebooks, run and written as a site that needs no kernel and no network."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from pygments.formatters import HtmlFormatter

from workbench.review import notebooks
from workbench.review.folder import check_folder, replace_site
from workbench.review.page import Page, PageMaker
from workbench.ui.pages import render

INDEX = "index.html"


def export(paths: Sequence[Path], folder: Path, say: Callable[[str], None], warn: Callable[[str], None]) -> Path:
    """Run the notebooks and replace the site in `folder`. Nothing is written unless all of them run."""
    unique = {path.resolve(): path for path in paths}
    loaded = {path: notebooks.read(path) for path in unique.values()}
    sources = _source_names(list(unique))
    files = _page_names(sources)
    check_folder(folder, [*files.values(), INDEX])
    pages = []
    for number, (path, notebook) in enumerate(loaded.items(), start=1):
        say(f"Running {path} ({number} of {len(loaded)})")
        notebooks.run(notebook, path, "the site is unchanged")
        pages.append(PageMaker(path, sources[path.resolve()], files, warn).make(notebook))
    replace_site(folder, _rendered(pages))
    return folder / INDEX


def _source_names(paths: Sequence[Path]) -> dict[Path, str]:
    """Each file's name, with as much of its folder as tells it from its namesakes."""
    names = {}
    for path in paths:
        namesakes = [other.parts for other in paths if other.name == path.name]
        shared = max(n for n in range(len(path.parts)) if all(parts[:n] == path.parts[:n] for parts in namesakes))
        names[path] = "/".join(path.parts[max(shared, 1) :])
    return names


def _page_names(sources: dict[Path, str]) -> dict[Path, str]:
    """Distinct even on a disk that ignores case."""
    taken, names = Counter(["index"]), {}
    for path, source in sources.items():
        name = stem = source.removesuffix(path.suffix).replace("/", "-")
        while taken[name.casefold()]:
            taken[stem.casefold()] += 1
            name = f"{stem}-{taken[stem.casefold()]}"
        taken[name.casefold()] = 1
        names[path] = f"{name}.html"
    return names


def _rendered(pages: Sequence[Page]) -> dict[str, str]:
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight")) for style in ("xcode", "github-dark")
    )
    neighbours = zip([None, *pages], pages, [*pages[1:], None], strict=False)
    files = {
        page.file: render(__package__, "page.html", page=page, before=before, after=after, light=light, dark=dark)
        for before, page, after in neighbours
    }
    return files | {INDEX: render(__package__, "index.html", pages=pages)}
