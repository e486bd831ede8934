import numpy as np
from scipy import stats

from hrigym.engine import dice
from hrigym.engine.compiler import compile_kernel

FIRST, SECOND = dice.purpose("first"), dice.purpose("second")


def fill(out):
    for i in range(len(out)):
        key = dice.fork(FIRST, i)
        out[i, 0] = dice.uniform(key, FIRST)
        out[i, 1] = dice.uniform(key, FIRST, 1)
        out[i, 2] = dice.uniform(key, SECOND)
        out[i, 3] = dice.normal(key, SECOND, 1)
        out[i, 4] = dice.gamma(dice.fork(key, 0), SECOND, 1.7)


def test_fork_is_splitmix64():
    # The reference implementation's first outputs for the seed 1234567.
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert dice.fork(np.full(3, 1234567, np.uint64), np.arange(3)).tolist() == published


def fill_normals(out):
    for i in range(len(out)):
        out[i] = dice.normal(FIRST, SECOND, i)


def test_normals_follow_the_curve_closely_and_far_into_its_tails():
    draws = np.zeros(10_000_000)
    compile_kernel(fill_normals, {}, (draws,))(draws)
    edges = np.array([-np.inf, *np.linspace(-4.4, 4.4, 221), np.inf])
    counts = np.histogram(draws, edges)[0]
    assert stats.chisquare(counts, np.diff(stats.norm.cdf(edges)) * len(draws)).pvalue > 0.001


def test_draws_have_their_distributions_and_are_independent():
    draws = np.zeros((200_000, 5))
    compile_kernel(fill, {}, (draws,))(draws)
    laws = [stats.uniform] * 3 + [stats.norm, stats.gamma(1.7)]
    for column, law in zip(draws.T, laws, strict=True):
        assert stats.kstest(column, law.cdf).pvalue > 0.001
    correlations = np.corrcoef(np.hstack([draws[1:], draws[:-1]]).T) - np.eye(10)
    assert np.abs(correlations).max() < 0.01
    keys = dice.fork(np.full(100, FIRST), np.arange(100))
    np.testing.assert_array_equal(dice.uniform(keys, SECOND), draws[:100, 2])
