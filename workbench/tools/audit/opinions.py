"""A trained bot that also says what it thought of each move, as the search does. It makes the same moves."""

from typing import Any

from workbench.bots.guided_search import guided_bot
from workbench.bots.rules import Brief, Rules, Terms, list_legal
from workbench.bots.trained import copied, trained_bot, weigh_leads
from workbench.compiler.primitives import new_reals, new_wholes
from workbench.learning.network import evaluate
from workbench.spec.model import Spec
from workbench.turns.game import TurnGame
from workbench.turns.runs import Runs


def with_opinions(game: TurnGame, spec: Spec, bot: str) -> Runs:
    if not (seat := game._seats(spec, bot)[0]).policy:
        return game.runs_of(spec, bot)
    seats = [seat._replace(chooser=_guided if seat.budget else _plain)] * game.players(spec)
    return Runs(game.referee(spec), spec, game._terms(spec), bot, seats)


def _plain(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> int:
    move = trained_bot(game, spec, terms, s, rng, brief)
    _report(game, spec, terms, s, rng, brief)
    return move


def _guided(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> int:
    move = guided_bot(game, spec, terms, s, rng, brief)
    _report(game, spec, terms, s, rng, brief)
    return move


def _report(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> None:
    """Each move's chance before it is sharpened, and for each the value of the position."""
    if not len(brief.report):
        return
    legal, seat = list_legal(game, spec, terms, s, []), game.to_move(spec, s)
    options, found, leads = new_wholes(len(legal)), new_reals(terms.players + len(legal)), new_reals(terms.players)
    net = brief.networks[seat]._replace(sharpness=1.0)
    count = evaluate(net, game.seen(spec, s, seat, rng), seat, brief.history, options, copied(legal, options), found)
    weigh_leads(game, spec, terms, s, net.lead_weight, leads)
    for place in range(count):
        brief.report[options[place]] = found[terms.players + place]
        brief.report[terms.moves + options[place]] = found[seat] + leads[seat]
