"""List a spec's tables, print one, or write them as CSV, TSV or XLSX."""

import argparse
from pathlib import Path

import workbench as wb
from workbench.cli.options import SPEC_HELP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", help=SPEC_HELP)
    parser.add_argument("name", nargs="?", help="a table; by default all of them")
    parser.add_argument("--out", type=Path, metavar="FILE", help="a .csv, .tsv or .xlsx file to write")


def run(options: argparse.Namespace) -> int:
    spec = wb.load(options.spec)
    if options.out:
        print(f"Wrote {spec.save_table(options.name, options.out) if options.name else spec.save_tables(options.out)}")
    elif options.name:
        print(spec.table(options.name).to_string(index=False))
    else:
        print("\n".join(f"{name}: {len(spec.get(name))} rows" for name in spec.table_names()))
    return 0
