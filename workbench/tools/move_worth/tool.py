"""`wb.move_worth`: what a trained seat loses when it may not make a move."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from workbench.base.errors import SpecError, brief, unknown
from workbench.flows.catalog import is_spare
from workbench.game.bot import WantedBot, seats_of
from workbench.run import Workers, check_workers
from workbench.spec.model import Spec
from workbench.tools.common.interrupts import keeping
from workbench.tools.history.recording import logged
from workbench.tools.move_worth.bans import Bans
from workbench.tools.move_worth.player import check_effort, given_player, trained_player
from workbench.tools.move_worth.result import MoveWorth, Weighed
from workbench.turns.game import turn_game
from workbench.turns.prices import Prices
from workbench.widgets.progress import Progress

# Chosen. Moves that are asked for by name are all weighed.
_MOST_WEIGHED, _MOST_ADAPTED = 100, 16
_SLIGHT = 0.005
"""Of a win. A ban that may cost no more than this is not worth a training."""


@logged
def move_worth(
    spec: Spec,
    moves: Iterable[str] | str | None = None,
    *,
    bot: WantedBot | None = None,
    effort: float = 1,
    workers: Workers = None,
) -> MoveWorth:
    """For each move's name: how often a trained seat makes it, and what it loses without it once it has adapted.

    `bot` is a trained bot, and by default one is trained. `effort` multiplies the training.
    """
    game, effort = turn_game(spec, "move_worth"), check_effort(effort)
    named = _named(game.move_names(spec), moves)
    check_workers(workers)
    if bot is None:
        player = trained_player(game, spec, effort, workers)
    elif seats_of(name := game.check_bot(spec, bot))[1:] or not (given := given_player(game, spec, name, effort)):
        raise SpecError(f"bot: must be one trained bot, since no other can adapt to a ban, not {str(name)!r}")
    else:
        player = given
    prices = Prices.of(game.referee(spec), spec, game.runs_compiled(spec, "random"))
    bans, found = Bans(spec, player, prices, effort, workers), dict[str, Weighed]()
    if moves is None and game._asks:  # a flow also numbers options that it may never offer
        named = {name: indexes for name, indexes in named.items() if bans.is_met(indexes) and not is_spare(name)}
    uses = {name: bans.use(indexes) for name, indexes in named.items()}
    made = sorted(filter(uses.__getitem__, uses), key=lambda name: -uses[name])
    left_out = set(made[_MOST_WEIGHED:] if moves is None else ())

    def result() -> MoveWorth:
        return MoveWorth(bans, uses, found)

    with keeping(lambda: result() if found else None):
        with Progress("move_worth", len(named) - len(left_out), " moves") as progress:
            for name in (name for name in named if name not in left_out):
                found[name] = Weighed(bans.cost_at_once(named[name]).estimate, False)
                progress.advance(1)
        costly = [name for name in found if found[name].cost.low > _SLIGHT * bans.one_win]
        costly = sorted(costly, key=lambda name: -found[name].cost.value)[: _MOST_ADAPTED if moves is None else None]
        with Progress("adapting", len(costly), " moves") as progress:
            bans.on_work = lambda _: progress.advance(0)
            for name in costly:
                found[name] = Weighed(bans.cost(named[name]).estimate, True)
                progress.advance(1)
    return result()


def _named(names: Sequence[str], wanted: Iterable[str] | str | None) -> dict[str, list[int]]:
    indexes = defaultdict(list)
    for index, name in enumerate(names):
        indexes[name].append(index)
    if wanted is None:
        return dict(indexes)
    listed = [wanted] if isinstance(wanted, str) else list(wanted) if isinstance(wanted, Iterable) else []
    if not listed or not all(isinstance(name, str) for name in listed):
        raise SpecError(f"moves: must be a list of moves' names, such as {names[:1]}, not {brief(wanted)}")
    for name in listed:
        if name not in indexes:
            raise SpecError(f"moves: {unknown('move', name, list(indexes))}")
    return {name: indexes[name] for name in listed}
