"""Logging a tool's finding once: a tool that another calls is a part of that one's work."""

import inspect
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from workbench.base.errors import brief
from workbench.base.words import listed
from workbench.spec.model import Spec
from workbench.tools.history import log

Arguments = ParamSpec("Arguments")
Found = TypeVar("Found")

_LONGEST_ARGUMENT = 200  # chosen
_named: ContextVar[dict[str, Spec] | None] = ContextVar("specs named in the running tool", default=None)


def keep(spec: Spec) -> None:
    """A result is about to give this spec's hash, which must lead back to it."""
    if (named := _named.get()) is None:
        log.write([spec])
    elif log.is_on():
        named.setdefault(spec.hash, spec)


@contextmanager
def unlogged() -> Iterator[dict[str, Spec]]:
    """No tool is logged meanwhile. It gives the specs that their results name, by hash."""
    named: dict[str, Spec] = {}
    token = _named.set(named)
    try:
        yield named
    finally:
        _named.reset(token)


def logged(tool: Callable[Arguments, Found]) -> Callable[Arguments, Found]:
    """For a function that returns a `Result`."""

    @wraps(tool)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Found:
        if _named.get() is not None or not log.is_on():
            return tool(*arguments, **options)
        with unlogged() as named:
            result = tool(*arguments, **options)
            _log(tool, inspect.signature(tool).bind(*arguments, **options), result, named)
        return result

    return run


def _log(tool: Callable[..., Any], call: inspect.BoundArguments, result: Any, named: Mapping[str, Spec]) -> None:
    given, sources = _specs_in(call.arguments.values()), result.provenance
    played = [named[source.spec_hash] for source in sources if source.spec_hash in named]
    specs: dict[str, Spec] = {}
    for spec in [*given, *_specs_in([getattr(result, "spec", None)]), *played]:
        specs.setdefault(spec.hash, spec)

    def entry() -> dict[str, Any]:
        texts = {
            "tool": tool.__name__,
            "finding": result.finding,
            "specs": json.dumps(list(specs)),
            "rules": _joined(source.rules for source in sources),
            "bot": _joined(f"{source.bot} {source.bot_code}".strip() for source in sources),
            "tried": _joined([*_changes(given or played), *_settings(call)]),
        }
        return {"when": time.time()} | {key: text.encode(errors="replace").decode() for key, text in texts.items()}

    log.write(specs.values(), entry)


def _specs_in(values: Iterable[Any]) -> list[Spec]:
    """Some tools take a list or a dict of them."""
    groups = (
        each.values() if isinstance(each, dict) else each if type(each) in (list, tuple) else [each] for each in values
    )
    return [spec for group in groups for spec in group if isinstance(spec, Spec)]


def _changes(specs: list[Spec]) -> Iterator[str]:
    """The first spec's id, and how each of the others differs from it."""
    for spec in specs:
        differences = specs[0].differences(spec).items() if spec is not specs[0] else ()
        changes = listed(f"{path} {brief(old)} → {brief(new)}" for path, (old, new) in differences)
        yield f"{spec.id} ({changes})" if changes else spec.id


def _settings(call: inspect.BoundArguments) -> Iterator[str]:
    """The other arguments that were given, where they are plain enough to read."""
    for name, value in call.arguments.items():
        default = call.signature.parameters[name].default
        if name in ("bot", "workers") or value is default or _specs_in([value]):
            continue
        if isinstance(value, str | int | float | range | list | tuple | dict | Path) and repr(value) != repr(default):
            text = repr(os.fspath(value) if isinstance(value, Path) else value)
            yield f"{name}={text if len(text) <= _LONGEST_ARGUMENT else text[:_LONGEST_ARGUMENT] + '...'}"


def _joined(texts: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(filter(None, texts)))
