"""What a target may ask of a tool. `tools/check/readings.py` measures it."""

from collections.abc import Callable, Collection
from itertools import permutations

from workbench.base.errors import SpecError, unknown
from workbench.game.bot import seats_of
from workbench.game.contests import Contest, bots_contest, options_contest
from workbench.game.interface import game_of
from workbench.spec.model import Spec
from workbench.spec.target import Target

AUDIT_BOT = "mcts"
"""For a target that names none. An audit's own choice follows the game's cost, which a tuning would change."""
OF_RIVALS = ("seat_advantage", "draws", "decided", "comebacks")


def check_given(target: Target, needed: Collection[str], optional: Collection[str] = ()) -> None:
    for key in target.given:
        if key not in (*needed, *optional):
            raise SpecError(f"given: {unknown(f'argument of {target.tool}', key, (*needed, *optional))}")
    if lacking := [key for key in needed if key not in target.given]:
        raise SpecError(f"given: {target.tool} needs {' and '.join(lacking)}")


def contest_of(spec: Spec, target: Target) -> Contest:
    if target.tool == "matchups":
        check_given(target, ("paths", "options"))
        return options_contest(spec, target.given["paths"], target.given["options"], target.bot)
    check_given(target, ("bots",))
    if target.bot is not None:
        raise SpecError("bot: a tournament's bots go in `given`, so leave `bot` out")
    return bots_contest(spec, target.given["bots"])


def _contest_metrics(spec: Spec, target: Target) -> dict[str, bool]:
    names = (contest := contest_of(spec, target)).names
    shares = ["highest_win", "lowest_win", "highest_pair", *(f"win={name}" for name in names)]
    shares += [f"seat={seat}" for seat in range(contest.sides.seats)]
    ratings = [f"rating={name}" for name in names[1:]] if target.tool == "tournament" else []
    pairs = [f"pair={one} vs {other}" for one, other in permutations(names, 2)]
    metrics = dict.fromkeys(shares, True) | dict.fromkeys(ratings, False) | dict.fromkeys(pairs, True)
    if contest.sides.for_score:
        scores = ["highest_score", "lowest_score", *(f"score={name}" for name in names)]
        scores += [f"seat_score={seat}" for seat in range(contest.sides.seats)]
        metrics |= dict.fromkeys([*scores, "highest_pair", *pairs], False)
    return metrics


def _audit_metrics(spec: Spec, target: Target) -> dict[str, bool]:
    check_given(target, ())
    if (game := game_of(spec).as_turn_game()) is None:
        raise SpecError(f"an audit needs a game of turns, and {spec.game} is not a kit.TurnGame")
    if len(seats_of(game.check_bot(spec, target.bot or AUDIT_BOT))) > 1:
        raise SpecError(f"an audit has one bot play every seat, so it cannot take the lineup {target.bot!r}")
    of_rivals = OF_RIVALS if game.sides_for(spec).count > 1 else ()
    counts = ("length", "legal_moves", "real_choices", "dead_moves", "dominant_moves", "must_have_moves", "problems")
    return dict.fromkeys([*of_rivals, "unfinished", "skill", "forced"], True) | dict.fromkeys(counts, False)


TOOL_METRICS: dict[str, Callable[[Spec, Target], dict[str, bool]]] = {
    "tournament": _contest_metrics,
    "matchups": _contest_metrics,
    "audit": _audit_metrics,
}
"""By tool: the metrics that it gives, and whether each is a share. It raises SpecError if the target asks amiss."""


def tool_metrics(spec: Spec, target: Target) -> dict[str, bool]:
    if target.tool not in TOOL_METRICS:
        raise SpecError(unknown("tool", target.tool, TOOL_METRICS))
    return TOOL_METRICS[target.tool](spec, target)
