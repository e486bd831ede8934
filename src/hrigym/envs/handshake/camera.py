"""Handshake's camera: a wide lens on the robot's chest, drawn as a grey and a depth frame."""

import math

import numpy as np

from hrigym.engine.records import Record
from hrigym.envs.handshake.crowd import NOBODY, OFFER, SLOTS, WAIT, WAVE

HISTORY = 4
SMALLEST_FRAME, LARGEST_FRAME = 36, 198
DEPTH_RANGE = 8.0
"""The metres at which a depth pixel reaches 255."""

# Places in a frame run from -1 to 1, rightwards and downwards.
_FOCAL = 1.3
_LENS_HEIGHT = 1.2
_SHOULDER = 0.2
HALF_WIDTH = _FOCAL * _SHOULDER
"""Half the width of a person at 1 m, in the units of `bearing`."""

# Everything has a grey of its own.
FROWN, HAIR, LEGS, CLOTHES, SLEEVE, FLOOR, WALL = 0, 25, 45, 70, 90, 110, 135
PROFILE, ROBOT, FACE, HAND, MARK, SMILE = 175, 190, 200, 240, 250, 255

# What a part needs in order to be drawn.
_ALWAYS, _FACING, _AVERTED, _HAND_OUT, _SMILING, _FROWNING, _WALKING, _STANDING = range(8)
_WAVING, _OFFERING, _CLASPED = range(3)

# From back to front, in metres: need, sideways, height, half-width, half-height, forwards,
# grey, roundness. Sideways is towards where the person was walking. The head is half as large
# again as a real one, so that its direction shows at the far end of the hall.
_BODY = np.array(
    [
        (_STANDING, 0.0, 0.38, 0.14, 0.38, 0.0, LEGS, 0),
        (_WALKING, -0.14, 0.38, 0.07, 0.38, 0.0, LEGS, 0),
        (_WALKING, 0.14, 0.38, 0.07, 0.38, 0.0, LEGS, 0),
        (_ALWAYS, 0.0, 1.04, _SHOULDER, 0.29, 0.0, CLOTHES, 0),
        (_ALWAYS, 0.0, 1.52, 0.18, 0.2, 0.0, HAIR, 1),
        (_FACING, 0.0, 1.49, 0.16, 0.16, 0.1, FACE, 1),
        (_AVERTED, 0.13, 1.49, 0.06, 0.12, 0.0, PROFILE, 1),
        (_FACING, -0.06, 1.53, 0.02, 0.025, 0.1, HAIR, 1),
        (_FACING, 0.06, 1.53, 0.02, 0.025, 0.1, HAIR, 1),
        (_SMILING, 0.0, 1.41, 0.08, 0.035, 0.1, SMILE, 1),
        (_FROWNING, 0.0, 1.41, 0.08, 0.035, 0.1, FROWN, 1),
        (_HAND_OUT, 0.13, 1.13, 0.05, 0.12, 0.2, SLEEVE, 0),
        (_HAND_OUT, 0.1, 1.02, 0.09, 0.08, 0.4, HAND, 1),
    ]
)

# The robot's own arm, in places of the frame: need, right, down, half-width, half-height,
# metres away, grey, roundness. It keeps to the edges, where it hides nobody's face.
_ARM = np.array(
    [
        (_WAVING, 0.92, -0.8, 0.08, 0.06, 0.3, ROBOT, 0),
        (_WAVING, 0.76, -0.8, 0.11, 0.15, 0.3, ROBOT, 1),
        (_OFFERING, 0.0, 0.95, 0.07, 0.05, 0.2, ROBOT, 0),
        (_OFFERING, 0.0, 0.8, 0.12, 0.13, 0.35, ROBOT, 1),
        (_CLASPED, 0.0, 0.76, 0.17, 0.1, 0.3, HAND, 1),
    ]
)


def bearing(person: Record) -> float:
    """From -1 at the robot's far left to 1 at its far right, nearly in step with the angle."""
    return person.x / (person.distance + 0.4 * person.y)


def _depth_level(metres: float) -> int:
    return int(min(metres * (255 / DEPTH_RANGE) + 0.5, 255.0))


def _paint(
    percepts: Record, x: float, y: float, part: np.ndarray, scale: float, metres: float
) -> None:
    """A box or an ellipse, over the pixels whose centres it covers, unless something is nearer."""
    grey, depth = percepts.grey, percepts.depth
    size = len(grey)
    half = 0.5 * size
    column, line = (x + 1.0) * half, (y + 1.0) * half
    wide, tall = part[3] * scale * half, part[4] * scale * half
    level, shade = _depth_level(metres), int(part[6])
    for i in range(max(0, int(line - tall + 0.5)), min(size, int(line + tall + 0.5))):
        rise = (i + 0.5 - line) / tall
        span = wide * math.sqrt(max(0.0, 1.0 - part[7] * rise * rise))
        for j in range(max(0, int(column - span + 0.5)), min(size, int(column + span + 0.5))):
            if level <= depth[i, j]:
                depth[i, j] = level
                grey[i, j] = shade


def _paint_hall(percepts: Record) -> None:
    grey, depth = percepts.grey, percepts.depth
    size = len(grey)
    for i in range(size):
        down = (i + 0.5) * 2.0 / size - 1.0
        level = _depth_level(_FOCAL * _LENS_HEIGHT / max(down, 1e-9))
        shade = WALL if level == 255 else FLOOR
        for j in range(size):
            grey[i, j] = shade
            depth[i, j] = level


def _paint_person(percepts: Record, person: Record) -> None:
    # The face is the one that reached the robot's detectors, so a camera does not beat the delay.
    shown = person.reacted
    needs = (
        1 << _ALWAYS
        | 1 << (_FACING if person.facing else _AVERTED)
        | 1 << (_WALKING if person.speed > 0.0 else _STANDING)
        | (1 << _HAND_OUT if person.hand_out else 0)
        | (1 << _SMILING if shown and person.signals.smiles > 0 else 0)
        | (1 << _FROWNING if shown and person.signals.frowns > 0 else 0)
    )
    centre, scale = bearing(person), _FOCAL / person.distance
    for index in range(len(_BODY)):
        part = _BODY[index]
        if needs >> int(part[0]) & 1:
            x, y = centre + part[1] * person.heading * scale, (_LENS_HEIGHT - part[2]) * scale
            _paint(percepts, x, y, part, scale, person.distance - part[5])


def _paint_robot(row: Record, percepts: Record) -> None:
    action, addressed = row.robot.action, row.world.addressed
    needs = (
        (1 << _WAVING if action == WAVE else 0)
        | (1 << _OFFERING if action == OFFER else 0)
        | (1 << _CLASPED if row.world.shaken_by != NOBODY else 0)
    )
    for index in range(len(_ARM)):
        part = _ARM[index]
        if needs >> int(part[0]) & 1:
            _paint(percepts, part[1], part[2], part, 1.0, part[5])
    if action > WAIT:
        size = len(percepts.grey)
        gaze = 0.0 if addressed == NOBODY else bearing(row.people[addressed])
        column, half = int((gaze + 1.0) * 0.5 * size), size // 28
        for i in range(half):
            for j in range(max(0, column - half), min(size, column + half + 1)):
                percepts.grey[i, j] = MARK


def photograph(row: Record, percepts: Record) -> None:
    _paint_hall(percepts)
    for slot in range(SLOTS):
        if row.people[slot].present:
            _paint_person(percepts, row.people[slot])
    _paint_robot(row, percepts)


def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for i in range(len(target)):
        for j in range(len(target)):
            target[i, j] = source[i, j]


def stack_frames(robot: Record, settings: Record, frames: np.ndarray) -> None:
    """Oldest first. At the start of a visit, the first frame stands in for the earlier ones."""
    for place in range(2 * HISTORY):
        if robot.step and place % HISTORY < HISTORY - 1:
            _copy(frames[place + 1], frames[place])
        else:
            _copy(robot.percepts.grey if place < HISTORY else robot.percepts.depth, frames[place])
