"""An environment's chance besides `np_random`: its other generators, and what it draws as it is made."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_PLAIN = {type(None), bool, int, float, str, np.ndarray}
# Chosen. They keep the search for generators out of large tables.
_MOST_OBJECTS, _MOST_ITEMS = 500, 64
_making = threading.RLock()


def reseed(generator: Any, seed: int, stream: int = 0) -> Any:
    """In place, since it may be held under several names. Returns its new `state_of`."""
    if not isinstance(generator, np.random.Generator):
        generator.seed((seed + stream) % 2**32)
    elif type(bits := generator.bit_generator) is np.random.PCG64:
        words = {"state": seed, "inc": 1 + 2 * stream}
        seeded: Any = {"bit_generator": "PCG64", "state": words, "has_uint32": 0, "uinteger": 0}
        bits.state = seeded
        return seeded
    else:
        bits.state = type(bits)([seed, stream]).state
    return state_of(generator)


def state_of(generator: Any) -> Any:
    """It can be compared, and differs after a draw."""
    if isinstance(generator, random.Random):
        return generator.getstate()
    if isinstance(generator, np.random.RandomState):
        return [each.tobytes() if isinstance(each, np.ndarray) else each for each in generator.get_state()]
    bits = generator.bit_generator
    return bits.state if type(bits) is np.random.PCG64 else repr(bits.state)


def generators_in(env: Any) -> list[Any]:
    """Those that it holds, in its spaces, wrappers and other objects, less `np_random`."""
    found, waiting, seen = [], [env], {id(env), id(env.np_random), id(env.spec)}
    for holder in islice(waiting, _MOST_OBJECTS):
        if isinstance(holder, dict | list | tuple):
            inside = islice(holder.values() if isinstance(holder, dict) else holder, _MOST_ITEMS)
        else:
            inside = getattr(holder, "__dict__", {}).values()  # type: ignore[assignment]
        for value in inside:
            if type(value) not in _PLAIN and id(value) not in seen:
                seen.add(id(value))
                if _is_generator(value):
                    found.append(value)
                elif not isinstance(value, type | ModuleType | FunctionType):
                    waiting.append(value)
    return found


def shared_generators(env: Any) -> list[Any]:
    """Python's and numpy's own, and any in the environment's classes or their modules."""
    kinds = type(env.unwrapped).__mro__
    members = [member for kind in kinds for member in vars(kind).values()]
    modules = {id(each.__globals__): each.__globals__ for each in members if isinstance(each, FunctionType)}
    candidates = [*members, *(value for names in modules.values() for value in list(names.values()))]
    candidates += [random.seed.__self__, np.random.get_state.__self__]  # type: ignore[attr-defined]
    return list({id(each): each for each in candidates if _is_generator(each)}.values())


def _is_generator(value: Any) -> bool:
    return issubclass(type(value), _GENERATORS) and not isinstance(value, random.SystemRandom)


@contextmanager
def fixed_chance() -> Iterator[None]:
    """Meanwhile the global generators, and each that numpy makes without a seed, give the same numbers every time."""
    entropy, seeds = vars(np.random.bit_generator), count()  # numpy looks up `randbits` there for a new seed
    with _making:
        before = random.getstate(), np.random.get_state(), entropy.get("randbits")
        random.seed(0)
        np.random.seed(0)
        entropy["randbits"] = lambda _: next(seeds)
        try:
            yield
        finally:
            random.setstate(before[0])
            np.random.set_state(before[1])
            entropy["randbits"] = before[2]
