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

_LAYERS = 256
_TAIL = 3.6541528853610088  # where the lowest of 256 layers ends


def _ziggurat() -> tuple[np.ndarray, np.ndarray]:
    """The right edges of layers of equal area under the normal curve, and its height at each."""
    floor = math.exp(-0.5 * _TAIL**2)
    area = _TAIL * floor + math.sqrt(math.pi / 2) * math.erfc(_TAIL / math.sqrt(2))
    edges = [area / floor, _TAIL]
    while len(edges) < _LAYERS:
        height = math.exp(-0.5 * edges[-1] ** 2) + area / edges[-1]
        edges.append(math.sqrt(-2.0 * math.log(height)))
    return np.array([*edges, 0.0]), np.exp(-0.5 * np.array([*edges, 0.0]) ** 2)


_EDGES, _HEIGHTS = _ziggurat()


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


def normal(key: Key, purpose: Key, draw: int = 0) -> float:
    """Standard normal, by the ziggurat method (Marsaglia and Tsang, 2000)."""
    bits = fork(key + purpose, draw)
    while True:
        layer = bits & np.uint64(_LAYERS - 1)
        x = (np.int64(bits >> np.uint64(11)) - 2**52) * 2.0**-52 * _EDGES[layer]
        above = layer + np.uint64(1)
        if abs(x) < _EDGES[above]:
            return x
        if layer == 0:
            while True:
                bits = fork(bits, 0)
                beyond = -math.log(uniform(bits, purpose)) / _TAIL
                if -2.0 * math.log(uniform(bits, _FIRST)) > beyond * beyond:
                    return math.copysign(_TAIL + beyond, x)
        height = _HEIGHTS[layer] + uniform(bits, purpose) * (_HEIGHTS[above] - _HEIGHTS[layer])
        if height < math.exp(-0.5 * x * x):
            return x
        bits = fork(bits, 0)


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
