"""Parsing JSON with no leniency: a repeated key, NaN or deep nesting is refused, by line and column."""

import json
import re
from typing import Any, NoReturn

import numpy as np

from workbench.base.collector import collector_paused

MAX_NESTING = 64

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_STRINGS = re.compile(rf'(?:(?:{_STRING}|".*+)[^"\[\]{{}}]*+)++', re.DOTALL)
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff"), bytes(set(range(256)) - set(b"[{]}"))
"""For `translate`: 1 for a bracket that opens, -1 for one that closes, and nothing else."""
_TOKEN = re.compile(rf"(?P<string>{_STRING})(?P<colon>\s*:)?|[\[\]{{}}]|NaN|-?Infinity")


class _Lenient(Exception):
    """Something that Python's parser lets through. It does not say where, so the text is then searched."""


def parse(text: str) -> Any:
    """The value in `text`. A ValueError says what is wrong, and where."""
    try:
        steps = np.frombuffer(_STRINGS.sub("", text).encode("ascii", "ignore").translate(*_STEPS), np.int8)
        if steps.cumsum(dtype=np.int32).max(initial=0) > MAX_NESTING:
            raise _Lenient
        with collector_paused():
            return json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_refuse)
    except json.JSONDecodeError as error:
        position, problem = error.pos, f"not valid JSON: {error.msg}"
    except _Lenient:
        position, problem = _first_fault(text)
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    raise ValueError(f"line {line}, column {column}: {problem}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        raise _Lenient
    return data


def _refuse(_: str) -> NoReturn:
    raise _Lenient


def _first_fault(text: str) -> tuple[int, str]:
    open_keys: list[set[str]] = [set()]
    key = ""
    for token in _TOKEN.finditer(text):
        if token["colon"]:
            key = _unescaped(token["string"])
            if key in open_keys[-1]:
                return token.start(), f"the key {key!r} is given twice in one object. Keep one"
            open_keys[-1].add(key)
        elif token[0] in ("[", "{"):
            if len(open_keys) > MAX_NESTING:
                return token.start(), f"the JSON is nested too deeply. The limit is {MAX_NESTING} levels"
            open_keys.append(set())
        elif token[0] in ("]", "}"):
            del open_keys[max(len(open_keys) - 1, 1) :]
        elif not token["string"]:
            problem = f"{token[0]} is not allowed. Give a finite number"
            return token.start(), f"{key}: {problem}" if key else problem
    return 0, "not valid JSON"


def _unescaped(string: str) -> str:
    try:
        return str(json.loads(string))
    except ValueError:
        return string
