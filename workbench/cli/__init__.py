"""The `workbench` command. It exits with 1 for a failed check, 2 for bad input, 130 if interrupted."""

import argparse
import errno
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import workbench as wb
from workbench.base.errors import SpecError
from workbench.base.paths import as_path
from workbench.cli.jupyter import with_values_joined

# Each is a module here: its docstring is the help, and it has `add_arguments` and `run`.
_TAKE_ANY_GAME = ("simulate", "compare", "audit", "check", "edit", "table", "print", "host", "schema", "vectors")
_COMMANDS = ("lab", "new", *_TAKE_ANY_GAME, "export", "refresh", "freeze", "page")
_MODULES = {"print": "print_cards"}  # a module named `print` would hide the builtin here
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_BROKEN_PIPE = 141  # as a shell reports it


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    words = list(sys.argv[1:] if argv is None else argv)
    if not words:
        parser.print_help(sys.stderr)
        parser.exit(2)
    options, extra = parser.parse_known_args(with_values_joined(words) if words[:1] == ["lab"] else words)
    if extra and options.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    options.extra = extra
    _expand_home(options)
    _print_any_text()
    if argv is None:  # this process is the command, and a warning needs no path or line of code
        warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        if options.command != "check":  # `check` loads games itself, to carry on after one that fails
            for path in options.game:
                wb.load_game(path)
        code = int(options.run(options))
        sys.stdout.flush()
        return code
    except SpecError as error:
        print(f"workbench: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        _drop_output()  # the program that reads our output has exited, as `head` does
        return _BROKEN_PIPE
    except OSError as error:
        if error.filename is None and error.errno in _NO_ROOM:
            _drop_output()
            print(f"workbench: cannot write: {error.strerror}", file=sys.stderr)
            return 2
        if error.filename is None:
            raise
        print(f"workbench: {error.filename}: {error.strerror}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("workbench: interrupted", file=sys.stderr)
        return 130


def _drop_output() -> None:
    """Send standard output nowhere, because Python flushes it again on exit and would print a second error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _expand_home(options: argparse.Namespace) -> None:
    """Shells do not expand the `~` in `--out=~/site`, and those on Windows expand no `~` at all."""

    def expanded(value: object) -> object:
        if isinstance(value, list):
            return [expanded(each) for each in value]
        if isinstance(value, str) and value.startswith(("~/", f"~{os.sep}")):
            return str(as_path(value))
        return as_path(value) if isinstance(value, Path) else value

    vars(options).update({name: expanded(value) for name, value in vars(options).items()})


def _print_any_text() -> None:
    """Files and pipes get UTF-8 whatever the locale, unless PYTHONIOENCODING asks for another encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="workbench", description="Balance a game beside its code.")
    parser.set_defaults(game=[])
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    for name in _COMMANDS:
        module = import_module(f"{__name__}.{_MODULES.get(name, name)}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__, allow_abbrev=False)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
        if name in _TAKE_ANY_GAME:
            about = "run a Python file that defines a game of your own; its name then works as a spec"
            command.add_argument("--game", action="append", default=[], metavar="FILE", help=about)
    return parser
