"""Checking a manifest: ten hard checks, and a soft one of how far the proxy metrics move between seed pools."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from workbench.base.json_files import read_json
from workbench.base.paths import PathLike
from workbench.games.cards.handoff.manifest import frozen_from, located, playable, read_manifest, spec_file_of
from workbench.games.cards.handoff.page import spec_in_page
from workbench.games.cards.handoff.proxies import PROXIES, Sampling, SeedPool
from workbench.games.cards.handoff.soft_check import Pools, Spread, pools_of, spreads
from workbench.games.cards.spec import CardsSpec
from workbench.kit import SpecError, unknown
from workbench.spec.changes import changes_in_words

_MOST_SAMPLED = 10_000
_ABSENT = object()


@dataclass(frozen=True, repr=False)
class ManifestCheck:
    """`checks` maps each hard check to the differences that it found, and `spreads` each metric to its values."""

    spec: CardsSpec
    checks: dict[str, list[str]]
    spreads: dict[str, Spread]
    pools: dict[str, Pools]
    stale_pages: list[str]
    notes: list[str]

    @property
    def passed(self) -> bool:
        """Whether every hard check passed. A warning never fails."""
        return not self.failures

    @property
    def failures(self) -> list[str]:
        """A line for each failed check: its name, then its differences."""
        return [f"{name}: {'; '.join(lines)}" for name, lines in self.checks.items() if lines]

    @property
    def warnings(self) -> list[str]:
        """A line for each metric that spreads beyond its tolerance, and for each page that carries another spec."""
        return [f"{name}: {spread}" for name, spread in self.spreads.items() if not spread.is_steady] + self.stale_pages

    def __repr__(self) -> str:
        lines = [f"{len(self.checks) - len(self.failures)} of {len(self.checks)} hard checks pass.", *self.notes]
        for name, differences in self.checks.items():
            lines += [f"  {'FAIL' if differences else 'ok':4}  {name}", *(f"          {d}" for d in differences)]
        lines += [f"  warn  {line}" for line in self.stale_pages]
        if not self.spreads:
            return "\n".join([*lines, "The soft check needs valid sampling and tolerances, and was not run."])
        steady = sum(spread.is_steady for spread in self.spreads.values())
        lines.append(f"{steady} of {len(self.spreads)} proxy metrics hold steady.")
        for pools in dict.fromkeys(self.pools.values()):
            lines.append(f"  On {pools.about} ({pools.origin}):")
            lines += [
                f"  {'ok' if spread.is_steady else 'warn':4}  {name}: {spread}"
                for name, spread in self.spreads.items()
                if self.pools[name] == pools
            ]
        return "\n".join(lines)


def check_manifest(path: PathLike) -> ManifestCheck:
    """Compare a manifest with its spec and its consumers. A file that cannot be read as either raises `SpecError`."""
    manifest = read_manifest(path)
    try:
        file = spec_file_of(path, manifest["spec"])
        written = read_json(file)
        spec = playable(written, file)
    except SpecError as error:
        raise SpecError(f"{path}: spec: {error}") from None
    checks, frozen, notes = hard_checks(manifest, path, written, spec), manifest["frozen"], []
    if file != located(path, manifest["spec"]):
        notes.append(f"The spec {spec.id!r} is {file}.")
    if isinstance(frozen.get("params"), list):
        notes.append("params freezes the keys, and not their values.")
    stale = [] if checks["consumptionExists"] else list(_stale_pages(spec, manifest["consumption"], path))
    if checks["proxyHasTolerance"] or checks["samplingIntegers"]:
        return ManifestCheck(spec, checks, {}, {}, stale, notes)
    pools = {name: pools_of(name, Sampling(**frozen["sampling"])) for name in PROXIES}
    if caution := SeedPool.standard(spec, Sampling(**frozen["sampling"])).margin_and_caution[1]:
        notes.append(caution)
    return ManifestCheck(spec, checks, spreads(spec, frozen), pools, stale, notes)


def hard_checks(
    manifest: Mapping[str, Any], path: PathLike, written: Mapping[str, Any], spec: CardsSpec
) -> dict[str, list[str]]:
    """Each check's differences. `written` is the spec as its file has it."""
    now = frozen_from(spec)
    frozen = dict.fromkeys(now, _ABSENT) | manifest["frozen"]
    version, rng = manifest.get("specVersion", _ABSENT), written.get("rng", {})
    found = {
        "specVersion": _as_played("specVersion", version, written.get("spec_version", 1), spec.spec_version),
        "digestKeys": _keys("digestKeys", frozen["digestKeys"], now["digestKeys"], "the digest"),
        "rng": _as_played("rng", frozen["rng"], now["rng"] | rng if isinstance(rng, dict) else rng, now["rng"]),
        "params": _params(frozen["params"], now["params"]),
        "baselineDigest": _baseline(frozen["baselineDigest"], now["baselineDigest"]),
        "proxyRelativeOnly": _relative_only(frozen["proxyMetrics"]),
        "proxyHasTolerance": _tolerances(frozen["proxyMetrics"]),
        "samplingIntegers": _sampling(frozen["sampling"]),
        "consumptionExists": _consumers(manifest.get("consumption", _ABSENT), path),
        "handedToNonEmpty": _uses(manifest.get("handedTo", _ABSENT)),
    }
    return {name: list(lines) for name, lines in found.items()}


def _stale_pages(spec: CardsSpec, consumption: Mapping[str, str], manifest: PathLike) -> Iterator[str]:
    """Warn of pages made from another spec. This catches edits to cards, which the manifest itself does not hold."""
    for name, written in consumption.items():
        carried = spec_in_page(located(manifest, written))
        if carried is not None and (changes := changes_in_words(carried, spec.change({"targets": []}))):
            yield f"consumption.{name}: carries another spec: {'; '.join(changes)}"


def _as_text(value: Any) -> str:
    return "nothing" if value is _ABSENT else json.dumps(value, ensure_ascii=False, default=repr)


def _must(field: str, wanted: str, value: Any) -> str:
    return f"{field}: must be {wanted}, but is {'missing' if value is _ABSENT else _as_text(value)}"


def _differences(field: str, frozen: Any, now: Any, then: str = "now") -> Iterator[str]:
    if isinstance(frozen, dict) and isinstance(now, dict):
        for key in now | frozen:
            yield from _differences(f"{field}.{key}", frozen.get(key, _ABSENT), now.get(key, _ABSENT), then)
    elif frozen != now or isinstance(frozen, bool) != isinstance(now, bool):
        yield f"{field}: frozen {_as_text(frozen)}, {then} {_as_text(now)}"


def _as_played(field: str, frozen: Any, written: Any, played: Any) -> Iterator[str]:
    """Compare the manifest with the spec's file and, if those agree, with what this release actually plays."""
    yield from list(_differences(field, frozen, written)) or _differences(field, frozen, played, "this release has")


def _keys(field: str, frozen: Any, now: list[str], holder: str) -> Iterator[str]:
    if not isinstance(frozen, list):
        yield _must(field, "a list", frozen)
    elif frozen != now:
        lines = [f"{field}: {_as_text(key)} is frozen, and not in {holder}" for key in frozen if key not in now]
        lines += [f"{field}: {_as_text(key)} is in {holder}, and not frozen" for key in now if key not in frozen]
        yield from lines or _differences(field, frozen, now)


def _params(frozen: Any, now: dict[str, int]) -> Iterator[str]:
    """The design's own manifest has the sorted keys alone. Ours has their values too."""
    if isinstance(frozen, list):
        return _keys("params", frozen, sorted(now), "the spec")
    return _differences("params", frozen, now)


def _baseline(frozen: Any, now: str) -> Iterator[str]:
    try:
        fields = json.loads(frozen) if isinstance(frozen, str) else frozen
    except (ValueError, RecursionError):
        fields = frozen
    lines = list(_differences("baselineDigest", fields, json.loads(now)))
    if not lines and isinstance(frozen, str) and frozen != now:
        lines = [f"baselineDigest: the same values in other bytes: frozen {frozen}, now {now}"]
    yield from lines


def _proxy_rows(metrics: Any) -> list[tuple[str, dict[str, Any]]]:
    """Each metric with its name. Empty unless `metrics` is a list of objects."""
    if isinstance(metrics, list) and all(isinstance(row, dict) for row in metrics):
        return [(str(row.get("name", index)), row) for index, row in enumerate(metrics)]
    return []


def _relative_only(metrics: Any) -> Iterator[str]:
    if not (rows := _proxy_rows(metrics)):
        yield _must("proxyMetrics", "a list of the six metrics", metrics)
    for name, row in rows:
        if (value := row.get("relativeOnly", _ABSENT)) is not True:
            yield _must(f"proxyMetrics.{name}.relativeOnly", "true", value)


def _tolerances(metrics: Any) -> Iterator[str]:
    rows = _proxy_rows(metrics)
    listed = Counter(name for name, _ in rows)
    for name in PROXIES:
        if listed[name] != 1:
            yield f"proxyMetrics.{name}: must be listed once, with its tolerance, but is listed {listed[name]} times"
    for name, row in rows:
        if name not in PROXIES:
            yield f"proxyMetrics: {unknown('metric', name, PROXIES)}"
        elif (unit := row.get("unit", _ABSENT)) != PROXIES[name][0]:
            yield _must(f"proxyMetrics.{name}.unit", _as_text(PROXIES[name][0]), unit)
        if type(value := row.get("tolerancePermille", _ABSENT)) is not int or value < 0:
            yield _must(f"proxyMetrics.{name}.tolerancePermille", "an integer, 0 or more", value)


def _sampling(sampling: Any) -> Iterator[str]:
    if not isinstance(sampling, dict):
        yield _must("sampling", "an object", sampling)
        return
    for key, value in (dict.fromkeys(Sampling._fields, _ABSENT) | sampling).items():
        if key not in Sampling._fields:
            yield f"sampling: {unknown('key', key, Sampling._fields)}"
        elif type(value) is not int or not 1 <= value <= _MOST_SAMPLED:
            yield _must(f"sampling.{key}", f"an integer from 1 to {_MOST_SAMPLED:,}", value)


def _consumers(consumption: Any, manifest: PathLike) -> Iterator[str]:
    if not isinstance(consumption, dict) or not consumption:
        yield _must("consumption", "the name and path of at least one consumer", consumption)
        return
    for name, written in consumption.items():
        if not isinstance(written, str) or not written.strip():
            yield _must(f"consumption.{name}", "a path", written)
        elif not os.path.exists(located(manifest, written)):  # noqa: PTH110 (Path.exists raises for a long name)
            yield f"consumption.{name}: there is no {_as_text(written)}, counted from the manifest's folder"


def _uses(uses: Any) -> Iterator[str]:
    if not isinstance(uses, list) or not uses:
        yield _must("handedTo", "a list of at least one use", uses)
        return
    for index, use in enumerate(uses):
        if not isinstance(use, str) or not use.strip():
            yield _must(f"handedTo.{index}", "some text", use)
