"""Keeping an edited spec one that can be checked: what the edit left dangling is mended, and what it got wrong refused.

Loading and `Spec.change` do none of this, so that every saved spec opens as it is.
"""

import warnings
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from workbench.base.errors import Fault, Faults, SpecError, listing, unknown
from workbench.game.interface import game_of
from workbench.game.measurables import measurables
from workbench.game.registry import registered
from workbench.game.tool_targets import TOOL_METRICS, tool_metrics
from workbench.spec.model import Spec
from workbench.spec.references import uncovered_in_words
from workbench.spec.target import Target

AnySpec = TypeVar("AnySpec", bound=Spec)

_MOST_SHOWN = 200


@dataclass(frozen=True)
class Mended(Generic[AnySpec]):
    """The new spec, with what was mended, and what was passed over that may have been meant to count."""

    spec: AnySpec
    remarks: list[str]

    def warned(self) -> AnySpec:
        for remark in self.remarks:
            warnings.warn(remark, stacklevel=3)
        return self.spec


def target_fault(spec: Spec, target: Target) -> tuple[str, str] | None:
    """Why `target` cannot be measured, as its field at fault and the reason. Nothing is played."""
    game, field = game_of(spec), "under"
    try:
        variant, field = spec.change(target.under) if target.under else spec, "bot"
        game.check_bot(variant, target.bot)
        field = "tool" if target.tool not in TOOL_METRICS else "given"
        is_share = _column_metrics(variant) if target.tool is None else tool_metrics(variant, target)
    except SpecError as error:
        return field, str(error).removeprefix(f"{spec.id}: ")
    known = [*is_share, *(game.figures(variant) if target.tool is None else ())]
    if target.metric not in known:
        return "metric", unknown("metric", target.metric, (name for name in known if not name.endswith("=none")))
    for key, edge in (("low", target.low), ("high", target.high)):
        if is_share.get(target.metric) and edge is not None and (edge > 1 or (edge < 0 and key == "high")):
            return key, f"must be a share from 0 to 1, such as 0.7 for 70%, not {edge:g}"
    lack = variant._lacks_for(target.metric)
    return ("metric", lack) if lack else None


def _column_metrics(spec: Spec) -> dict[str, bool]:
    return {each.name: each.is_share for each in measurables(game_of(spec).metrics(spec))}


def unmeasurable(spec: Spec) -> dict[str, tuple[str, str]]:
    """The `target_fault` of each target that has one, by id. A spec whose game is not defined yet has none."""
    targets = spec.targets if spec.game in registered() else ()
    return {target.id: fault for target in targets if (fault := target_fault(spec, target))}


def mended(before: Spec, after: AnySpec) -> Mended[AnySpec]:
    """`after`, less the targets that this edit cut loose. Raises SpecError if the edit itself wrote a bad one."""
    try:
        return mended_or_faults(before, after)
    except Faults as error:
        problems = [f"{'.'.join(map(str, place))}: {text}" for place, text in error.faults]
        raise listing(after.id, problems, _MOST_SHOWN) from None


def mended_or_faults(before: Spec, after: AnySpec) -> Mended[AnySpec]:
    """The same, raising `Faults` for a caller that traces them to a sheet."""
    after, remarks = after._refitted(before)
    broken = unmeasurable(after)
    old, new = ({target.id: dict(target) for target in spec.targets} for spec in (before, after))
    written: list[Fault] = [
        (("targets", name, field), text) for name, (field, text) in broken.items() if old.get(name) != new[name]
    ]
    if written:
        raise Faults(written)
    was_broken = unmeasurable(before) if broken else {}
    dropped = _without(after, {name: fault for name, fault in broken.items() if name not in was_broken})
    return Mended(dropped.spec, uncovered_in_words(newly_uncovered(before, after)) + remarks + dropped.remarks)


def newly_uncovered(before: Spec, after: Spec) -> dict[tuple[str, str], list[Any]]:
    """The rows that this edit left with nothing to name them, as `uncovered` gives them."""
    old, new = before._uncovered(), after._uncovered()
    fresh = {key: [name for name in ids if name not in old.get(key, ())] for key, ids in new.items()}
    return {key: ids for key, ids in fresh.items() if ids}


def checkable(spec: AnySpec) -> Mended[AnySpec]:
    """`spec`, less every target that cannot be measured, whatever broke it."""
    return _without(spec, unmeasurable(spec))


def _without(spec: AnySpec, broken: dict[str, tuple[str, str]]) -> Mended[AnySpec]:
    if not broken:
        return Mended(spec, [])
    remarks = [f"targets: dropped {name}, which cannot be measured: {text}" for name, (_, text) in broken.items()]
    return Mended(spec.change({"targets": [target for target in spec.targets if target.id not in broken]}), remarks)
