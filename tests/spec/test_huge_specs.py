"""A huge spec is refused at its first bad items, and a huge good one is read whole."""

from typing import Annotated, Any, NamedTuple

import pytest
from pydantic import field_validator

import workbench as wb
from workbench import kit
from workbench.game.replays.cases import read_case
from workbench.spec import validation_errors

MANY = 60_000
Digit = Annotated[int, kit.Number(0, 9)]


class Point(NamedTuple):
    x: Digit


class Tile(kit.Model):
    id: kit.Id
    heights: tuple[Digit, ...] = ()


class Atlas(kit.Spec):
    game: str = "atlas"
    tiles: kit.Table[Tile] = ()
    grid: list[list[Digit]] | None = None
    points: tuple[Point, ...] = ()
    spelt: tuple[Digit, ...] = ()
    anything: Any = None

    @field_validator("spelt", mode="before")
    @classmethod
    def _lengths(cls, words):
        return [len(word) for word in words]


@pytest.fixture(autouse=True)
def few_errors_are_built(monkeypatch):
    problem, seen = validation_errors._problem, []
    monkeypatch.setattr(validation_errors, "_problem", lambda *given: seen.append(1) or problem(*given))
    yield
    assert len(seen) <= MANY / 50


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: {"tiles": [1] * MANY}, "tiles.0: must be an object"),
        (lambda: {"targets": [{"id": "t", "metric": "won"}] * MANY}, "targets.t: needs `low`, `high` or both"),
        (lambda: {"tiles": [{"id": "a", "heights": [1] * MANY + [10] * MANY}]}, f"tiles.a.heights.{MANY}: must be"),
        (lambda: {"grid": [[10] * 250] * 250}, "grid.0.0: must be a whole number from 0 to 9"),
        (lambda: {"points": [[1] * MANY]}, "points.0"),
        (lambda: {"origins": dict.fromkeys(map(str, range(MANY)), "found")}, "origins.0: must be 'given'"),
        (lambda: dict.fromkeys(map(str, range(MANY))), "unknown key '0'"),
        (lambda: {"tiles": [dict.fromkeys(map(str, range(MANY)))]}, "tiles.0.0: unknown key '0'"),
    ],
)
def test_it_is_refused_at_its_first_problems(data, message):
    with pytest.raises(wb.SpecError, match=rf"(?s)^big.json \(checked only as far as its first problems\).*{message}"):
        Atlas.from_data(data(), "big.json")


def test_so_is_a_case():
    run = {"id": "a", "seed": 1, "opening": {"hp": 1}, "steps": [1] * MANY}
    with pytest.raises(wb.SpecError, match="runs.a.steps.0: must be an object"):
        read_case({"case_version": 1, "spec": "a.json", "runs": [run]}, "case.json")


def test_a_good_one_loses_nothing():
    spec = Atlas.from_data({"grid": [[1] * 250] * 100, "spelt": ["abc"] * MANY, "anything": [[]] * MANY})
    assert sum(map(sum, spec.grid)) == 25_000 and sum(spec.spelt) == 3 * MANY and len(spec.anything) == MANY
