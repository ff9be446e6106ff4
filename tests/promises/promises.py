"""Holds the package to the lines of docs/promised.txt."""

import ast
from pathlib import Path
from typing import NamedTuple

LIST = Path(__file__).parents[2] / "docs" / "promised.txt"


class Argument(NamedTuple):
    """`position` is None if it must be named, and `default` is None if it must be given."""

    position: int | None
    can_be_named: bool
    default: str | None


def read(path=LIST):
    return path.read_text(encoding="utf-8").splitlines()


def name_of(line):
    return line.partition("(")[0]


def arguments_of(line):
    source = line.removeprefix(name_of(line)).replace("<factory>", "factory")
    found = ast.parse(f"def f{source}: pass").body[0].args
    ordered = found.posonlyargs + found.args
    defaults = [None] * (len(ordered) - len(found.defaults)) + found.defaults + found.kw_defaults
    arguments = {
        each.arg: Argument(n if each in ordered else None, each not in found.posonlyargs, value and ast.unparse(value))
        for n, (each, value) in enumerate(zip(ordered + found.kwonlyargs, defaults, strict=True))
    }
    if found.vararg:
        arguments["*"] = Argument(len(ordered), False, "()")
    if found.kwarg:
        arguments["**"] = Argument(None, True, "{}")
    return arguments


def how_broken(promised, offered):
    """Why a call that fits the line `promised` might not mean the same under the line `offered`. Empty if all do."""
    if ("(" in promised) != ("(" in offered):
        return "is no longer called" if "(" in promised else "must now be called"
    if "(" not in promised:
        return ""
    before, after = arguments_of(promised), arguments_of(offered)
    for name, old in before.items():
        if (new := after.get(name)) is None:
            return f"has lost the argument {name}"
        if old.position is not None and new.position != old.position:
            return f"has moved the argument {name}"
        if old.can_be_named and not new.can_be_named:
            return f"no longer takes {name} by name"
        if old.default is not None and new.default != old.default:
            return f"has changed the default of {name}"
    required = [name for name, new in after.items() if name not in before and new.default is None]
    return f"now requires {required[0]}" if required else ""


def broken(promised, offered):
    """A sentence for each promised line that the offered lines do not keep."""
    today = {name_of(line): line for line in offered}
    causes = {
        line: how_broken(line, today[name_of(line)]) if name_of(line) in today else "is gone" for line in promised
    }
    return [f"{name_of(line)} {cause}" for line, cause in causes.items() if cause]


def grown(promised, offered):
    """The list with today's new lines after it. No line is ever changed or taken out."""
    if found := broken(promised, offered):
        raise SystemExit("Nothing was written, since promises are broken:\n  " + "\n  ".join(found))
    return list(dict.fromkeys([*promised, *offered]))
