"""Positions set up by hand. Ids count from 1 in the order given."""

import workbench as wb

SPEC = wb.load("balloons")
PITCH = 82
"""On a grid of this pitch nothing overlaps, balloons side by side are neighbours, and diagonal ones are not."""


def grid(*rows):
    """Rows of digits from the floor up, with a dot for a gap."""
    return [
        {"number": int(digit), "x": 45 + PITCH * column, "y": 378 - PITCH * row}
        for row, digits in enumerate(rows)
        for column, digit in enumerate(digits)
        if digit != "."
    ]


def position(*rows, spec=SPEC, **rest):
    play = wb.play(spec, seed=1)
    play.act({"setup": grid(*rows), **rest})
    return play


def crowd(numbers):
    """24 balloons in staggered rows, closely packed."""
    return [
        {"number": number, "x": 30 + 66 * (index % 5) + 33 * (index // 5 % 2), "y": 388 - 60 * (index // 5)}
        for index, number in enumerate(numbers)
    ]


def of_kind(events, kind):
    return [event for event in events if event["kind"] == kind]


def merges(events):
    return [(event["numbers"], event["score"]) for event in of_kind(events, "merge")]


def by_id(snapshot):
    return {balloon["id"]: balloon for balloon in snapshot["balloons"]}
