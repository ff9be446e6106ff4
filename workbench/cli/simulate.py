"""Play many seeds and summarise them."""

import argparse
from typing import Any

import workbench as wb
from workbench.cli.options import add_runs, add_spec, edited, named_spec, reporting_part, seeds, write_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_spec(parser)
    add_runs(parser)


def run(options: argparse.Namespace) -> int:
    import pandas as pd

    from workbench.stats.moments import Moments
    from workbench.tools.common.cautions import few_runs
    from workbench.tools.common.provenance import Provenance

    def report(runs: Any) -> None:
        numbers = pd.get_dummies(runs.drop(columns="seed"), prefix_sep="=")
        summary = pd.DataFrame({name: column.astype(float).describe() for name, column in numbers.items()}).T
        print(f"{len(runs):,} runs: {Provenance.from_attrs(runs.attrs)}")
        print(summary.drop(columns="count").to_string(float_format="{:.6g}".format))
        quantities = {name: Moments.of(column.to_numpy()) for name, column in numbers.items() if column.dtype != bool}
        few = [name for name, found in quantities.items() if found.rests_on_few_runs]
        for note in [*runs.attrs["notes"], *([few_runs(few)] if few else [])]:
            print(note)
        write_results(options, runs)

    spec = edited(named_spec(options), options)
    with reporting_part(report):
        report(wb.simulate(spec, seeds(options), options.bot, options.workers))
    return 0
