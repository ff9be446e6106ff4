"""The site's folder. A list kept in it says which files an export wrote, and no other file is ever touched."""

import os
from collections.abc import Collection, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from workbench.base.atomic import drafted, move_in
from workbench.base.errors import SpecError
from workbench.base.json_files import check_version, read_json, write_json
from workbench.base.paths import as_path, path_from

INDEX = "index.html"
LISTING = ".workbench-site.json"
SITE_VERSION = 1


def check_folder(folder: Path, names: Collection[str]) -> list[str]:
    """Refuse a folder in which `names` would replace somebody else's files. Returns the old site's pages."""
    if blocker := next((path for path in (folder, *folder.parents) if path.exists() and not path.is_dir()), None):
        raise SpecError(f"{blocker}: is a file, and the site needs a folder. Choose another with --out")
    ours = list(listed_pages(folder))
    for name in names:
        if (folder / name).is_dir() or (name not in ours and os.path.lexists(folder / name)):
            raise SpecError(f"{folder / name}: was not made by an export. Move it, or choose another folder with --out")
    return ours


def listed_pages(folder: Path) -> dict[str, Path | None]:
    """The site's pages in order, each with its notebook if the list names one."""
    if not (path := folder / LISTING).exists():
        return {}
    data = read_json(path)
    check_version(f"{path}: site_version", data.get("site_version"), SITE_VERSION)
    names, notebooks = data.get("pages"), data.get("notebooks", {})
    if not isinstance(names, list) or not all(_is_page(name) for name in names):
        raise SpecError(f"{path}: pages: must be a list of the names of HTML files in this folder")
    if not isinstance(notebooks, dict) or not all(isinstance(notebook, str) for notebook in notebooks.values()):
        raise SpecError(f"{path}: notebooks: must give the path of a notebook for each page that it names")
    return {name: (folder / as_path(notebooks[name])).resolve() if name in notebooks else None for name in names}


def _is_page(name: object) -> bool:
    return isinstance(name, str) and name.endswith(".html") and Path(name).name == name


def replace_site(folder: Path, files: Mapping[str, str], notebooks: Mapping[str, Path] | None = None) -> None:
    """Every page is on the disk before the first old one is replaced. `notebooks` says which each was made from."""
    previous, paths = check_folder(folder, files), {}
    for name, notebook in (notebooks or {}).items():
        with suppress(SpecError):  # on another drive
            paths[name] = path_from(folder / LISTING, notebook)

    def record(names: Collection[str]) -> None:
        write_json(folder / LISTING, {"site_version": SITE_VERSION, "pages": list(names), "notebooks": paths})

    try:
        with ExitStack() as stack:
            drafts = {
                name: stack.enter_context(drafted(folder / name, html.encode(errors="replace")))
                for name, html in files.items()
            }
            record(dict.fromkeys([*previous, *files]))
            # Delete before moving in: where a disk ignores case, "A.html" and "a.html" are the same file.
            for name in set(previous) - set(files):
                (folder / name).unlink(missing_ok=True)
            for name, draft in drafts.items():
                move_in(draft, folder / name)
        record(files)
    except OSError as error:
        raise SpecError(f"{folder}: cannot be written: {error.strerror}") from None
