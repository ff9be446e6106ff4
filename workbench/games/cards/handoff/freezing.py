"""Freezing a spec: writing a manifest that passes its own hard checks."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from workbench.base.json_files import read_json, write_json
from workbench.base.paths import PathLike, as_path, path_from
from workbench.games.cards.handoff.hard_checks import hard_checks
from workbench.games.cards.handoff.manifest import frozen_from, read_cards_spec, read_manifest, spec_file_of
from workbench.games.cards.spec import CardsSpec
from workbench.kit import SpecError, brief


def freeze(
    spec_file: PathLike,
    path: PathLike | None = None,
    *,
    consumption: Mapping[str, PathLike] | None = None,
    handed_to: Iterable[str] | None = None,
    replace: bool = False,
) -> Path:
    """Write the manifest of a saved spec, by default beside it as NAME.manifest.json.

    `consumption` maps each consumer's name to its file, and `handed_to` lists the uses. With `replace`, a manifest
    that is there already is frozen anew, and keeps its form, volumes, tolerances, sampling, consumers and uses.
    """
    if not isinstance(spec_file, str | os.PathLike):
        raise SpecError(f"a manifest names its spec's file: give a path, as spec.save returns, not {brief(spec_file)}")
    spec = read_cards_spec(read_json(spec_file), spec_file)
    if not spec.strategy:
        raise SpecError(f"{spec_file}: strategy: is empty, so a baseline digest would freeze no move. Add a script")
    path = as_path(spec_file).with_suffix(".manifest.json") if path is None else as_path(path)
    if path.exists() and not replace:
        raise SpecError(f"{path}: exists, and others may rely on it. To freeze it anew, pass --replace or replace=True")
    old = read_manifest(path) if path.exists() else {"frozen": {}}
    kept = {key: old["frozen"][key] for key in ("proxyMetrics", "sampling") if key in old["frozen"]}
    if isinstance(old["frozen"].get("params"), list):
        kept["params"] = sorted(spec.params.model_dump())
    data = {
        "spec": spec.id if old.get("spec") == spec.id and _leads_to(path, spec) else path_from(path, spec_file),
        "specVersion": spec.spec_version,
        "fromVolume": old.get("fromVolume", 1),
        "toVolume": old.get("toVolume", 2),
        "frozen": frozen_from(spec) | kept,
        "consumption": old.get("consumption", {}),
        "handedTo": old.get("handedTo", []),
    }
    if consumption is not None:
        if not isinstance(consumption, Mapping):
            raise SpecError(f'consumption: must be a dict such as {{"page": "fight.html"}}, not {brief(consumption)}')
        data["consumption"] = {name: path_from(path, file) for name, file in consumption.items()}
    if handed_to is not None:
        data["handedTo"] = [handed_to] if isinstance(handed_to, str) else list(handed_to)
    problems = [line for lines in hard_checks(data, path, spec.to_data(), spec).values() for line in lines]
    if problems:
        raise SpecError("\n  ".join([f"{path}: not written, as it would fail its own checks", *problems]))
    return write_json(path, data)


def _leads_to(manifest: Path, spec: CardsSpec) -> bool:
    """Whether the spec's id alone would let a check find it."""
    try:
        file = spec_file_of(manifest, spec.id)
        return read_cards_spec(read_json(file), file).hash == spec.hash
    except SpecError:
        return False
