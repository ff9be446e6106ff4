"""Metrics that a saved target or report may name, and that their game has since replaced."""

from collections.abc import Mapping
from typing import Any

from workbench.spec.target import Target

_REPLACED = {"cards": {"turn": "lastTurn"}}


def current_metric(game: object, name: Any) -> Any:
    return _REPLACED.get(game, {}).get(name, name) if isinstance(game, str) and isinstance(name, str) else name


def with_current_targets(game: object, data: Mapping[str, Any]) -> Mapping[str, Any]:
    """A spec's data. What is malformed is left for validation to refuse."""

    def current(target: Any) -> Any:
        if isinstance(target, Target) and (name := current_metric(game, target.metric)) != target.metric:
            return target.model_copy(update={"metric": name})
        if isinstance(target, Mapping) and "metric" in target:
            return {**target, "metric": current_metric(game, target["metric"])}
        return target

    if str(game) not in _REPLACED or not isinstance(targets := data.get("targets"), list | tuple):
        return data
    return {**data, "targets": type(targets)(map(current, targets))}
