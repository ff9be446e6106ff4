"""The variants of a spec that have one more of some rows of a table."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import combinations
from numbers import Real

from workbench.base.errors import SpecError, brief, unknown
from workbench.spec.model import Spec

# Chosen. Every pair is a batch of its own, and the allowance for so many tests widens every interval.
MOST_PAIRED_ROWS = 40


class Additions:
    """`one_more` has the variant of each row that can take one more, and `refused` says why the others cannot."""

    def __init__(
        self, spec: Spec, table: str, column: str, step: float, instead_of: str | None, only: Iterable[str] | None
    ) -> None:
        tables = [name for name in spec.table_names() if name != "targets"]
        if not tables:
            raise SpecError(f"{spec.id}: has no table, so {brief(table)} has no rows to weigh")
        if not isinstance(table, str) or table not in tables:
            raise SpecError(f"{spec.id}: {unknown('table', table, tables)}")
        if not (rows := spec.get(table)):
            raise SpecError(f"{spec.id}: {table}: has no rows")
        if not hasattr(rows[0], "id"):
            raise SpecError(f"{spec.id}: {table}: its rows have no id, so they cannot be told apart")
        if isinstance(step, bool) or not isinstance(step, int | float | Real) or not step or not math.isfinite(step):
            raise SpecError(f"step: must be a number other than 0, not {brief(step)}")
        self.spec, self.table, self.column, self.step, self.instead_of = spec, table, column, step, instead_of
        self._rows = {row.id: row for row in rows}
        self._before = self._column(column)
        self.ids = list(self._rows) if only is None else self._check_ids("only", only, self._rows)
        if instead_of is not None:
            self._check_ids("instead_of", [instead_of], self._rows)
        self.one_more: dict[str, Spec] = {}
        self.refused: dict[str, str] = {}
        for name in self.ids:
            try:
                self.one_more[name] = self.adding(name)
            except SpecError as error:
                self.refused[name] = str(error).removeprefix(f"{spec.id}: ")
        if not self.one_more.keys() - {instead_of}:
            raise SpecError(
                f"{spec.id}: no row of {table} can take {step:+g} in {column}: {next(iter(self.refused.values()), '')}"
                ". For another amount give step=. If the total is fixed, name the row that makes room: instead_of="
            )

    @property
    def numeric_columns(self) -> list[str]:
        rows = list(self._rows.values())
        return [name for name, _ in rows[0] if all(isinstance(getattr(row, name), int | float) for row in rows)]

    def numbers(self, column: str) -> dict[str, float]:
        """A column of the rows that are weighed, by id."""
        values = self._column(column)
        return {name: values[name] for name in self.ids}

    def _column(self, column: str) -> dict[str, float]:
        if not isinstance(column, str) or column not in self.numeric_columns:
            raise SpecError(f"{self.spec.id}: {self.table}: {unknown('numeric column', column, self.numeric_columns)}")
        return {name: getattr(row, column) for name, row in self._rows.items()}

    def adding(self, *names: str) -> Spec:
        steps = Counter(names)
        if self.instead_of is not None:
            steps[self.instead_of] -= len(names)
        values = {name: self._before[name] + count * self.step for name, count in steps.items()}
        return self.spec.change(
            {
                f"{self.table}.{name}.{self.column}": bool(new) if _flips(self._before[name], new) else new
                for name, new in values.items()
            }
        )

    def pairs(self, wanted: bool | Iterable[str]) -> dict[tuple[str, str], Spec | None]:
        """The variant with one more of both rows, or None if the spec cannot take both."""
        if wanted is False:
            return {}
        names = self.ids if wanted is True else self._check_ids("pairs", wanted, self.ids)
        names = [name for name in names if name != self.instead_of]
        if len(names) < 2:
            raise SpecError(f"pairs: needs at least two rows of {self.table}")
        if len(names) > MOST_PAIRED_ROWS:
            raise SpecError(
                f"pairs: {len(names)} rows make {math.comb(len(names), 2):,} pairs, and the limit is "
                f"{MOST_PAIRED_ROWS} rows ({math.comb(MOST_PAIRED_ROWS, 2)} pairs). Name the rows to pair: pairs=[...]"
            )
        return {pair: self._both(*pair) for pair in combinations(names, 2)}

    def _both(self, a: str, b: str) -> Spec | None:
        try:
            return None if a in self.refused or b in self.refused else self.adding(a, b)
        except SpecError:
            return None

    def _check_ids(self, argument: str, given: Iterable[str], known: Collection[str]) -> list[str]:
        if isinstance(given, str) or not isinstance(given, Iterable) or not (names := list(given)):
            raise SpecError(f"{argument}: must be a list of ids, not {brief(given)}")
        for name in names:
            if not isinstance(name, str) or name not in known:
                raise SpecError(f"{argument}: {unknown('id', name, known)}")
        return list(dict.fromkeys(names))

    def phrase(self, name: str, of: bool = False) -> str:
        """Such as "one more strike", or "+1 damage on strike"."""
        text = f"{self.step:+g} {self.column} on {name}"
        if self.column == "count" and abs(self.step) == 1:
            text = f"one {'more' if self.step > 0 else 'fewer'} {'of ' if of else ''}{name}"
        return text if self.instead_of is None else f"{text} in place of {self.instead_of}"


def _flips(old: float, new: float) -> bool:
    return isinstance(old, bool) and new in (0, 1)
