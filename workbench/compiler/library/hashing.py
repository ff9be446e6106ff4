"""A key's hash. It is not Python's, but equal keys have the same one. It also runs as Python, for constants."""

import dataclasses
from enum import Enum
from types import FunctionType
from typing import Any

import numpy as np
from pydantic import BaseModel

from workbench.compiler.primitives import code_of, float_word, mixed, native
from workbench.compiler.refusals import CannotCompile, is_generated

_WHOLE = (int, np.int64, np.bool_)
_POSITIVE = 2**63 - 1


def key_code(key: Any) -> int:
    """Never negative, and with every bit mixed."""
    return mixed(hash_of(key), 1) & _POSITIVE


@native("hash_of")
def hash_of(key: Any) -> int:
    check_key(type(key))
    hash(key)
    return hash_by_type(key)


def hash_by_type(key: Any) -> int:
    if isinstance(key, str):
        return code_of(key)
    if isinstance(key, _WHOLE):
        return int(key)
    if isinstance(key, float):
        if key != key:
            raise ValueError("NaN is a key only by its identity")
        return int(key) if -(2.0**63) <= key < 2.0**63 and key % 1 == 0 else float_word(key)
    code = 1
    if isinstance(key, tuple):
        for item in key:
            code = mixed(code, hash_of(item))
    elif isinstance(key, frozenset):
        for item_code in codes_in(key):
            code ^= item_code
    else:
        code = hash_of_object(key)
    return code


@native("codes_in")
def codes_in(members: Any) -> list[int]:
    return list(map(key_code, members))


@native("hash_of_object")
def hash_of_object(key: Any) -> int:
    """Python's goes by the address, which differs between processes. A name will do for a constant."""
    if (names := hashed_fields(type(key))) is not None:
        return hash_of(tuple(getattr(key, name) for name in names))
    name = key.name if isinstance(key, Enum) else getattr(key, "id" if isinstance(key, BaseModel) else "__name__", "")
    return code_of(name) if isinstance(name, str) else 0


def hashed_fields(source: type) -> list[str] | None:
    """Of a dataclass whose hash is made from its fields."""
    if not is_generated(source.__hash__):
        return None
    owner = next(base for base in source.__mro__ if "__hash__" in vars(base))
    return [each.name for each in dataclasses.fields(owner) if (each.compare if each.hash is None else each.hash)]


def is_own_method(source: type, name: str) -> bool:
    """Written by hand, so that nothing is known of what it does."""
    method = getattr(source, name, None) if source is not type else None
    if not isinstance(method, FunctionType) or hasattr(source, "stands_for") or is_generated(method):
        return False
    return method.__module__.partition(".")[0] not in ("enum", "pydantic")


def check_key(source: type) -> None:
    is_known = not any(is_own_method(source, name) for name in ("__eq__", "__hash__"))
    owner = next(base for base in source.__mro__ if "__eq__" in vars(base))
    if not is_known or (issubclass(owner, np.generic) and owner not in (np.int64, np.float64, np.bool_)):
        raise CannotCompile(f"{source.__name__} has an == or a hash of its own, and is used as a key")
    if is_generated(source.__hash__) and not is_generated(source.__setattr__):
        raise CannotCompile(f"{source.__name__} is used as a key, and can change: make it frozen")
