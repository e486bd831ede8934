import threading
from types import SimpleNamespace
from typing import ClassVar

import numpy as np
import probe  # noqa: F401
import pytest
from gymnasium import spaces
from support import Cycle, make

import hrigym
from hrigym import InputError, Transition
from hrigym.baselines.bandits import EpsilonGreedy, Thompson
from hrigym.baselines.linear_q import WeberQ
from hrigym.envs.factory import make_scenario
from hrigym.evaluation.rollout import meet
from hrigym.evaluation.statistics import score_people


def score(agent, track="population", task="JokeTelling", people=64, **options):
    return hrigym.evaluate(agent, task, track, people=people, **options).scores[0]


def test_an_outcome_is_what_a_plain_gymnasium_loop_gives():
    env, outcomes, minutes = make("JokeTelling", split="test", visits=10), [], []
    for person in range(16):
        env.reset(seed=5, options={"person": person})
        for visit in range(10):
            if visit:
                env.reset()
            ended = False
            while not ended:
                _, _, terminated, truncated, info = env.step(3)
                ended = terminated or truncated
                outcomes.append(info["true_reward"])
                minutes.append(info["seconds"] / 60)
    row = score(lambda observation: 3, "personal", people=16, seed=5)
    assert row.outcome == pytest.approx(sum(outcomes) / 160)
    assert row.human_minutes == pytest.approx(sum(minutes) / 16)


class Counter(hrigym.PersonAgent):
    """Its state is set up outside `begin`, so only a copy per person keeps people apart."""

    def __init__(self):
        self.steps = 0

    def act(self, observation, mask):
        return self.steps % 5

    def learn(self, transition):
        self.steps += 1


def test_each_kind_of_agent_starts_afresh_with_each_person():
    agent = Counter()
    expected = score(Cycle(0, 1, 2, 3, 4), "personal", batch_size=10).outcome
    assert score(agent, "personal").outcome == score(Counter, "personal").outcome == expected
    assert agent.steps == 0


class Tallies(hrigym.PersonAgent):
    steps = np.zeros(1, int)

    def suits(self, task):
        return task.name == "MemoryGame"

    def act(self, observation, mask):
        assert observation[self.pairs_left] > 0, "asked to act after the last step"
        self.steps += 1
        return self.steps[0] % 2

    def begin(self, task, seed):
        self.pairs_left = task.observation_fields["pairs_left"]


def test_a_table_on_an_agents_class_is_not_shared_and_the_agent_picks_its_tasks():
    (row,) = hrigym.evaluate(Tallies, people=32).scores
    assert row.outcome == score(Cycle(1, 0), task="MemoryGame", people=32).outcome
    assert Tallies.steps == 0


def test_a_function_may_take_the_mask():
    last_legal = score(lambda observation, mask: np.flatnonzero(mask)[-1])
    assert last_legal.outcome == score(lambda observation, action=23: action).outcome


class Spy(hrigym.PersonAgent):
    seen: ClassVar = []

    def act(self, observation, mask):
        return 0

    def learn(self, transition):
        Spy.seen.append(transition)


def test_an_agent_is_told_only_what_a_robot_could_perceive():
    row = score(Spy, people=16)
    assert sum(step.terminated or step.truncated for step in Spy.seen) == 16
    assert sum(step.reward for step in Spy.seen) / 16 == pytest.approx(row.reward)
    assert not any("true" in name for name in Transition._fields)
    with pytest.raises(InputError, match="never gets the true reward"):
        score("random", reward="true")


def test_a_shorter_budget_is_a_prefix_of_a_longer_one():
    short, long = (
        meet(make_scenario("JokeTelling", visits=visits), Thompson(), 20, seed=0)["true_reward"]
        for visits in (2, 10)
    )
    np.testing.assert_array_equal(short, long[:, :2])


@pytest.mark.parametrize("agent", ["epsilon-greedy", "thompson", "weber"])
def test_a_learners_score_does_not_depend_on_the_batch_size(agent):
    assert score(agent, "personal", people=20, batch_size=3) == score(agent, "personal", people=20)


def test_only_the_standard_people_give_a_standard_score():
    assert score("random", people=None).standard
    assert not score("random").standard
    harsh = score("oracle", people=1000, users="harsh", split="train")
    assert not harsh.standard
    assert abs(harsh.score - 1) < harsh.high - harsh.low < 0.1


def test_the_interval_covers_the_truth_about_as_often_as_it_claims():
    rng = np.random.default_rng(0)
    covered = 0
    for _ in range(1000):
        random, gap = rng.normal(5, 3, 100), rng.gamma(4, 1, 100)
        found = score_people(random + 0.4 * gap + rng.normal(0, 1.5, 100), [random, random + gap])
        covered += found["low"] < 0.4 < found["high"]
    assert 0.92 <= covered / 1000 <= 0.97


@pytest.mark.parametrize(
    ("agent", "options", "message"),
    [
        (lambda observation: 24, {}, "JokeTelling, with person 0, at step 1: The action 24"),
        (lambda observation: None, {}, "The action None in row 0"),
        (lambda observation: [np.inf] * 4, {"task": "Probe"}, "inf"),
        ("thompson", {"task": "Probe"}, "does not suit"),
        ("random", {"reward": "vector"}, "one number"),
        (SimpleNamespace(act=print, lock=threading.Lock()), {}, "cannot be copied"),
        (42, {}, "An agent is a function"),
        ("random", {"track": "personel"}, "Did you mean 'personal'"),
        ("random", {"track": "personal", "visits": 5}, "1, 10, 100"),
        ("random", {"task": "Jokes"}, "JokeTelling"),
        ("random", {"people": 1}, "people must be"),
    ],
)
def test_bad_input_gets_no_score(agent, options, message):
    with pytest.raises(InputError, match=message):
        score(agent, **options)


def test_continuous_actions_are_rounded_to_a_byte():
    row = score(lambda observation: [0.3, 0, 0, 0], task="Probe", steps=1)
    assert row.outcome == pytest.approx(38 / 127)


def test_a_result_survives_its_file(tmp_path):
    result = hrigym.evaluate("random", "JokeTelling", people=16)
    result.save(tmp_path / "result.json")
    assert hrigym.Result.load(tmp_path / "result.json") == result


def train_on_arms(agent, payoffs, steps, noise):
    """The learner's last choices. An arm's payoff is both its reward and its laughter."""
    rows, rng = 200, np.random.default_rng(0)
    fields = {"laughs": slice(0, 1), "smiles": slice(1, 2)}
    task = hrigym.TaskInfo(
        "Arms", spaces.Box(0, 1, (2,)), spaces.Discrete(4), fields, tuple("abcd")
    )
    agent.begin(task, rng.integers(2**63, size=rows).astype(np.uint64))
    masks, running = np.tile([True, True, True, False], (rows, 1)), np.zeros(rows, bool)
    seen = np.zeros((rows, 2))
    for _ in range(steps):
        actions = agent.act(seen, masks)
        assert (actions < 3).all()
        paid = np.take(payoffs, actions) + rng.normal(0, noise, rows)
        after = np.column_stack([paid, paid])
        agent.learn(Transition(seen, actions, paid, after, masks, 1.0, running, running, ~running))
        seen = after
    return actions


@pytest.mark.parametrize(("agent", "share"), [(EpsilonGreedy(), 0.88), (Thompson(), 0.93)])
def test_bandits_find_the_best_legal_arm(agent, share):
    assert np.mean(train_on_arms(agent, [0.1, 0.8, 0.3, 9.0], 400, noise=0.5) == 1) > share


def test_webers_q_converges_to_the_closed_form():
    agent = WeberQ(rate=0.2, discount=0.5, epsilon=1.0)
    train_on_arms(agent, [0.0, 1.0, 0.0, 0.0], 1500, noise=0.0)
    # Q(s, a) = r(a) + discount / (1 - discount), whatever the state.
    np.testing.assert_allclose(agent.weights[:, :3, 2].mean(axis=0), [1, 2, 1], atol=0.01)
    assert np.abs(agent.weights[:, :, :2]).max() < 0.01
