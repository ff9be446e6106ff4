"""Advantage actor-critic with λ-returns: decisions are put on a tape, and the tape gives a gradient.

A seat's return runs along its own decisions, so it holds for any number of seats, teams and hidden cards. The network
predicts only what is still to be gained: the lead that a seat already has is added to its output.
"""

from typing import Any, NamedTuple

import numpy as np

from workbench.compiler.kernels.jit import inlined, kernel
from workbench.compiler.kernels.lanes import (
    LANES,
    filled,
    load,
    lowest_bit,
    positive_bits,
    store,
    total,
    where_positive,
)
from workbench.learning.network import (
    BIAS_ROW,
    BLOCKS,
    FIRST_VALUE_ROW,
    MOST_LEGAL_INPUTS,
    REMEMBERED,
    WIDTH,
    Network,
    allowed,
    draw_from,
    forward,
    list_inputs,
    most_rows,
    output,
    softmax,
)

MOST_STEPS = 1024
_USUAL_ROWS, _USUAL_OPTIONS = 256, 64
_PULLS_APART, _LEAST_SLOPE, _SURPRISE = 11, 0.001, 3.0  # chosen
STEP = np.dtype(
    [(name, np.int32) for name in ("seat", "rows_end", "options_end", "chosen", "is_forced", "mark")], align=True
)
"""A move `is_forced` if it was made to explore. `mark` is a hash of the inputs."""
_LONGEST_CIRCLE, _CIRCLING = 8, 0.2  # chosen
"""To come back to a position costs a little, in standard deviations of the advantage. Else idle moves would be free."""

TRACE, ENTROPY, UNIFORM, VALUE, SCALE, DISCOUNT, SETTINGS = range(7)
"""λ, the weights of two regularisers and of the value's error, 1 over the spread of advantages, and 1 - γ."""
DECISIONS, SQUARES, ROWS_USED, CIRCLES, STEPS = range(5)
"""The totals: sums over the steps that were learnt from, and the steps now on the tape."""


class Tape(NamedTuple):
    steps: Any
    """Entry 0 only says where the first step starts."""
    rows: Any
    options: Any
    logits: Any
    chances: Any
    hidden: Any
    values: Any
    """By step and seat, with the lead included."""
    leads: Any
    returns: Any
    counters: Any
    gradient: Any
    uses: Any
    """By row and seat: how many of the steps in the gradient had it."""
    settings: Any
    totals: Any


def new_tape(net: Network, settings: Any) -> Tape:
    rows = len(net.weights) // WIDTH
    inputs = MOST_STEPS * _USUAL_ROWS + 2 + MOST_LEGAL_INPUTS + REMEMBERED + len(net.reader.sources)
    options = MOST_STEPS * _USUAL_OPTIONS + net.moves
    return Tape(
        np.zeros(MOST_STEPS + 1, STEP),
        np.empty(inputs, np.int32),
        np.empty(options, np.int32),
        np.empty(options),
        np.empty(options),
        aligned((MOST_STEPS + 1) * 2 * WIDTH),
        np.empty((MOST_STEPS + 1) * net.players),
        np.empty((MOST_STEPS + 1) * net.players),
        np.empty(net.players * (net.players + 1)),
        np.empty(net.reader.counters, np.int32),
        aligned(rows * WIDTH),
        np.zeros(rows * net.players, np.int32),
        settings,
        np.zeros(STEPS + 1),
    )


def aligned(size: int) -> Any:
    """Single floats, all 0. A vector that straddled two lines of the cache would load more slowly."""
    room = np.zeros(size + 16, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][:size]


def aligned_copy(rows: Any) -> Any:
    copy = aligned(rows.size).reshape(rows.shape)
    copy[:] = rows
    return copy


@kernel
def decide(
    net: Network, tape: Tape, words: Any, seat: int, history: Any, options: Any, count: int, leads: Any, luck: float
) -> int:
    """Draw a move, and put the decision on the tape. A `luck` of -1 - n says that move n is made instead."""
    count = allowed(net, options, count)
    if count == 1:
        return options[0]  # type: ignore[no-any-return]
    number = int(tape.totals[STEPS]) + 1
    before, step, at = tape.steps[number - 1], tape.steps[number], number * 2 * BLOCKS
    step.rows_end = list_inputs(net, words, seat, history, options[:count], tape.counters, tape.rows, before.rows_end)
    mark = 0
    for place in range(before.rows_end, step.rows_end):
        mark = mark * 1_000_003 + tape.rows[np.uint64(place)]
    step.mark = mark
    forward(net.weights, tape.rows, before.rows_end, step.rows_end, tape.hidden, at)
    for after in range(net.players):
        other = seat + after - (net.players if seat + after >= net.players else 0)
        value = output(net.weights, FIRST_VALUE_ROW + after, tape.hidden, at)
        tape.values[number * net.players + other] = leads[other] + value
        tape.leads[number * net.players + other] = leads[other]
    first = before.options_end
    tape.totals[STEPS], step.seat, step.options_end = number, seat, first + count
    for place in range(count):
        row = FIRST_VALUE_ROW + net.players + options[place]
        tape.options[first + place], tape.logits[first + place] = row, output(net.weights, row, tape.hidden, at)
    chances = tape.chances[first : first + count]
    softmax(tape.logits[first : first + count], chances)
    step.chosen, step.is_forced = draw_from(chances, max(luck, 0.0)), luck < 0
    for place in range(count if luck < 0 else 0):
        step.chosen = place if options[place] == -1 - luck else step.chosen
    return options[step.chosen]  # type: ignore[no-any-return]


@kernel
def is_full(net: Network, tape: Tape) -> bool:
    number = np.int64(tape.totals[STEPS])
    last = tape.steps[number]
    lacks_rows = last.rows_end + most_rows(net) > len(tape.rows)
    return bool(number == MOST_STEPS or lacks_rows or last.options_end + net.moves > len(tape.options))


@kernel
def learn(net: Network, tape: Tape, payoffs: Any, has_ended: bool) -> None:
    """Add the tape's steps to the gradient, and empty it. If the game goes on, a seat's last step is only a guess."""
    players, trace, scale = net.players, tape.settings[TRACE], tape.settings[SCALE]
    returns, is_known = tape.returns[: players * players], tape.returns[players * players :]
    for seat in range(players):
        is_known[seat] = has_ended
        for other in range(players):
            returns[seat * players + other] = payoffs[other]
    for number in range(np.int64(tape.totals[STEPS]), 0, -1):
        seat, values = tape.steps[number].seat, tape.values[number * players : (number + 1) * players]
        ahead = returns[seat * players : (seat + 1) * players]
        advantage, kept = ahead[seat] - values[seat], trace if is_known[seat] else 0.0
        if tape.steps[
            number
        ].is_forced:  # as in self-imitation, it teaches only if it went far better than was expected
            kept = 1.0 if kept and advantage * scale > _SURPRISE else 0.0
            if kept:
                _add_step(net, tape, number, _SURPRISE, values, ahead)
        elif kept:
            tape.totals[DECISIONS] += 1
            tape.totals[SQUARES] += advantage * advantage
            _add_step(net, tape, number, advantage * scale, values, ahead)
        for other in range(players):
            ahead[other] = values[other] + kept * (ahead[other] - values[other])
            ahead[other] -= tape.settings[DISCOUNT] * (ahead[other] - tape.leads[number * players + other])
        is_known[seat] = True
        for earlier in range(max(1, number - _LONGEST_CIRCLE), number):
            if tape.steps[earlier].mark == tape.steps[number].mark:
                ahead[seat] -= _CIRCLING / scale if scale else 0.0
                tape.totals[CIRCLES] += 1
                break
    last = tape.steps[np.int64(tape.totals[STEPS])]
    tape.totals[ROWS_USED] += last.rows_end + 2 * last.options_end + tape.totals[STEPS] * (WIDTH + 2 * players)
    tape.totals[STEPS] = 0


@inlined
def _add_step(net: Network, tape: Tape, number: int, advantage: float, values: Any, targets: Any) -> None:
    """Backpropagation, uphill. Slot 0 of `hidden` holds the slopes at the two layers."""
    before, step, at, settings = tape.steps[number - 1], tape.steps[number], number * 2 * BLOCKS, tape.settings
    for block in range(BLOCKS):
        store(tape.hidden, block, filled(0.0))
    for after in range(net.players):
        other = step.seat + after - (net.players if step.seat + after >= net.players else 0)
        weight = settings[VALUE] * settings[SCALE] / net.players
        _add_output(net, tape, FIRST_VALUE_ROW + after, at, weight * (targets[other] - values[other]))
    first, stop, mean = before.options_end, step.options_end, 0.0
    # Entropy alone would let a move's chance sink so low that it could never be found good again. The pull toward
    # equal chances comes only now and then, so that most steps can pass over the unlikely moves.
    pull = settings[UNIFORM] * _PULLS_APART if np.int64(tape.totals[DECISIONS]) % _PULLS_APART == 1 else 0.0
    for place in range(first, stop):
        mean += tape.chances[place] * tape.logits[place]
    for place in range(first, stop):
        chance = tape.chances[place]
        slope = advantage * ((place - first == step.chosen) - chance)
        slope += settings[ENTROPY] * chance * (mean - tape.logits[place])
        slope += pull * (1 / (stop - first) - chance)
        if pull or abs(slope) > _LEAST_SLOPE:
            _add_output(net, tape, tape.options[place], at, slope)
    _add_layers(net, tape, at)
    for block in range(BLOCKS):
        slopes = where_positive(load(tape.hidden, at + block), load(tape.hidden, block))
        for place in range(before.rows_end, step.rows_end):
            row = tape.rows[np.uint64(place)]
            store(tape.gradient, row * BLOCKS + block, load(tape.gradient, row * BLOCKS + block) + slopes)
    for place in range(before.rows_end, step.rows_end):
        tape.uses[np.uint64(tape.rows[np.uint64(place)] * net.players + step.seat)] += 1


@inlined
def _add_output(net: Network, tape: Tape, row: int, at: int, slope: float) -> None:
    tape.uses[row * net.players] = 1
    for block in range(BLOCKS):
        top, place = load(tape.hidden, at + BLOCKS + block), row * BLOCKS + block
        store(tape.gradient, place, load(tape.gradient, place) + top * slope)
        store(tape.hidden, block, load(tape.hidden, block) + load(net.weights, place) * slope)


@inlined
def _add_layers(net: Network, tape: Tape, at: int) -> None:
    hidden, gradient = tape.hidden, tape.gradient
    for block in range(BLOCKS):
        second = load(hidden, at + BLOCKS + block) - load(hidden, at + block)
        store(hidden, BLOCKS + block, where_positive(second, load(hidden, block)))
    for block in range(BLOCKS):
        slopes, place = load(hidden, BLOCKS + block), BIAS_ROW * BLOCKS + block
        store(gradient, place, load(gradient, place) + slopes)
        for lower in range(BLOCKS):
            active = positive_bits(load(hidden, at + lower))
            while active:
                unit = lower * LANES + lowest_bit(active)
                place = unit * BLOCKS + block
                store(gradient, place, load(gradient, place) + slopes * hidden[np.uint64(at * LANES + unit)])
                hidden[np.uint64(unit)] += total(load(net.weights, place) * slopes)
                active &= active - 1
