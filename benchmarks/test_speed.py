"""Steps a second with `realistic` people and random actions. Resets are included."""

import logging
import os
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest

import hrigym

TASKS = hrigym.task_names(core_only=True)
ENVS = {"peer CartPole": "CartPole-v1"} | {task: f"hrigym/{task}-v0" for task in TASKS}


def sample(space, count):
    space.seed(0)
    return [space.sample() for _ in range(count)]


def single_loop(env, steps):
    env.reset(seed=0)
    actions = sample(env.action_space, steps)

    def run():
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return run, steps


def batch_loop(envs, actions):
    def run():
        for action in actions:
            envs.step(action)

    return run, len(actions) * envs.num_envs


@pytest.mark.parametrize("name", ENVS)
def test_single(measure, name):
    measure("gym.make", name, *single_loop(gym.make(ENVS[name]), 20_000))


@pytest.mark.parametrize("name", ENVS)
@pytest.mark.parametrize("rows", [16, 256, 4096])
def test_vector(measure, rows, name):
    envs = gym.make_vec(ENVS[name], rows)
    envs.reset(seed=0)
    actions = sample(envs.action_space, 150 if rows > 256 else 1000)
    measure(f"{rows} envs", name, *batch_loop(envs, actions))


@pytest.mark.parametrize("name", ENVS)
def test_sb3(measure, name):
    vec_env = pytest.importorskip("stable_baselines3.common.vec_env")
    if name in TASKS:
        envs = hrigym.make_sb3_vec(name, 256)
    else:
        envs = vec_env.DummyVecEnv([lambda: gym.make(ENVS[name])] * 256)
    envs.reset()
    actions = sample(gym.vector.utils.batch_space(envs.action_space, 256), 100)
    measure("SB3, 256", name, *batch_loop(envs, actions))


def test_camera(measure):
    env = gym.make("hrigym/Handshake-v0", observation="camera")
    measure("camera", "Handshake", *single_loop(env, 5000))


def test_popgym_concentration(measure):
    concentration = pytest.importorskip("popgym.envs.concentration")
    measure("gym.make", "peer Concentration", *single_loop(concentration.ConcentrationEasy(), 5000))


@pytest.mark.filterwarnings("ignore")
def test_pysocialforce(measure, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # importing it writes a log file
    peer = pytest.importorskip("pysocialforce")
    logging.getLogger().setLevel("WARNING")
    places = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, 0.9], [4.0, 4.0]])
    state = np.hstack([places, np.full((4, 2), 0.3), places + 1000])

    def run():
        peer.Simulator(state.copy(), groups=[[0, 1, 2], [3]]).step(200)

    measure("gym.make", "peer PySocialForce", run, 200)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("cache", ["warm", "cold"])
def test_import_to_first_step(benchmark, tmp_path, cache, task):
    script = (
        f"import gymnasium as gym, hrigym; env = gym.make('hrigym/{task}-v0'); "
        "env.reset(); env.step(env.action_space.sample())"
    )
    cold = cache == "cold"
    environment = os.environ | ({"NUMBA_CACHE_DIR": str(tmp_path)} if cold else {})
    benchmark.group = f"import to first step, {cache}"
    benchmark.pedantic(
        lambda: subprocess.run([sys.executable, "-c", script], env=environment, check=True),
        rounds=1 if cold else 5,
        warmup_rounds=0 if cold else 1,
    )
