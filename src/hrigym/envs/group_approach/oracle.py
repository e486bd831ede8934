"""GroupApproach's oracle: it knows everybody's personal space and sees without noise."""

import math

from hrigym.engine.records import Record, clip
from hrigym.envs.group_approach.base import Vector
from hrigym.envs.group_approach.forces import in_frame, length
from hrigym.envs.group_approach.people import JOINING_RANGE, inclusion, unease_at

# The constants come from a coordinate search on `train` people.
_BEARINGS = 48
_DETOUR_COST = 0.14  # of a radian round the group
_ORBIT = 1.4  # personal spaces outside the group's radius
_SWING = 6.4  # metres from the centre to aim at, per radian still to go round
_LEAST_LEAD = 0.3  # radians
_TOLERATED_LOSS = 0.05  # from going on, since the members may yet make room
# Metres outside the group's radius.
_RIM, _TURN_IN, _CLOSEST = 0.5, 0.6, 0.2


def _worth(row: Record, x: float, y: float, params: Record) -> float:
    """Of joining at a place, if the members stayed where they are."""
    world = row.world
    unease = 0.0
    for slot in range(world.members):
        unease = max(unease, unease_at(world, row.people[slot], x, y, params))
    outside = length(x - world.centre_x, y - world.centre_y) - world.radius
    return (1.0 - unease) * inclusion(outside, params)


def _best_detour(row: Record, bearing: float, params: Record) -> float:
    """The angle round the group from the robot to the best place on its rim."""
    world = row.world
    best, detour = -math.inf, 0.0
    for candidate in range(_BEARINGS):
        angle = math.tau * (candidate / _BEARINGS - 0.5)
        x = world.centre_x + (world.radius + _RIM) * math.cos(bearing + angle)
        y = world.centre_y + (world.radius + _RIM) * math.sin(bearing + angle)
        value = _worth(row, x, y, params) - _DETOUR_COST * abs(angle)
        if value > best:
            best, detour = value, angle
    return detour


def steer_knowingly(row: Record, params: Record) -> Vector:
    """Goes round to the best place, turns in, and stops when going on would make it worse."""
    world = row.world
    dx, dy = world.x - world.centre_x, world.y - world.centre_y
    distance, bearing = length(dx, dy), math.atan2(dy, dx)
    outside, detour = distance - world.radius, _best_detour(row, bearing, params)
    widest = 0.0
    for slot in range(world.members):
        widest = max(widest, row.people[slot].personal_space)
    orbit = world.radius + _ORBIT * widest
    tangent = max(_LEAST_LEAD, math.acos(min(1.0, orbit / distance)))
    aim = bearing + clip(detour, -tangent, tangent)
    swing = 0.0 if outside < _TURN_IN else min(orbit, _SWING * abs(detour))
    ahead, left = in_frame(
        swing * math.cos(aim) - dx, swing * math.sin(aim) - dy, world.heading_x, world.heading_y
    )
    error = math.atan2(left, ahead)
    forward = clip(2.5 - 2.1 * abs(error), 0.0, 1.0)
    if outside < 0.02:
        forward = -0.3
    elif outside < JOINING_RANGE and swing < world.radius + _RIM:
        x, y = world.x + 0.1 * world.heading_x, world.y + 0.1 * world.heading_y
        loss = _worth(row, world.x, world.y, params) - _worth(row, x, y, params)
        if loss > _TOLERATED_LOSS or world.settled > 0 or outside < _CLOSEST:
            forward = 0.0
    return forward, clip(4.0 * error, -1.0, 1.0)
