"""What training makes: an encoding and its weights. It is data, and is bound to a game by the names in it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.learning.encoding import Encoding
from workbench.learning.gradient import aligned
from workbench.learning.network import AGES, FIRST_VALUE_ROW, WIDTH, Network
from workbench.state.model import State

_FIRST_SPREAD = 0.1  # chosen


@dataclass(frozen=True, eq=False)
class Policy:
    encoding: Encoding
    weights: NDArray[np.float32]
    """A row of WIDTH for each of the encoding's."""
    lead_weight: float = 0.0
    sharpness: float = 1.0
    banned: tuple[str, ...] = ()

    @classmethod
    def blank(cls, players: int, moves: Sequence[str], luck: np.random.Generator | None) -> Self:
        """It reads nothing, and makes every legal move as often."""
        encoding = Encoding(players, tuple(moves))
        weights = _random_rows(encoding.first_rows[-1], luck)
        weights[FIRST_VALUE_ROW - 1 : encoding.first_input_row] = 0
        return cls(encoding, weights)

    @property
    def digest(self) -> str:
        parts = self.encoding, self.lead_weight, self.sharpness, self.banned
        return hashlib.sha256(repr(parts).encode(errors="surrogatepass") + self.weights.tobytes()).hexdigest()

    def network(self, kind: type[State]) -> Network:
        """For the words of such a state. It shares the weights."""
        return _network(self, kind)  # type: ignore[arg-type]

    def carried_to(self, encoding: Encoding, luck: np.random.Generator | None = None) -> Self:
        """It plays as before. What is new has no weight or, with `luck`, a random one. Seats may be more or fewer."""
        old, count = self.encoding, encoding.first_rows[-1]
        weights = _random_rows(count, luck)
        weights[FIRST_VALUE_ROW : encoding.first_input_row] = 0
        known = {name: row for row, name in enumerate(_row_names(old))}
        pairs = [(row, known[name]) for row, name in enumerate(_row_names(encoding)) if name in known]
        ours, theirs = np.array(pairs).T
        weights[ours] = self.weights[theirs]
        features = {feature.key: (feature, row) for feature, row in zip(old.features, old.first_rows, strict=False)}
        for feature, row in zip(encoding.features, encoding.first_rows, strict=False):
            if feature.key in features:
                before, first = features[feature.key]
                bins = np.arange(feature.low, feature.high + 1).clip(before.low, before.high) - before.low
                weights[row : row + feature.bins] = self.weights[first + bins]
            elif feature.is_ordered:
                weights[row : row + feature.bins] *= 1 / feature.bins
            weights[row + feature.usual - feature.low] = 0
        return replace(self, encoding=encoding, weights=weights)


@lru_cache(maxsize=32)
def _network(policy: Policy, kind: Any) -> Network:
    e = policy.encoding
    codes = {name: code for code, name in enumerate(e.told_apart, 1)}
    told, banned = np.array([codes.get(name, 0) for name in e.moves]), np.isin(e.moves, policy.banned) * 1
    parts = (e.players, len(e.moves), e.window, told, len(codes) + 1, banned, policy.sharpness, policy.lead_weight)
    return Network(policy.weights.reshape(-1), e.reader(kind)[0], *parts)


def _random_rows(count: int, luck: np.random.Generator | None) -> NDArray[np.float32]:
    rows = aligned(count * WIDTH).reshape(count, WIDTH)
    if luck is not None:
        rows[:] = (2 * luck.random(rows.shape, np.float32) - 1) * np.float32(_FIRST_SPREAD)
    return rows  # type: ignore[no-any-return]


def _row_names(e: Encoding) -> list[Any]:
    """Of the rows before those of the features."""
    seats, told = range(e.players), [None, *e.told_apart]
    return [
        *range(FIRST_VALUE_ROW),
        *(("value", after) for after in seats),
        *(("logit", name) for name in e.moves),
        *(("bias", seat) for seat in seats),
        *(("legal", name) for name in e.moves),
        *((age, after, name) for age in range(AGES if e.window else 0) for after in seats for name in told),
    ]
