import copy

import numpy as np
import pytest
from support import assert_same, episode, longest_episode, make, sample_actions

import hrigym

ROBOT = "robot_0"


def gymnasium_episode(task, seed):
    env = make(task)
    actions = sample_actions(env.action_space, longest_episode(task), seed)
    first, _ = env.reset(seed=seed)
    return actions, first, episode(env, actions)


def without_turn(info):
    return {key: value for key, value in info.items() if key != "my_turn"}


@pytest.mark.parametrize("supplied", [True, False])
def test_parallel_with_the_built_in_people_equals_gymnasium(task, supplied):
    env = hrigym.parallel_env(task)
    for seed in range(4):
        actions, first, expected = gymnasium_episode(task, seed)
        assert_same(env.reset(seed=seed)[0][ROBOT], first)
        for action, step in zip(actions, expected, strict=False):
            _, rewards, *_, infos = env.step({ROBOT: action})
            assert not any(rewards.values())
            assert [info["my_turn"] for info in infos.values()][:2] == [False, True]
            people = {agent: env.simulated_action(agent) for agent in env.agents[1:] if supplied}
            assert all(people[agent] in env.action_space(agent) for agent in people)
            *values, infos = env.step(people)
            assert_same((*(v[ROBOT] for v in values), without_turn(infos[ROBOT])), step)
        assert env.agents == []


def test_aec_with_the_built_in_people_equals_gymnasium(task):
    env = hrigym.aec_env(task)
    for seed in range(4):
        actions, _, expected = gymnasium_episode(task, seed)
        env.reset(seed=seed)
        seen = []
        for agent in env.agent_iter():
            *values, info = env.last()
            if agent == ROBOT:
                seen.append((*values, without_turn(info)))
            if values[2] or values[3]:
                env.step(None)
            else:
                env.step(actions[len(seen) - 1] if agent == ROBOT else env.simulated_action(agent))
        assert_same(seen[1:], expected)


def test_a_replaced_person_bypasses_strategy_bias_and_lapses(task):
    users = hrigym.Population.preset("harsh", positive_bias=1).without("delay", "perception")
    env = hrigym.parallel_env(task, users=users)
    env.reset(seed=0)
    blame = env.person_actions.encode(feedback=-1)
    present = env.observation_fields["person_0"]["present"]
    blamed = 0
    for _ in range(30):
        if not env.agents:
            env.reset()
        observations, *_ = env.step({ROBOT: env.simulation.oracle_actions()[0]})
        people = env.agents[1:]
        speakers = sum(observations[agent][present].item() for agent in people)
        infos = env.step(dict.fromkeys(people, blame))[4]
        assert infos[ROBOT]["feedback"] == -speakers
        blamed += speakers
    assert blamed > 0


def test_any_action_of_a_person_has_a_defined_outcome(task):
    env = hrigym.parallel_env(task)
    env.reset(seed=0)
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(number)
    for _ in range(600):
        if not env.agents:
            env.reset()
        actions = {agent: env.action_space(agent).sample() for agent in env.agents}
        for agent in env.agents[1:]:
            parts = env.person_actions.decode(actions[agent]) | {"leaves": 0}
            actions[agent] = env.person_actions.encode(**parts)
        observations, rewards, *_ = env.step(actions)
        assert all(observations[agent] in env.observation_space(agent) for agent in observations)
        assert np.isfinite(list(rewards.values())).all()


def test_bad_actions_change_nothing_and_a_copy_made_mid_step_continues(task):
    env = hrigym.parallel_env(task)
    env.reset(seed=0)
    with pytest.raises(hrigym.InputError, match="Did you mean 'robot_0'"):
        env.step({"robot": 0})
    with pytest.raises(hrigym.InputError, match="turn of robot_0"):
        env.step({})
    env.step({ROBOT: env.action_space(ROBOT).sample()})
    twin = copy.deepcopy(env)
    with pytest.raises(hrigym.InputError, match="person_0"):
        env.step({"person_0": -1})
    assert_same(env.step({}), twin.step({}))
