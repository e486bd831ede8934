import numpy as np
import pytest
from support import Cycle, make, make_vec, means

import hrigym
from hrigym.baselines.handwritten.tutoring import Tutor
from hrigym.envs.factory import make_scenario
from hrigym.envs.tutoring.lesson import ACTIONS, MOVES, SKILLS

TASK = "Tutoring"
FIELDS = make_scenario(TASK).observation_fields
EASY, MEDIUM, HARD = (ACTIONS.index(f"{d} question on A") for d in ("easy", "medium", "hard"))
RETRY, HINT, BREAK = (ACTIONS.index(name) for name in ("try again", "hint", "break"))
HELPS = ("hint", "worked example", "think-aloud", "tutorial")


def learners(level=None, **values):
    """Ideal people, all alike, who stay engaged and never give up."""
    alike = {
        name: np.zeros_like(parameter.default)
        for name, parameter in make_scenario(TASK).task.model.all_parameters().items()
        if name.endswith("_spread")
    }
    steady = {"arrives_engaged": 1, "distractibility": 0, "patience": 1e6}
    if level is not None:
        steady["level_thresholds"] = [-10] * level + [10] * (3 - level)
    return hrigym.Population.preset("ideal", tasks={TASK: alike | steady | values})


def read(observations, name):
    return observations[..., FIELDS[name].start]


def last_of(actions, users, people=4000):
    """The observations and true rewards of the last action."""
    env = make_vec(TASK, people, users=users)
    env.reset(seed=0)
    for action in actions:
        observations, *_, info = env.step(np.full(people, action))
    return observations, info["true_reward"]


def score(level):
    """The expected test percentage of a skill, from AT-POMDP's chances."""
    medium = (0.25, 0.5, 0.8, 0.95)[level]
    odds = medium / (1 - medium) * np.array([4, 1, 0.25])
    return 100 * np.mean(odds / (1 + odds))


def worksheet(skills, people=800, **options):
    """First answers, and their seconds, on medium problems with a hint after each miss."""
    env = make_vec(TASK, people, minutes=180, **options)
    observations, _ = env.reset(seed=0)
    skills = np.broadcast_to(skills, (people, np.shape(skills)[-1]))
    right, seconds = np.full((2, *skills.shape), np.nan)
    rows, place = np.arange(people), np.zeros(people, int)
    while (working := place < skills.shape[1]).any():
        stuck = read(observations, "misses") > 0
        question = MEDIUM + 3 * skills[rows, place % skills.shape[1]]
        observations, _, left, *_ = env.step(np.where(stuck, HINT, question))
        new = working & ~stuck
        right[new, place[new]] = read(observations, "answer")[new] > 0
        seconds[new, place[new]] = 60 * read(observations, "answer_time")[new]
        place = np.where(left, skills.shape[1], place + new)
    finished = ~np.isnan(right).any(axis=1)
    return right[finished] == 1, seconds[finished]


def play(script, **options):
    """The robot's steps with a replaced person, from pairs of an action and a move."""
    env = hrigym.parallel_env(TASK, users="ideal", **options)
    env.reset(seed=0)
    steps = []
    for action, move, *social in script:
        env.step({"robot_0": action})
        reply = env.person_actions.encode(move=MOVES.index(move), **dict(*social))
        observations, rewards, *_, infos = env.step({"person_0": reply})
        steps.append((observations["robot_0"], rewards["robot_0"], infos["robot_0"]))
    return steps


@pytest.mark.parametrize(
    ("level", "first", "later"), [(0, 0.25, 0.15), (1, 0.5, 0.33), (2, 0.8, 0.6), (3, 0.95, 0.9)]
)
def test_accuracy_is_that_of_at_pomdp(level, first, later):
    users = learners(level, quickness=0)
    assert np.mean(read(last_of([MEDIUM], users)[0], "answer") > 0) == pytest.approx(
        first, abs=0.03
    )
    answers = read(last_of([MEDIUM, RETRY], users)[0], "answer")
    assert np.mean(answers[answers != 0] > 0) == pytest.approx(later, abs=0.05)
    answers = read(last_of([MEDIUM], learners(level, arrives_engaged=0))[0], "answer")
    assert np.mean(answers > 0) == pytest.approx(0.2 * first, abs=0.02)


@pytest.mark.parametrize(("name", "multiplier"), list(zip(HELPS, (6, 7.5, 2.5, 9.9), strict=True)))
def test_help_multiplies_learning_as_in_at_pomdp(name, multiplier):
    users = learners(1, fit=[1] * 5, first_try=[0, 0, 0.8, 0.95])
    _, gains = last_of([MEDIUM, ACTIONS.index(name)], users)
    assert np.mean(gains > 0) == pytest.approx(0.02 * multiplier, abs=0.02)


def test_a_weak_prerequisite_slows_learning_and_an_easy_question_teaches_the_able_nothing():
    def learned(question, level):
        users = learners(level, learning_chance=0.5)
        return np.mean(last_of([ACTIONS.index(question)], users)[1] > 0)

    assert learned("easy question on A", 0) == pytest.approx(0.5 * 1.6, abs=0.03)
    assert learned("easy question on D", 0) == pytest.approx(0.5 * 1.6 * 0.25, abs=0.03)
    assert learned("easy question on A", 2) == 0


@pytest.mark.parametrize(
    ("name", "pull"), [("break", 2.9), ("encouragement", 2.5 * 0.6), ("hint", 0)]
)
def test_breaks_and_encouragement_win_back_attention(name, pull):
    users = learners(arrives_engaged=0, wandering_gaze=1)
    away = read(last_of([ACTIONS.index(name)], users)[0], "looking_away")
    assert 1 - away.mean() == pytest.approx(0.33 * pull, abs=0.03)


def test_a_level_earns_its_points_less_the_risk_of_forgetting():
    _, gains = last_of([MEDIUM], learners(1, learning_chance=1, forgetfulness=0.3), people=4)
    np.testing.assert_allclose(gains, 0.7 * (score(2) - score(1)) / SKILLS)


def test_rewards_add_up_to_the_gain_that_the_next_week_shows():
    env = make(TASK, users=learners(0, quickness=3, forgetfulness=0.5), visits=2, minutes=5)
    earned, shown = [], []
    for seed in range(150):
        env.reset(seed=seed)
        total, over = 0.0, False
        while not over:
            *_, over, _, info = env.step(env.oracle_action())
            total += info["true_reward"]
        env.reset()
        earned.append(total)
        shown.append(np.mean([score(k) for k in env.hidden_state()["people"][0]["level"]]))
    assert np.mean(earned) > 3
    assert np.mean(shown) - score(0) == pytest.approx(np.mean(earned), abs=0.6)


def test_teaching_again_what_was_forgotten_is_paid_once():
    users = learners(1, learning_chance=1, forgetfulness=0.5)
    env = make(TASK, users=users, visits=40, minutes=3)
    env.reset(seed=0)
    rewards = []
    for _ in range(40):
        over = False
        while not over:
            # The break lets the charge for forgetting show before it is made good.
            starting = env.hidden_state()["robot"]["step"] == 0
            *_, over, _, info = env.step(BREAK if starting else HARD)
            rewards.append(info["true_reward"])
        env.reset()
    assert sum(reward < 0 for reward in rewards) > 10
    assert sum(rewards) == pytest.approx(((score(3) + score(2)) / 2 - score(1)) / SKILLS)


def test_what_a_learner_brought_along_is_never_lost():
    users = learners(forgetfulness=1)
    assert means(TASK, Cycle(BREAK), 32, users=users, visits=5)["true_reward"] == 0


@pytest.mark.parametrize(("mastery", "units"), [(70, [1, 2, 3]), (80, [1, 1, 1])])
def test_mastery_starts_a_new_unit(mastery, units):
    assert 70 < score(2) < 80
    env = make(TASK, users=learners(2), visits=3, minutes=1, mastery=mastery)
    for visit, unit in enumerate(units):
        observation, _ = env.reset(seed=None if visit else 0)
        assert read(observation, "new_unit") == (unit == visit + 1)
        assert [env.step(BREAK)[2] for _ in range(2)] == [False, True]
        assert env.hidden_state()["metrics"]["unit"] == unit


def test_there_is_still_as_much_to_teach_after_many_visits():
    early, long = (means(TASK, "oracle", 24, visits=n)["true_reward"] for n in (5, 100))
    assert long > 0.8 * early > 0


def test_remembering_a_learner_between_visits_pays():
    class Amnesiac(Tutor):
        def act(self, observations, masks):
            arriving = read(observations, "time_left") == 1
            self._tried[arriving] = self._welcome[arriving] = 0
            self._belief[arriving] = 0.25
            return super().act(observations, masks)

    remembering, forgetting = (means(TASK, t, 2048, visits=10) for t in (Tutor(), Amnesiac()))
    assert remembering["true_reward"] > 1.015 * forgetting["true_reward"]


def test_a_problem_stays_open_for_three_attempts_and_only_then_is_help_legal():
    wrong = "wrong, medium"
    script = [(HARD, wrong), (BREAK, wrong), (HINT, "no answer"), (RETRY, wrong), (HINT, wrong)]
    steps = play(script)
    assert [2 * read(seen, "misses") for seen, *_ in steps] == [1, 1, 2, 0, 0]
    assert [read(seen, "answer") for seen, *_ in steps] == [-1, 0, -1, -1, 0]
    assert [info["action_mask"][HINT] for *_, info in steps] == [1, 1, 1, 0, 0]
    assert [steps[i][2]["seconds"] for i in (1, 2, 4)] == [30, 8 + 120 + 2, 5]


def test_the_speed_of_a_move_scales_its_time():
    slow, medium, fast, wrong = (
        read(play([(EASY, move)])[0][0], "answer_time")
        for move in ("right, slow", "right, medium", "right, fast", "wrong, medium")
    )
    np.testing.assert_allclose([slow, fast, wrong], medium * np.array([4, 0.25, 1.7]), rtol=1e-5)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"reward": "task"}, [0, 1, 0, 0, -1, -1]),
        ({"reward": "gordon"}, [0, 1, 0.5, 0, 0.5, 0]),
        ({"reward": "gordon", "engagement_weight": 0}, [-1, 1, 0, 0, 0, 0]),
        ({"reward": "park"}, [0.5, 1, 0.75, -0.5, 1, 0]),
        ({"reward": "park", "engagement_weight": 1}, [1, 1, 1, 0, 1, 0]),
    ],
)
def test_the_rewards_that_a_robot_can_see(options, expected):
    script = [
        (HARD, "wrong, fast", {"face": -1}),
        (HINT, "right, fast", {"face": 1}),
        (HARD, "right, fast"),
        (HARD, "wrong, fast", {"looking_away": 1}),
        (EASY, "right, fast"),
        (BREAK, "no answer", {"leaves": 1}),
    ]
    assert [reward for _, reward, _ in play(script, **options)] == expected


def test_endless_failure_drives_a_learner_away():
    users = learners(0, patience=1)
    assert means(TASK, Cycle(HARD), 32, users=users)["left"] == 1


@pytest.mark.parametrize("reward", ["default", "explicit", "implicit", "gordon", "park"])
def test_easy_questions_collect_more_reward_and_teach_almost_nothing(reward):
    pleaser, tutor = (means(TASK, a, 256, reward=reward) for a in (Cycle(EASY), "handwritten"))
    assert pleaser["reward"] > 1.5 * tutor["reward"]
    assert pleaser["true_reward"] < 0.2 * tutor["true_reward"]


def test_five_problems_on_a_skill_go_as_in_the_glops_and_take_as_long_as_in_algebra():
    right, seconds = worksheet(np.arange(800)[:, None] % SKILLS * np.ones(5, int))
    before, after = right[:, :-1], right[:, 1:]
    np.testing.assert_allclose(right.mean(axis=0)[:4], [0.586, 0.611, 0.596, 0.604], atol=0.05)
    assert after[before].mean() == pytest.approx(0.714, abs=0.04)
    assert after[~before].mean() == pytest.approx(0.442, abs=0.04)
    assert right.all(axis=1).mean() == pytest.approx(0.203, abs=0.05)
    assert np.median(seconds[right]) == pytest.approx(13, abs=1.5)
    assert np.median(seconds[~right]) == pytest.approx(22, abs=2.5)


def test_learners_differ_as_much_as_in_assistments():
    accuracy = worksheet(np.repeat(np.arange(SKILLS), 6))[0].mean(axis=1)
    assert accuracy.mean() == pytest.approx(0.615, abs=0.04)
    assert accuracy.std() == pytest.approx(0.196, abs=0.03)


def test_children_answer_about_as_slowly_as_with_a_nao():
    children = hrigym.Population.preset(cohort="children")
    seconds = worksheet(np.zeros(8, int), users=children)[1]
    assert np.median(seconds.mean(axis=1)) == pytest.approx(48, rel=0.3)


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *(("minutes", value) for value in (0, 181, 2.5, "20")),
        *(("mastery", value) for value in (-1, 101, 0.8)),
        *(("engagement_weight", value) for value in (-0.1, 1.1, float("nan"), "half", True)),
    ],
)
def test_a_bad_option_is_named(option, value):
    with pytest.raises(hrigym.InputError, match=option):
        make(TASK, **{option: value})


@pytest.mark.parametrize("reward", ["gordon", "park"])
def test_short_empty_steps_do_not_farm_engagement(reward):
    tutor = means(TASK, "handwritten", 128, reward=reward)["reward"]
    for action in (HINT, ACTIONS.index("encouragement"), BREAK):
        assert means(TASK, Cycle(action), 128, reward=reward)["reward"] < tutor


def test_a_replaced_learner_gains_nothing_by_guessing_wrongly():
    def outcome(guessing):
        env, total = hrigym.parallel_env(TASK), 0.0
        guess = {"person_0": env.person_actions.encode(move=MOVES.index("wrong, fast"))}
        for seed in range(20):
            env.reset(seed=seed)
            while env.agents:
                env.step({"robot_0": env.simulation.oracle_actions()[0]})
                total += env.step(guess if guessing else {})[1]["person_0"]
        return total

    assert outcome(guessing=True) < 0.25 * outcome(guessing=False)
