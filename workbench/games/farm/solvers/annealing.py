"""Simulated annealing with swap and replace moves. A move rescores only the plots that it touches."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.games.farm.constants import PLOTS
from workbench.games.farm.engine.layouts import NEIGHBOURS, Cells
from workbench.games.farm.solvers.puzzle import Floats, Integers, Puzzle
from workbench.kit import inlined, kernel, mix, stream

SWAPS = 0.3
# Temperatures, as shares of what one well-placed plot is worth. Chosen by how often a round finds the optimum.
HOT, COLD = 0.17, 0.025
# A move is taken if it loses less than one of these times the temperature: the Metropolis rule, with no exp().
_TOLERANCES = -np.log((np.arange(1024) + 0.5) / 1024)


@dataclass(frozen=True)
class Round:
    """One run from hot to cold. `frames` holds the field at each of `frame_steps`; `cells` is the best it saw."""

    value: float
    cells: Cells
    frames: Cells


def temperatures(puzzle: Puzzle) -> tuple[float, float]:
    plot = (puzzle.node[puzzle.choices].max() + 2 * np.abs(puzzle.edge[puzzle.choices]).max()) or 1
    scale = float(plot * (1 + min((puzzle.gain * puzzle.limits).sum(), puzzle.gain.max() * PLOTS)))
    return HOT * scale, COLD * scale


def frame_steps(iters: int, frames: int) -> Integers:
    """The moves made by each recorded frame. They crowd toward the start, where the pattern forms."""
    return iters * np.arange(frames + 1, dtype=np.int64) ** 2 // frames**2


def anneal_rounds(
    puzzle: Puzzle, seed: int, rounds: range, iters: int, swaps: float = SWAPS, frames: int = 1
) -> list[Round]:
    """Anneal a random field once for each of `rounds`. A round depends on the seed and its own number alone."""
    arrays = (puzzle.node, puzzle.edge, puzzle.gain, puzzle.prize, puzzle.limits, puzzle.choices, puzzle.free)
    (hot, cold), stops = temperatures(puzzle), frame_steps(iters, frames)
    found = []
    for number in rounds:
        best, seen = np.maximum(puzzle.fixed, 0).astype(np.uint8), np.empty((frames + 1, PLOTS), np.uint8)
        value = _cool(*arrays, seed, number, stops, swaps, hot, cold, best, seen)
        found.append(Round(value, best, seen))
    return found


@inlined
def _change(node: Floats, edge: Floats, cells: Cells, plot: Any, old: Any, new: Any) -> float:
    change: float = node[new] - node[old]
    for side in range(4):
        other = cells[NEIGHBOURS[plot, side]]
        change += edge[new, other] - edge[old, other]
    return change


@inlined
def _pick(bits: Any, shift: int, count: int) -> Any:
    """A number below `count`, from 16 of the bits."""
    return np.uint64(((bits >> shift) & 0xFFFF) * count >> 16)


@kernel
def _cool(
    node: Floats,
    edge: Floats,
    gain: Floats,
    prize: Floats,
    limits: Integers,
    choices: Integers,
    free: Integers,
    seed: int,
    number: int,
    stops: Integers,
    swaps: float,
    hot: float,
    cold: float,
    best: Cells,
    frames: Cells,
) -> float:
    """`best` comes in holding the fixed plots, and goes out as the best field. Returns its value."""
    counter = stream(seed, number) << 32
    cells, counts = np.zeros(PLOTS + 1, np.uint8), np.zeros(len(node), np.int64)
    for index in range(len(free)):
        counter += 1
        best[free[index]] = choices[_pick(mix(counter), 0, len(choices))]
    total, scale, prizes = 0.0, 1.0, 0.0
    for plot in range(PLOTS):
        crop = best[plot]
        total += _change(node, edge, cells, plot, 0, crop)
        cells[plot] = frames[0, plot] = crop
        counts[crop] += 1
        if counts[crop] <= limits[crop]:
            scale, prizes = scale + gain[crop], prizes + prize[crop]
    value = record = total * scale + prizes
    temperature, cooling, swaps_due = hot, (cold / hot) ** (1 / stops[-1]), 0.0

    for frame in range(1, len(frames)):
        for _ in range(stops[frame] - stops[frame - 1] if len(free) else 0):
            counter += 1
            bits, temperature = mix(counter), temperature * cooling
            here = there = np.uint64(free[_pick(bits, 0, len(free))])
            old, new_scale, new_prizes = cells[here], scale, prizes
            # Swaps come in turn, not by chance, so that the processor can predict this branch.
            swaps_due += swaps
            is_swap = swaps_due >= 1
            if is_swap:
                swaps_due -= 1
                there = np.uint64(free[_pick(bits, 16, len(free))])
                new = cells[there]
                change = _change(node, edge, cells, here, old, new)
                cells[here] = new
                change += _change(node, edge, cells, there, new, old)
                cells[here] = old
            else:
                new = np.uint8(choices[_pick(bits, 16, len(choices))])
                change = _change(node, edge, cells, here, old, new)
                lost, won = counts[old] <= limits[old], counts[new] < limits[new]
                new_scale += won * gain[new] - lost * gain[old]
                new_prizes += won * prize[new] - lost * prize[old]
            new_value = (total + change) * new_scale + new_prizes
            if (value - new_value > temperature * _TOLERANCES[_pick(bits, 32, len(_TOLERANCES))]) | (new == old):
                continue
            cells[there] = old
            cells[here] = new
            if not is_swap:
                counts[old] -= 1
                counts[new] += 1
            total, scale, prizes, value = total + change, new_scale, new_prizes, new_value
            if value > record:
                record = value
                for plot in range(PLOTS):
                    best[plot] = cells[plot]
        for plot in range(PLOTS):
            frames[frame, plot] = cells[plot]
    return record
