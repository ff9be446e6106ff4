"""The priority at which a hosted game's bots compile and think."""

import asyncio
import os
from functools import cache
from types import SimpleNamespace

import workbench as wb
from workbench.hosting import thinkers
from workbench.hosting.arms import arms_of


def test_bots_get_ready_at_full_priority_and_think_at_a_low_one(monkeypatch):
    lowered, asked = [], []

    async def move(question):
        asked.append(question)
        return thinkers._think((), question)

    monkeypatch.setattr(os, "nice", lowered.append, raising=False)
    monkeypatch.setattr(thinkers, "_lower_priority", cache(thinkers._lower_priority.__wrapped__))
    spec = wb.load("cards")
    arm = arms_of([spec], None)[0]._replace(bots=["random"])
    asyncio.run(thinkers.Thinkers.warm(SimpleNamespace(move=move, _workers=[None]), arm))
    assert asked and not lowered
    for _ in range(2):
        thinkers._think((), thinkers.Question("table", spec.to_data(), arm.rules, 1, [], "random"))
    assert lowered == [10]
