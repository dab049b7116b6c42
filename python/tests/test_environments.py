import copy
import signal
import threading
import warnings

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from pettingzoo.test import api_test, seed_test

import tabletop


def test_pettingzoo_accepts_every_game(spec):
    with warnings.catch_warnings():
        # It warns of the mask of an agent whose game is over, and of a view of nothing but zeros.
        warnings.simplefilter("ignore")
        api_test(tabletop.pettingzoo.env(spec), num_cycles=300)
    seed_test(lambda: tabletop.pettingzoo.env(spec), num_cycles=100)


def test_gymnasium_accepts_every_game(spec):
    check_env(tabletop.gymnasium.env(spec), skip_render_check=True)
    env = tabletop.gymnasium.env(spec, render_mode="ansi")
    env.reset()
    assert env.render()


def test_every_agent_is_rewarded_once_with_its_payoff():
    env, rewards = tabletop.pettingzoo.env("tsuro:seats=3"), {}
    env.reset(seed=1)
    with pytest.raises(ValueError, match="legal numbers"):
        env.step(0)
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, _ = env.last()
        rewards[agent] = rewards.get(agent, 0) + reward
        assert not truncated and (seen["observation"] == env.game_state.observation(int(agent[-1]))).all()
        env.step(None if terminated else seen["action_mask"].argmax())
    assert list(rewards.values()) == env.game_state.shares and sum(rewards.values()) == 1


def random_actions(infos, generator):
    return (generator.random(infos["action_mask"].shape) + infos["action_mask"]).argmax(axis=1)


@pytest.mark.parametrize(
    ("opponents", "seat"), [(["chase"], 1), (["hold:2", "optimal"], 1), (["random"] * 2, None)]
)
def test_a_batch_has_the_exact_mean_reward_and_resets_at_the_next_step(opponents, seat):
    game, generator = tabletop.game("pig", goal=12, seats=len(opponents) + 1), np.random.default_rng(1)
    envs = RecordEpisodeStatistics(tabletop.gymnasium.vector_env(game, 6000, opponents, seat=seat))
    assert envs.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
    _, infos = envs.reset(seed=1)
    # Only the first game of each row counts, since short games would otherwise count more often.
    first, ended = np.full(6000, np.nan), np.zeros(6000, bool)
    while np.isnan(first).any():
        observations, rewards, terminations, truncations, infos = envs.step(random_actions(infos, generator))
        assert observations in envs.observation_space and not truncations.any() and not infos["illegal"].any()
        assert not rewards[~terminations].any() and not terminations[ended].any()
        assert (infos["action_mask"].any(axis=1) != terminations).all()
        first, ended = np.where(terminations & np.isnan(first), rewards, first), terminations
    exact = tabletop.solve(game, [*opponents[:1], "random", *opponents[1:]]).values[1] if seat else 1 / 3
    assert first.mean() == pytest.approx(exact, abs=0.02)


def test_a_learner_without_opponents_has_every_seat():
    game, generator = tabletop.game("pig", goal=12, seats=3), np.random.default_rng(1)
    envs = tabletop.gymnasium.vector_env(game, 6000, opponents=None)
    _, infos = envs.reset(seed=1)
    assert not infos["seat"].any()
    first = np.zeros((6000, 3))
    while not first.any(axis=1).all():
        movers = infos["seat"]
        _, rewards, _, _, infos = envs.step(random_actions(infos, generator))
        assert (rewards == infos["payoffs"][range(6000), movers]).all()
        first += infos["payoffs"] * ~first.any(axis=1, keepdims=True)
    assert first.mean(axis=0) == pytest.approx(tabletop.solve(game, ["random"] * 3).values, abs=0.02)


def test_an_illegal_action_is_replaced_and_an_endless_game_is_truncated():
    env = tabletop.gymnasium.env("pig:goal=10000", seat=0, max_steps=9)
    _, info = env.reset(seed=1)
    assert env.step(info["action_mask"].argmin())[4]["illegal"]
    while not (step := env.step(env.action_masks().argmax()))[3]:
        assert step[1:3] == (0, False)
    with pytest.raises(Exception, match="reset"):
        env.step(0)


def test_a_seed_repeats_a_batch_and_its_rows_differ():
    def run(seed):
        envs, generator = tabletop.gymnasium.vector_env("tsuro", 8, "mcts:5"), np.random.default_rng(1)
        _, infos = envs.reset(seed=seed)
        for _ in range(30):
            observations, *_, infos = envs.step(random_actions(infos, generator))
        return observations

    assert (run(1) == run(1)).all() and (run(1) != run(2)).any() and len(np.unique(run(1), axis=0)) > 4


def test_a_copy_of_an_environment_plays_on_alone():
    env = tabletop.pettingzoo.env("tsuro")
    env.reset(seed=1)
    twin = copy.deepcopy(env)
    twin.step(twin.last()[0]["action_mask"].argmax())
    assert (env.agent_selection, twin.agent_selection) == ("player_0", "player_1")


def test_ctrl_c_stops_a_batch():
    # A shell has a background job ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    envs = tabletop.gymnasium.vector_env("tsuro", 100_000, "strong", seat=1)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        envs.reset(seed=1)
