"""Saves a field from an edit that stops its moves from being replayed, such as the removal of a crop."""

from itertools import chain

from workbench.game.former_games import FormerGame, TakenBack
from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine import layouts
from workbench.games.farm.engine.layouts import Cells, Layout
from workbench.games.farm.spec import FarmSpec, farm_spec
from workbench.kit import IllegalMove, Move, Play, Record, SpecError
from workbench.tools.common.phrases import counted


def rescue_field(play: Play) -> str:
    """Call after an edit. Rewrites the moves that it took back where that saves the field, and says what it did.

    The play has kept the game from before the edit, so all of this can be undone.
    """
    former = play.former_games[0] if play.taken_back and play.former_games else None
    if former is None or list(former.line) != play.moves + play.upcoming:
        return ""
    old, new = farm_spec(former.spec), farm_spec(play.spec)
    renamed = not _names(old) <= _names(new)
    if not renamed and _ends_in_the_economy(former):
        return ""
    before = Play(old, former.seed).line_up(former.line)
    before.seek(former.position)
    with play.as_one_change():
        play.line_up(_carried_over(old, new, move) if renamed else move for move in play.upcoming)
        note = _replay(play, former.position, old, before.state)
    return " ".join(filter(None, [_about_bare_plots(old, new, before.state, play.state), note]))


def _names(spec: FarmSpec) -> set[tuple[str, str]]:
    return {(crop.id, crop.glyph) for crop in spec.crops}


def _parts(move: Move) -> list[Move]:
    return list(move) if isinstance(move, list | tuple) else [move]


def _ends_in_the_economy(game: FormerGame) -> bool:
    verbs = [_parts(move)[0] for move in game.line[: game.position]]
    return verbs.count("start") > verbs.count("stop")


def _surviving(old: FarmSpec, new: FarmSpec, cells: Cells) -> Layout:
    kept = {crop.id for crop in new.crops}
    return [[crop if crop in kept else None for crop in row] for row in layouts.layout_of(old, cells)]


def _carried_over(old: FarmSpec, new: FarmSpec, move: Move) -> Move:
    """The move with its crops given by id, and with bare ground for those that are gone."""
    try:
        match _parts(move):
            case ["plant", crop, *places]:
                ids = [None, *(row.id for row in old.crops)]
                name = ids[layouts.crop_number(old, crop)]
                return ["plant", name if any(row.id == name for row in new.crops) else None, *places]
            case ["layout", rows]:
                return ["layout", _surviving(old, new, layouts.read_layout(old, rows))]
    except SpecError:
        pass  # an upcoming move that never fitted, and is refused when it is made
    return move


def _replay(play: Play, position: int, old: FarmSpec, field: Record) -> str:
    """Go on to `position`. If the economy no longer gets there, a field that was planted after it is planted again."""
    try:
        play.seek(position)
    except IllegalMove as error:
        note = str(TakenBack(position - play.position, play.position + 1, str(error)))
        if field["running"]:
            return note
        play.line_up(_replanting(play, old, field)).seek(play.length)
        return f"{note} Your field is planted again."
    return ""


def _replanting(play: Play, old: FarmSpec, field: Record) -> list[Move]:
    moves: list[Move] = ["stop"] if play.state["running"] else []
    moves += [["season", SEASONS[field["season"]]], ["plots", PLOTS]]
    if not play.state["running"] and (locked := _locks(play.state)):
        moves.append(["unlock", *locked])
    moves.append(["layout", _surviving(old, farm_spec(play.spec), field["cells"])])
    if locked := _locks(field):
        moves.append(["lock", *locked])
    return [*moves, ["plots", int(field["plots"])]]


def _locks(state: Record) -> list[list[int]]:
    return [layouts.place_of(plot) for plot in state["locked"].nonzero()[0]]


def _about_bare_plots(old: FarmSpec, new: FarmSpec, before: Record, now: Record) -> str:
    gone = [crop.id for crop in old.crops if all(crop.id != other.id for other in new.crops)]
    if not gone:
        return ""
    first, second = chain(*layouts.layout_of(old, before["cells"])), chain(*layouts.layout_of(new, now["cells"]))
    changed = [(was, holds) for was, holds in zip(first, second, strict=True) if was != holds]
    bare = sum(was in gone and holds is None for was, holds in changed)
    text = f"Moves that planted {' or '.join(gone)} now plant nothing."
    if not changed:
        return f"{text} That costs the field no plot."
    text += f" That leaves {counted(bare, 'plot')} bare."
    if others := len(changed) - bare:
        text += f" Played again without it, your moves change {counted(others, 'other plot')}."
    return text
