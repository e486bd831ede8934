"""Adds a task from outside the package: find the volume at which a person likes to listen."""

import hrigym
from hrigym.engine.parameters import Trait
from hrigym.engine.spaces import Controls, Field
from hrigym.engine.task import PersonModel, Task


def react(row, person, reaction, params):
    reaction.quality = max(-1.0, 0.5 - abs(row.robot.action[0] - person.best_volume))


def oracle(row, params, action):
    action[0] = row.people[0].best_volume


def resolve(row, params):
    row.seconds = 3.0
    row.true_reward = 1.0 + row.people[0].reaction.quality


def observe(robot, settings, observation):
    observation.volume = robot.action[0]


def volume(steps=20):
    return Task(
        actions=Controls(["volume"]),
        model=PersonModel(
            traits={"best_volume": Trait("real", 0.0, 0.4, "The volume that they like")},
            react=react,
            oracle=oracle,
        ),
        max_steps=steps,
        resolve=resolve,
        observe=observe,
        observation={"volume": Field("The last volume", low=-1.0)},
    )


hrigym.register_task("Volume", volume)

if __name__ == "__main__":
    print(hrigym.evaluate(lambda observation: [0.0], "Volume", name="medium"))
