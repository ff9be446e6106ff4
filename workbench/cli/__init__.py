"""The `workbench` command. It exits with 1 for a failed check, 2 for bad input, 130 if interrupted."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec

import workbench as wb
from workbench.core.errors import SpecError

# Each is a module here: its docstring is the help, and it has `add_arguments` and `run`.
_COMMANDS = (
    *("lab", "simulate", "compare", "check"),
    *("edit", "table", "schema"),
    *("export", "refresh", "freeze", "page", "vectors"),
)


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, extra = parser.parse_known_args(argv)
    if extra and options.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    options.extra = extra
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    options.game = [*options.game, *options.game_after]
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
    _add_game(parser, "game")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    for name in _COMMANDS:
        if not find_spec(f"{__name__}.{name}"):
            continue
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
        _add_game(command, "game_after")
    return parser


def _add_game(parser: argparse.ArgumentParser, dest: str) -> None:
    about = "run a Python file that defines a game of your own; its name then works as a spec"
    parser.add_argument("--game", action="append", default=[], dest=dest, metavar="FILE", help=about)
