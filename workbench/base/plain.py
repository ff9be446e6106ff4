"""Python values as plain JSON data."""

import hashlib
import random
from collections import deque
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    """A copy made of dicts, lists, text and numbers. What has no such form is left as it is."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, list | tuple | deque):
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted(map(plain, value), key=lambda item: (0, item) if isinstance(item, int) else (1, repr(item)))
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, np.void) and value.dtype.names:
        return {name: plain(value[name]) for name in value.dtype.names}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, random.Random):
        # Its state is 625 numbers, and a snapshot only has to tell one state from another.
        return hashlib.sha256(np.array(value.getstate()[1], "<u4").tobytes()).hexdigest()[:12]
    if isinstance(value, np.random.Generator):
        return hashlib.sha256(repr(plain(value.bit_generator.state)).encode()).hexdigest()[:12]
    if is_dataclass(value) and not hasattr(value, "__dict__"):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "__dict__") and not callable(value):
        return plain(vars(value))
    return value
