"""Pedica and Vilhjalmsson's social forces, and the reward that Gao et al. 2019 built on them."""

import math

from hrigym.engine.records import Record
from hrigym.envs.group_approach.base import Vector

TINY = 1e-12
"""Added under a root, so that two bodies in one place push each other nowhere."""

# The radii in Gao's code, in metres.
_O_SPACE, _PERSONAL, _SOCIAL, _PUBLIC = 1.0, 1.2, 5.0, 8.0


def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y + TINY)


def unit(x: float, y: float) -> Vector:
    scale = 1.0 / length(x, y)
    return x * scale, y * scale


def in_frame(x: float, y: float, heading_x: float, heading_y: float) -> Vector:
    """How far a vector points ahead and to the left, for somebody with this heading."""
    return x * heading_x + y * heading_y, y * heading_x - x * heading_y


def repulsion(x: float, y: float, depth: float) -> Vector:
    """From neighbours whose offsets sum to (x, y), the nearest `depth` inside personal range."""
    scale = -depth * depth / length(x, y)
    return scale * x, scale * y


def pull_to_ring(x: float, y: float, radius: float) -> Vector:
    """Toward a circle whose centre is offset by (x, y). Equality and cohesion have this form."""
    scale = 1.0 - radius / length(x, y)
    return scale * x, scale * y


def seen_count(percepts: Record) -> int:
    """A real tracker may report more people than there are slots."""
    return max(0, min(percepts.people, len(percepts.places)))


def seen_group(percepts: Record) -> tuple[float, float, float]:
    """The centroid of the people seen, and their root mean square distance from it."""
    count = seen_count(percepts)
    x = y = squares = 0.0
    for i in range(count):
        x += percepts.places[i, 0]
        y += percepts.places[i, 1]
        squares += percepts.places[i, 0] ** 2 + percepts.places[i, 1] ** 2
    share = 1.0 / max(count, 1)
    x, y = x * share, y * share
    return x, y, math.sqrt(max(0.0, squares * share - x * x - y * y))


def _body(percepts: Record, index: int) -> Vector:
    """Where a person is. The robot has the index -1."""
    return (0.0, 0.0) if index < 0 else (percepts.places[index, 0], percepts.places[index, 1])


def _gao_force(percepts: Record, who: int, o_x: float, o_y: float) -> tuple[float, float, float]:
    """The force on one body, and the size of the repulsion in it."""
    count = seen_count(percepts)
    x, y = _body(percepts, who)
    near_x = near_y = centre_x = centre_y = 0.0
    nearest = _PERSONAL
    social = public = 0
    for other in range(-1, count):
        other_x, other_y = _body(percepts, other)
        dx, dy = other_x - x, other_y - y
        distance = length(dx, dy)
        # Gao's two people stand out of each other's range, so only the robot repels them.
        if distance < _PERSONAL and (who < 0) != (other < 0):
            near_x, near_y, nearest = near_x + dx, near_y + dy, min(nearest, distance)
        if distance < _SOCIAL:
            centre_x, centre_y, social = centre_x + dx, centre_y + dy, social + 1
        if distance < _PUBLIC and other != who:
            public += 1
    centre_x, centre_y = centre_x / social, centre_y / social
    distances = 0.0
    for other in range(-1, count):
        other_x, other_y = _body(percepts, other)
        if length(other_x - x, other_y - y) < _SOCIAL:
            distances += length(other_x - x - centre_x, other_y - y - centre_y)

    # Each force is normalised before the sum, so cohesion's weight only switches it on.
    away = unit(-near_x, -near_y)
    equality = pull_to_ring(centre_x, centre_y, distances / social)
    equality = unit(equality[0], equality[1])
    beyond = length(o_x - x, o_y - y) - _O_SPACE
    cohesion = math.copysign(2.0, beyond) if public and abs(beyond) > 0.1 else 0.0
    inward = unit(o_x - x, o_y - y)
    return (
        away[0] + equality[0] + cohesion * inward[0],
        away[1] + equality[1] + cohesion * inward[1],
        (_PERSONAL - nearest) ** 2,
    )


def gao_reward(robot: Record, settings: Record) -> float:
    percepts = robot.percepts
    o_x, o_y, _ = seen_group(percepts)
    egoism = altruism = 0.0
    for who in range(-1, seen_count(percepts)):
        force_x, force_y, repelled = _gao_force(percepts, who, o_x, o_y)
        if who < 0:
            work = percepts.speed * force_x
            egoism = 0.012 * work + (3.6 if work > 0.0 else 0.0) - 0.16 * percepts.speed**2 - 2.0
        else:
            work = force_x * percepts.velocities[who, 0] + force_y * percepts.velocities[who, 1]
            altruism -= 0.012 * work + repelled / 3.8
    return 0.0035 * egoism + 0.9965 * altruism + (1.0 if percepts.joined else 0.0)
