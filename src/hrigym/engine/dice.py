"""Counter-based random numbers: each is a pure function of a key, a purpose and a draw.

Nothing is consumed, so adding or skipping one draw changes no other. `fork` and `uniform`
also work on NumPy arrays of keys.
"""

import hashlib
import math
from typing import Any

import numpy as np

Key = Any

# SplitMix64 (Steele, Lea and Flood, 2014).
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)

# Acklam's rational approximation of the normal quantile: relative error under 1.2e-9.
_TAIL = 0.02425
_CENTRE_TOP = (
    -3.969683028665376e01, 2.209460984245205e02, -2.759285104469687e02,
    1.383577518672690e02, -3.066479806614716e01, 2.506628277459239e00,
)  # fmt: skip
_CENTRE_BOTTOM = (
    -5.447609879822406e01, 1.615858368580409e02, -1.556989798598866e02,
    6.680131188771972e01, -1.328068155288572e01, 1.0,
)  # fmt: skip
_TAIL_TOP = (
    -7.784894002430293e-03, -3.223964580411365e-01, -2.400758277161838e00,
    -2.549732539343734e00, 4.374664141464968e00, 2.938163982698783e00,
)  # fmt: skip
_TAIL_BOTTOM = (
    0.0, 7.784695709041462e-03, 3.224671290700398e-01,
    2.445134137142996e00, 3.754408661907416e00, 1.0,
)  # fmt: skip


def purpose(name: str) -> np.uint64:
    """The stable number of a named use of randomness. Call it outside kernels."""
    digest = hashlib.blake2b(name.encode(), digest_size=8).digest()
    return np.uint64(int.from_bytes(digest, "little"))


def seed_key(seed: int) -> np.uint64:
    """The key of a seed. Neighbouring seeds are unrelated."""
    return purpose(f"seed {seed}")


def fork(key: Key, index: Any) -> Key:
    """The `index`-th child of a key."""
    z = key + (np.uint64(index) + np.uint64(1)) * _GOLDEN
    z = (z ^ (z >> np.uint64(30))) * _FIRST
    z = (z ^ (z >> np.uint64(27))) * _SECOND
    return z ^ (z >> np.uint64(31))


def uniform(key: Key, purpose: Key, draw: Any = 0) -> Any:
    """Uniform between 0 and 1, and never either."""
    return (np.int64(fork(key + purpose, draw) >> np.uint64(12)) + 0.5) * 2.0**-52


def chance(key: Key, purpose: Key, probability: float, draw: int = 0) -> bool:
    """True with the given probability."""
    return uniform(key, purpose, draw) < probability


def integer(key: Key, purpose: Key, count: int, draw: int = 0) -> int:
    """One of 0 to `count - 1`, all equally likely."""
    return int(uniform(key, purpose, draw) * count)


def _quintic(c: tuple[float, ...], x: float) -> float:
    return ((((c[0] * x + c[1]) * x + c[2]) * x + c[3]) * x + c[4]) * x + c[5]


def normal_quantile(p: float) -> float:
    q = p - 0.5
    if abs(q) <= 0.5 - _TAIL:
        return q * _quintic(_CENTRE_TOP, q * q) / _quintic(_CENTRE_BOTTOM, q * q)
    r = math.sqrt(-2.0 * math.log(min(p, 1.0 - p)))
    return math.copysign(_quintic(_TAIL_TOP, r) / _quintic(_TAIL_BOTTOM, r), q)


def normal(key: Key, purpose: Key, draw: int = 0) -> float:
    """Standard normal."""
    return normal_quantile(uniform(key, purpose, draw))


def gamma(key: Key, purpose: Key, shape: float) -> float:
    """Gamma with scale 1 and a shape of at least 1 (Marsaglia and Tsang, 2000)."""
    d = shape - 1.0 / 3.0
    c = 1.0 / math.sqrt(9.0 * d)
    draw = 0
    while True:
        x = normal(key, purpose, draw)
        u = uniform(key, purpose, draw + 1)
        v = 1.0 + c * x
        v = v * v * v
        x = x * x
        if v > 0.0 and (
            u < 1.0 - 0.0331 * x * x or math.log(u) < 0.5 * x + d * (1.0 - v + math.log(v))
        ):
            return d * v
        draw += 2
