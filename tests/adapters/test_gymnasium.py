import json
import random
import sys
import threading
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest

import workbench as wb
from tests.adapters.checks import assert_near, assert_reopens, words_on
from tests.brief_training import train_briefly
from tests.programs import require
from workbench.game.interface import game_of

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def gym():
    require(find_spec("gymnasium"), "this test needs the gymnasium extra")
    import gymnasium

    before = set(gymnasium.registry)
    yield gymnasium
    for name in set(gymnasium.registry) - before:
        del gymnasium.registry[name]


@pytest.fixture
def guessing(gym):
    """Guess five tosses of a coin. A lock keeps it from being copied."""

    class Guessing(gym.Env):
        def __init__(self, prize: float = 1, source="own"):
            self.action_space, self.observation_space = gym.spaces.Discrete(2, start=1), gym.spaces.Discrete(6)
            self.prize, self.source, self.lock = prize, source, threading.Lock()

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            self.coin, self.tosses = random if self.source == "global" else self.np_random, 0
            return 0, {}

        def step(self, action):
            self.tosses += 1
            return self.tosses, self.prize * (action == 1 + (self.coin.random() < 0.5)), self.tosses == 5, False, {}

    gym.register("mine/Guessing-v0", Guessing)
    return Guessing


def chance_of_goal(env, steps, chances_at):
    """From the environment's own table of transitions."""
    value = np.zeros(len(env.P))
    for _ in range(steps):
        by_action = [
            [sum(p * (reward + (not done) * value[after]) for p, after, reward, done in each) for each in row.values()]
            for row in env.P.values()
        ]
        value = np.array([np.dot(row, chances_at(cell)) for cell, row in enumerate(by_action)])
    return value[0]


def test_frozen_lake_has_the_chance_of_its_table(gym):
    policy = [0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0]

    def careful(spec, s, rng):
        return policy[s.observation]

    spec = wb.from_gymnasium("FrozenLake-v1")
    runs = wb.simulate(spec.change({"max_episode_steps": 30}), 500, careful, workers=1)
    assert_near(runs.score_0, chance_of_goal(gym.make("FrozenLake-v1").unwrapped, 30, lambda at: np.eye(4)[policy[at]]))
    assert (
        runs.length.max() == 30 and runs.length[runs.timed_out].eq(30).all() and not runs.score_0[runs.timed_out].any()
    )
    assert runs.attrs["caveat"] == ""
    small = {"desc": ["SFH", "FFG"], "success_rate": 0.6}
    runs = wb.simulate(spec.change(small), 2000, workers=1)
    assert_near(runs.score_0, chance_of_goal(gym.make("FrozenLake-v1", **small).unwrapped, 100, lambda _: [0.25] * 4))


def test_the_search_finds_the_way_over_firm_ice():
    spec = wb.from_gymnasium("FrozenLake-v1").change({"is_slippery": False, "max_episode_steps": 12})
    runs = wb.simulate(spec.change({"desc": ["SFF", "HFF", "GFF"]}), 3, "mcts", workers=1)
    assert (runs.score_0 == 1).all() and runs.attrs["caveat"] == ""


def test_the_search_cannot_see_a_toss_coming(guessing):
    spec = wb.from_gymnasium("mine/Guessing-v0")
    for bot in ("greedy", "mcts:10"):
        runs = wb.simulate(spec, 40, bot, workers=1)
        assert_near(runs.score_0, 2.5)
        assert runs.attrs["caveat"] == "may see hidden information"


def test_an_environment_that_cannot_be_copied_keeps_a_games_promises(guessing):
    spec = wb.from_gymnasium("mine/Guessing-v0")
    assert game_of(spec).move_names(spec) == ["action 1", "action 2"]
    assert wb.check_game(spec, 1)
    doubled = wb.compare(spec, spec.change({"prize": 2.0}), 50).table.loc["score_0", "diff"]
    assert doubled == pytest.approx(wb.simulate(spec, 50).score_0.mean())


def test_new_rules_of_an_own_environment_show_in_its_fingerprint(gym, guessing):
    before = wb.simulate(wb.from_gymnasium("mine/Guessing-v0"), 1).attrs["rules"]
    assert wb.simulate(wb.from_gymnasium("mine/Guessing-v0"), 1).attrs["rules"] == before
    guessing.step = lambda self, action: (0, 7, True, False, {})
    runs = wb.simulate(wb.from_gymnasium("mine/Guessing-v0"), 1)
    assert runs.attrs["rules"] != before and runs.score_0.tolist() == [7]


@pytest.mark.parametrize(
    "name", ["FrozenLake-v1", "CliffWalkingSlippery-v1", "Taxi-v4", "CartPole-v1", "MountainCar-v0", "Acrobot-v1"]
)
def test_going_back_by_the_short_cut_is_like_never_leaving(name):
    spec = wb.from_gymnasium(name).change({"max_episode_steps": 12})
    straight = wb.play(spec, 2).finish()
    wandering = wb.play(spec, 2)
    for made, move in enumerate(straight.moves):
        wandering.finish(lambda spec, s, rng: 1).seek(made)
        wandering.act(move)
    assert wandering.snapshot() == straight.snapshot()


def test_cart_pole_moves_as_gymnasiums_own(gym):
    play, env = wb.play(wb.from_gymnasium("CartPole-v1"), 3), gym.make("CartPole-v1")
    assert env.reset(seed=play.state._position.seed)[0].tolist() == play.snapshot()["observation"]
    for move in play.follow().upcoming:
        play.act(1 - move)
        play.undo()
        play.act(move)
        observation, _, terminated, *_ = env.step(move)
        assert observation.tolist() == play.snapshot()["observation"]
    assert terminated and play.snapshot()["score"] == play.position
    assert "pole's angle" in words_on(play.picture()) and not play.picture().regions


def test_a_bot_that_could_see_a_secret_is_labelled_or_refused():
    assert wb.simulate(wb.from_gymnasium("Blackjack-v1"), 2, "greedy").attrs["caveat"] == "may see hidden information"
    fickle = wb.from_gymnasium("Taxi-v4").change({"fickle_passenger": True, "max_episode_steps": 3})
    with pytest.raises(wb.SpecError, match="'mcts' would see hidden information, because with fickle_passenger"):
        wb.simulate(fickle, 2, "mcts")
    assert wb.simulate(fickle, 2).score_0.max() <= -3


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("FrozenLake", {}, "Did you mean 'FrozenLake-v1'"),
        ("Pendulum-v1", {}, "actions are continuous"),
        ("no_such_module:Env-v0", {}, "cannot import no_such_module"),
        (3, {}, "id: must be"),
        ("FrozenLake-v1", {"success_rate": 1.5}, "success_rate: must be a number from 0 to 1"),
        ("FrozenLake-v1", {"map_name": "5x5"}, "KeyError: '5x5'"),
        ("FrozenLake-v1", {"max_episode_steps": 0}, "from 1 to 100,000"),
        ("mine/Guessing-v0", {"source": "global"}, "two different episodes"),
    ],
)
def test_what_cannot_be_played_is_refused(guessing, name, changes, message):
    with pytest.raises(wb.SpecError, match=message):
        wb.from_gymnasium(name).change(changes)


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(wb.SpecError, match=r"pip install .*\[gymnasium\]"):
        wb.from_gymnasium("FrozenLake-v1")


def test_a_saved_file_never_names_code(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "lakes.py").write_text(
        "import gymnasium\ngymnasium.register('Lake-v0', 'gymnasium.envs.toy_text:FrozenLakeEnv')"
    )
    (tmp_path / "spec.json").write_text(json.dumps({"game": "gymnasium-lakes:Lake-v0"}))
    with pytest.raises(wb.SpecError, match="first run the code that registers it"):
        wb.load(tmp_path / "spec.json")
    assert "lakes" not in sys.modules
    spec = wb.from_gymnasium("lakes:Lake-v0")
    del sys.modules["lakes"]
    assert "lakes" not in json.dumps(spec.to_data()) and spec.origin("max_episode_steps") == "chosen"


def test_saved_work_opens(tmp_path):
    spec = wb.from_gymnasium("FrozenLake-v1").change({"reward_schedule.1": -2})
    assert_reopens(spec, tmp_path)


@pytest.mark.parametrize("told_in", ["info", "observation", "method"])
def test_only_the_actions_in_the_mask_are_made(gym, told_in):
    class Shelves(gym.Env):
        """Take each of four shelves once."""

        def __init__(self):
            self.action_space, self.observation_space = gym.spaces.Discrete(4, start=1), gym.spaces.Dict()

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            self.left = np.ones(4, np.int8)
            return self.seen()

        def seen(self):
            return [{"action_mask": self.left} if told_in == each else {} for each in ("observation", "info")]

        def step(self, action):
            assert self.left[action - 1]
            self.left[action - 1] = 0
            observation, info = self.seen()
            return observation, 1, not self.left.any(), False, info

    if told_in == "method":
        Shelves.action_masks = lambda self: self.left
    gym.register("Shelves-v0", Shelves)
    spec = wb.from_gymnasium("Shelves-v0")
    for bot in ("random", "greedy", "mcts:10", lambda spec, s, rng: s.action_mask.index(True)):
        assert wb.simulate(spec, 5, bot, workers=1).score_0.eq(4).all()
    play = wb.play(spec)
    play.act("action 2")
    with pytest.raises(wb.IllegalMove, match="Legal: action 1, action 3, action 4"):
        play.act("action 2")
    assert len(play.picture().regions) == 3


def test_taxis_mask_binds_our_bots_and_not_a_person():
    spec = wb.from_gymnasium("Taxi-v4").change({"max_episode_steps": 8})
    assert wb.simulate(spec, 20, "random", workers=1).score_0.min() == -8  # no fine of 10
    assert wb.simulate(spec, 2, lambda spec, s, rng: 5, workers=1).score_0.eq(-80).all()
    play = wb.play(spec)
    play.act("drop off")
    assert play.state.total == -10


@pytest.fixture
def calling(gym):
    """Call ten coins, which come from a generator that is not `np_random`."""
    before = random.getstate(), np.random.get_state()

    class Calling(gym.Env):
        def __init__(self, source="space"):
            self.action_space, self.observation_space = gym.spaces.Discrete(2), gym.spaces.Discrete(11)
            self.source = source

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            self.calls, self.rivals = 0, [SimpleNamespace(dice=np.random.Generator(np.random.Philox(seed)))]
            self.own = random.Random(seed)
            if self.source in ("random", "numpy"):
                (random if self.source == "random" else np.random).seed(seed % 2**32)
            return 0, {}

        def step(self, action):
            draws = {"own": self.own, "nested": self.rivals[0].dice, "random": random, "numpy": np.random}
            coin = self.action_space.sample() if self.source == "space" else draws[self.source].random() < 0.5
            self.calls += 1
            return self.calls, float(action == coin), self.calls == 10, False, {}

    gym.register("Calling-v0", Calling)
    yield wb.from_gymnasium("Calling-v0")
    random.setstate(before[0])
    np.random.set_state(before[1])


@pytest.mark.parametrize("source", ["space", "own", "nested", "random", "numpy"])
def test_no_bot_foresees_the_other_generators(calling, source):
    spec = calling.change({"source": source})
    for bot, seeds in (("greedy", 5), ("mcts:6", 4)):
        runs = wb.simulate(spec, seeds, bot, workers=1)
        assert runs.score_0.mean() < 7.5  # 5 by chance, give or take 0.8, and 10 with foresight
    assert wb.play(spec, int(runs.seed[0])).finish(bot).state.total == runs.score_0[0]


def test_in_real_play_the_other_generators_run_on_from_the_reset(calling):
    play = wb.play(calling.change({"source": "own"}), 3)
    coins = random.Random(play.state._position.seed)
    for _ in range(10):
        play.hint("greedy")
        play.act(int(coins.random() < 0.5))
    assert play.state.total == 10


def test_a_map_drawn_as_the_environment_is_made_is_the_same_for_every_spec(gym):
    gym.register("AnyLake-v0", "gymnasium.envs.toy_text:FrozenLakeEnv", kwargs={"map_name": None, "is_slippery": False})
    lake, before = wb.from_gymnasium("AnyLake-v0"), random.getstate()
    runs = [wb.simulate(spec, 50, workers=1).length for spec in (lake, lake.change({"success_rate": 0.5}))]
    assert runs[0].equals(runs[1]) and random.getstate() == before
    assert np.random.default_rng().random() != np.random.default_rng().random()


def test_a_map_from_chance_that_cannot_be_fixed_is_refused(gym, guessing):
    class Unfixed(guessing):
        def __init__(self):
            super().__init__(prize=random.SystemRandom().random())

    gym.register("Unfixed-v0", Unfixed)
    with pytest.raises(wb.SpecError, match="plays differently each time that it is made"):
        wb.from_gymnasium("Unfixed-v0")


def test_a_trained_bot_balances_the_pole():
    """Random play lasts about 22 steps."""
    pole = wb.from_gymnasium("CartPole-v1")
    runs = wb.simulate(pole, 20, wb.train(pole, effort=0.05), workers=1)
    assert runs["score_0"].mean() > 60


def test_a_trained_bot_is_labelled_only_if_it_searches(guessing, monkeypatch, tmp_path):
    train_briefly(monkeypatch, tmp_path)
    spec = wb.from_gymnasium("mine/Guessing-v0")
    bot = wb.train(spec)
    caveats = [wb.simulate(spec, 3, each).attrs["caveat"] for each in ("trained", bot, "trained:3", bot.searching(3))]
    assert caveats == ["", "", "may see hidden information", "may see hidden information"]


def test_a_trained_bot_keeps_to_the_mask_and_may_not_search_a_secret(gym):
    name = next(each for each in gym.registry if each.startswith("Taxi"))
    taxi = wb.from_gymnasium(name).change({"fickle_passenger": True, "max_episode_steps": 20})
    bot = wb.train(taxi, effort=0.001)
    assert wb.simulate(taxi, 10, bot)["score_0"].min() >= -20  # an action outside the mask can cost 10
    for searching in ("trained:5", bot.searching(5)):
        with pytest.raises(wb.SpecError, match="would see hidden information"):
            wb.simulate(taxi, 1, searching)


@pytest.mark.parametrize(("size", "cause"), [(None, "no fixed size"), (30_000, "observes 30,000 numbers")])
def test_observations_that_no_network_can_read(gym, size, cause):
    class Wide(gym.Env):
        action_space = gym.spaces.Discrete(2)
        observation_space = gym.spaces.Discrete(size) if size else gym.spaces.Sequence(gym.spaces.Discrete(2))

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            return 0 if size else (), {}

        def step(self, action):
            return 0 if size else (action,), 0.0, True, False, {}

    gym.register("mine/Wide-v0", Wide)
    with pytest.raises(wb.SpecError, match=cause):
        wb.train(wb.from_gymnasium("mine/Wide-v0"))
