"""A policy as JSON data: numbers and names, and no code."""

import base64
from dataclasses import fields
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from workbench.learning.encoding import Encoding
from workbench.learning.gradient import aligned_copy
from workbench.learning.inputs import BIT, CODE, LINE, REAL
from workbench.learning.network import REMEMBERED, WIDTH
from workbench.learning.policy import Policy
from workbench.state.fields import MOST_PLAYERS

_ENCODING, _REST = TypeAdapter(Encoding), TypeAdapter(tuple[float, float, tuple[str, ...]])
_LARGEST = 2**31 - 1


def policy_data(policy: Policy) -> dict[str, Any]:
    encoding = {each.name: getattr(policy.encoding, each.name) for each in fields(Encoding) if each.init}
    return {
        "encoding": encoding | {"features": list(map(list, policy.encoding.features))},
        "lead_weight": policy.lead_weight,
        "sharpness": policy.sharpness,
        "banned": policy.banned,
        "weights": base64.b64encode(policy.weights.astype("<f4").tobytes()).decode(),
    }


def policy_from(data: dict[str, Any]) -> Policy:
    """It raises ValueError for any that a kernel could not safely read."""
    e = _ENCODING.validate_python(data["encoding"])
    if not (1 <= e.players <= MOST_PLAYERS and 0 <= e.window <= REMEMBERED):
        raise ValueError("its seats or its memory of moves are out of range")
    for each in e.features:
        is_sound = {CODE: each.detail > 0, BIT: 0 <= each.item < 64, REAL: abs(each.detail) < 64}.get(each.how, True)
        is_small = max(abs(each.low), abs(each.high), abs(each.detail)) <= _LARGEST and 0 <= each.how <= LINE
        if not (is_sound and is_small and each.low <= each.usual <= each.high):
            raise ValueError(f"its input {each.name!r} is out of range")
    weights = np.frombuffer(base64.b64decode(data["weights"], validate=True), "<f4")
    if len(weights) != e.first_rows[-1] * WIDTH or not np.isfinite(weights).all():
        raise ValueError("its weights do not fit its inputs")
    rest = _REST.validate_python((data["lead_weight"], data["sharpness"], data["banned"]))
    return Policy(e, aligned_copy(weights.reshape(-1, WIDTH)), *rest)
