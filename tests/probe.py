"""A task whose action says how good each step is, so that each effect can be measured alone."""

import numpy as np
from support import make_vec

import hrigym
from hrigym.engine.spaces import Controls
from hrigym.engine.task import PersonModel, Task


def react(row, person, reaction, params):
    action = row.robot.action
    reaction.quality = action[0]
    reaction.asked = action[1] > 0
    reaction.effort = action[2]
    reaction.pressure = action[3]
    reaction.funny = True


def oracle(row, params, action):
    action[0] = 1.0


def resolve(row, params):
    row.seconds = params.settings.seconds
    row.true_reward = row.people[0].reaction.quality


def observe(robot, settings, observation):
    pass


def build(seconds=1.0, steps=10_000):
    return Task(
        actions=Controls(["quality", "asked", "effort", "pressure"]),
        model=PersonModel(react=react, oracle=oracle),
        max_steps=steps,
        settings={"seconds": float(seconds)},
        resolve=resolve,
        observe=observe,
    )


hrigym.register_task("Probe", build)


class Probe:
    """Many people who are ideal but for the given values."""

    def __init__(self, people=40_000, seconds=1.0, steps=10_000, visits=1, **values):
        users = values.pop("users", None) or hrigym.Population.preset("ideal", **values)
        self.envs = make_vec(
            "Probe", people, users=users, seconds=seconds, steps=steps, visits=visits
        )
        self.envs.reset(seed=0)
        rows = self.envs.simulation.rows
        self.people, self.percepts = rows["people"][:, 0], rows["robot"]["percepts"]

    def step(self, quality, asked=False, effort=1.0, pressure=0.0):
        action = np.array([quality, asked, effort, pressure], float)
        _, _, self.terminated, self.truncated, self.info = self.envs.step(
            np.tile(action, (self.envs.num_envs, 1))
        )
        return self.info["feedback"]


def assert_share(events, expected):
    """Within four standard errors. `expected` may give each person's own chance."""
    chances = np.broadcast_to(expected, np.shape(events))
    error = np.sqrt(np.mean(chances * (1 - chances)) / np.size(events))
    assert abs(np.mean(events) - chances.mean()) <= 4 * error + 1e-12, (
        f"{np.mean(events):.4f} against {chances.mean():.4f}"
    )
