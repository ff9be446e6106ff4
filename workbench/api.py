"""Opening things: specs, plays and replays."""

import os
from pathlib import Path

from workbench.core.errors import SpecError, brief, unknown
from workbench.core.files import PathLike, read_json, shipped
from workbench.core.spec import Spec
from workbench.games import read_spec
from workbench.ui.shown import ShownPlay


def specs_in(folder: Path) -> list[Path]:
    """The folder's JSON files, less its manifests."""
    return sorted((path for path in folder.glob("*.json") if not path.match("*.manifest.json")), key=lambda p: p.stem)


def shipped_specs() -> dict[str, Path]:
    return {path.stem: path for path in specs_in(shipped("specs"))}


def load(source: PathLike) -> Spec:
    """A shipped spec by name, such as "cards", or the spec in a JSON file."""
    if not isinstance(source, str | os.PathLike):
        raise SpecError(f"expected a shipped spec's name or a path, not {brief(source)}")
    names = shipped_specs()
    if isinstance(source, str) and source in names:
        source = names[source]
    elif not Path(source).exists() and Path(source).stem == str(source):
        raise SpecError(f"{unknown('spec', str(source), names)}, or the path of a JSON file")
    return read_spec(read_json(source), str(source))


def play(spec: Spec, seed: int | None = None) -> ShownPlay:
    """Start a game, by default on the spec's own seed. In a notebook it shows as the board."""
    return ShownPlay(spec, seed)


def replay(path: PathLike) -> ShownPlay:
    """Open a file that `play.save` wrote, at its last move."""
    data = read_json(path)
    try:
        return ShownPlay.from_data(data, lambda spec: read_spec(spec, "spec"))
    except SpecError as error:
        raise SpecError(f"{path}: {error}") from None
