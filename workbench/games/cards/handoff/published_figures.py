"""The figures that the design publishes, computed by running the rules."""

import json
import warnings
from collections.abc import Iterable
from contextlib import suppress

from workbench.games.cards.spec import CardsSpec, cards_spec, check_move
from workbench.kit import IllegalMove, Play, Spec
from workbench.tools.common.cautions import out_of, unfinished
from workbench.tools.simulate import simulate

_COPIED_KEYS = ("block", "dealt", "enemyHp", "energy", "hand", "over", "played", "playerHp", "turn", "won")


def digest(spec: Spec, moves: Iterable[str] | None = None) -> str:
    """The canonical JSON summary of a script, by default the spec's own, played on the spec's seed."""
    spec = cards_spec(spec)
    play = Play(spec)
    for move in spec.strategy if moves is None else moves:
        check_move(move)
        # A script skips a missing or unaffordable card, and all that follows the end.
        with suppress(IllegalMove):
            play.act(move)
    now = play.snapshot()
    summary = {key: now[key] for key in _COPIED_KEYS}
    summary["cardCount"] = sum(len(now[zone]) for zone in ("hand", "draw", "discard", "exhausted"))
    summary["damageConserved"] = now["dealt"] == spec.params.enemyHp - now["enemyHp"]
    return json.dumps(summary, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def hp_margin_permille(spec: Spec, seeds: int | Iterable[int], bot: str | None = None) -> int:
    """The share of the player's HP that is left over a pool of seeds, in thousandths, rounded down."""
    margin, caution = hp_margin(cards_spec(spec), seeds, bot)
    if caution:
        warnings.warn(caution, stacklevel=2)
    return margin


def hp_margin(spec: CardsSpec, seeds: int | Iterable[int], bot: str | None = None) -> tuple[int, str]:
    """The margin, and a caution if it counts unfinished fights."""
    runs = simulate(spec, seeds, bot)
    stopped = int((~runs["over"]).sum())
    caution = f"hpMarginPermille: {unfinished(out_of(stopped, len(runs)))}" if stopped else ""
    return 1000 * int(runs["playerHp"].sum()) // (len(runs) * spec.params.playerHp), caution
