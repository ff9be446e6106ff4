"""A vehicle's lap time, steady enough to show what one edit did to it.

In a single race, contacts and the train move a lap by a second or two, and rubber-banding hides part of a nerf.
"""

from statistics import fmean

from workbench.games.racer.engine import moves
from workbench.games.racer.engine.state import pack
from workbench.games.racer.spec import RacerSpec, racer_spec

LAPS = 32


def time_trial(spec: RacerSpec, vehicle: str) -> float | None:
    """The bot's mean lap from a standing start, alone on the track. None unless it finishes them all."""
    alone = spec.change({"vehicles": [spec.vehicles[spec.seat(vehicle)]], "race.laps": 1, "targets": []})
    setup, times = pack(racer_spec(alone)), []
    for seed in range(1, LAPS + 1):
        state = moves.on_the_grid(setup, seed)
        moves.hold(state, moves.TO_THE_END)
        if not (laps := state.lap_times(0)):
            return None
        times += laps
    return fmean(times)
