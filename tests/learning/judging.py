"""How good a trained bot is, by the oracles. The tests and the benchmark share it."""

import itertools

import numpy as np

import workbench as wb
from tests.learning import games
from tests.learning.oracles import kuhn_best_reply, pig_holds
from workbench.bots.history import new_history, note_move
from workbench.game.interface import game_of
from workbench.learning.network import evaluate


def wins_against(spec, bot, rival, count):
    """Its share of the wins between two sides that sit in turn, half of them from each side."""
    rounds = game_of(spec).players(spec) // 2
    lineups = (wb.lineup(*[bot, rival] * rounds), wb.lineup(*[rival, bot] * rounds))
    return np.mean([wb.simulate(spec, count // 2, each)[f"win_{seat}"].mean() for seat, each in enumerate(lineups)])


def pig_wins_against_perfect(bot, count):
    # As bits, 50 pots to a number, since a million numbers would be slow to compile.
    bits = tuple((pig_holds()[0].reshape(-1, 50) @ 2 ** np.arange(50)).tolist())

    def perfect(spec, s, rng):
        return bits[(s.banked[s.player] * 100 + s.banked[1 - s.player]) * 2 + s.pot // 50] >> s.pot % 50 & 1

    return wins_against(games.PigSpec(), bot, perfect, count)


def kuhn_exploitability(bot):
    spec, bets = games.KuhnSpec(), {}
    game, network = game_of(spec), bot.choose.policy.network(games.KuhnState)
    for card, line in itertools.product(range(3), ("", "p", "b", "pb")):
        s, seat, history, found = games.KuhnState(), len(line) % 2, new_history(), np.zeros(4)
        for step, pile in enumerate((s.hands[seat], s.hands[1 - seat], s.deck)):
            pile.append((card + step) % 3)
        history[0] = 0
        for turn, move in enumerate(map("pb".index, line)):
            game.apply(spec, s, move, None)
            note_move(history, turn % 2, move)
        evaluate(network, np.array(s._words()), seat, history, np.arange(2), 2, found)
        bets[card, line] = found[3]
    return kuhn_best_reply(bets)
