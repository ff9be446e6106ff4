"""Write the JSON Schema of a spec's game, for text editors and other tools."""

import argparse
import json
from pathlib import Path

import workbench as wb
from workbench.cli.options import SPEC_HELP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", help=SPEC_HELP)
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default it is printed")


def run(options: argparse.Namespace) -> int:
    from workbench.base.json_files import write_json
    from workbench.spec.schema import schema_of

    schema = schema_of(type(wb.load(options.spec)))
    print(f"Wrote {write_json(options.out, schema)}" if options.out else json.dumps(schema, indent=2))
    return 0
