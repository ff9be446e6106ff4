"""The `workbench` command. It exits with 1 for a failed check, 2 for bad input, 130 if interrupted."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

import workbench as wb
from workbench.core.errors import SpecError

# Each is a module here: its docstring is the help, and it has `add_arguments` and `run`.
_TAKE_ANY_GAME = ("simulate", "compare", "check", "edit", "table", "schema", "vectors")
_COMMANDS = ("lab", *_TAKE_ANY_GAME, "export", "refresh", "freeze", "page")


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, extra = parser.parse_known_args(argv)
    if extra and options.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    options.extra = extra
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        for path in options.game:
            wb.load_game(path)
        return int(options.run(options))
    except SpecError as error:
        print(f"workbench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("workbench: interrupted", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="workbench", description="Balance a game beside its code.")
    parser.set_defaults(game=[])
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    for name in _COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
        if name in _TAKE_ANY_GAME:
            about = "run a Python file that defines a game of your own; its name then works as a spec"
            command.add_argument("--game", action="append", default=[], metavar="FILE", help=about)
    return parser
