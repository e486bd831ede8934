"""Adds an effect from outside the package: people judge a step against the ones before it."""

import gymnasium as gym

import hrigym
from hrigym.engine.parameters import Parameter, Trait
from hrigym.engine.task import Effect


def get_used_to_it(person, reaction, params):
    # Praise dries up once a step is no better than what the person has come to expect.
    if reaction.feedback > 0 and reaction.quality < person.demanding * person.expectation:
        reaction.feedback = 0
    person.expectation += params.expectation_rate * (reaction.quality - person.expectation)


hrigym.register_effect(
    Effect(
        name="rising-expectations",
        express=get_used_to_it,
        state={"expectation": float},
        traits={"demanding": Trait("share", 0.9, 0.5, "How much of the usual is taken as given")},
        parameters={"expectation_rate": Parameter(0.3, "How fast it is learned", high=1.0)},
    )
)


def praise_for_the_oracle(users):
    envs = gym.make_vec("hrigym/JokeTelling-v0", num_envs=256, users=users)
    envs.reset(seed=0)
    feedback = [envs.step(envs.oracle_actions())[4]["feedback"] for _ in range(20)]
    return sum((step > 0).mean() for step in feedback) / len(feedback)


if __name__ == "__main__":
    demanding = hrigym.Population.preset("ideal", effects=["rising-expectations"])
    print(f"Share of jokes praised by ideal people: {praise_for_the_oracle('ideal'):.2f}")
    print(f"With rising expectations: {praise_for_the_oracle(demanding):.2f}")
