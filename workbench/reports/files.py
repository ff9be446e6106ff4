"""The names of a report's two files."""

from pathlib import Path

from workbench.base.errors import SpecError, brief
from workbench.base.paths import PathLike, as_path

SIGNATURE = "<!-- Written by workbench compare -->"
_PAGE_MARK = 'id="recipe"'


def is_page(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".html", ".htm")


def report_files(path: PathLike) -> tuple[Path, Path]:
    """The page and its short form. The one that was not named may replace only an earlier report."""
    named = as_path(path)
    if not (is_page(named) or named.suffix.lower() == ".md"):
        raise SpecError(f"report: must be a file name that ends in .html or .md, not {brief(str(path))}")
    other, mark = (named.with_suffix(".md"), SIGNATURE) if is_page(path) else (named.with_suffix(".html"), _PAGE_MARK)
    try:
        if named.is_dir():
            raise SpecError(f"{named}: is a folder. Name the report's file")
        if other.exists() and mark.encode() not in other.read_bytes():
            raise SpecError(f"{other}: is not a report, and the report would replace it. Choose another name")
    except OSError as error:
        raise SpecError(f"{other}: cannot be replaced: {error.strerror}") from None
    return (named, other) if is_page(path) else (other, named)
