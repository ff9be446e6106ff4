"""Trying a game's parameters in a process of its own, since some make OpenSpiel abort, hang or use up all memory.

That process runs this file as a script, so it imports nothing of the workbench.
"""

import json
import math
import os
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

# Chosen.
_MOVES, _LONGEST_GAME, _MOST_NAMED_AT_ONCE, _LOOK_EVERY, _MOST_RESAMPLED = 3000, 3000, 400, 7, 40
_ENOUGH_SECONDS, _MOST_SECONDS, _MOST_BYTES = 2, 30, 2**30
_MOST_ACTIONS, _ENOUGH_GAMES = 100_000, 10
_PLACE_IN_SOURCE = re.compile(r"\S+\.(cc|h):\d+")


class Trial(NamedTuple):
    """`problem` is empty if the game could be played."""

    problem: str = ""
    names: Mapping[str, str] = MappingProxyType({})
    """By action, for those that had one name for each seat whenever they were legal."""
    can_resample: bool = False
    teams: Sequence[int] = ()
    for_score: bool = False


@lru_cache(maxsize=4096)
def tried(name: str, parameters: str, tensor: str = "") -> Trial:
    """`parameters` is JSON. `tensor` is a method of a state, to be tried too."""
    # With this, glibc makes a use of stale memory fail sooner.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "MALLOC_PERTURB_": "165"}
    job = json.dumps([name, parameters, tensor]).encode()
    try:
        done = subprocess.run(
            [sys.executable, "-P", __file__], input=job, capture_output=True, env=environment, timeout=_MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise ValueError(f"OpenSpiel could not play one game with these parameters in {_MOST_SECONDS} s") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
        return Trial("OpenSpiel crashes with these parameters" + (f": {said}" if said else ""))
    found = json.loads(done.stdout.splitlines()[-1])
    # A game that only this process knows is written in Python, and cannot abort it.
    return Trial(*found) if found else _trial(name, parameters, tensor)


def _trial(name: str, parameters: str, tensor: str) -> Trial:
    import pyspiel

    try:
        return _played(pyspiel.load_game(name, json.loads(parameters)), tensor)
    except MemoryError:
        return Trial("OpenSpiel needs over 1 GB of memory with these parameters")
    except Exception as error:
        said = " ".join(_PLACE_IN_SOURCE.sub("", str(error)).split())
        return Trial(f"OpenSpiel cannot play it: {said[:300]}")


def _played(game: Any, tensor: str) -> Trial:
    if not 1 <= game.num_distinct_actions() <= _MOST_ACTIONS:
        raise ValueError(f"it has {game.num_distinct_actions():,} actions, and the limits are 1 and {_MOST_ACTIONS:,}")
    generator, enough, made = random.Random(0), time.process_time() + _ENOUGH_SECONDS, 0
    names: dict[int, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    samples: list[Any] = []
    returns: list[list[float]] = []
    while made < _MOVES and (not made or time.process_time() < enough):
        made += 1
        for state in _positions(game.new_initial_state(), generator, returns):
            seat, made = state.current_player(), made + 1
            for action in state.legal_actions()[:_MOST_NAMED_AT_ONCE]:
                names[action][seat].add(state.action_to_string(seat, action))
            if made % _LOOK_EVERY == 2:
                seen_by(state, seat)
                if tensor:
                    getattr(state, tensor)(seat)
                known_to(state, (seat + 1) % game.num_players())
                samples += [state] if len(samples) < _MOST_RESAMPLED else []
    is_slow = made < _MOVES  # each game of bridge ends by solving the deal
    can_resample = hides(game.get_type()) and all(
        _resamples(each, generator) for each in samples[: 1 if is_slow else None]
    )
    fixed = {action: seats for action, seats in names.items() if all(len(each) == 1 for each in seats.values())}
    named = {str(action): _name(seats) for action, seats in fixed.items()}
    return Trial("", named, can_resample, _teams(game, returns), _is_for_score(game, returns))


def _teams(game: Any, returns: Sequence[Sequence[float]]) -> list[int]:
    """OpenSpiel does not declare them, but partners always get the same return."""
    utility, seats = game.get_type().utility.name, range(game.num_players())
    columns = [[each[seat] for each in returns] for seat in seats]
    teams = [list(dict.fromkeys(map(tuple, columns))).index(tuple(column)) for column in columns]
    if utility == "IDENTICAL":
        return [0 for _ in seats]
    if not any(teams):  # or a few draws
        return teams if utility == "GENERAL_SUM" and len(returns) >= _ENOUGH_GAMES else list(seats)
    # In a few games the losers may tie by chance, but not in teams of one size.
    return teams if len({teams.count(team) for team in teams}) == 1 else list(seats)


def _is_for_score(game: Any, returns: Sequence[Sequence[float]]) -> bool:
    """Returns are what its players maximise. That is the same as winning only if every win brings the same."""
    if game.get_type().utility.name not in ("ZERO_SUM", "CONSTANT_SUM"):
        return True
    prizes = [max(each) for each in returns if max(each) > min(each)]
    is_usual_prize = game.max_utility() in (1, game.num_players() - 1)  # a point, or one from each loser
    return len(set(prizes)) > 1 or not (is_usual_prize or len(prizes) >= _ENOUGH_GAMES)


def _positions(state: Any, generator: random.Random, returns: list[list[float]]) -> Iterator[Any]:
    """Those of a random game at which a seat is to move. If it ends, `returns` gets its own."""
    seats, actions = state.num_players(), state.num_distinct_actions()
    while not state.is_terminal() and state.move_number() < _LONGEST_GAME:
        if state.is_chance_node():
            state = state.child(_by_chance(state, generator))
            continue
        legal = state.legal_actions()
        if not (legal and 0 <= state.current_player() < seats and min(legal) >= 0 and max(legal) < actions):
            raise ValueError("a position has no legal move, or one that the game does not list")
        yield state
        state = state.child(generator.choice(legal))
    if not all(map(math.isfinite, state.returns())):
        raise ValueError("a score is not finite")
    str(state)
    if state.is_terminal():
        returns.append(state.returns())


def _by_chance(state: Any, generator: random.Random) -> int:
    outcomes = dict(state.chance_outcomes())
    if not (outcomes and min(outcomes.values()) >= 0 and math.isclose(sum(outcomes.values()), 1, abs_tol=1e-3)):
        raise ValueError("the chances of a draw do not add up to 1")
    return int(generator.choices(list(outcomes), list(outcomes.values()))[0])


def _resamples(state: Any, generator: random.Random) -> bool:
    """The new deal is played out, since in some games it looks right and then leaves a seat with no cards."""
    seat = state.current_player()
    try:
        other = state.resample_from_infostate(seat, generator.random)
        for _ in _positions(other, generator, []):
            pass
    except Exception:
        return False
    return bool(other.current_player() == seat and other.legal_actions() == state.legal_actions())


def _name(seats: dict[int, set[str]]) -> str:
    return " / ".join(dict.fromkeys(" ".join(min(seats[seat]).split()) for seat in sorted(seats)))


def hides(kind: Any) -> bool:
    return bool(kind.information.name != "PERFECT_INFORMATION")


def known_to(state: Any, seat: int) -> str:
    """With all that the seat has seen before, if the game tells."""
    has_memory = state.get_game().get_type().provides_information_state_string
    return str(state.information_state_string(seat)) if has_memory else seen_by(state, seat)


def seen_by(state: Any, seat: int) -> str:
    """What a seat may see, in OpenSpiel's words."""
    kind = state.get_game().get_type()
    if not hides(kind):
        return str(state)
    if kind.provides_observation_string:
        return str(state.observation_string(seat))
    return str(state.information_state_string(seat)) if kind.provides_information_state_string else ""


def _main() -> None:
    import pyspiel

    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    name, parameters, tensor = json.load(sys.stdin)
    found = _trial(name, parameters, tensor) if name in pyspiel.registered_names() else None
    print("\n" + json.dumps(found, default=dict))


if __name__ == "__main__":
    _main()
