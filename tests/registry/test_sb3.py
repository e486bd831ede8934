import numpy as np
import pytest
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv
from support import assert_same, make, make_vec, sample_actions

import hrigym


def test_it_matches_a_dummy_vec_env_of_monitored_envs(task):
    options = {"visits": 2, "max_episode_steps": 26}
    native = hrigym.make_sb3_vec(task, 1, **options)
    dummy = DummyVecEnv([lambda: Monitor(make(task, **options))])
    native.seed(3), dummy.seed(3)
    assert_same(native.reset(), dummy.reset())
    for action in sample_actions(native.action_space, 300):
        ours, theirs = native.step(np.array([action])), dummy.step(np.array([action]))
        if ours[2][0]:
            mine, monitors = ours[3][0].pop("episode"), theirs[3][0].pop("episode")
            assert mine["l"] == monitors["l"]
            assert mine["r"] == pytest.approx(monitors["r"], abs=1e-5)
        assert_same(ours, theirs)
        assert_same(native.reset_infos, dummy.reset_infos)


def test_it_matches_the_gymnasium_vector_env_and_hands_out_new_arrays(task):
    native = hrigym.make_sb3_vec(task, 5, seed=2)
    envs = make_vec(task, 5, autoreset_mode="SameStep")
    assert_same(native.reset(), envs.reset(seed=2)[0])
    actions = sample_actions(envs.action_space, 200)
    for ours, action in zip([native.step(action) for action in actions], actions, strict=True):
        observations, rewards, terminated, truncated, _ = envs.step(action)
        assert_same(ours[:3], (observations, rewards.astype(np.float32), terminated | truncated))
        assert ours[1].flags.writeable


def test_seeds_and_options_apply_once_and_neighbouring_seeds_share_nobody(task):
    venv = hrigym.make_sb3_vec(task, 4)

    def people():
        venv.reset()
        return [info["person"] for info in venv.reset_infos]

    met = []
    for seed in (0, 1, 0):
        venv.seed(seed)
        met.append(people())
    assert met[0] == met[2]
    assert not set(met[0]) & set(met[1] + people())
    venv.set_options([{"person": row} for row in range(4)])
    assert people() == [0, 1, 2, 3]
    assert people() != [0, 1, 2, 3]


@pytest.mark.parametrize(("indices", "count"), [(None, 3), (1, 1), ([0, 2], 2)])
def test_every_method_works_with_and_without_indices(task, indices, count):
    venv = hrigym.make_sb3_vec(task, 3, render_mode="rgb_array")
    venv.reset()
    assert venv.get_attr("render_mode", indices) == ["rgb_array"] * count
    venv.set_attr("label", "x", indices)
    assert venv.get_attr("label", indices) == ["x"] * count
    assert venv.has_attr("action_masks")
    assert not venv.has_attr("no_such_thing")
    with pytest.raises(AttributeError):
        venv.env_method("no_such_thing", indices=indices)
    assert len(np.stack(venv.env_method("action_masks", indices=indices))) == count
    assert venv.env_is_wrapped(Monitor, indices) == [True] * count
    if indices is None:
        assert len(venv.get_images()) == 3
        assert venv.render().ndim == 3
    venv.close()


def test_rows_answer_with_their_current_oracle_action_and_metrics(task):
    venv = hrigym.make_sb3_vec(task, 3, seed=0, max_episode_steps=4)
    venv.reset()
    (kept,) = venv.get_attr("oracle_action", 1)
    for _ in range(6):
        actions = venv.simulation.oracle_actions()
        assert_same(np.array(venv.env_method("oracle_action")), actions)
        assert_same(kept(), actions[1])
        venv.step(actions)
    expected = {name: values[2] for name, values in venv.simulation.metrics().items()}
    assert venv.env_method("metrics", indices=2) == [expected]


def test_evaluate_policy_finishes(task):
    venv = hrigym.make_sb3_vec(task, 4, seed=0, max_episode_steps=3)

    class Knowing:
        def predict(self, observations, **ignored):
            return venv.simulation.oracle_actions(), None

    _, lengths = evaluate_policy(Knowing(), venv, 8, return_episode_rewards=True)
    assert lengths == [3] * 8
