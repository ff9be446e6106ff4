"""The manifest: a file that freezes what other teams build on. Its paths are relative to its own folder."""

import json
import os
from collections.abc import Mapping
from itertools import starmap
from pathlib import Path
from typing import Any

from workbench.base.folders import json_files, workspace
from workbench.base.json_files import check_version, read_json
from workbench.base.paths import PathLike, as_path
from workbench.games.cards.handoff.proxies import PROXIES, SAMPLING
from workbench.games.cards.handoff.published_figures import digest
from workbench.games.cards.spec import CardsSpec, Rng
from workbench.kit import SpecError, brief, unknown

MANIFEST_VERSION = 1

# The design's keys hold no version of their own, so a file without `manifest_version` is of version 1.
_KEYS = ("spec", "specVersion", "fromVolume", "toVolume", "frozen", "consumption", "handedTo", "manifest_version")
_FROZEN_KEYS = ("digestKeys", "rng", "params", "baselineDigest", "proxyMetrics", "sampling")
_CHECKED_APART = {"rng": Rng().model_dump(), "spec_version": 1}


def read_manifest(path: PathLike) -> dict[str, Any]:
    """Raises only if the file cannot be checked at all. The hard checks report every other problem."""
    data = read_json(path)
    try:
        check_version("manifest_version", data.get("manifest_version", 1), MANIFEST_VERSION)
        if not isinstance(data.get("frozen"), dict):
            raise SpecError("not a manifest: it needs `frozen`, an object. `workbench freeze` writes one")
        for prefix, given, known in (("", data, _KEYS), ("frozen: ", data["frozen"], _FROZEN_KEYS)):
            if strange := [key for key in given if key not in known]:
                raise SpecError(prefix + unknown("key", strange[0], known))
        if not isinstance(data.get("spec"), str) or not data["spec"]:
            raise SpecError(f"spec: must be the path of a spec or its id, not {brief(data.get('spec'))}")
    except SpecError as error:
        raise SpecError(f"{path}: {error}") from None
    return data


def located(manifest: PathLike, written: str) -> Path:
    """Where a path that is written in a manifest leads. Either kind of slash will do."""
    return Path(os.path.normpath(as_path(manifest).resolve().parent / written.replace("\\", "/")))


def read_cards_spec(data: Mapping[str, Any], source: PathLike) -> CardsSpec:
    if data.get("game", "cards") != "cards":
        raise SpecError(f"{source}: game: a manifest freezes a spec of cards, not of {brief(data['game'])}")
    return CardsSpec.from_data(data, str(source))


def playable(written: Mapping[str, Any], source: PathLike) -> CardsSpec:
    """The spec without its generator and version, so that a wrong one fails its hard check instead of the loading."""
    return read_cards_spec({key: value for key, value in written.items() if key not in _CHECKED_APART}, source)


def spec_file_of(manifest: PathLike, name: str) -> Path:
    """The file of a manifest's `spec`. That is a path or, in the design's own manifest, the spec's id."""
    path = located(manifest, name)
    if os.path.isfile(path) or path.suffix.lower() == ".json":  # noqa: PTH113 (Path.is_file raises for a long name)
        return path
    beside = as_path(manifest).resolve().parent
    root = workspace(beside)
    for files in (json_files(beside), [*json_files(root), *json_files(root / "specs", "**/*.json")]):
        if found := _with_id(name, files):
            return found
    places = ", ".join(map(str, dict.fromkeys([beside, root, root / "specs"])))
    raise SpecError(
        f"{name!r} is neither a file nor the id of a spec in {places}. "
        "Put the spec's file beside the manifest, or give its path"
    )


def _with_id(name: str, files: list[Path]) -> Path | None:
    """The file with this id. Identical copies count as one. If none has it and some file is unreadable, it raises."""
    found, unreadable = {}, []
    for file in filter(Path.is_file, files):
        try:
            data = read_json(file)
        except SpecError as error:
            unreadable.append(error)
            continue
        if data.get("id") == name and data.get("game", "cards") == "cards" and "cards" in data:
            found[file] = data
    if unreadable and not found:
        raise SpecError(f"no spec that can be read has the id {name!r}. {unreadable[0]}")
    played = [(playable(data, file).hash, *starmap(data.get, _CHECKED_APART.items())) for file, data in found.items()]
    if any(other != played[0] for other in played):
        raise SpecError(
            f"specs that differ share the id {name!r}: {', '.join(map(str, found))}. "
            "Give the others ids of their own, or give the path of one"
        )
    return next(iter(found), None)


def frozen_from(spec: CardsSpec) -> dict[str, Any]:
    """What a manifest of this spec holds under `frozen`."""
    baseline = digest(spec)
    return {
        "digestKeys": list(json.loads(baseline)),
        "rng": spec.rng.model_dump(),
        "params": dict(sorted(spec.params.model_dump().items())),
        "baselineDigest": baseline,
        "proxyMetrics": [
            {"name": name, "unit": unit, "relativeOnly": True, "tolerancePermille": tolerance}
            for name, (unit, tolerance) in PROXIES.items()
        ],
        "sampling": SAMPLING._asdict(),
    }
