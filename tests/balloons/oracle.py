"""The rules in plain Python, from the design's numbers. It knows no physics: it takes positions from the events."""

import math
from itertools import pairwise, permutations

REACH = 1.35


def near(a, b):
    return math.dist((a["x"], a["y"]), (b["x"], b["y"])) <= REACH * (a["radius"] + b["radius"])


def is_chain(linked):
    rises = {b["number"] - a["number"] for a, b in pairwise(linked)}
    distinct = len({balloon["id"] for balloon in linked}) == len(linked)
    return len(linked) >= 3 and distinct and rises in ({1}, {-1}, {0}) and all(near(a, b) for a, b in pairwise(linked))


def _could_follow(a, b):
    return abs(a["number"] - b["number"]) <= 1 and near(a, b)


def chains(balloons, length):
    """Every legal chain of a length, both ways round."""
    paths = [[balloon] for balloon in balloons]
    for _ in range(length - 1):
        paths = [[*path, b] for path in paths for b in balloons if _could_follow(path[-1], b)]
    return [path for path in paths if is_chain(path)]


def relays(balloons, made):
    """Every relay that ends on `made`, the one that fires first."""
    n, others = made["number"], sorted((b for b in balloons if b["id"] != made["id"]), key=lambda b: b["id"])
    return [
        [a, b, made]
        for wanted in ((n - 2, n - 1), (n, n))
        for a, b in permutations(others, 2)
        if (a["number"], b["number"]) == wanted and near(a, b) and near(b, made)
    ]


def merged(balloons, linked, radius):
    """The board after a merge, and the balloon that it makes."""
    number = max(balloon["number"] for balloon in linked) + 1
    made = linked[-1] | {"number": number, "radius": radius(number)}
    return [made if b == linked[-1] else b for b in balloons if b not in linked[:-1]], made


def visible_outcome(snapshot, linked, radius):
    """The merges and the score that a chain gives before anything moves."""
    balloons, score, rainbow = snapshot["balloons"], 0, snapshot["rainbow"] > 0
    for combo in range(1, 4 + rainbow):
        balloons, made = merged(balloons, linked, radius)
        score += 100 * made["number"] * len(linked) * combo * (1 + rainbow) + 10_000 * (made["number"] == 10)
        if made["number"] == 10 or not (ready := relays(balloons, made)):
            break
        linked = ready[0]
    return combo, score


def check_gesture(before, ids, events, after, radius):
    """Walk a gesture by the rules, and assert that every event is the one that they call for."""
    events, balloons, rainbow = list(events), before["balloons"], before["rainbow"] > 0
    linked = [next(b for b in balloons if b["id"] == id_) for id_ in ids]
    assert is_chain(linked)
    score, preview, combo = before["score"], before["preview"], 0

    def take(kind):
        assert events[0]["kind"] == kind
        return events.pop(0)

    while linked:
        combo += 1
        balloons, made = merged(balloons, linked, radius)
        points = 100 * made["number"] * len(linked) * combo * (1 + rainbow)
        assert take("merge") == {
            "kind": "merge",
            "numbers": [b["number"] for b in linked],
            "ids": [b["id"] for b in linked],
            "score": points,
            "combo": combo,
            "balloon": made,
        }
        score += points
        if made["number"] == 10:
            assert take("fly") == {"kind": "fly", "score": 10_000, "balloon": made}
            balloons.remove(made)
            score += 10_000
        live = made["number"] < 10 and combo < 3 + rainbow
        if not (live and relays(balloons, made)):
            settled = take("settle")["balloons"]
            assert [(b["id"], b["number"]) for b in settled] == [(b["id"], b["number"]) for b in balloons]
            balloons = settled
            made = next(b for b in balloons if b["id"] == made["id"]) if live else None
            while events[0]["kind"] == "drop":
                drop = take("drop")
                assert [drop["balloon"]["number"], *drop["preview"][:-1]] == preview
                _check_search(balloons, drop, made)
                balloons, preview = [*balloons, drop["balloon"]], drop["preview"]
        linked = next(iter(relays(balloons, made)), None) if live else None

    earned = 0 if rainbow else max(1, len(ids) - 2) + combo - 1
    assert take("energy")["earned"] == earned
    if rainbow:
        assert (after["rainbow"], after["energy"]) == (before["rainbow"] - 1, 10 * (before["rainbow"] > 1))
    else:
        energy = before["energy"] + earned
        assert (after["rainbow"], after["energy"]) == ((5, 10) if energy >= 10 else (0, energy))
    if not chains(balloons, 3):
        balloons = take("breeze")["balloons"]
    assert events == []
    assert (after["score"], after["preview"], after["balloons"]) == (score, preview, balloons)
    assert after["chains"] == len(chains(balloons, 3)) // 2 > 0


def _check_search(balloons, drop, made):
    assert len(drop["places"]) == 5
    taken = drop["places"][drop["taken"]]
    assert (taken["x"], taken["y"]) == (drop["balloon"]["x"], drop["balloon"]["y"])
    assert taken["worth"] == max(place["worth"] for place in drop["places"] if place["fits"])
    # Counting is slow here, so check the first place; the lanes take turns at being first.
    place = drop["places"][0]
    board = [*balloons, drop["balloon"] | {"x": place["x"], "y": place["y"]}]
    assert (place["chains"], place["long"]) == (len(chains(board, 3)) // 2, len(chains(board, 4)) // 2)
    assert place["relays"] == (len(relays(board, made)) if made else 0)
