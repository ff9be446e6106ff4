"""Opening a replay or a case as a play, and checking that the rules still reproduce it."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from workbench.base.errors import IllegalMove, SpecError, brief, unknown
from workbench.base.json_files import read_json
from workbench.base.paths import PathLike, as_path
from workbench.game.interface import Move
from workbench.game.play import REPLAY_VERSION
from workbench.game.replays import cases
from workbench.game.replays.cases import Case, Fields
from workbench.game.replays.move_names import Legend, by_legend
from workbench.game.replays.snapshots import Tolerance, difference, recorded
from workbench.games import read_spec
from workbench.spec.fields import Model
from workbench.spec.model import Spec
from workbench.spec.seeds import Seed
from workbench.widgets.board.notebook_play import ShownPlay


class Replay(Model):
    replay_version: int
    seed: Seed
    moves: tuple[Any, ...]
    move_names: Legend = Field(default_factory=dict)
    state: Fields | None = None
    spec: Fields


def open_replay(path: PathLike, run: str | None, check: bool) -> ShownPlay:
    data = read_json(path)
    if "case_version" in data:
        play, failure = _play_case(cases.read_case(data, path), path, run)
    elif run is not None:
        raise SpecError(f"{path}: run: only a case has runs")
    else:
        play, failure = play_replay(*read_replay(data, path))
    if failure and check:
        raise SpecError(f"{path}: {failure}. The file or the rules have changed: to open it anyway, pass check=False")
    return play


def read_replay(data: Mapping[str, Any], path: PathLike) -> tuple[Replay, Spec]:
    if "replay_version" not in data:
        raise SpecError(f"{path}: not a replay: it has no replay_version. Open a spec with wb.load")
    replay = cases.parsed(Replay, data, path, "replay_version", REPLAY_VERSION)
    return replay, read_spec(replay.spec, f"{path}: spec")


def play_replay(replay: Replay, spec: Spec) -> tuple[ShownPlay, str]:
    """The play up to the first refused move, and a message if it does not match the file."""
    play, failure = _played(spec, replay.seed, [by_legend(move, replay.move_names) for move in replay.moves])
    if failure:
        return play, failure
    if found := difference(replay.state or {}, recorded(play.snapshot()), Tolerance(), cases.has_closed_state(spec)):
        return play, f"the moves no longer end in the saved state: {found}"
    return play, ""


def spec_of(case: Case, path: PathLike) -> Spec:
    if case.spec is None:
        raise SpecError(f"{path}: holds the generator's vectors, and no game. Give it to `workbench check`")
    if isinstance(case.spec, dict):
        return read_spec(case.spec, f"{path}: spec")
    try:
        case_file = as_path(path).resolve() if as_path(path).is_symlink() else as_path(path)
        spec_file = case_file.parent / case.spec.replace("\\", "/")
        return read_spec(read_json(spec_file), str(spec_file))
    except SpecError as error:
        raise SpecError(f"{path}: spec: {error}") from None


def _play_case(case: Case, path: PathLike, name: str | None) -> tuple[ShownPlay, str]:
    spec, runs = spec_of(case, path), {run.id: run for run in case.runs}
    if name is not None and name not in runs:
        raise SpecError(f"{path}: {unknown('run', name, runs)}")
    run = case.runs[0] if name is None else runs[name]
    moves = case.moves_of(run)
    answers = cases.replayer_of(spec)(run.seed, moves)
    failure = cases.first_difference(run, answers, case.tolerance, cases.has_closed_state(spec))
    made = [move for move, step in zip(moves, run.steps, strict=True) if not step.refused]
    return _played(spec, run.seed, made)[0], failure


def _played(spec: Spec, seed: int, moves: Sequence[Move]) -> tuple[ShownPlay, str]:
    play = ShownPlay(spec, seed).line_up(moves)
    try:
        play.seek(len(moves))
    except Exception as error:
        cause = str(error) if isinstance(error, IllegalMove) else f"{type(error).__name__}: {error}"
        return play, f"moves: the rules refuse move {play.position + 1}, {brief(moves[play.position])}: {cause}"
    return play, ""
