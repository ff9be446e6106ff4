"""The kernel's state and log as plain data."""

from functools import partial
from typing import Any

import numpy as np

from workbench.games.balloons.engine.state import COUNTERS, DROP, ENERGY, FLY, MERGE, REBUILD, SETTLE, slots_of
from workbench.games.balloons.engine.timeline import Balloon
from workbench.games.balloons.spec import MAX_BALLOONS, BalloonsSpec
from workbench.kit import Event, Reader, Record, reader


def balloons(spec: BalloonsSpec, state: Record) -> list[Balloon]:
    columns = [state[name][: state["count"]].tolist() for name in ("id", "number", "x", "y")]
    return [
        {"id": id_, "number": number, "x": x, "y": y, "radius": spec.radius(number)}
        for id_, number, x, y in zip(*columns, strict=True)
    ]


def preview(spec: BalloonsSpec, state: Record) -> list[int]:
    return list(state["queue"][: spec.supply.preview].tolist())


def snapshot(spec: BalloonsSpec, state: Record) -> dict[str, Any]:
    counters = (*COUNTERS.split(), "fill_seen", "by_merges", "by_length")
    by_number = np.bincount(state["number"][: state["count"]], minlength=spec.chain.fly_at)
    return {
        **{name: int(state[name]) for name in ("score", "highest", "energy", "rainbow", "chains")},
        "preview": preview(spec, state),
        "balloons": balloons(spec, state),
        "unseen": state["queue"][spec.supply.preview : state["queued"]].tolist(),
        "rng": int(state["rng"]),
        "next_id": int(state["next_id"]),
        "arranged": bool(state["arranged"]),
        "statistics": {name: state[name].tolist() for name in counters} | {"by_number": by_number.tolist()},
    }


def readers(spec: BalloonsSpec) -> dict[str, Reader]:
    """The snapshot's numbers that can be read from many states at once, for curves."""
    return {
        **{name: reader(name) for name in ("score", "highest", "energy", "rainbow", "chains", "next_id")},
        "balloons.length": reader("count"),
        **{f"preview.{place}": reader("queue", place) for place in range(spec.supply.preview)},
        **{f"statistics.{name}": reader(name) for name in (*COUNTERS.split(), "fill_seen")},
        **{f"statistics.by_number.{number}": partial(_count_of, number) for number in range(spec.chain.fly_at)},
    }


def _count_of(number: int, states: Any) -> Any:
    return ((states["number"] == number) & (np.arange(MAX_BALLOONS) < states["count"][:, None])).sum(axis=1)


def events(spec: BalloonsSpec, before: Record, work: Record) -> list[Event]:
    """The log of a move that began at the state `before`."""
    told = []
    for entry, after in zip(work["entries"][: work["logged"]], work["states"], strict=False):
        told.append(_event(spec, entry, before, after))
        before = after
    return told


def _event(spec: BalloonsSpec, entry: Record, before: Record, after: Record) -> Event:
    kind, value, score = int(entry["kind"]), int(entry["value"]), int(after["score"] - before["score"])
    if kind == ENERGY:
        return {"kind": "energy", "earned": value, "energy": int(after["energy"]), "rainbow": int(after["rainbow"])}
    now = balloons(spec, after)
    if kind == MERGE:
        ids, numbers = (before[name][slots_of(entry["chain"])].tolist() for name in ("id", "number"))
        made = next(balloon for balloon in now if balloon["id"] == ids[-1])
        return {"kind": "merge", "numbers": numbers, "score": score, "combo": value, "ids": ids, "balloon": made}
    if kind == FLY:
        left = {balloon["id"] for balloon in now}
        flown = next(balloon for balloon in balloons(spec, before) if balloon["id"] not in left)
        return {"kind": "fly", "score": score, "balloon": flown}
    if kind == SETTLE:
        return {"kind": "settle", "balloons": now}
    if kind == DROP:
        places = [_place(place) for place in entry["tried"] if place["entry"]]
        return {"kind": "drop", "balloon": now[-1], "preview": preview(spec, after), "places": places, "taken": value}
    return {"kind": "breeze", "automatic": bool(value), "rebuilt": kind == REBUILD, "balloons": now}


def _place(place: Record) -> dict[str, Any]:
    return dict(zip(place.dtype.names, place.tolist(), strict=True)) | {"fits": bool(place["fits"])}
