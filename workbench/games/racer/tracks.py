"""Adding tracks and vehicles: our own track files, and centre lines in CSV."""

import codecs
import csv
import io
import re
import unicodedata
from pathlib import Path
from typing import Any

from workbench.core.errors import SpecError, brief
from workbench.core.files import MAX_JSON_BYTES, PathLike, check_version, read_json, write_json
from workbench.core.spec import Spec
from workbench.games.racer.spec import RacerSpec, racer_spec
from workbench.games.racer.track import COLUMNS, closed_loop

TRACK_VERSION = 1
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_HEADER = ",".join(COLUMNS[:4])


def with_track(spec: Spec, path: PathLike) -> RacerSpec:
    """A copy of the spec that races on the track in a file: our own JSON, or a centre line in CSV."""
    spec = racer_spec(spec)
    if not isinstance(path, str | Path) and not hasattr(path, "__fspath__"):
        raise SpecError(f"expected the path of a track file, not {brief(path)}")
    text = _read_text(Path(path))
    is_json = Path(path).suffix.lower() == ".json" or text.lstrip().startswith(("{", "["))
    track = _from_json(path) if is_json else {"points": _centre_line(text, path)}
    origins = {key: origin for key, origin in spec.origins.items() if not key.startswith("track.")}
    data = spec.to_data() | {"track": {"name": Path(path).stem[:80]} | track, "origins": origins}
    return RacerSpec.from_data(data, str(path))


def save_track(spec: Spec, path: PathLike) -> Path:
    """Write the spec's track as our own track file, to edit and to read back with `with_track`."""
    return write_json(path, {"track_version": TRACK_VERSION} | racer_spec(spec).to_data()["track"])


def with_vehicle(spec: Spec, id: str, like: str, **changes: Any) -> RacerSpec:
    """A copy of the spec with one more vehicle on the grid: the vehicle `like`, with some fields changed."""
    spec = racer_spec(spec)
    row = spec.vehicles[spec.seat(like)].model_dump(exclude={"name", "colour"}) | {"id": id} | changes
    return spec.change({"vehicles": [*spec.vehicles, row]})


def _from_json(path: PathLike) -> dict[str, Any]:
    data = read_json(path)
    if data.get("game") == "racer" and isinstance(data.get("track"), dict):
        return dict(data["track"])
    try:
        check_version("track_version", data.pop("track_version", 1), TRACK_VERSION)
    except SpecError as error:
        raise SpecError(f"{path}: {error}") from None
    return data


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_JSON_BYTES:
            raise SpecError(f"{path}: the file is larger than the limit of {MAX_JSON_BYTES:,} bytes")
        raw = path.read_bytes()
    except OSError as error:
        raise SpecError(f"{path}: cannot be read: {error.strerror}") from None
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Only titles and comments can hold anything but ASCII, so their encoding does not matter.
    text = raw.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    if "\0" in text:
        raise SpecError(f"{path}: is not a text file. Save it as CSV, with the columns {_HEADER}")
    return text


def _centre_line(text: str, path: PathLike) -> Any:
    lines = io.StringIO(text, newline=None).read().split("\n")
    try:
        first, delimiter, places = _layout(lines)
        rows, names = [], []
        for number, line in enumerate(lines[first:], start=first + 1):
            cells = _cells(line, delimiter)
            if any(cells) and (not cells[0].startswith("#") or _SPREADSHEET_ERROR.match(line)):
                if any(cells[len(_cells(lines[max(first - 1, 0)], delimiter)) :]) and first:
                    raise ValueError(f"line {number}: has more values than the header has columns")
                cells += [""] * (max(places) + 1 - len(cells))
                rows.append([_number(cells[place], delimiter) for place in places])
                names.append(f"line {number}")
        return closed_loop(rows, names)
    except (ValueError, csv.Error) as error:
        about = "" if str(error).startswith(("line", "the")) else "the track "
        raise SpecError(f"{path}: {about}{error}") from None


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return line.replace("#", "# ").split()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def _layout(lines: list[str]) -> tuple[int, str, list[int]]:
    """The index of the first line of data, the delimiter, and the place of each of COLUMNS."""
    for index, line in enumerate(lines):
        delimiter = next((mark for mark in "\t;|," if mark in line), " ")
        names = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in _cells(line.lstrip("# "), delimiter)]
        names = [name.lstrip("#_") for name in names]
        if len(set(names) & set(COLUMNS)) >= 2:
            for column in COLUMNS:
                if names.count(column) != 1 and (column in names or column != "z_m"):
                    problem = "repeats" if column in names else "lacks"
                    raise ValueError(f"line {index + 1}: the header {problem} the column {column}. Expected {_HEADER}")
            return index + 1, delimiter, [names.index(column) for column in COLUMNS if column in names]
    opening = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    delimiter = next((mark for mark in "\t;|," if mark in opening), " ")
    cells = _cells(opening, delimiter)
    if len(cells) == 4 and all(isinstance(_number(cell, delimiter), float) for cell in cells):
        return 0, delimiter, [0, 1, 2, 3]
    raise ValueError(f"the header is missing: no line names the columns {_HEADER}")


def _number(cell: str, delimiter: str) -> float | str:
    """The cell's number, or its text for the error that follows."""
    plain = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    try:
        return cell if "_" in cell else float(plain if delimiter == "," else plain.replace(",", "."))
    except ValueError:
        return cell
