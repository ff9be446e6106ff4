"""Rebuilding a move from its events alone, without the rules, as a port to another engine would.

A scene is the part of a snapshot that a player sees. Each event turns one scene into the next.
"""

from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any

from workbench.kit import Event, Play

Balloon = dict[str, Any]
Scene = dict[str, Any]

_SEEN = ("score", "highest", "energy", "rainbow", "preview", "balloons")


def scenes(snapshot: Mapping[str, Any], events: Iterable[Event]) -> list[Scene]:
    """The scene of `snapshot`, taken before a move, and then the scene after each of the move's events."""
    return list(accumulate(events, _after, initial={key: snapshot[key] for key in _SEEN}))


def last_move(play: Play) -> tuple[list[Scene], list[Event]]:
    """The events of a play's last move, with the scenes before, between and after them."""
    events = play.events
    return scenes(play.game.snapshot(play.spec, play.state_before if events else play.state), events), events


def _after(scene: Scene, event: Event) -> Scene:
    after = scene | {key: event[key] for key in _SEEN if key in event}
    after["score"] = scene["score"] + event.get("score", 0)
    if balloon := event.get("balloon"):
        gone = event.get("ids", [balloon["id"]])
        staying = [other for other in scene["balloons"] if other["id"] not in gone]
        if event["kind"] != "fly":
            staying.append(balloon)
        after["balloons"] = sorted(staying, key=lambda b: b["id"])
    after["highest"] = max([scene["highest"], *(balloon["number"] for balloon in after["balloons"])])
    return after


def in_words(event: Event) -> str:
    match event["kind"]:
        case "merge":
            chain = ("relay " if event["combo"] > 1 else "") + "-".join(map(str, event["numbers"]))
            return f"{chain} makes {event['balloon']['number']} for {event['score']:,}"
        case "fly":
            return f"the {event['balloon']['number']} flies off for {event['score']:,}"
        case "settle":
            return "the board settles"
        case "drop":
            return f"a new {event['balloon']['number']} lands"
        case "energy" if event["rainbow"]:
            return f"rainbow, {event['rainbow']} to go"
        case "energy":
            return f"energy +{event['earned']}" if event["earned"] or event["energy"] else "energy is at 0"
        case "breeze":
            what = "rebuilds the board" if event["rebuilt"] else "stirs the board"
            return f"no chain is left, so a breeze {what}" if event["automatic"] else f"a breeze {what}"
    return f"{len(event['balloons'])} balloons are set up by hand"


def narrate(events: list[Event]) -> str:
    story = "; ".join(in_words(event) for event in events if event["kind"] not in ("settle", "drop"))
    return story and f"{story[0].upper()}{story[1:]}."
