"""Golden rollouts, which pin each task version. As a script, it records one."""

import json
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np

from hrigym.envs.registry import find_task

STEPS = 150
TOLERANCE = 1e-5


def golden_path(task):
    return Path(__file__).with_name("golden") / f"{find_task(task).versioned_name}.json"


def replay(task, actions):
    """The discrete events and the floats of each step."""
    env = gym.make(find_task(task).id, split="test", visits=2)
    env.reset(seed=0)
    events, floats, taken = [], [], []
    for step in range(STEPS):
        # Half oracle and half random, so that the rollout reaches both good and bad endings.
        if actions is not None:
            action = actions[step]
        elif step % 50 < 25:
            action = np.round(env.oracle_action(), 2).astype(float).round(2).tolist()
        else:
            env.action_space.seed(step)
            action = np.asarray(env.action_space.sample(), float).round(2).tolist()
        observation, reward, terminated, truncated, info = env.step(action)
        taken.append(action)
        events.append([info["person"], terminated, truncated, info["left"], info["feedback"]])
        weighted = observation @ np.cos(np.arange(len(observation)))
        floats.append([reward, info["true_reward"], info["seconds"], float(weighted)])
        if terminated or truncated:
            env.reset()
    return {"actions": taken, "events": events, "floats": np.round(floats, 7).tolist()}


def check(task):
    golden = json.loads(golden_path(task).read_text())
    now = replay(task, golden["actions"])
    assert now["events"] == golden["events"]
    np.testing.assert_allclose(now["floats"], golden["floats"], TOLERANCE, TOLERANCE)


if __name__ == "__main__":
    golden_path(sys.argv[1]).write_text(json.dumps(replay(sys.argv[1], None)) + "\n")
