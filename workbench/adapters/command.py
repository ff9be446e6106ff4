"""A game that another program plays, such as a headless Godot or Unity build."""

import math
import os
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from textwrap import indent
from typing import Any, ClassVar

from workbench.adapters.numbers_file import NumbersSpec, spec_type_for
from workbench.adapters.program import ExternalProgram, Launch
from workbench.adapters.rows import BadLine, metrics_of, rows_in, store
from workbench.base.errors import SpecError, brief, unknown
from workbench.base.json_files import read_json
from workbench.base.paths import PathLike, as_path
from workbench.game.bot import Bot, WantedBot, given_with
from workbench.game.external import NAME_PREFIX, BatchFailed, ExternalGame
from workbench.game.metrics import Columns, Metric, Runner
from workbench.game.registry import registered
from workbench.kit import Spec

_OUTCOMES = ("won", "win", "winner")
# Chosen: a batch plays for this many times as long as the program takes to start, and for at least these seconds.
_STARTS_A_BATCH, _LEAST_SECONDS = 10, 2.0
_FIRST_BATCH = 20


def from_command(
    argv: Sequence[PathLike],
    numbers: PathLike,
    *,
    metrics: Mapping[str, Metric] | None = None,
    outcome: str | None = None,
    timeout: float = 60,
    watch: Iterable[PathLike] = (),
) -> Spec:
    """A spec that the program `argv` plays. Its parameters are those of the JSON file `numbers`.

    The program finds a job file's path in WORKBENCH_JOB: {"spec": ..., "bot": ..., "seeds": [...], "out": path}.
    It writes to `out` a JSON line a seed, with `seed` and its metrics, and quits.

    `metrics` gives a `kit.Metric` for any key. `outcome` is by default `won`, `win` or `winner`, or else the first. A
    key of `numbers` that a spec needs for itself gains an underscore: `seed_`. Its `targets` become the spec's.
    """
    if isinstance(timeout, bool) or not (isinstance(timeout, Real) and 0 < timeout <= math.inf):
        raise SpecError(f"timeout: must be a number of seconds above 0, not {brief(timeout)}")
    metrics = {} if metrics is None else metrics
    if not (isinstance(metrics, Mapping) and all(isinstance(each, Metric) for each in metrics.values())):
        raise SpecError('metrics: must be like {"winner": kit.Metric("Who won", labels=("red", "blue"))}')
    program = ExternalProgram(argv, float(timeout), [watch] if isinstance(watch, str | os.PathLike) else watch)
    data, stem = read_json(numbers), as_path(numbers).stem[:60]
    if "spec_version" in data and str(data.get("game")).startswith(NAME_PREFIX):
        raise SpecError(
            f"{numbers}: is a saved spec. Give the program's own file here, and then open this with wb.load"
        )
    spec_type = spec_type_for(NAME_PREFIX + stem, data)
    spec = spec_type.from_data({"id": stem}, str(numbers))
    members = {"spec_type": spec_type, "program": program, "described": dict(metrics), "wanted_outcome": outcome}
    # As for a named tuple, the class belongs to the caller: a file that calls this is a game's file.
    type("Command", (Command,), members | {"__module__": sys._getframe(1).f_globals.get("__name__", "__main__")})
    # Its specs keep to this program, even after another is named with the same file.
    spec_type.__pinned_game__ = registered()[spec.game]
    return spec


class Command(ExternalGame):
    program: ClassVar[ExternalProgram]
    described: ClassVar[dict[str, Metric]]
    wanted_outcome: ClassVar[str | None]

    bots: ClassVar[Mapping[str, Bot]] = {"default": Bot("The program's own")}
    outcome = "(the program's)"
    default_runs = 1000

    def __init__(self) -> None:
        self._metrics: dict[str, Metric] = {}
        self._keys: set[str] = set()
        self._last_bot = next(iter(self.bots))
        self._seconds_to_start = math.inf
        self._seconds_a_seed: dict[str, float] = {}

    def metrics(self, spec: NumbersSpec) -> Mapping[str, Metric]:
        """They are learnt from one seed, when they are first needed."""
        if not self._metrics:
            launch = self._launch(spec, self._last_bot, [1])
            try:
                row, problem = dict(rows_in(launch.written, [1])).get(1), ""
            except BadLine as error:
                row, problem = None, str(error)
            if row is None or launch.failure:
                raise self._failed(launch, problem, [1] if row is None else [], 0)
            self._keys, self._metrics = set(row), self._checked(metrics_of(row) | self.described, row)
        return self._metrics

    def _checked(self, metrics: dict[str, Metric], row: Mapping[str, Any]) -> dict[str, Metric]:
        how = 'For text, list its values: metrics={"winner": kit.Metric("Who won", labels=("red", "blue"))}'
        for name in self.described.keys() - row.keys():
            raise SpecError(f"metrics: {unknown('metric', name, row)}")
        if not metrics:
            raise SpecError(f"{self.program}: wrote no number, true or false beside the seed. {how}")
        if self.wanted_outcome is not None and self.wanted_outcome not in metrics:
            raise SpecError(f"outcome: {unknown('metric', self.wanted_outcome, metrics)}")
        if left_out := [name for name in row if name not in metrics]:
            warnings.warn(f"Left out, as they are not numbers: {', '.join(left_out)}. {how}", stacklevel=2)
        return metrics

    def runner(self, spec: NumbersSpec, bot: str) -> Runner:
        metrics = self.metrics(spec)

        def run(columns: Columns) -> None:
            seeds = columns["seed"].tolist()
            launch, problem = self._launch(spec, bot, seeds), ""
            unfilled = {seed: index for index, seed in enumerate(seeds)}
            try:
                for seed, row in rows_in(launch.written, seeds):
                    for name in row.keys() - self._keys:
                        raise BadLine(
                            f"gave {name!r} for seed {seed}, and not on its first run. Every line needs the same "
                            "keys. If the program has changed, call wb.from_command again"
                        )
                    store(row, metrics, columns, unfilled[seed])
                    del unfilled[seed]
            except BadLine as error:
                problem = str(error)
            if launch.failure or problem or unfilled:
                raise self._failed(launch, problem, list(unfilled), min(unfilled.values(), default=len(seeds)))

        return run

    def _launch(self, spec: NumbersSpec, bot: str, seeds: list[int]) -> Launch:
        launch = self.program.launch({"spec": spec.to_numbers(), "bot": str(bot), "seeds": seeds})
        if not launch.failure:
            self._seconds_to_start = min(self._seconds_to_start, launch.seconds)
            # What is within a tenth of the quickest launch may be all start, or all play.
            each = max(launch.seconds - self._seconds_to_start, launch.seconds / 10) / len(seeds)
            # A short batch cannot show that seeds are slow, if its time was mostly the start.
            is_telling = launch.seconds > 2 * self._seconds_to_start
            self._seconds_a_seed[bot] = each if is_telling else min(each, self._seconds_a_seed.get(bot, each))
        return launch

    def _failed(self, launch: Launch, problem: str, missing: list[int], finished: int) -> BatchFailed:
        """A crash comes first, since it often leaves half a line."""
        if launch.failure:
            where = f". The first seed with no line is {missing[0]}" if missing else ". It had written every line"
            problem = launch.failure + where
        elif not problem:
            more = f", nor for {len(missing) - 1:,} more" if len(missing) > 1 else ""
            problem = f"quit with no line in `out` for seed {missing[0]}{more}"
        output = (
            f"Its last output:\n{indent(launch.last_output, '  ')}" if launch.last_output else "It printed nothing."
        )
        return BatchFailed(f"{self.program}: the program {problem}. {output}", finished)

    def seeds_a_batch(self, bot: str) -> int:
        if bot not in self._seconds_a_seed:
            return _FIRST_BATCH
        # Well within the timeout, for a program that writes all its lines at the end.
        seconds = min(max(_STARTS_A_BATCH * self._seconds_to_start, _LEAST_SECONDS), self.program.timeout / 3)
        return max(1, int(seconds / self._seconds_a_seed[bot]))

    def outside_rules(self) -> str:
        return self.program.fingerprint()

    def check_bot(self, spec: NumbersSpec, bot: WantedBot | None) -> str:
        self._last_bot = super().check_bot(spec, bot)
        return self._last_bot

    def bot_named(self, name: str) -> Bot:
        """Any name is passed on, since only the program knows its bots."""
        if given_with(name):
            raise SpecError(f"bot: {self.program} has its own bots, and cannot call a function. Give a name")
        return Bot("The program's own")

    def outcome_for(self, spec: NumbersSpec) -> str:
        names = list(self.metrics(spec))
        return self.wanted_outcome or next((name for name in _OUTCOMES if name in names), names[0])
