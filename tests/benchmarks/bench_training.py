"""How well the default training plays, with the same settings for every game. It takes about ten minutes."""

import resource
import tempfile
import time
from pathlib import Path

import workbench as wb
from tests.benchmarks.timing import Figure
from tests.learning import games, more_games
from tests.learning.judging import kuhn_exploitability, pig_wins_against_perfect, wins_against
from workbench.base.store import Store
from workbench.turns import trainer

STARTERS = Path(wb.__file__).parent / "starters"


def starter(folder, name):
    wb.load_game(STARTERS / folder / "game.py")
    return wb.load(name)


def mean(spec, count, bot, column):
    return wb.simulate(spec, count, bot)[column].mean()


def searched(spec, bot, count):
    return 100 * wins_against(spec, bot.searching(200), "mcts:2000", count), f"{count} games"


def beside(spec, bot, theirs, column, count):
    ours, rivals = (100 * mean(spec, count, each, column) for each in (bot, theirs))
    return ours - rivals, f"{ours:.1f}% against {rivals:.1f}%, in {count:,} games"


def against(spec, bot, rival, count):
    return 100 * wins_against(spec, bot, rival, count), f"{count:,} games"


def cases():
    """Each has a name, a spec, how to judge a bot, and its goal."""
    yield (
        "Deck-builder: % of wins against money",
        games.MarketSpec(),
        lambda *a: against(*a, games.money, 20_000),
        {"at_least": 55},
    )
    yield (
        "Yahtzee: mean score (perfect: 245.87)",
        games.YahtzeeSpec(),
        lambda s, b: (mean(s, 40_000, b, "score_0"), "40,000 games"),
        {"at_least": 230},
    )
    yield (
        "Pig: % of wins against perfect play",
        games.PigSpec(),
        lambda _, b: (100 * pig_wins_against_perfect(b, 400_000), "400,000 games"),
        {"at_least": 48},
    )
    yield (
        "Kuhn poker: chips a hand that a best reply wins",
        games.KuhnSpec(),
        lambda _, b: (kuhn_exploitability(b), "exact"),
        {"at_most": 0.02},
    )
    yield (
        "Liar's Dice: % of wins for seat 0 (truth: 48.6)",
        games.LiarSpec(),
        lambda s, b: (100 * mean(s, 400_000, b, "win_0"), "400,000 games"),
        {"at_least": 46.1, "at_most": 51.1},
    )
    boards = {
        "Connect Four": (starter("connect_four", "connect-four"), 400),
        "Gomoku": (more_games.GomokuSpec(), 60),
        "Hex": (more_games.HexSpec(), 40),
        "Reversi": (games.ReversiSpec(), 40),
    }
    for name, (spec, count) in boards.items():
        yield (
            f"{name}: % of wins, trained:200 against mcts:2000",
            spec,
            lambda *a, count=count: searched(*a, count),
            {"at_least": 65},
        )
    yield (
        "Roguelike: points of wins over `careful`",
        starter("roguelike", "roguelike"),
        lambda *a: beside(*a, "careful", "won", 4_000),
        {"at_least": 3},
    )
    yield (
        "Spades in teams: % of wins against a written bot",
        more_games.SpadesSpec(),
        lambda *a: against(*a, more_games.counting, 10_000),
        {},
    )
    yield (
        "A co-op for three: points of wins over a written bot",
        more_games.LeveeSpec(),
        lambda *a: beside(*a, more_games.warden, "win_0", 4_000),
        {},
    )
    yield (
        "A skirmish of 4,803 moves: % of wins against a written bot",
        more_games.SkirmishSpec(),
        lambda *a: against(*a, more_games.captain, 2_000),
        {},
    )


def measure():
    with tempfile.TemporaryDirectory() as folder:
        trainer._STORE = Store(Path(folder), 99)
        for name, spec, judge, goal in cases():
            wb.train(spec, effort=0.001)  # it compiles
            started, cpu = time.perf_counter(), time.process_time()
            bot = wb.train(spec)
            took = f"trained in {time.perf_counter() - started:.0f} s, on {time.process_time() - cpu:.0f} s of CPU"
            value, detail = judge(spec, bot)
            yield Figure(name, value, **goal, detail=f"{detail}; {took}")
    yield Figure(
        "MB at the peak, over all of these", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, at_most=1000
    )
