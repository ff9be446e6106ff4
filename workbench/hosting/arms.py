"""The specs under test, each with its bots, and which of them a new table gets."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from workbench.base.errors import SpecError
from workbench.game.bot import lineup, seats_of
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import game_of
from workbench.game.replays.playtest_log import LoggedTable, Tester
from workbench.hosting.match import seats_to_host
from workbench.spec.model import Spec
from workbench.widgets.board.against_bots import opponents_named
from workbench.widgets.training import train_if_named


class Arm(NamedTuple):
    name: str
    """A or B, or empty where there is one spec."""
    spec: Spec
    rules: str
    seats: int
    bots: list[str]
    """They take a table's empty seats in turn."""


def arms_of(specs: Sequence[Spec], against: str | None) -> list[Arm]:
    if len({spec.game for spec in specs}) > 1:
        raise SpecError(f"an A/B test takes two specs of one game, not {specs[0].game} and {specs[1].game}")
    if len({spec.hash for spec in specs}) < len(specs):
        raise SpecError("the two specs play alike, so an A/B test could show nothing")
    arms = []
    for name, spec in zip("AB" if len(specs) > 1 else [""], specs, strict=True):
        game, seats, bots = game_of(spec), seats_to_host(spec), []
        if seats > 1 or against is not None:
            usual = "mcts" if game.default_bot(spec) == "random" else game.default_bot(spec)
            bots = opponents_named(spec, seats_of(usual)[0] if against is None else against)
            train_if_named(spec, lineup(*bots))
        arms.append(Arm(name, spec, rules_fingerprint(game), seats, bots))
    return arms


def dealt(arms: Sequence[Arm], tables: Sequence[LoggedTable], tester: Tester) -> Arm:
    """The one that this tester has had less, or else that everyone has, or else either."""

    def use(arm: Arm) -> tuple[int, int, int]:
        digest = arm.spec.hash
        had = [table for table in tables if table.spec_hash == digest and (table.started or not table.closed)]
        return sum(table.seat_of(tester) is not None for table in had), len(had), secrets.randbits(32)

    return min(arms, key=use)
