import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from probe import Probe
from scipy import stats
from support import make

from hrigym import InputError, Population


def traits(users, *names):
    people = Probe(users=users).people
    return [people[name] for name in names]


def test_traits_have_their_declared_means_shapes_and_correlations():
    users = Population.preset(fatigue=0.7, delay=2.0, delay_with_fatigue=0.5)
    fatigue, delay, leaning = traits(users, "fatigue", "delay", "leaning")
    assert fatigue.mean() == pytest.approx(0.7, abs=0.005)
    assert delay.mean() == pytest.approx(2.0, abs=0.015)
    assert np.log(delay).std() == pytest.approx(0.3, abs=0.005)
    assert np.corrcoef(stats.norm.ppf(fatigue), np.log(delay))[0, 1] == pytest.approx(0.5, abs=0.02)
    assert stats.kstest(leaning, "uniform").pvalue > 0.001


def test_a_cohort_shifts_the_same_people():
    (adults,), (seniors,) = (traits(Population(cohort=c), "delay") for c in ("adults", "Seniors"))
    np.testing.assert_allclose(seniors / adults, np.exp(0.3 * 1.0))


def test_the_splits_share_nobody():
    def delays(split):
        env, found = make("Probe", split=split), set()
        for person in range(500):
            env.reset(options={"person": person})
            found.add(env.hidden_state()["people"][0]["delay"])
        return found

    assert len(delays("train") | delays("test")) == 1000


@given(st.floats(0, 1), st.floats(0, 60), st.sampled_from(["ideal", "realistic", "harsh"]))
def test_a_population_survives_its_file(tmp_path_factory, fatigue, delay, preset):
    path = tmp_path_factory.mktemp("people") / "people.toml"
    tasks = {"JokeTelling": {"taste": [0.0, 0.1, 0.2, 0.3, 0.4]}}
    users = Population.preset(preset, fatigue=fatigue, delay=delay, cohort="children", tasks=tasks)
    users.save(path)
    assert Population.load(path) == users


@pytest.mark.parametrize(
    "content",
    [
        b'preset = "ideal"\npositive_bias = 0.5\n[tasks.JokeTelling]\nboredom = 0\n',
        b'\xef\xbb\xbfPreset = "Ideal"\r\n\r\nPositive-Bias = 0.5\r\n'
        b"[Tasks.joke_telling]\r\nBOREDOM = 0.0",
    ],
)
def test_a_file_works_as_users_however_it_is_typed(tmp_path, content):
    path = tmp_path / "mine.TOML"
    path.write_bytes(content)
    env = make("JokeTelling", users=str(path))
    env.reset(seed=0)
    (person,) = env.hidden_state()["people"]
    assert person["boredom"] == person["delay"] == 0 < person["positive_bias"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"fatige = 0.5", "Did you mean 'fatigue'"),
        (b"fatigue = 1.5", "fatigue must be finite and from 0 to 1, not 1.5"),
        (b"delay = nan", "delay must be finite"),
        (b'delay = "slow"', "delay must be a number, not 'slow'"),
        (b"delay = true", "delay must be a number"),
        (b"delay = 1,5", "line 1"),
        (b"delay = 1\nDelay = 2", "twice"),
        (b"", "empty"),
        (b"format = 2", "format 2"),
        (b'preset = "realistc"', "Did you mean 'realistic'"),
        (b'cohort = "senior"', "Did you mean 'seniors'"),
        (b'effects = ["mood"]', "Import the module that registers it"),
        (b'effects = "mood"', "effects must be a list"),
        (b"tasks = 3", "tasks must map"),
        (b"inactive = 0.9", "add up to more than 1"),
        (b"delay_with_fatigue = 1", "No population can have these correlations"),
        (b"[tasks.JokeTeling]\nboredom = 0", "Did you mean 'JokeTelling'"),
        (b"[tasks.JokeTelling]\nboredome = 0", "Did you mean 'boredom'"),
        (b"[tasks.JokeTelling]\ntaste = 0", r"taste must be numbers in the shape \[5\]"),
        ("delay = 1".encode("utf-16"), "not UTF-8"),
        pytest.param(b"#" * 2**21, "at most 1 MiB", id="large"),
        pytest.param(b"delay = " + b"[" * 5000, "mine.toml", id="nested"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, content, message):
    path = tmp_path / "mine.toml"
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        make("JokeTelling", users=path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"users": "idael"}, "Did you mean 'ideal'"),
        ({"users": "absent.toml"}, "No such file"),
        ({"user": "ideal"}, "Did you mean 'users'"),
        ({"fatigue": 0.5}, "Population.preset"),
        ({"split": "tset"}, "Did you mean 'test'"),
        ({"reward": "explicite"}, "Did you mean 'explicit'"),
        ({"visits": 0}, "visits must be a whole number"),
        ({"show_trut": True}, "Did you mean 'show_truth'"),
    ],
)
def test_a_bad_option_gets_the_nearest_choices(options, message):
    with pytest.raises(InputError, match=message):
        make("JokeTelling", **options)
