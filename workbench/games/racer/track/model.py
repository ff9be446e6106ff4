"""A track as data. It is valid only if a course can be built from it."""

from typing import Any, Self

from pydantic import field_validator, model_validator

from workbench.games.racer.engine.course import course_of
from workbench.games.racer.track.parts import MAIN_ROAD, MAX_ZONES, Landmark, Point, Zone, closed_loop
from workbench.kit import Id, Model, Table, brief, refuse, unknown


class Track(Model):
    name: Id = "untitled"
    points: tuple[Point, ...]
    zones: Table[Zone] = ()
    landmarks: Table[Landmark] = ()

    @field_validator("points", mode="before")
    @classmethod
    def _a_loop(cls, rows: Any) -> tuple[Point, ...]:
        rows = rows.tolist() if hasattr(rows, "tolist") else rows
        if not isinstance(rows, list | tuple):
            raise ValueError(f"must be a list of rows of {', '.join(Point._fields)}, not {brief(rows)}")
        return closed_loop(rows)

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if len(self.zones) > MAX_ZONES:
            raise ValueError(f"zones: must list at most {MAX_ZONES}, not {len(self.zones)}")
        roads = [MAIN_ROAD, *(zone.id for zone in self.zones if zone.kind == "shortcut")]
        if MAIN_ROAD in roads[1:]:
            raise ValueError(f"zones.{MAIN_ROAD}: that id is the main road's. Give the shortcut another")
        astray = [zone for zone in self.zones if zone.on not in roads]
        refuse((("zones", zone.id, "on"), unknown("road", zone.on, roads)) for zone in astray)
        course_of(self)
        return self
