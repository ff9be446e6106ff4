"""Records: states and numbers of a fixed size, whose fields compiled rules read and write as attributes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

Record = Any
"""One value of a `record` type. A kernel gets it by pointer, so its changes are the caller's."""

_KINDS = {int: np.int64, float: np.float64}


def record(fields: Mapping[str, Any]) -> np.dtype[Any]:
    """A record type, such as `record({"turn banked": int, "speed": float, "hand": (np.uint8, 16)})`.

    A key may name several fields. A type is `int`, `float`, a NumPy type or another record. A shape makes an array.
    """
    listed = []
    for names, kind in fields.items():
        kind, *shape = kind if isinstance(kind, tuple) else (kind,)
        listed += [(name, _KINDS.get(kind, kind), *shape) for name in names.split()]
    return np.dtype((np.record, np.dtype(listed, align=True)))


def blank(kind: np.dtype[Any]) -> Record:
    """A record of that type, with every field 0."""
    return np.zeros(1, kind)[0]
