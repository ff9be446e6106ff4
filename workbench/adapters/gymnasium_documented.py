"""What Gymnasium's manual says of its own environments, and their code does not."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Documented:
    actions: tuple[str, ...] = ()
    observations: tuple[str, ...] = ()
    is_open: bool = False
    """The observation tells the whole state, and a step replaces attributes without changing one in place."""
    hides_if: str = ""
    """The switch with which an open environment draws a secret at the start."""
    mask_is_advice: bool = False
    """Its rules allow the actions that its mask leaves out."""
    fractions: tuple[str, ...] = ()
    """The arguments that take fractions, though their defaults are whole."""
    tiles: Mapping[str, str] = field(default_factory=dict)
    """The colour of each letter of its map."""
    legend: str = ""


_DOCUMENTED = {
    "AcrobotEnv": Documented(
        ("torque -1", "no torque", "torque +1"),
        ("cos of angle 1", "sin of angle 1", "cos of angle 2", "sin of angle 2", "spin 1", "spin 2"),
        is_open=True,
    ),
    "BlackjackEnv": Documented(("stick", "hit"), ("your sum", "dealer shows", "usable ace")),
    "CartPoleEnv": Documented(("left", "right"), ("position", "velocity", "pole's angle", "pole's spin"), is_open=True),
    "CliffWalkingEnv": Documented(
        ("up", "right", "down", "left"),
        is_open=True,
        tiles={"o": "#e8f1f8", "C": "#8fb4d9", "T": "#9fd6a0", "x": "#f2a09a"},
        legend="You are on red. Reach T, and keep off the cliff, C.",
    ),
    "FrozenLakeEnv": Documented(
        ("left", "down", "right", "up"),
        is_open=True,
        fractions=("reward_schedule",),
        tiles={"S": "#e8f1f8", "F": "#e8f1f8", "H": "#8fb4d9", "G": "#9fd6a0"},
        legend="You are on red. Reach G, and keep out of the holes, H.",
    ),
    "LunarLander": Documented(("nothing", "left engine", "main engine", "right engine")),
    "MountainCarEnv": Documented(
        ("left", "coast", "right"), ("position", "velocity"), is_open=True, fractions=("goal_velocity",)
    ),
    "TaxiEnv": Documented(
        ("south", "north", "east", "west", "pick up", "drop off"),
        is_open=True,
        hides_if="fickle_passenger",
        mask_is_advice=True,
        legend="The taxi is yellow, or green when full. Take the passenger from blue to purple.",
    ),
}


def documented(creator: Any) -> Documented:
    is_theirs = str(getattr(creator, "__module__", "")).startswith("gymnasium.envs.")
    return _DOCUMENTED.get(getattr(creator, "__name__", ""), Documented()) if is_theirs else Documented()
