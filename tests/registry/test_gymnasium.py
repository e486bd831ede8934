import copy
import pickle
import random

import golden
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from support import (
    assert_same,
    episode,
    longest_episode,
    make,
    make_vec,
    roll,
    run_python,
    sample_actions,
)

import hrigym
from hrigym.envs.factory import make_scenario


def test_golden_rollout(task):
    golden.check(task)


def test_golden_rollout_in_a_new_process_without_fma_and_avx2(task):
    run_python(
        "-c",
        f"import golden; golden.check({task!r})",
        GLIBC_TUNABLES="glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4,-AVX",
        PYTHONHASHSEED=7,
    )


def test_golden_rollout_uncompiled(task):
    run_python("-Werror", "-c", f"import golden; golden.check({task!r})", NUMBA_DISABLE_JIT=1)


def test_a_seed_fixes_the_rollout_and_global_generators_do_not_matter(task):
    def rollout(seed, global_seed):
        random.seed(global_seed)
        np.random.seed(global_seed)  # noqa: NPY002
        env = make(task)
        return env.reset(seed=seed), roll(env, sample_actions(env.action_space, 200))

    assert_same(rollout(1, 0), rollout(1, 5))
    assert rollout(1, 0)[0][1]["person"] != rollout(2, 0)[0][1]["person"]


def test_a_used_env_equals_a_new_one_after_a_seeded_reset(task):
    used = make(task, visits=3)
    used.reset(seed=99)
    for seed in range(25):
        roll(used, sample_actions(used.action_space, 20 + 7 * seed, seed))
        new = make(task, visits=3)
        assert_same(used.reset(seed=seed), new.reset(seed=seed))
        assert_same(used.hidden_state(), new.hidden_state())


def test_nothing_of_one_person_reaches_the_next(task):
    used, new = make(task), make(task)
    actions = sample_actions(used.action_space, longest_episode(task))
    used.reset(seed=4)
    for person in range(10):
        used.reset()
        roll(used, actions[: 3 + 5 * person])
        first = used.reset(options={"person": person})
        assert_same(first, new.reset(seed=4, options={"person": person}))
        assert_same(episode(used, actions), episode(new, actions))


def test_a_person_has_the_same_traits_under_any_seed_and_no_twin_in_the_other_split(task):
    names = list(make_scenario(task).traits)

    def traits(seed, split):
        env = make(task, split=split)
        env.reset(seed=seed, options={"person": 12})
        return [env.hidden_state()["people"][0][name] for name in names]

    assert_same(traits(0, "train"), traits(1, "train"))
    assert traits(0, "train")[0] != traits(0, "test")[0]
    joke = make("JokeTelling")
    joke.reset(seed=3, options={"person": 12})
    assert joke.hidden_state()["people"][0]["delay"] == traits(0, "train")[names.index("delay")]


def test_visits_keep_a_person_and_their_memory(task):
    env = make(task, visits=3)
    actions = sample_actions(env.action_space, longest_episode(task))
    infos, together = [], []
    for number in range(7):
        infos.append(env.reset(seed=None if number else 0)[1])
        together.append(sum(p["seconds_together"] for p in env.hidden_state()["people"]))
        episode(env, actions)
    assert [info["new_person"] for info in infos] == [True, False, False] * 2 + [True]
    assert len({info["person"] for info in infos}) == 3
    assert together[0] == together[3] == 0 < together[1] < together[2]


def test_meeting_a_named_person_again_brings_new_luck(task):
    env = make(task)
    env.reset(seed=0)
    dice = set()
    for _ in range(5):
        assert env.reset(options={"person": 3})[1]["person"] == 3
        dice.add(env.hidden_state()["dice"])
    assert len(dice) == 5


def test_info_has_one_structure_and_observations_stay_in_their_space(task):
    env = make(task, users="harsh")

    def structure(info):
        return {key: (type(v), np.shape(v), np.asarray(v).dtype) for key, v in info.items()}

    first = structure(env.reset(seed=0)[1])
    for observation, reward, terminated, truncated, info in roll(
        env, sample_actions(env.action_space, 500)
    ):
        assert structure(info) == first
        assert observation in env.observation_space
        assert (type(reward), type(terminated), type(truncated)) == (float, bool, bool)
        assert info["seconds"] > 0


def test_kept_outputs_never_change_and_writing_to_them_is_harmless(task):
    env, twin = make(task), make(task)
    env.reset(seed=0), twin.reset(seed=0)
    actions = sample_actions(env.action_space, 100)
    kept = roll(twin, actions)
    for action, expected in zip(actions, kept, strict=True):
        (step,) = roll(env, [action])
        assert_same(step, expected)
        for array in (step[0], *step[4].values()):
            if isinstance(array, np.ndarray):
                array[...] = 7


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_after_rendering_continues_identically_and_independently(task, duplicate):
    env = make(task, render_mode="rgb_array", visits=2)
    env.reset(seed=0)
    actions = sample_actions(env.action_space, 150)
    roll(env, actions[:5])
    env.render()
    twin = duplicate(env)
    assert_same(roll(twin, actions), roll(env, actions))


def test_rewards_are_the_documented_parts(task):
    def rewards(kind):
        env = make(task, reward=kind)
        env.reset(seed=0)
        steps = roll(env, sample_actions(env.action_space, 600))
        return np.array([step[1] for step in steps]), [step[4] for step in steps]

    vector, infos = rewards("vector")
    for column, kind in enumerate(("explicit", "implicit", "task")):
        assert_same(rewards(kind)[0], vector[:, column])
    np.testing.assert_allclose(rewards("default")[0], vector.sum(axis=1))
    assert_same(vector[:, 0], [info["feedback"] for info in infos])
    assert_same(rewards("true")[0], [info["true_reward"] for info in infos])
    assert vector[0] in make(task, reward="vector").reward_space


def test_observations_and_rewards_can_be_rebuilt_from_logged_percepts(task):
    for kind in ("default", "vector", *make_scenario(task).task.rewards):
        env, observer = make(task, reward=kind), hrigym.make_observer(task, reward=kind)
        for seed in range(4):
            observation, _ = env.reset(seed=seed)
            assert_same(observer.reset(env.percepts()).observation, observation)
            for action in sample_actions(env.action_space, longest_episode(task), seed):
                observation, reward, terminated, truncated, _ = env.step(action)
                logged = {k: np.asarray(v).tolist() for k, v in env.percepts().items()}
                rebuilt = observer.step(action, logged)
                assert_same(rebuilt[:2], (observation, reward))
                assert_same(rebuilt.action_mask.astype(bool), env.action_masks())
                if terminated or truncated:
                    break


def test_a_bad_action_is_named_and_changes_nothing(task):
    env = make(task)
    with pytest.raises(ResetNeeded):
        env.step(env.action_space.sample())
    env.reset(seed=0)
    before = env.hidden_state()
    shape = env.action_space.shape
    bad = [None, "3", np.full(shape, np.nan), np.full(shape, -np.inf), np.zeros((*shape, 2)), {}]
    if not shape:
        bad += [-1, int(env.action_space.n), 1.5, 10**30, True, [1]]
    for action in bad:
        with pytest.raises(hrigym.InputError, match=r"(?s)The action .* is not"):
            env.step(action)
        assert_same(env.hidden_state(), before)
    episode(env, sample_actions(env.action_space, longest_episode(task)))
    with pytest.raises(ResetNeeded, match="has ended"):
        env.step(env.action_space.sample())


def test_using_another_env_leaves_a_rollout_alone(task):
    def rollout(meddle):
        env = make(task)
        env.reset(seed=0)
        if meddle:
            other = make_vec(task, 3, users="harsh", visits=2)
            other.reset(seed=0)
            other.step(other.action_space.sample())
            env.oracle_action()
        return roll(env, sample_actions(env.action_space, 100))

    assert_same(rollout(True), rollout(False))


def test_frames_have_content_and_change_and_leave_the_rollout_alone(task):
    env, plain = make(task, render_mode="rgb_array"), make(task)
    truthful = make(task, render_mode="rgb_array", show_truth=True)
    for each in (env, plain, truthful):
        each.reset(seed=0)
    frames = [env.render()]
    assert not np.array_equal(frames[0], truthful.render())
    for action in sample_actions(env.action_space, 3):
        assert_same(roll(env, [action]), roll(plain, [action]))
        frames.append(env.render())
    stages = [frame[44:404, :640] for frame in frames]
    assert all(stage.std() > 10 for stage in stages)
    assert not np.array_equal(stages[0], stages[-1])


def test_frames_can_be_collected_as_a_list(task):
    env = make(task, render_mode="rgb_array_list")
    env.reset(seed=0)
    env.step(env.action_space.sample())
    assert len(env.render()) == 2


def test_a_slip_in_a_reset_option_is_named(task):
    with pytest.raises(hrigym.InputError, match="Did you mean 'person'"):
        make(task).reset(options={"Person": 3})
