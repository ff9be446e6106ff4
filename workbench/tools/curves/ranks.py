"""Percentiles from a tally's bins, with how far out each can be."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.tools.curves.tally import Bins, Floats, Integers


@dataclass(frozen=True)
class Ranked:
    """Runs' values at some ranks. Each is at most its error out, and its seed is a run that had it, or nearly."""

    values: Floats
    errors: Floats
    seeds: Integers


def rank_of(share: Any, runs: Any) -> Any:
    """From 1: the fewest runs that make up `share` of them."""
    # Rounded first, as 0.07 * 100 is a little over 7 in floats.
    return np.maximum(np.ceil(np.round(share * runs, 6)), 1).astype(np.int64)


def at_ranks(bins: Bins, ranks: Any) -> Ranked:
    """`bins` are in order. Within a bin, runs are taken to be evenly spread between its least and its most."""
    totals = np.cumsum(bins["count"], dtype=np.int64)
    places = totals.searchsorted(ranks)
    low, high, count, above = bins["low"][places], bins["high"][places], bins["count"][places], totals[places] - ranks
    is_inside = (low < high) & (above > 0) & (above < count - 1)
    between = high - (high - low) * above / np.maximum(count - 1, 1)
    between = np.where((low % 1 == 0) & (high % 1 == 0), np.round(between), between)
    values = np.where(is_inside, between, np.where(above > 0, low, high))
    return Ranked(values, is_inside * np.maximum(values - low, high - values), bins["seed"][places])


def error_in_words(values: Floats, errors: Floats) -> str:
    """Such as "within 0.3%", or "" when all are exact."""
    if not errors.any():
        return ""
    values, errors = np.abs(values[errors > 0]), errors[errors > 0]
    is_small = (21 * errors < values).all()
    bound = 100 * (errors / (values - errors)).max() if is_small else errors.max()
    digit = 10.0 ** math.floor(math.log10(bound))
    return f"within {math.ceil(bound / digit) * digit:,.10g}{'%' if is_small else ''}"
