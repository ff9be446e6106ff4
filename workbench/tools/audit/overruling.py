"""No verdict stands that a stronger bot contradicts, or that comes from a bot which is clearly poor.

A bot is poor if a little training against it wins 70%, or if it does clearly better when it is made to use a move that
it shuns. If another bot beats the trained one 55% to 45%, no move is judged.
"""

from collections.abc import Iterable

import pandas as pd

from workbench.tools.audit.findings import Findings, Row
from workbench.tools.audit.play_off import PlayOff
from workbench.tools.audit.verdicts import FINE, PROBLEM

_TABLES = {"seat advantage": "seats", "faction advantage": "factions"}
_SHOWN_BY_ONE_GAME = (*_TABLES, "draws", "unfinished")
_OF_ANY_PLAY = ("unfinished", "forced")


def overrule(found: Findings, rows: Iterable[Row], play_off: PlayOff, second: Findings) -> None:
    """`second` is what the same checks made of the best bot's games, if that is not the judge."""
    is_poor = not play_off.setup.given_bot and play_off.judge.is_trained and play_off.hole
    for row in (row for row in rows if row.verdict in (FINE, PROBLEM)):
        if is_poor and row.measure not in _OF_ANY_PLAY:
            found.withdraw(row, play_off.flaw)
        elif (best := play_off.second) and _is_contradicted(row, found, second, best.is_varied, play_off):
            how = "is stronger than" if play_off.is_judge_outplayed else "was not outplayed by"
            found.withdraw(row, f"{best.bot} {how} {play_off.judge.bot}, and its games do not agree")


def _is_contradicted(row: Row, found: Findings, second: Findings, is_varied: bool, play_off: PlayOff) -> bool:
    """An outplayed bot's problem needs the stronger to have it too. One game over and over can only cast doubt."""
    other = next((each for each in second.rows if each.measure == row.measure), None)
    if not (is_varied or row.measure in _SHOWN_BY_ONE_GAME):
        return False
    if row.verdict == FINE:
        return bool(is_varied and other and other.verdict == PROBLEM)
    if not other:
        return play_off.is_judge_outplayed
    if other.verdict != PROBLEM:
        return play_off.is_judge_outplayed or not other.looks_past_limit
    name = _TABLES.get(row.measure)
    return bool(name and not _favour_the_same(found.tables[name], second.tables[name]))


def _favour_the_same(ours: pd.DataFrame, theirs: pd.DataFrame) -> bool:
    one, other = ours.iloc[:, 1].to_numpy(), theirs.iloc[:, 1].to_numpy()
    return bool(other[one.argmax()] > other[one.argmin()])
