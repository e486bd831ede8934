"""From people's outcomes to a score with its interval."""

import math

import numpy as np
from scipy import stats

from hrigym.errors import InputError

_RESAMPLES = 2000


def _ratio(gains: np.ndarray, gaps: np.ndarray, axis: int = -1) -> np.ndarray:
    return gains.mean(axis=axis) / gaps.mean(axis=axis)


def score_people(outcomes: np.ndarray, anchors: np.ndarray) -> dict[str, float]:
    """A person is resampled with their own anchors, since those cancel how easy they are."""
    gains, gaps = outcomes - anchors[0], anchors[1] - anchors[0]
    if gaps.mean() <= 0:
        raise InputError(
            "The oracle does no better than random with these people: no scale exists."
        )
    interval = stats.bootstrap(
        (gains, gaps),
        _ratio,
        paired=True,
        n_resamples=_RESAMPLES,
        batch=100,
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    worst = np.sort(gains)[: math.ceil(len(gains) / 10)]
    return {
        "score": float(_ratio(gains, gaps)),
        "low": float(interval.low),
        "high": float(interval.high),
        "worst_tenth": float(worst.mean() / gaps.mean()),
    }
