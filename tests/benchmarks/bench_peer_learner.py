"""Stable-Baselines3's PPO beside ours, at Yahtzee. It needs `pip install sb3-contrib`, which brings PyTorch."""

import random
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import gymnasium
import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import workbench as wb
from tests.benchmarks.timing import Figure
from tests.learning.games import Yahtzee, YahtzeeSpec
from workbench.base.store import Store
from workbench.turns import trainer

STEPS, GAMES = 600_000, 1_000
RULES, SPEC = Yahtzee(), YahtzeeSpec()


class Table(gymnasium.Env):
    """The same rules on a plain object, with inputs that a careful user would give: each die and count, one-hot."""

    action_space = gymnasium.spaces.Discrete(44)
    observation_space = gymnasium.spaces.Box(0, 2, (83,), np.float32)

    def reset(self, seed=None, options=None):
        self.rng = random.Random(seed) if seed is not None or not hasattr(self, "rng") else self.rng
        self.s = SimpleNamespace(dice=[0] * 5, rolls_left=0, used=[False] * 13, upper=0, total=0)
        RULES.setup(SPEC, self.s, self.rng)
        return self.seen(), {}

    def seen(self):
        s, inputs = self.s, np.zeros(83, np.float32)
        counts = [30 + 6 * face + s.dice.count(face + 1) for face in range(6)]
        inputs[[*(6 * die + face - 1 for die, face in enumerate(s.dice)), *counts, 66 + s.rolls_left]] = 1
        inputs[69:] = *s.used, s.upper / 63
        return inputs

    def action_masks(self):
        return np.array([*(not used for used in self.s.used), *[self.s.rolls_left > 0] * 31])

    def step(self, action):
        before = self.s.total
        RULES.apply(SPEC, self.s, int(action), self.rng)
        return self.seen(), (self.s.total - before) / 50, all(self.s.used), False, {}


def score_of(model):
    tables = [Table() for _ in range(GAMES)]
    for seed, table in enumerate(tables):
        table.reset(seed)
    while live := [table for table in tables if not all(table.s.used)]:
        seen, masks = np.stack([t.seen() for t in live]), np.stack([t.action_masks() for t in live])
        for table, action in zip(live, model.predict(seen, action_masks=masks, deterministic=True)[0], strict=True):
            table.step(action)
    return np.mean([table.s.total for table in tables])


def measure():
    # Larger batches and fewer epochs than its defaults, which make it several times as quick.
    settings = {"n_steps": 64, "batch_size": 512, "n_epochs": 4, "learning_rate": 2e-3, "gamma": 1, "gae_lambda": 0.7}
    model = MaskablePPO("MlpPolicy", DummyVecEnv([Table] * 32), ent_coef=0.01, seed=1, **settings)
    started = time.perf_counter()
    model.learn(STEPS)
    theirs, goal = time.perf_counter() - started, score_of(model)
    with tempfile.TemporaryDirectory() as folder:
        trainer._STORE = Store(Path(folder), 99)
        wb.train(SPEC, effort=0.001, seed=2)  # it compiles
        for effort in 0.002 * 1.5 ** np.arange(16):
            started = time.perf_counter()
            bot = wb.train(SPEC, effort=effort)
            ours = time.perf_counter() - started
            if (score := wb.simulate(SPEC, GAMES, bot)["score_0"].mean()) >= goal:
                break
    detail = f"PPO scores {goal:.0f} after {theirs:.0f} s, and ours {score:.0f} after {ours:.2f} s"
    yield Figure("Time to PPO's final score: PPO / ours", theirs / ours * (score >= goal), at_least=10, detail=detail)
