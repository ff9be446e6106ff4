"""What is recorded: a spec, a bot, some fields and a clock. It is checked before any work."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from workbench.base.errors import SpecError, brief, unknown
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import Game, game_of
from workbench.game.play import Play
from workbench.game.recording import ANY_KEY
from workbench.run import Workers, run_slices
from workbench.spec.changes import own_values
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, WantedSeeds
from workbench.stats.estimates import Floats
from workbench.tools.common.phrases import listed
from workbench.tools.curves.blocks import Blocks, Followed
from workbench.tools.curves.steps import TICKS_A_UNIT
from workbench.tools.simulate import bot_and_seeds
from workbench.widgets.board.notebook_play import ShownPlay

Part = TypeVar("Part")

MOST_SUBJECTS = 5
_MOST_ROWS = 32_768  # of a slice, since a recorded run takes far more memory than its row


def checked_fields(spec: Spec, names: Sequence[str], by: str | None, argument: str) -> Followed:
    game = game_of(spec)
    if not names:
        raise SpecError(f"{argument}: name at least one")
    known = game.trace_fields(spec)
    for name in names:
        _check_field(argument, name, known)
    if by is not None:
        _check_field("by", by, known)
    finished = game.finished_metric if game.finished_metric in known else None
    return Followed(tuple(dict.fromkeys(names)), by, finished)


def optional_fields(specs: Sequence[Spec], curves: str | Iterable[str] | None, by: str | None) -> Followed | None:
    """For a tool that shows curves if it is asked to. Every spec must have them."""
    if curves is not None and (names := _names(curves)):
        first, *_ = [checked_fields(spec, names, by, "curves") for spec in specs]
        return first
    if by is not None:
        raise SpecError("by: gives the steps of curves, so name at least one curve too")
    return None


def _names(fields: Any) -> list[Any]:
    return list(fields) if isinstance(fields, Iterable) and not isinstance(fields, str) else [fields]


def _check_field(argument: str, name: object, known: Sequence[str]) -> None:
    if not isinstance(name, str):
        raise SpecError(f"{argument}: must name a number of the state, not {brief(name)}")
    unfilled = tuple(field.removesuffix(ANY_KEY) for field in known if field.endswith(ANY_KEY))
    numbers = [field for field in known if not field.endswith(ANY_KEY)]
    if name in numbers or name.startswith(unfilled):
        return
    if inside := [field for field in numbers if field.startswith(f"{name}.")]:
        more = f" and {len(inside) - 6:,} more" if len(inside) > 6 else ""
        raise SpecError(f"{argument}: {name} is not one number. It holds {', '.join(inside[:6])}{more}")
    raise SpecError(f"{argument}: {unknown('numeric field', name, numbers)}")


@dataclass(frozen=True)
class Subject:
    """`label` tells it from the others on a plot. `rules` is the fingerprint of a designer's own game."""

    spec: Spec
    bot: str
    columns: Followed
    rules: str
    label: str = ""

    @staticmethod
    def of(spec: Spec, bot: str, columns: Followed) -> "Subject":
        return Subject(spec, bot, columns, rules_fingerprint(game_of(spec)))

    def named(self, line: str) -> str:
        return f"{self.label}: {line}" if self.label else line

    def slices(
        self, seeds: Seeds, work: Callable[..., Part], workers: Workers, report: Callable[[int], None]
    ) -> Generator[Part, None, None]:
        # Reading snapshots is plain Python, even where the rules are not.
        compiled = False if type(game_of(self.spec)).recorder is Game.recorder else None
        yield from run_slices(
            self.spec, self.bot, seeds, work, workers, report, most_rows=_MOST_ROWS, compiled=compiled
        )

    def run(self, seed: int) -> tuple[Floats, Floats]:
        """One run's steps, and its fields at each."""
        game = game_of(self.spec)
        if rules_fingerprint(game) != self.rules:
            raise SpecError("the game's rules have changed since these runs were played. Run their cell again")
        (block,) = Blocks(self.columns)(game, self.spec, self.bot, np.array([seed], np.int64))
        if block.clock is None:
            return np.arange(len(block.values), dtype=float), block.values
        return block.clock / TICKS_A_UNIT, block.values

    def opened(self, seed: int, move: int) -> ShownPlay:
        self.open_on(play := ShownPlay(self.spec, seed), seed, move)
        return play

    def open_on(self, play: Play, seed: int, move: int) -> None:
        """Put the run on a board after that many moves, with the rest upcoming."""
        with play.as_one_change():
            play.restart(seed)
            play.choose_bot(self.bot)
            play.follow(self.bot).seek(move)


def checked_subjects(
    spec: Spec | Sequence[Spec] | Mapping[str, Spec],
    fields: str | Iterable[str],
    seeds: WantedSeeds,
    bot: Any,
    by: str | None,
    argument: str = "fields",
) -> tuple[list[Subject], Seeds]:
    """A subject for each spec or bot, and the seeds that all of them play."""
    specs: list[Any] = list(spec.values()) if isinstance(spec, Mapping) else _several(spec)
    if not 1 <= len(specs) <= MOST_SUBJECTS:
        raise SpecError(f"spec: give 1 to {MOST_SUBJECTS} specs, not {len(specs)}")
    game, *_ = map(game_of, specs)
    if other := next((each for each in specs if each.game != specs[0].game), None):
        raise SpecError(f"spec: {specs[0].id} is a spec of {specs[0].game}, and {other.id} of {other.game}")
    bots = _several(game.default_bot(specs[0]) if bot is None else bot)
    if not 1 <= len(bots) <= MOST_SUBJECTS or (1 < len(specs) != len(bots) > 1):
        raise SpecError(f"bot: give one, one for each spec, or up to {MOST_SUBJECTS} for one spec, not {len(bots)}")
    names = _names(fields)
    subjects = [
        Subject.of(one, game_of(one).check_bot(one, player), checked_fields(one, names, by, argument))
        for one, player in zip(specs * (len(bots) // len(specs) or 1), cycle(bots))
    ]
    is_named = isinstance(spec, Mapping) and len(spec) == len(subjects)
    labels = list(map(str, spec)) if is_named else _labels(subjects)
    labelled = [replace(subject, label=label) for subject, label in zip(subjects, labels, strict=True)]
    return labelled, bot_and_seeds(specs[0], subjects[0].bot, seeds)[1]


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _labels(subjects: Sequence[Subject]) -> list[str]:
    """What each has that some other has not, or a letter where that does not tell them apart."""
    if len(subjects) == 1:
        return [""]
    labels = []
    for one in subjects:
        values = dict.fromkeys(value for other in subjects for value in own_values(one.spec, other.spec))
        parts = [one.spec.id] if any(one.spec.id != other.spec.id for other in subjects) else [listed(values, 3)]
        parts += [str(one.bot)] if any(one.bot != other.bot for other in subjects) else []
        labels.append(", ".join(filter(None, parts)))
    return labels if len(set(labels) - {""}) == len(labels) else list("abcdef"[: len(labels)])


def check_share(argument: str, share: object) -> float:
    if isinstance(share, Real) and not isinstance(share, bool) and 0 <= float(share) <= 1:
        return float(share)
    raise SpecError(f"{argument}: must be from 0 to 1, such as 0.99, not {brief(share)}")


def move_at(steps: Floats, step: float) -> int:
    """The last state of a run that is not past `step`."""
    return max(int(np.searchsorted(steps, step, "right")) - 1, 0)
