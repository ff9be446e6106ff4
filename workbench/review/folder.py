"""The site's folder. A list kept in it says which files an export wrote, and no other file is ever touched."""

import os
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path

from workbench.core.errors import SpecError
from workbench.core.files import check_version, read_json, write_atomically, write_json

LISTING = ".workbench-site.json"
SITE_VERSION = 1


def check_folder(folder: Path, names: Collection[str]) -> list[str]:
    """Refuse a folder in which `names` would replace somebody else's files. Returns the previous site's."""
    if blocker := next((path for path in (folder, *folder.parents) if path.exists() and not path.is_dir()), None):
        raise SpecError(f"{blocker}: is a file, and the site needs a folder. Choose another with --out")
    ours = _listed(folder / LISTING) if (folder / LISTING).exists() else []
    for name in names:
        if (folder / name).is_dir() or (name not in ours and os.path.lexists(folder / name)):
            raise SpecError(f"{folder / name}: was not made by an export. Move it, or choose another folder with --out")
    return ours


def _listed(path: Path) -> list[str]:
    data = read_json(path)
    check_version(f"{path}: site_version", data.get("site_version"), SITE_VERSION)
    names = data.get("pages")
    if not isinstance(names, list) or not all(_is_page(name) for name in names):
        raise SpecError(f"{path}: pages: must be a list of the names of HTML files in this folder")
    return names


def _is_page(name: object) -> bool:
    return isinstance(name, str) and name.endswith(".html") and Path(name).name == name


def replace_site(folder: Path, files: Mapping[str, str]) -> None:
    """Every page is on the disk before the first old one is replaced."""
    previous = check_folder(folder, files)

    def record(names: Collection[str]) -> None:
        write_json(folder / LISTING, {"site_version": SITE_VERSION, "pages": sorted(names)})

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as drafts:
            for name, html in files.items():
                write_atomically(Path(drafts, name), html.encode(errors="replace"))
            record({*previous, *files})
            # First, since on some disks a page renamed only in its case is the same file.
            for name in set(previous) - set(files):
                (folder / name).unlink(missing_ok=True)
            for name in files:
                Path(drafts, name).replace(folder / name)
        record(files)
    except OSError as error:
        raise SpecError(f"{folder}: cannot be written: {error.strerror}") from None
