"""The limits of a wheeled base among people, for the simulated robot and a real one alike."""

import math

import numpy as np

from hrigym.engine.records import clip

TOP_SPEED = 0.3  # m/s
TOP_TURN_RATE = 0.5  # rad/s
TOP_ACCELERATION = 0.3  # m/s^2
TOP_TURN_ACCELERATION = 0.75  # rad/s^2
KEEP_CLEAR = 0.5  # m, from the centre of the base to the centre of a person

Vector = tuple[float, float]


def rotation(angle: float) -> Vector:
    """The cosine and sine of a small angle, as a vector whose length is 1 at any angle."""
    tangent = 0.5 * angle * (1.0 + angle * angle * (1 / 12))
    scale = 2.0 / (1.0 + tangent * tangent)
    return scale - 1.0, scale * tangent


def limit_motion(
    wanted: Vector, current: Vector, people: np.ndarray, count: int, seconds: float
) -> tuple[float, float, bool]:
    """The speed and turn rate allowed for the next `seconds`, and whether a person is in the way.

    `wanted` and `current` are a speed in m/s and a turn rate in rad/s, positive to the left. The
    first `count` rows of `people` are metres ahead and to the left. The base stops short of
    `KEEP_CLEAR` from anyone it moves toward, even if it must brake harder than it may accelerate.
    """
    change, turn_change = TOP_ACCELERATION * seconds, TOP_TURN_ACCELERATION * seconds
    speed = clip(clip(wanted[0], current[0] - change, current[0] + change), -TOP_SPEED, TOP_SPEED)
    turn_rate = clip(wanted[1], current[1] - turn_change, current[1] + turn_change)
    turn_rate = clip(turn_rate, -TOP_TURN_RATE, TOP_TURN_RATE)
    cos, sin = rotation(0.5 * turn_rate * seconds)  # the chord of the arc
    sense = math.copysign(1.0, speed)
    travel = free = abs(speed) * seconds
    for i in range(count):
        along = sense * (people[i, 0] * cos + people[i, 1] * sin)
        across = people[i, 1] * cos - people[i, 0] * sin
        if 0.0 < along < travel + KEEP_CLEAR and abs(across) < KEEP_CLEAR:
            free = min(free, max(0.0, along - math.sqrt(KEEP_CLEAR**2 - across * across)))
    if free < travel:
        return sense * free / seconds, turn_rate, True
    return speed, turn_rate, False
