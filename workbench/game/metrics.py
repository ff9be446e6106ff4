"""A run's metrics, and the columns that hold them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from numpy.typing import NDArray

from workbench.base.errors import SpecError, unknown

Columns = dict[str, NDArray[Any]]
Runner = Callable[[Columns], None]
"""Reads the `seed` column and fills the metrics' columns in place. Several threads call it at once."""
Dtype = Literal["bool", "int32", "int64", "float64"]


@dataclass(frozen=True)
class Metric:
    """A column of `simulate`. With `labels`, the column holds indexes into them, or -1 for none."""

    about: str
    dtype: Dtype = "float64"
    labels: tuple[str, ...] = ()
    share: bool = False
    """The values are parts of a whole, from 0 to 1, and are shown as percentages."""
    title: str = ""
    """How findings name it, such as "fight length". By default it is made from the metric's name."""

    def __post_init__(self) -> None:
        if self.dtype not in get_args(Dtype):
            raise SpecError(unknown("metric dtype", self.dtype, get_args(Dtype)))
        if self.labels:
            object.__setattr__(self, "dtype", "int32")


def cell_of(metric: Metric, value: Any) -> Any:
    if metric.labels:
        return -1 if value is None else metric.labels.index(value)
    # numpy would store 2.5 as 2 or as True, and say nothing.
    if (metric.dtype == "bool" and value not in (0, 1)) or (metric.dtype != "float64" and value % 1):
        raise ValueError(value)
    return value
