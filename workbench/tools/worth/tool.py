"""What one more of each row of a table is worth, alone and in pairs."""

from collections.abc import Iterable, Sequence
from typing import Any

from workbench.base.errors import SpecError
from workbench.game.bot import WantedBot
from workbench.game.interface import game_of
from workbench.run import Workers, check_room, check_workers
from workbench.spec.model import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.measures import one_measure
from workbench.tools.common.players import usual_bot
from workbench.tools.history.recording import logged
from workbench.tools.simulate import bot_and_seeds
from workbench.tools.worth.additions import Additions
from workbench.tools.worth.move_use import move_use
from workbench.tools.worth.result import Worth
from workbench.tools.worth.variant_runs import VariantRuns
from workbench.widgets.progress import Progress

_MOST_BOTS = 4
_COST_COLUMNS = ("cost", "price")


@logged
def worth(
    spec: Spec,
    table: str,
    seeds: WantedSeeds = None,
    bot: WantedBot | Sequence[WantedBot] | None = None,
    *,
    column: str = "count",
    metric: str | None = None,
    pairs: bool | Iterable[str] = False,
    only: Iterable[str] | None = None,
    cost: str | None = None,
    step: float = 1,
    instead_of: str | None = None,
    lower_is_better: bool = False,
    effort: float = 1,
    workers: Workers = None,
) -> Worth:
    """How `metric` moves, on the same seeds, when `column` of each row of `table` goes up by `step`.

    With no `bot`, weak and strong ones play beside the game's default, or beside bots that are trained for each
    row if it is a game of turns with none of its own. Of a list, the first gives `.table`.
    `pairs` is True, or the ids to pair, 40 at most. `cost` names the column to set worth against.
    `instead_of` names a row that gives up as much as each other gains. `only` limits the study to some ids.
    """
    bots = _bots(spec, bot)
    _, checked = bot_and_seeds(spec, bots[0], seeds)
    measure, workers = one_measure(spec, metric), check_workers(workers)
    additions = Additions(spec, table, column, step, instead_of, only)
    if cost is not None:
        additions.numbers(cost)
    elif only is None:
        cost = next((name for name in _COST_COLUMNS if name in additions.numeric_columns and name != column), None)
    wanted_pairs = additions.pairs(pairs)
    possible = {pair: variant for pair, variant in wanted_pairs.items() if variant is not None}
    if wanted_pairs and not possible:
        raise SpecError(f"pairs: {spec.id} cannot take {step:+g} in {column} for any two rows of {table} at once")
    check_room(spec, len(checked), copies=3 + len(additions.one_more) // 4 * bool(possible))
    runs = [
        VariantRuns(spec, additions.one_more, name, checked, measure, workers, None if place else possible, effort)
        for place, name in enumerate(bots)
    ]
    of_turns, moves = game_of(spec).as_turn_game() is game_of(spec), None

    def result(interrupted: bool) -> Worth:
        begun = [each for each in runs if each.differences]
        return Worth(additions, begun, list(wanted_pairs), cost, lower_is_better, moves, interrupted)

    total = sum(each.total for each in runs) + (len(checked) if of_turns else 0)
    with keeping(lambda: result(True) if runs[0].differences else None), Progress("worth", total) as progress:
        for each in runs:
            each.play(progress.advance)
        if of_turns:
            moves = move_use(runs[0], workers, progress.advance)
    return result(False)


def _bots(spec: Spec, wanted: WantedBot | Sequence[WantedBot] | None) -> list[str]:
    game = game_of(spec)
    if wanted is None:
        return _weak_and_strong(spec)
    listed: list[Any] = list(wanted) if isinstance(wanted, list | tuple) else [wanted]
    names = [game.check_bot(spec, each) for each in listed]
    if not names:
        raise SpecError("bot: is an empty list. Name at least one, or leave it out")
    if len(set(names)) < len(names):
        raise SpecError(f"bot: each needs a name of its own, and these are {', '.join(names)}")
    return names


def _weak_and_strong(spec: Spec) -> list[str]:
    """The usual bot, `random`, `greedy` and the designer's own. A search is too slow to play unasked."""
    game = game_of(spec)
    fair = {name: bot for name, bot in game.bots.items() if not bot.caveat}
    quick = [name for name, bot in fair.items() if name in ("random", "greedy") or (bot.choose and name != "mcts")]
    names = list(dict.fromkeys([game.check_bot(spec, usual_bot(None, spec)), *quick]))
    return (names if len(names) > 1 else list(dict.fromkeys([*names, *fair])))[:_MOST_BOTS]
