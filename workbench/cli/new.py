"""Start a game of your own: write a commented game file, its tables and a notebook."""

import argparse
import shlex
from pathlib import Path

from workbench.base.errors import SpecError
from workbench.starters.copying import copy_starter, starters, summary_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="of your game, and of its files")
    parser.add_argument("--from", dest="starter", help=f"the game to start from: {', '.join(starters())}")
    parser.add_argument("--into", type=Path, default=Path(), metavar="DIR", help="where to write; by default here")


def run(options: argparse.Namespace) -> int:
    if options.starter is None:
        listed = "".join(f"\n  --from {name:<14} {summary_of(folder)}" for name, folder in starters().items())
        raise SpecError(f"say which game to start from:{listed}")
    game, notebook, *tables = copy_starter(options.starter, options.name, options.into)
    print(f"Wrote {', '.join(map(str, [game, *tables]))} and {notebook}.")
    file = shlex.quote(game.as_posix())
    print(f"To play it:      workbench lab, and open {notebook}")
    print(f"To simulate it:  workbench simulate {options.name} --game {file}")
    print(f"To review it:    workbench audit {options.name} --game {file} --report audit.html")
    return 0
