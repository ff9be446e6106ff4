"""Cases: moves with the state after each. A regression case and a file of golden vectors are both cases."""

import copy
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Protocol, Self, TypeVar

from pydantic import BaseModel, Field, StrictBool, model_validator

from workbench.base.errors import IllegalMove, SpecError
from workbench.base.json_files import check_version
from workbench.game.interface import Move, game_of
from workbench.game.replays.move_names import Legend, by_legend
from workbench.game.replays.snapshots import Tolerance, changed_fields, difference, quoted, recorded
from workbench.spec.bulk import validated
from workbench.spec.fields import Id, Model, Table
from workbench.spec.model import Spec, is_shipped_class
from workbench.spec.seeds import Seed

CASE_VERSION = 2
"""Version 2 has `move_names`."""

Fields = dict[str, Any]
Parsed = TypeVar("Parsed", bound=BaseModel)


class Step(Model):
    """`state` holds the top-level fields that the move changed."""

    move: Any
    refused: StrictBool = False
    state: Fields = Field(default_factory=dict)


class Run(Model):
    id: Id
    seed: Seed
    opening: Annotated[Fields, Field(min_length=1)]
    steps: tuple[Step, ...]


class Case(Model):
    """`spec` is a spec, or the path of one from the case's folder. The generator's vectors have none."""

    case_version: int
    about: str = ""
    tolerance: Tolerance = Tolerance()
    spec: Any
    runs: Table[Run]
    move_names: Legend = Field(default_factory=dict)

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if not self.runs:
            raise ValueError("runs: is empty, so the case would check nothing")
        if not isinstance(self.spec, dict | str | None):
            raise ValueError(f"spec: must be a spec or the path of one, not {quoted(self.spec)}")
        return self

    def moves_of(self, run: Run) -> list[Move]:
        return [by_legend(step.move, self.move_names) for step in run.steps]


def parsed(model: type[Parsed], data: Mapping[str, Any], source: object, version_key: str, newest: int) -> Parsed:
    """A file's data as a model. The version comes first: a newer format's other keys mean nothing here."""
    try:
        check_version(version_key, data.get(version_key), newest)
    except SpecError as error:
        raise SpecError(f"{source}: {error}") from None
    return validated(model, data, str(source), model.model_validate)


def read_case(data: Mapping[str, Any], source: object) -> Case:
    return parsed(Case, data, source, "case_version", CASE_VERSION)


@dataclass(frozen=True)
class Answer:
    """The whole state at the opening or after a move, and why the move was refused, if it was."""

    state: Fields
    refusal: str | None = None


class Replayer(Protocol):
    def __call__(self, seed: int, moves: Iterable[Move]) -> Iterator[Answer]:
        """The opening, and then an answer for each move."""


Script = tuple[str, int, list[Move]]
"""A run's id, seed and moves."""


@dataclass(frozen=True)
class Recipe:
    """What a game's golden vectors record: `keep` picks the fields of a snapshot that a port must match."""

    scripts: Iterable[Script]
    keep: Callable[[Fields], Fields] = dict
    tolerance: Tolerance = field(default_factory=Tolerance)
    decimals: int | None = None


def replayer_of(spec: Spec) -> Replayer:
    game = game_of(spec)

    def answers(seed: int, moves: Iterable[Move]) -> Iterator[Answer]:
        state = game.reset(spec, seed)
        yield Answer(recorded(game.snapshot(spec, state)))
        for move in moves:
            after, refusal = game.copy(state), None
            try:
                game.check_not_over(spec, state, move)
                game.step(spec, after, copy.deepcopy(move))
                state = after
            except IllegalMove as error:
                refusal = str(error)
            yield Answer(recorded(game.snapshot(spec, state)), refusal)

    return answers


def saved_moves(moves: Iterable[Move]) -> list[Move]:
    """The moves as a file gives them back."""
    try:
        return list(json.loads(json.dumps(list(moves), allow_nan=False)))
    except (TypeError, ValueError) as error:
        raise SpecError(f"the moves cannot be saved, because they are not JSON data: {error}") from None


def record_run(
    name: str, replayer: Replayer, seed: int, moves: Iterable[Move], keep: Callable[[Fields], Fields] = dict
) -> Fields:
    """A run as a case holds it. `keep` picks the part of each state to record."""
    moves = saved_moves(moves)
    answers = replayer(seed, moves)
    opening = before = keep(next(answers).state)
    steps = []
    for move, answer in zip(moves, answers, strict=True):
        after = keep(answer.state)
        result = {"state": changed_fields(before, after)} if answer.refusal is None else {"refused": True}
        steps.append({"move": move} | result)
        before = after
    return {"id": name, "seed": seed, "opening": opening, "steps": steps}


def case_data(about: str, tolerance: Tolerance, spec: Fields | str | None, runs: list[Fields]) -> Fields:
    return {"case_version": 1, "about": about, "tolerance": dict(tolerance), "spec": spec, "runs": runs}


def first_difference(run: Run, answers: Iterator[Answer], tolerance: Tolerance, closed: bool) -> str:
    """The first step at which the answers leave the run, in words. Empty if there is none."""
    expected: Fields = {}
    for number, step in enumerate([Step(move=None, state=run.opening), *run.steps]):
        where = f"step {number}, move {quoted(step.move)}" if number else "step 0, the opening"
        expected |= step.state
        try:
            answer = next(answers, None)
        except Exception as error:
            return f"{where}: the rules raise {type(error).__name__}: {error}"
        if answer is None:
            return f"{where}: has no answer"
        if step.refused != (answer.refusal is not None):
            why = f": {answer.refusal}" if answer.refusal else ""
            return f"{where}: is {'accepted, and should be refused' if step.refused else 'refused' + why}"
        if found := difference(expected, answer.state, tolerance, closed):
            return f"{where}: {found}"
    return f"step {len(run.steps) + 1}: is answered, but the run has ended" if next(answers, None) else ""


def has_closed_state(spec: Spec) -> bool:
    """A new key deep in a snapshot is a change of state, except in a shipped game: there it is a newer field."""
    return not is_shipped_class(type(spec))
