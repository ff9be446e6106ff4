"""Moves that are never legal. Many are only gaps in how the moves are listed, and are no flaw of the game."""

import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.tools.audit.findings import DesignProblem, Findings
from workbench.tools.audit.moves.uses import NEVER_LEGAL, count_row, named
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.records import Array
from workbench.tools.audit.verdicts import CANNOT_TELL, CHECK_ALPHA, FINE, PROBLEM
from workbench.tools.common.cautions import Method
from workbench.tools.common.phrases import counted

_PARTS = re.compile(r"[^\W\d_]+|\d+")
# Chosen.
_UNSURE_SHARE = 0.3
_MANY = 20


def check_legality(setup: AuditSetup, found: Findings, uses: pd.DataFrame, also_seen: Array) -> None:
    survey, needed = setup.survey, math.log(len(uses) / CHECK_ALPHA) / max(setup.limits.rarely_legal, 1e-12)
    unseen = np.setdiff1d(uses.index, np.concatenate([survey.ever_legal, setup.log.option, also_seen]))
    if len(unseen) and setup.game.is_adapted:
        found.notes.append(
            Method(f"{counted(len(unseen), 'move')} never came up, but this engine numbers moves with gaps.")
        )
        return
    if len(unseen) and len(survey) < needed:
        survey = max(survey, setup.surveyed(_UNSURE_SHARE, 1.1 * needed), key=len)
        unseen = np.setdiff1d(unseen, survey.ever_legal)
    games, gaps = len(survey), _gaps(setup.names, unseen)
    if gaps:
        uses.loc[gaps, "verdict"] = NEVER_LEGAL if games >= needed else CANNOT_TELL
        which = named((setup.names[move] for move in gaps), 4)
        found.notes.append(Method(f"{which} never came up, which looks like a matter of how the moves are listed."))
    unseen = np.setdiff1d(unseen, gaps).astype(int)
    verdict = FINE if not len(unseen) else PROBLEM if games >= needed else CANNOT_TELL
    names = tuple(setup.names[move] for move in unseen)
    reason = f"{named(names)} never came up, but {games:,} games are too few" if verdict == CANNOT_TELL else ""
    about = f"moves that no game offered, of {len(uses) - len(gaps):,}"
    found.rows.append(count_row(NEVER_LEGAL, about, len(unseen), games, verdict, reason))
    if verdict == PROBLEM:
        uses.loc[unseen, "verdict"] = NEVER_LEGAL
        detail = (
            f"{named(names)} {'is' if len(names) == 1 else 'are'} never legal: not once in "
            f"{games:,} games of random play and {len(setup.log):,} of {setup.bot}."
        )
        seed = setup.log.seeds[setup.log.length.argmax()]
        example = setup.example(setup.bot, seed, f"the longest game, in which {names[0]!r} is never legal.", 0)
        found.problems.append(DesignProblem("dead move", detail, 0.3, example, names))


def _gaps(names: Sequence[str], unseen: Array) -> list[int]:
    """A list of every verb with every card has pairs that mean nothing: "play gold", beside "buy gold".

    So a move is a gap if each part of its name is in some move that did come up, or if much of a long list is unseen.
    """
    moves: list[int] = unseen.tolist()
    if len(moves) >= max(_MANY, len(names) / 4):
        return moves
    seen = {part for move in np.setdiff1d(range(len(names)), unseen) for part in _PARTS.findall(names[move])}
    return [move for move in moves if (parts := _PARTS.findall(names[move])) and seen.issuperset(parts)]
