"""The three kinds of move: a list of ids, "breeze", and {"setup": [...]} for a position made by hand."""

from collections.abc import Sequence
from typing import Any

from workbench.games.balloons.engine import chains, describe, physics, rules, supply
from workbench.games.balloons.engine.state import CHAIN, STATE, WORK, pack
from workbench.games.balloons.engine.timeline import Balloon
from workbench.games.balloons.spec import MAX_BALLOONS, BalloonsSpec
from workbench.kit import Event, IllegalMove, Move, Record, blank, brief, unknown

BREEZE = "breeze"
_SETUP_KEYS = ("setup", "preview", "energy", "rainbow")
_BALLOON_KEYS = ("number", "x", "y", "id", "radius")
_HIGHEST_ID = 10**12


def apply(spec: BalloonsSpec, state: Record, move: Move) -> list[Event]:
    packed, work, before, events = pack(spec), blank(WORK), state.copy(), []
    work["logging"] = True
    if isinstance(move, list | tuple):
        rules.gesture(packed, state, work, _legal_chain(spec, packed, state, move))
    elif isinstance(move, dict):
        events.append(_set_up(spec, packed, state, work, move))
        if not state["chains"]:
            supply.breeze(packed, state, work, 1)
    elif isinstance(move, str) and move == BREEZE:
        state["breezes"] += 1
        supply.breeze(packed, state, work, 0)
    else:
        raise IllegalMove(f'unknown move {brief(move)}. Allowed: a list of balloon ids, "breeze" or {{"setup": [...]}}')
    return events + describe.events(spec, before, work)


def chain_of(state: Record, ids: Sequence[int]) -> Record:
    on_board = state["id"][: state["count"]].tolist()
    for id_ in ids:
        if type(id_) is not int or id_ not in on_board:
            raise IllegalMove(f"no balloon has the id {brief(id_)}. Ids are the plain integers of the snapshot")
    if len(ids) > len(on_board):
        raise IllegalMove(f"a chain of {len(ids)} uses a balloon twice")
    chain = blank(CHAIN)
    chain["length"], chain["slots"][: len(ids)] = len(ids), [on_board.index(id_) for id_ in ids]
    return chain


def _legal_chain(spec: BalloonsSpec, packed: Record, state: Record, ids: Sequence[int]) -> Record:
    chain = chain_of(state, ids)
    answer, link = chains.refusal(packed, state, chain)
    if answer == chains.TOO_SHORT:
        raise IllegalMove(f"a chain needs {spec.chain.shortest} or more balloons, not {len(ids)}")
    if answer == chains.REPEATED:
        raise IllegalMove(f"the chain uses balloon {ids[link]} twice")
    if answer == chains.TOO_FAR:
        raise IllegalMove(f"balloons {ids[link - 1]} and {ids[link]} are not neighbours")
    if answer == chains.WRONG_NUMBER:
        numbers = "-".join(str(state["number"][slot]) for slot in chain["slots"][: link + 1])
        raise IllegalMove(f"{numbers} is no chain: the numbers must all go up by 1, all go down by 1, or all be equal")
    return chain


def _set_up(spec: BalloonsSpec, packed: Record, state: Record, work: Record, move: dict[str, Any]) -> Event:
    """Balloons stay where they are put, even in mid-air, unless they overlap each other or a wall."""
    for key in move.keys() - set(_SETUP_KEYS):
        raise IllegalMove(unknown("key", key, _SETUP_KEYS))
    placed = _checked_balloons(spec, move.get("setup"))
    _put(state, placed)
    if (fill := physics.covered(packed, state, 0.0)) > spec.board.fill_limit:
        raise IllegalMove(f"setup: the balloons cover {fill:.1%}, and board.fill_limit is {spec.board.fill_limit:.1%}")
    if "preview" in move:
        numbers = move["preview"]
        if not isinstance(numbers, list | tuple) or len(numbers) != spec.supply.preview:
            raise IllegalMove(f"preview: must list {spec.supply.preview} numbers, not {brief(numbers)}")
        state["queue"][: len(numbers)] = [_whole("preview", n, 1, spec.supply.highest_drop) for n in numbers]
        state["queued"] = len(numbers)
    if "energy" in move and move.get("rainbow"):
        raise IllegalMove("give energy or rainbow, not both: energy is full during a rainbow")
    if "energy" in move or "rainbow" in move:
        energy = _whole("energy", move.get("energy", 0), 0, spec.rainbow.threshold - 1)
        state["rainbow"] = _whole("rainbow", move.get("rainbow", 0), 0, spec.rainbow.gestures)
        state["energy"] = spec.rainbow.threshold if state["rainbow"] else energy
    state["next_id"] = max([state["next_id"], *(balloon["id"] + 1 for balloon in placed)])
    state["highest"] = max([state["highest"], *(balloon["number"] for balloon in placed)])
    state["arranged"] = True
    physics.settle(packed, state, work, 0)
    chains.link_all(packed, state)
    state["chains"] = chains.search(packed, state, work, chains.COUNT)[0]
    now = describe.snapshot(spec, state)
    return {"kind": "setup"} | {key: now[key] for key in ("balloons", "preview", "energy", "rainbow")}


def _checked_balloons(spec: BalloonsSpec, rows: object) -> list[Balloon]:
    if not isinstance(rows, list | tuple) or len(rows) > MAX_BALLOONS:
        raise IllegalMove(f"setup: must list up to {MAX_BALLOONS} balloons with a number, x and y, not {brief(rows)}")
    placed: dict[int, Balloon] = {}
    for position, row in enumerate(rows, start=1):
        where = f"setup: balloon {position}"
        if not isinstance(row, dict):
            raise IllegalMove(f"{where}: must have a number, x and y, not {brief(row)}")
        for key in row.keys() - set(_BALLOON_KEYS):
            raise IllegalMove(f"{where}: {unknown('key', key, _BALLOON_KEYS)}")
        _whole(f"{where}: number", row.get("number"), 1, spec.chain.fly_at - 1)
        for axis, size in (("x", spec.board.width), ("y", spec.board.height)):
            value = row.get(axis)
            if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= size:
                raise IllegalMove(f"{where}: {axis}: must be a number from 0 to {size}, not {brief(value)}")
        id_ = _whole(f"{where}: id", row.get("id", position), 1, _HIGHEST_ID)
        if id_ in placed:
            raise IllegalMove(f"{where}: the id {id_} is used twice")
        placed[id_] = row | {"id": id_}
    return [placed[id_] for id_ in sorted(placed)]


def _whole(name: str, value: object, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise IllegalMove(f"{name}: must be a whole number from {low} to {high:,}, not {brief(value)}")
    return value


def _put(state: Record, balloons: Sequence[Balloon]) -> None:
    state["count"] = len(balloons)
    for name in ("id", "number", "x", "y"):
        state[name][: len(balloons)] = [balloon[name] for balloon in balloons]


def neighbour_pairs(spec: BalloonsSpec, balloons: Sequence[Balloon]) -> list[tuple[Balloon, Balloon]]:
    """Who neighbours whom among any balloons, by the game's own rule."""
    state = blank(STATE)
    _put(state, balloons)
    chains.link_all(pack(spec), state)
    near = state["near"].tolist()
    return [(balloons[b], balloons[a]) for a in range(len(balloons)) for b in range(a) if near[a] >> b & 1]
