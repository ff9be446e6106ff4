"""Write golden test vectors, for a port of a game to check itself against."""

import argparse
from pathlib import Path

import workbench as wb
from workbench.base.errors import SpecError
from workbench.cli.options import SPEC_HELP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("specs", nargs="*", metavar="SPEC", help=f"{SPEC_HELP}; by default the same specs as check")
    parser.add_argument("--out", type=Path, metavar="DIR", help="by default the workspace's exports/vectors")


def run(options: argparse.Namespace) -> int:
    from workbench.base.json_files import read_json, write_json
    from workbench.base.paths import shipped
    from workbench.checks.inventory import spec_folders, specs_in
    from workbench.checks.saved_files import vectors_folder
    from workbench.checks.vectors import are_vectors, game_vectors, generator_vectors

    folder, specs = options.out or vectors_folder(), {}
    sources = options.specs or [path for place in spec_folders() for path in specs_in(place)]
    if not sources:
        print("The workspace has no specs, so these are the vectors of the shipped ones.")
    for source in sources or specs_in(shipped("specs")):
        path = folder / f"{Path(source).stem}.json"
        if path in specs or path.stem == "generator":
            raise SpecError(f"{source}: its vectors would share the file {path} with others. Rename the spec's file")
        specs[path] = wb.load(source)
    files = {folder / "generator.json": generator_vectors()} | {path: game_vectors(s) for path, s in specs.items()}
    for path in files:
        if path.exists() and not are_vectors(read_json(path)):
            raise SpecError(f"{path}: exists and holds no vectors, so nothing was written. Choose another --out")
    for path, data in files.items():
        steps = sum(len(run["steps"]) for run in data["runs"])
        print(f"Wrote {write_json(path, data)}: {len(data['runs'])} runs, {steps} steps")
    return 0
