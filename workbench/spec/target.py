"""A design target: an intention that a spec states about itself."""

import json
import re
from typing import Annotated, Any, Self

from pydantic import Field, StrictBool, StrictFloat, StrictInt, field_validator, model_validator

from workbench.spec.fields import Id, Model, Number, Switch

_PERCENTILE = re.compile(r"p([1-9][0-9]?(\.[0-9]{1,4})?|0\.(?!0*$)[0-9]{1,4})")
PERCENTILES = "a percentile between p0 and p100, such as p1, p99 or p99.9"


def share_of(stat: str) -> float | None:
    """0.99 for "p99". None for a stat that is no percentile."""
    return 0.5 if stat == "median" else round(float(stat[1:]) / 100, 6) if _PERCENTILE.fullmatch(stat) else None


class Target(Model):
    """`stat` of `metric` lies from `low` to `high`, when `bot` plays a fair sample of `runs` seeds.

    `metric` is a column of `simulate` or one of the game's figures; a figure needs no bot or runs.
    With a `tool`, such as "matchups", `metric` is one of that tool's, and `given` holds the tool's arguments.
    `under` holds changes to the spec that apply to this measurement alone.
    If any run has no value the target is missed, unless `skip_missing` says that such runs may be left out.
    """

    id: Id
    about: str = ""
    metric: str
    stat: str = "mean"
    bot: str | None = None
    low: StrictFloat | None = None
    high: StrictFloat | None = None
    hard: Annotated[bool, Switch()] = True
    runs: Annotated[int, Number(1, 10_000_000)] = 10_000
    under: dict[str, StrictBool | StrictInt | StrictFloat | str] = Field(default_factory=dict)
    skip_missing: Annotated[bool, Switch()] = False
    # Left out of files when unused, so that other targets are saved as they always were.
    tool: str | None = Field(None, exclude_if=lambda tool: tool is None)
    given: dict[str, Any] = Field(default_factory=dict, exclude_if=lambda given: not given)

    @field_validator("given")
    @classmethod
    def _plain_data(cls, given: dict[str, Any]) -> Any:
        try:
            return json.loads(json.dumps(given, allow_nan=False))
        except (TypeError, ValueError):
            raise ValueError("is saved as JSON, so it holds only names, numbers and lists of them") from None

    @field_validator("stat")
    @classmethod
    def _known_stat(cls, stat: str) -> str:
        if stat not in ("mean", "min", "max") and not share_of(stat):
            raise ValueError(f"must be mean, median, min, max or {PERCENTILES}, not {stat!r}")
        return stat

    @model_validator(mode="after")
    def _has_a_range(self) -> Self:
        if self.low is None and self.high is None:
            raise ValueError("needs `low`, `high` or both")
        if self.low is not None and self.high is not None and self.low > self.high:
            raise ValueError(f"`low` ({self.low:g}) is above `high` ({self.high:g})")
        return self

    @model_validator(mode="after")
    def _suits_its_tool(self) -> Self:
        if self.given and self.tool is None:
            raise ValueError("`given` holds a tool's arguments, so it needs a `tool`")
        if self.tool is not None and self.stat != "mean":
            raise ValueError(f"a metric of {self.tool} is one number, so it has no {self.stat}. Leave `stat` out")
        return self

    def miss(self, value: float) -> float:
        """How far `value` lies outside the range: 0 inside it, infinite for NaN."""
        if value != value:
            return float("inf")
        below = 0.0 if self.low is None else self.low - value
        above = 0.0 if self.high is None else value - self.high
        return max(below, above, 0.0)
