"""The options that several commands share."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import workbench as wb
from workbench.base import strict_json
from workbench.base.errors import SpecError

if TYPE_CHECKING:
    from workbench.spec.model import Spec

AnySpec = TypeVar("AnySpec", bound="Spec")

SPEC_HELP = "a shipped spec's name, or a JSON file"


def add_spec(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", nargs="?", help=f"{SPEC_HELP}; with --game, by default that game's own numbers")


def named_spec(options: argparse.Namespace) -> Any:
    from workbench.game.loading.game_file import games_from
    from workbench.game.loading.pinned import name_of_game

    if options.spec is None and not options.game:
        raise SpecError("name a spec, or give --game FILE.py to play that game's defaults")
    return wb.load(name_of_game(games_from(options.game[-1])[-1]) if options.spec is None else options.spec)


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, help="how many cores to use; by default all")


def add_edits(parser: argparse.ArgumentParser) -> None:
    about = "replace a table from CSV, TSV, XLSX or ODS; with no name, each table that a workbook has a sheet for"
    parser.add_argument("--table", action="append", default=[], metavar="[NAME=]FILE", help=about)
    parser.add_argument("--sheet", help="the sheet that holds the table, where that is unclear")
    about = "read the table's own heading as this column, as in Name=id,Qty=count; with no column, pass it over"
    parser.add_argument("--columns", action="append", default=[], metavar="HEADING=COLUMN", help=about)
    parser.add_argument("--encoding", help="of a CSV file, where that is unclear")
    parser.add_argument("--set", action="append", default=[], metavar="PATH=VALUE", help="change a value")


def add_runs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", help="how many, as a fair sample; or which, as FIRST-LAST or a list such as 3,7,9")
    parser.add_argument("--bot")
    parser.add_argument("--out", type=_spreadsheet_path, metavar="FILE", help="write the results as CSV, TSV or XLSX")
    add_edits(parser)
    add_workers(parser)


def edited(spec: AnySpec, options: argparse.Namespace) -> AnySpec:
    """The spec after --table and --set."""
    if options.table:
        from workbench.tables.importing import imported
        from workbench.tables.sources import Source

        reading = options.sheet, options.encoding, _columns(options.columns)
        sources = [Source.at(path, name, *reading) for name, path in map(_table, options.table)]
        found = imported(spec, sources)
        for remark in found.remarks:
            print(f"warning: {remark}", file=sys.stderr)
        spec = found.spec
    elif options.columns:
        raise SpecError("--columns: names the headings of a table, so it needs --table")
    return spec.change(dict(_change(spec, assignment) for assignment in options.set))


def seeds(options: argparse.Namespace) -> int | Sequence[int] | None:
    if (text := options.seeds) is None:
        return None
    if re.fullmatch(r"\d{1,20}(_\d{3})*", text):
        return int(text)
    if span := re.fullmatch(r"(\d{1,20})-(\d{1,20})", text):
        return range(int(span[1]), int(span[2]) + 1)
    # No leading zeros, so that 10,000 is refused and not read as the seeds 10 and 0.
    if re.fullmatch(r"[1-9]\d*(,[1-9]\d*)+", text):
        return [int(seed) for seed in text.split(",")]
    raise SpecError(f"--seeds: must be a count such as 10000, FIRST-LAST, or a list such as 3,7,9, not {text!r}")


def write_results(options: argparse.Namespace, table: Any) -> None:
    """Write a DataFrame's columns to --out, if that was given."""
    from workbench.base.atomic import write_atomically
    from workbench.tables.exporting import frame_as_file

    if options.out:
        write_atomically(options.out, frame_as_file(table, options.out))


@contextmanager
def reporting_part(report: Callable[[Any], None]) -> Iterator[None]:
    """On Ctrl-C, report the runs that had finished."""
    try:
        yield
    except wb.Interrupted as stop:
        if stop.partial is not None:
            report(stop.partial)
        raise


def _spreadsheet_path(text: str) -> Path:
    """Checked before the runs, so that none is wasted."""
    from workbench.tables.exporting import check_ending

    try:
        check_ending(text)
    except SpecError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return Path(text)


def _table(argument: str) -> tuple[str | None, str]:
    name, equals, path = argument.partition("=")
    return (name, path) if equals and not Path(argument).is_file() else (None, argument)


def _columns(arguments: Sequence[str]) -> dict[str, str | None]:
    """A heading may hold commas and "=", but a column's name holds neither."""
    columns: dict[str, str | None] = {}
    for argument in arguments:
        entries = list(re.finditer(r"(.+?)=\s*(\w*)\s*(?:,|\Z)", argument, re.DOTALL))
        if not entries or argument[entries[-1].end() :].strip():
            raise SpecError(f"--columns: must be HEADING=COLUMN, such as Name=id,Qty=count, not {argument!r}")
        columns |= {entry[1].strip(): entry[2] or None for entry in entries}
    return columns


def _change(spec: "Spec", assignment: str) -> tuple[str, Any]:
    """A --set as its path and its value, which is JSON or else text."""
    try:
        # In an ASCII locale, Python hands over the bytes beyond ASCII undecoded.
        assignment = assignment.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise SpecError(f"--set: {assignment!a} is not text in the terminal's encoding, or in UTF-8") from None
    # Both ids and values may contain "=", so split at the last one that gives a path of the spec.
    paths = [assignment[: equals.start()] for equals in re.finditer("=", assignment)]
    if not paths:
        raise SpecError(f"--set: must be PATH=VALUE, not {assignment!r}")
    path = next((path for path in reversed(paths) if _has_path(spec, path)), paths[-1])
    value = assignment[len(path) + 1 :]
    with suppress(ValueError):
        return path, strict_json.parse(value)
    return path, value


def _has_path(spec: "Spec", path: str) -> bool:
    try:
        spec.get(path)
    except SpecError:
        return False
    return True
