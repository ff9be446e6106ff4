"""`wb.judge`: people's moves, beside what bots would do in the same positions."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from workbench.base.errors import SpecError, brief, check_count
from workbench.bots.learned import Learned
from workbench.bots.names import cost_of
from workbench.bots.rule_list import Ruled
from workbench.game.bot import Bot, WantedBot, seats_of
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import game_of
from workbench.game.replays.playtest_log import LoggedTable
from workbench.spec.model import Spec
from workbench.tools.common.cautions import Method
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.phrases import counted, listed
from workbench.tools.common.provenance import Provenance
from workbench.tools.history.recording import logged
from workbench.tools.judge.decisions import Decision, decisions_in
from workbench.tools.judge.opinions import Opinions
from workbench.tools.judge.result import Judgement
from workbench.tools.judge.tables import Judged, closest_bots, costliest, move_uses
from workbench.tools.move_worth.player import check_effort
from workbench.tools.playtests.played_games import PlayedGames
from workbench.tools.train.tool import train
from workbench.turns.game import TurnGame, turn_game
from workbench.widgets.progress import Progress

# Chosen, so that each part takes some seconds.
_MOST_DECISIONS, _MOST_ASKED = 10_000, 600
_WORK, _PYTHON_WORK = 4_000_000, 20_000


@logged
def judge(
    sessions: PlayedGames,
    bot: Bot | None = None,
    *,
    bots: Sequence[WantedBot] | None = None,
    seats: int | Iterable[int] | None = None,
    effort: float = 1,
) -> Judgement:
    """Which bot do people play most like, which moves do they use more or less, and where do they lose most?

    `sessions` are hosted games or replays, from `wb.observed`. `bot` is the trained bot that judges: by default,
    `wb.train` of each spec that was played. `bots` are those to liken people to: by default the game's, and that one.
    `seats` picks the people's seats, which a replay of several seats does not record. `effort` multiplies the work.
    """
    if not isinstance(sessions, PlayedGames):
        raise SpecError(
            f"sessions: must be hosted games or replays, from wb.observed, since it needs their moves, not "
            f"{'a sheet' if hasattr(sessions, '_recorded') else brief(sessions)}"
        )
    learned = getattr(bot, "choose", None)
    if bot is not None and (not isinstance(learned, Learned) or isinstance(learned, Ruled) or learned.playouts):
        raise SpecError(f"bot: must be from wb.train or wb.load_bot, not {brief(bot)}. Give other bots in `bots`")
    effort, (decisions, notes) = check_effort(effort), _decisions(sessions, seats)
    specs = {at.table.spec_hash: sessions._spec_of(at.table) for at in decisions}
    game = turn_game(first := next(iter(specs.values())), "judge")
    names = _candidates(game, first, bots, notes)
    opinions, sources = {}, []
    for digest, spec in specs.items():
        trained: Any = bot or train(spec, effort=effort)
        opinions[digest] = Opinions(game, spec, name := game.check_bot(spec, trained))
        sources.append(Provenance.of(spec, name, "playing on from the people's positions"))
        if getattr(trained, "is_improving", False):
            notes.append("The trained bot was still improving, so it may be wrong. More `effort` trains it further.")
    judged = _judged(decisions, opinions, notes)
    asked = _some(judged, round(_MOST_ASKED * max(1, effort)))
    work = effort * (_WORK if opinions[first.hash].is_compiled else _PYTHON_WORK)
    with keeping(lambda: None):
        with Progress("asking the bots", len(names) * len(asked), " moves") as progress:
            ranking = closest_bots(asked, names, progress.advance, with_trained=bots is None)
        with Progress("playing on", 100) as progress:
            positions, loss = costliest(judged, work, game.sides_for(first).plays_to_win, progress.advance_by)
    found = move_uses(judged), ranking, positions, loss
    return Judgement(sessions, len(judged), *found, game.sides_for(first).plays_to_win, sources, notes)


def _decisions(sessions: PlayedGames, seats: Any) -> tuple[list[Decision], list[str]]:
    decisions, faults, notes = list[Decision](), list[str](), list[str]()
    if len(games := {str(table.spec["game"]) for table in sessions._tables}) > 1:
        raise SpecError(f"sessions: are of several games, {listed(sorted(games))}. Pick one with .where(spec=...)")
    for table in sessions._tables:
        if (game := turn_game(spec := sessions._spec_of(table), "judge")) is not game_of(spec):
            raise SpecError(f"judge: {spec.game}'s moves are not a kit.TurnGame's. Use wb.compare(sessions, spec)")
        chosen = _people_seats(table, seats)
        try:
            decisions += list(decisions_in(game, spec, table, chosen))
        except SpecError as error:
            faults.append(f"session {table.id}, as {error}")
        if table.rules != rules_fingerprint(game):
            notes.append("The rules have changed since these games were played. They are judged by today's.")
    if faults:
        notes.append(f"Left out: {listed(faults, 3)}.")
    if not decisions:
        raise SpecError(" ".join(["sessions: no person had a choice of moves to judge.", *dict.fromkeys(notes)]))
    return decisions, notes


def _people_seats(table: LoggedTable, seats: Any) -> list[int]:
    people = [number for number, seat in enumerate(table.seats) if seat.tester]
    if seats is None:
        if table.started is None and len(people) == len(table.seats) > 1:
            raise SpecError(f"seats: a replay does not record which were people's. Give seats=0, or seats={people}")
        return people
    wanted = list(seats) if isinstance(seats, Iterable) and not isinstance(seats, Integral) else [seats]
    return [seat for each in wanted if (seat := check_count("seats", each, 0, len(table.seats) - 1)) in people]


def _candidates(game: TurnGame, spec: Spec, bots: Any, notes: list[str]) -> list[str]:
    if bots is None:
        is_slow = not game.runs_compiled(spec, "random")
        names = [name for name, each in game.bots.items() if not (each.caveat or (is_slow and cost_of(name) > 1))]
        if others := [name for name in game.bots if name not in names]:
            why = "seeing what a player cannot, or searching in plain Python"
            notes.append(Method(f"Not tried, for {why}: {listed(others)}."))
        return names
    names = [game.check_bot(spec, each) for each in (bots if isinstance(bots, list | tuple) else [bots])]
    if not names or len(set(names)) < len(names) or any(seats_of(name)[1:] for name in names):
        raise SpecError("bots: give a list of single bots with different names")
    return names


def _judged(decisions: list[Decision], opinions: dict[str, Opinions], notes: list[str]) -> list[Judged]:
    if len(decisions) > _MOST_DECISIONS:
        notes.append(f"{_MOST_DECISIONS:,} of the {counted(len(decisions), 'decision')} were drawn to be judged.")
    decisions = _some(decisions, _MOST_DECISIONS)
    units = [at.tester.casefold() or f" {at.table.id}" for at in decisions]
    if len(set(units)) > 1 and not all(at.tester for at in decisions):
        notes.append("A game that names nobody counts as another person's. If it is not, the intervals are too narrow.")
    if len(set(units)) == 1:  # the sessions' own notes say that this describes one person
        units = [str(at.table.id) for at in decisions]
    if len(set(units)) == 1:
        notes.append("There is one game, so the intervals count its decisions, and may be too narrow.")
        units = list(map(str, range(len(decisions))))
    numbers = np.unique(units, return_inverse=True)[1]
    pairs = zip(decisions, (opinions[at.table.spec_hash] for at in decisions), numbers, strict=True)
    return [Judged(at, own, own.chances(at), int(number)) for at, own, number in pairs]


def _some(items: list[Any], most: int) -> list[Any]:
    return [items[row] for row in np.sort(np.random.default_rng(0).permutation(len(items))[:most])]
