"""Hosted playtests whose testers are known bots."""

import random
from contextlib import closing
from pathlib import Path

from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import game_of
from workbench.game.replays.playtest_log import LoggedSeat, PlaytestLog


def host(folder, arms, testers, games, against=None, seed=0, rate=None, gives_up=lambda name, number: False):
    """`testers` has each one's bot. Each plays `games`, of the `arms` in turn, in a seat that chance picks."""
    luck = random.Random(seed)
    with closing(PlaytestLog(folder)) as log:
        for name, bot in testers.items():
            tester = log.add_tester(name, name)
            for number in range(games):
                spec = arms[number % len(arms)]
                game, arm = game_of(spec), "AB"[number % 2] if arms[1:] else ""
                count = game.sides_for(spec).seats
                own = luck.randrange(count)
                seats = [LoggedSeat(tester) if seat == own else LoggedSeat(bot=against) for seat in range(count)]
                table = log.add_table(spec, rules_fingerprint(game), luck.randrange(1, 2**31), arm, seats)
                runs = [game.runs_of(spec, game.check_bot(spec, seat.bot or bot)) for seat in seats]
                state, leaves = game.reset(spec, table.seed), gives_up(name, number)
                while not game.over(spec, state) and not (leaves and len(table.moves) == 2):
                    seat = game.seat_to_move(spec, state)
                    chosen, referee = runs[seat].move(state, seat, table.seed, len(table.moves)), game.referee(spec)
                    move = referee.move_of(referee.numbered(spec, state), chosen)
                    log.add_move(table, seat, move, game.names_of_indexes(spec))
                    game.step(spec, state, move)
                ending = ("abandoned",) if leaves else ("ended", "", game.measure(spec, state))
                log.close_table(table, *ending)
                if rate:
                    seats[own] = LoggedSeat(tester, None, leaves, *rate(name, arm))
                    log.set_seats(table, seats)
    return Path(folder)
