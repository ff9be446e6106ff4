"""`wb.observed`: what kind of record a source is. A replay is read as a table of a hosted playtest would be."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.base.errors import SpecError, brief
from workbench.base.json_files import read_json
from workbench.base.paths import as_path
from workbench.base.plain import plain
from workbench.checks.replays import open_replay
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import Game
from workbench.game.play import Play
from workbench.game.replays.move_names import by_name
from workbench.game.replays.playtest_log import (
    LoggedMove,
    LoggedSeat,
    LoggedTable,
    Tester,
    playtest_file,
    read_playtest,
)
from workbench.games import read_spec
from workbench.spec.model import Spec
from workbench.tables.sources import Source
from workbench.tools.common.phrases import listed
from workbench.tools.history.recording import logged
from workbench.tools.playtests.grouping import WantedSession
from workbench.tools.playtests.played_games import PlayedGames
from workbench.tools.playtests.sessions import Observed, from_sheet
from workbench.turns.game import TurnGame


@logged
def observed(
    source: Any,
    columns: Mapping[str, str | None] | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    generated: bool = False,
    session: WantedSession = None,
) -> Observed:
    """Recorded sessions: a spreadsheet, a CSV file, a DataFrame, what `workbench host` wrote, or replays.

    Replays are a folder, in which a subfolder is named after who played, or a list of files or of plays.
    `generated` labels sessions that no person played; the rows of `wb.simulate` get that label by themselves.

    The rest is for sheets. `columns` maps your headers to the game's metrics, as in `{"Result": "won"}`.
    `session` names the column, or columns, that join several rows into one session. A usual heading such as
    `game_id` is found without it. With `False`, each row is a session.
    """
    path = as_path(source) if isinstance(source, str | os.PathLike) else None
    is_hosted = bool(path and playtest_file(path))
    is_replay = isinstance(source, Play) or bool(path and path.suffix == ".json" and not path.is_dir())
    if not (is_hosted or is_replay or isinstance(source, list | tuple) or (path and path.is_dir())):
        return from_sheet(Source.at(source, None, sheet, encoding, columns), source, generated, session)
    for_sheets = {"columns": columns, "sheet": sheet, "encoding": encoding, "session": session}
    if given := [name for name, value in for_sheets.items() if value is not None]:
        raise SpecError(f"{listed(given)}: only a sheet needs that. Each recorded game is one session")
    name, specs = path.resolve().name if path else "the replays", dict[str, Spec]()
    if is_hosted:
        if not (tables := read_playtest(source)):
            raise SpecError(f"{source}: no game has begun yet")
        notes = list[str]()
    else:
        tables, notes = _replays([source] if is_replay else source, specs)

    def spec_of(table: LoggedTable) -> Spec:
        """Only when it is needed, since the ratings can be read without the game."""
        if table.spec_hash not in specs:
            specs[table.spec_hash] = read_spec(table.spec, f"{name}: session {table.id}: spec")
        return specs[table.spec_hash]

    return PlayedGames(name, tables, spec_of, generated, notes)


def _replays(source: Any, specs: dict[str, Spec]) -> tuple[list[LoggedTable], list[str]]:
    """In a folder, a file that is no replay, or one that no longer plays, is left out with a note."""
    tables, faults = list[LoggedTable](), list[str]()
    folder = None if isinstance(source, list | tuple) else as_path(source)
    found: Any = sorted(folder.rglob("*.json")) if folder else source
    if odd := [each for each in found if not isinstance(each, Play | str | os.PathLike)]:
        raise SpecError(f"a list of sessions holds replays' paths or plays, not {brief(odd[0])}")
    for each in found:
        parts = each.relative_to(folder).parts if folder else () if isinstance(each, Play) else (str(each),)
        if folder and any(part.startswith(".") for part in parts):  # such as JupyterLab's checkpoints
            continue
        try:
            if folder and not read_json(each).keys() & {"replay_version", "case_version"}:
                raise SpecError(f"{each}: is not a replay")
            play = each if isinstance(each, Play) else open_replay(each, None, True)
        except SpecError as error:
            if not folder:
                raise
            faults.append(str(error).partition(". The file or the rules")[0])
            continue
        specs[play.spec.hash] = play.spec
        tables.append(_as_table(play, len(tables) + 1, Path(*parts).as_posix() if parts else "", parts[:-1]))
    if not tables:
        cause = faults[0] if faults else f"{folder or 'the list'}: holds no replays"
        raise SpecError(f"{cause}. Give what `workbench host` wrote, replays from `play.save`, or a sheet")
    return tables, [f"Left out: {listed(faults, 3)}."] if faults else []


def _as_table(play: Play, number: int, file: str, folders: tuple[str, ...]) -> LoggedTable:
    game, spec, bots = play.game, play.spec, play.viewer.bots if play.viewer else {}
    has_ended = game.over(spec, play.state) or type(game).over is Game.over  # an endless game ends where it is left
    table = LoggedTable(
        number, file, spec.to_data(), spec.hash, rules_fingerprint(game), play.seed, "", "playing", math.nan
    )
    if has_ended:
        measured = game.measure(spec, play.state)
        table.status, table.metrics = "ended", {n: plain(measured[n]) for n in game.metrics(spec) if n in measured}
    person = Tester(0, folders[0] if folders else "")
    seats = range(game.sides_for(spec).seats if isinstance(game, TurnGame) else 1)
    table.seats = [LoggedSeat(bot=bots[seat]) if seat in bots else LoggedSeat(person) for seat in seats]
    for move, state in zip(by_name(play.moves, game.names_of_indexes(spec)), play._states, strict=False):
        seat = game.seat_to_move(spec, state) if isinstance(game, TurnGame) else 0
        table.moves.append(LoggedMove(seat, move, math.nan, math.nan))
    return table
