"""Checking a replay or a case against the rules, and a port's answers against its vectors."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, StrictBool

from workbench.base.errors import SpecError
from workbench.base.folders import workspace
from workbench.base.json_files import read_json
from workbench.base.paths import shipped
from workbench.checks import generator_game
from workbench.checks.replays import play_replay, read_replay, spec_of
from workbench.game.replays import cases
from workbench.game.replays.cases import Answer, Case, Fields, Run
from workbench.spec.fields import Id, Table

ANSWERS_VERSION = 1
_VECTORS = "exports/vectors"


@dataclass(frozen=True)
class FileCheck:
    finding: str
    failures: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.finding


# A port may write its answers into a copy of the vectors' file, so unknown keys are allowed.
class _AnsweredStep(BaseModel):
    refused: StrictBool = False
    state: Fields = Field(default_factory=dict)


class _AnsweredRun(BaseModel):
    id: Id
    opening: Fields
    steps: tuple[_AnsweredStep, ...]

    def answers(self) -> Iterator[Answer]:
        yield Answer(state := self.opening)
        for step in self.steps:
            yield Answer(state := state | step.state, "" if step.refused else None)


class _Answers(BaseModel):
    answers_version: int
    vectors: str = Field(min_length=1)
    runs: Table[_AnsweredRun]


def replay_check(data: Mapping[str, Any], path: Path) -> FileCheck:
    replay, spec = read_replay(data, path)
    if failure := play_replay(replay, spec)[1]:
        return FileCheck("the rules no longer reproduce this replay.", (failure,))
    ending = "end in the saved state" if replay.state else "are legal. It holds no state"
    return FileCheck(f"the replay's {len(replay.moves):,} moves {ending}.")


def case_check(data: Mapping[str, Any], path: Path) -> FileCheck:
    case = cases.read_case(data, path)
    spec = None if case.spec is None else spec_of(case, path)
    replayer = generator_game.answers if spec is None else cases.replayer_of(spec)
    closed = spec is None or cases.has_closed_state(spec)
    return _runs_check("the rules", case, lambda run: replayer(run.seed, case.moves_of(run)), closed)


def answers_check(data: Mapping[str, Any], path: Path) -> FileCheck:
    given = cases.parsed(_Answers, data, path, "answers_version", ANSWERS_VERSION)
    source = _find_vectors(given.vectors, path)
    case, runs = cases.read_case(read_json(source), source), {run.id: run for run in given.runs}
    ids = [run.id for run in case.runs]
    if unknown_names := [name for name in runs if name not in ids]:
        raise SpecError(f"{path}: runs: {source} has no run {unknown_names[0]!r}. It has: {', '.join(ids)}")

    def answers(run: Run) -> Iterator[Answer]:
        return runs[run.id].answers() if run.id in runs else iter(())

    return _runs_check(f"against {source}, the answers", case, answers, closed=False)


def vectors_folder() -> Path:
    return workspace() / _VECTORS


def _find_vectors(name: str, answers: Path) -> Path:
    file = name if name.endswith(".json") else f"{name}.json"
    for folder in (answers.parent, vectors_folder(), shipped(_VECTORS)):
        # Answers are often named after their vectors, and must never be checked against themselves.
        if (folder / file).is_file() and "answers_version" not in read_json(folder / file):
            return folder / file
    raise SpecError(
        f"{answers}: vectors: {file} is neither beside it nor in {vectors_folder()}. `workbench vectors` writes them"
    )


def _runs_check(subject: str, case: Case, answers: Callable[[Run], Iterator[Answer]], closed: bool) -> FileCheck:
    failures = tuple(
        f"run {run.id!r}, seed {run.seed}, {found}"
        for run in case.runs
        if (found := cases.first_difference(run, answers(run), case.tolerance, closed))
    )
    if failures:
        about = f" {case.about}" if case.about and len(case.runs) == 1 else ""
        return FileCheck(f"{subject} differ in {len(failures)} of {len(case.runs)} runs.{about}", failures)
    return FileCheck(f"{subject} match all {sum(len(run.steps) for run in case.runs):,} steps.")
