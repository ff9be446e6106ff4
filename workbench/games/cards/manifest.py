"""The manifest: a file that freezes what other teams build on. Its paths are relative to its own folder."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.core.errors import SpecError, brief, unknown
from workbench.core.files import PathLike, as_path, check_version, read_json
from workbench.games.cards.contract import digest
from workbench.games.cards.proxies import PROXIES, SAMPLING
from workbench.games.cards.spec import CardsSpec

MANIFEST_VERSION = 1

# The design's keys hold no version of their own, so a file without `manifest_version` is of version 1.
_KEYS = ("spec", "specVersion", "fromVolume", "toVolume", "frozen", "consumption", "handedTo", "manifest_version")
_FROZEN_KEYS = ("digestKeys", "rng", "params", "baselineDigest", "proxyMetrics", "sampling")


def read_manifest(path: PathLike) -> dict[str, Any]:
    """Refuses only what leaves nothing to check. Whatever else is wrong is for the hard checks to name."""
    data = read_json(path)
    try:
        check_version("manifest_version", data.get("manifest_version", 1), MANIFEST_VERSION)
        if not isinstance(data.get("frozen"), dict):
            raise SpecError("not a manifest: it needs `frozen`, an object. `workbench freeze` writes one")
        for prefix, given, known in (("", data, _KEYS), ("frozen: ", data["frozen"], _FROZEN_KEYS)):
            if strange := [key for key in given if key not in known]:
                raise SpecError(prefix + unknown("key", strange[0], known))
        if not isinstance(data.get("spec"), str) or not data["spec"]:
            raise SpecError(f"spec: must be the path of a spec, not {brief(data.get('spec'))}")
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
