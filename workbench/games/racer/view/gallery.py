"""Pictures for a notebook that need no browser: the track's map, and views from all round the lap."""

from workbench.games.racer.engine import moves
from workbench.games.racer.engine.course import course_of
from workbench.games.racer.engine.state import pack
from workbench.games.racer.spec import racer_spec
from workbench.games.racer.view import board, maps
from workbench.games.racer.view.poses import HEIGHT, WIDTH
from workbench.kit import Picture, Rect, Shape, Spec, SpecError, Text, unknown
from workbench.spec.seeds import check_seed
from workbench.widgets.bundle import Still

_BEFORE = 22.0


def track_map(spec: Spec) -> Still:
    """The track from above, with its zones and landmarks."""
    spec = racer_spec(spec)
    course = course_of(spec.track)
    widths = 2 * course.main["half"]
    wide = " to ".join(dict.fromkeys(f"{width:.1f}" for width in (widths.min(), widths.max())))
    caption = f"{spec.track.name}: {course.length:,.0f} m long and {wide} m wide, with {len(spec.track.zones)} zones."
    inset = maps.Inset.of(course, 80, 56, WIDTH - 160, 270)
    shapes: list[Shape] = [Rect(0, 0, WIDTH, 356, fill="#f5f7fa"), Text(12, 16, caption, 12, align="left", bold=True)]
    return Still(Picture(WIDTH, 356, caption, [*shapes, *maps.labelled(spec, inset)]))


def approach(spec: Spec, place: str, seed: int | None = None, vehicle: str | None = None) -> Still:
    """The 3D view from a bot's car as it first comes up to a zone or a landmark."""
    spec = racer_spec(spec)
    starts = {row.id: row.start for rows in (spec.track.zones, spec.track.landmarks) for row in rows}
    if place not in starts:
        raise SpecError(unknown("zone or landmark", place, starts))
    seat = 0 if vehicle is None else spec.seat(vehicle)
    state = moves.on_the_grid(pack(spec), spec.seed if seed is None else check_seed(seed))
    while state.cars["distance"][seat] < starts[place] - _BEFORE and not state.now["over"]:
        moves.hold(state, {"ticks": 2, "auto": True})
    caption = f"{spec.ids[seat]} comes up to {place}, {state.clock:.0f} s into the race."
    return Still(Picture(WIDTH, HEIGHT, caption, board.scene(spec, state, seat)))
