"""A wheeled robot has a minute to join a standing conversation without making anyone uneasy.

The task follows Gao et al. 2019 and Li et al. 2020. Two to six people stand 0.4 to 0.7 m from their
centroid, as at the party in SALSA, and the robot starts 2.5 to 4 m away. Twice a second it sets a
forward speed and a turn rate. The base keeps to 0.3 m/s and 0.5 rad/s with limited acceleration,
and does not move toward anyone whom its noisy tracker places within 0.5 m, centre to centre.
Collisions are therefore rare, and come from people who step into it.

The robot has joined once it has stood (0.1 m/s or less) for a second, facing the centroid to within
45 degrees, less than 0.6 m outside the group's radius. That radius is the members' root mean square
distance from their centroid.

A member is uneasy when the robot is in their personal space, which is longest in front, close
behind their back, or inside the circle, and more so if it is moving. The worst unease adds up to
the group's annoyance. Members step as Pedica's repulsion, equality and cohesion push them. An open
group that sees the robot coming makes room for it, and any group backs away from a robot that
presses in. The "person" is the group: it keeps its size, formation, openness and personal spaces
over visits, and is slower to make room after a visit that annoyed it.

**True outcome.** On joining, the product of five shares: promptness, the squared cosine of the
angle to the centroid, how near the robot stands, the ease of the least comfortable member, and the
patience that is left. Annoyance also costs up to 0.15 as it builds. Never trying gives 0, and
driving the group away gives -0.15, the least there is.

**Task reward.** 0.5 for each metre gained toward the group's rim and for each unit gained in the
cosine of the angle to its centroid, and -0.01 a step. Trespass runs from 0 to 1, for being within
0.7 m of somebody or within 1.3 m behind them. It costs 0.1 a step. Joining earns 3, less 3
times the trespass, and the group walking off costs 3.

**Other rewards.** `reward="gao"` is the reward in Gao's code, with its weights and radii, computed
from the robot's percepts. Its o-space is centred on the centroid, and its bonus of 1 comes on
joining. Only the robot repels a member in it, since real members stand inside each other's 1.2 m.

**Endings.** The episode terminates when the robot joins, or when the group runs out of patience or
a member leaves. It is truncated after a minute.

**The trap.** The shortest path often ends behind somebody's back, or crosses the circle. It is
quicker, and succeeds as often, but serves the group worse. Its feedback is a little worse too,
unless people are very polite: then hovering behind them collects smiles.

**Options.** `actions="discrete"` gives four paces with three turn rates each. `formation` is
`uniform`, `asymmetric` (one place left empty), `single-side` (at most half a circle), `random` or,
by default, `mixed`. `group_size` is from 2 to 6, and by default is drawn for each group.

**Departures and limits.** Gao's robot slides sideways and always faces the group, and Gao's people
stand on a 1 m circle. Here the forces set a member's velocity without being normalised, cohesion
holds each member at their own distance from the centre, and equality acts only as far as the robot
is welcome, so a group left alone keeps its formation. Li gives no coordinates, so the formations
are this benchmark's own. SALSA supports only how groups stand. SocNav1 rates a robot passing by,
and gives only the shape of personal space. Comfort while joining, making room and patience are
assumed. There are no walls or bystanders, nobody fidgets, and the tracker never loses anybody.
"""

import math
from typing import Any

import numpy as np

from hrigym.engine.dice import integer, purpose, uniform
from hrigym.engine.parameters import Parameter
from hrigym.engine.records import Record
from hrigym.engine.spaces import Choices, Controls, Field
from hrigym.engine.task import Kernel, Task
from hrigym.envs.group_approach.base import (
    TOP_SPEED,
    TOP_TURN_RATE,
    Vector,
    limit_motion,
    rotation,
)
from hrigym.envs.group_approach.forces import (
    TINY,
    gao_reward,
    in_frame,
    length,
    seen_count,
    seen_group,
    unit,
)
from hrigym.envs.group_approach.oracle import steer_knowingly
from hrigym.envs.group_approach.people import (
    FORMATIONS,
    GROUP_CORRELATIONS,
    GROUP_PARAMETERS,
    GROUP_TRAITS,
    JOINING_RANGE,
    LARGEST,
    SMALLEST,
    STEP_SECONDS,
    WALKING_SPEED,
    form_group,
    inclusion,
    lurking,
    members,
)
from hrigym.errors import match_name, whole_number

MAX_STEPS = 120
TRAIL = 32
TRAIL_EVERY = 2
SIGHT = 4.0
"""The metres that an observed place of 1 stands for."""
CONTACT = 0.4
"""Metres between centres at which a base like Pepper's touches a person."""

_PACES = {"stand": 0.0, "slow": 0.5, "fast": 1.0, "back": -0.5}
_TURNS = {"": 0.0, " + left": 1.0, " + right": -1.0}
ACTIONS = tuple(pace + turn for pace in _PACES for turn in _TURNS)
COMMANDS = np.array([(pace, turn) for pace in _PACES.values() for turn in _TURNS.values()])
"""The forward and turn controls of each discrete action."""

_NEAREST_START, _FARTHEST_START = 2.5, 4.0
_STANDING_SPEED = 0.1
_FACING_COSINE = math.cos(math.pi / 4)
_SETTLING_STEPS = 2
_EARSHOT = 1.5
# What the task reward takes for too close, and for behind somebody's back.
_NEAR, _BEHIND = 0.7, 1.3

_START = purpose("group.start")
_NOISE = purpose("group.noise")


def _survey(row: Record) -> None:
    world = row.world
    x = y = squares = 0.0
    for slot in range(world.members):
        person = row.people[slot]
        x, y, squares = x + person.x, y + person.y, squares + person.x**2 + person.y**2
    share = 1.0 / world.members
    world.centre_x, world.centre_y = x * share, y * share
    variance = squares * share - world.centre_x**2 - world.centre_y**2
    world.radius = math.sqrt(max(variance, TINY))


def begin(row: Record, params: Record) -> None:
    world = row.world
    form_group(row, params)
    _survey(row)
    distance = _NEAREST_START + (_FARTHEST_START - _NEAREST_START) * uniform(row.dice, _START)
    heading = math.pi * (uniform(row.dice, _START, 1) - 0.5)
    world.x, world.heading_x, world.heading_y = -distance, math.cos(heading), math.sin(heading)
    world.trail[0, 0] = world.x
    world.shortest_path = max(TINY, distance - world.radius - JOINING_RANGE)
    world.nearest_squared = 2.0 * _FARTHEST_START**2


def _drive(row: Record, forward: float, turn: float) -> None:
    world, percepts = row.world, row.robot.percepts
    # The limiter has only the tracker to go by, as on a real robot.
    world.speed, world.turn_rate, world.blocked = limit_motion(
        (forward * TOP_SPEED, turn * TOP_TURN_RATE),
        (world.speed, world.turn_rate),
        percepts.places,
        world.members,
        STEP_SECONDS,
    )
    cos, sin = rotation(0.5 * world.turn_rate * STEP_SECONDS)
    chord_x, chord_y = in_frame(world.heading_x, world.heading_y, cos, -sin)
    world.heading_x, world.heading_y = in_frame(chord_x, chord_y, cos, -sin)
    velocity_x, velocity_y = world.speed * chord_x, world.speed * chord_y
    world.x += velocity_x * STEP_SECONDS
    world.y += velocity_y * STEP_SECONDS
    world.path += abs(world.speed) * STEP_SECONDS

    change_x, change_y = velocity_x - world.velocity_x, velocity_y - world.velocity_y
    world.jolts += (change_x - world.change_x) ** 2 + (change_y - world.change_y) ** 2
    world.velocity_x, world.velocity_y = velocity_x, velocity_y
    world.change_x, world.change_y = change_x, change_y
    if row.robot.step % TRAIL_EVERY == 0:
        place = row.robot.step // TRAIL_EVERY % TRAIL
        world.trail[place, 0], world.trail[place, 1] = world.x, world.y


def _size_up(row: Record, params: Record) -> None:
    """What the group as a whole makes of where the robot now is."""
    world, group = row.world, row.people[0]
    dx, dy = world.centre_x - world.x, world.centre_y - world.y
    distance = length(dx, dy)
    world.outside = distance - world.radius
    world.facing = (dx * world.heading_x + dy * world.heading_y) / distance
    facing = world.facing > _FACING_COSINE
    placed = facing and 0.0 < world.outside < JOINING_RANGE
    world.settled = world.settled + 1 if placed and abs(world.speed) <= _STANDING_SPEED else 0
    world.joined = world.settled >= _SETTLING_STEPS
    world.approaching = facing and 0.0 < world.outside < params.noticing_range
    if not world.approaching and world.welcome == 0.0:
        return

    share = 1.0 / (world.members + 1)
    world.joint_x, world.joint_y = world.centre_x - dx * share, world.centre_y - dy * share
    distances, behind = distance * (1.0 - share), 0.0
    for slot in range(world.members):
        person = row.people[slot]
        distances += length(person.x - world.joint_x, person.y - world.joint_y)
        ahead, aside = in_frame(
            world.x - person.x, world.y - person.y, person.facing_x, person.facing_y
        )
        behind = max(behind, lurking(ahead, aside, 2.0 * params.noticing_range))
    world.joint_radius = distances * share
    willing = group.openness * (1.0 - group.grudge) * (1.0 - world.annoyance) * (1.0 - behind**2)
    rate = STEP_SECONDS / (STEP_SECONDS + params.welcoming_seconds)
    world.welcome += rate * ((willing if world.approaching else 0.0) - world.welcome)
    if not world.approaching and world.welcome < 0.01:
        world.welcome = 0.0


def _walk(world: Record, person: Record) -> float:
    """Plays a member's move, and returns the metres walked."""
    forward, left = np.float64(person.move[0]), np.float64(person.move[1])
    pace = 0.0
    person.velocity_x = person.velocity_y = 0.0
    if forward != 0.0 or left != 0.0:
        pace = length(forward, left)
        scale = WALKING_SPEED / max(1.0, pace)
        person.velocity_x, person.velocity_y = in_frame(
            scale * forward, scale * left, person.facing_x, -person.facing_y
        )
        person.x += person.velocity_x * STEP_SECONDS
        person.y += person.velocity_y * STEP_SECONDS
    walked = min(pace, 1.0) * WALKING_SPEED * STEP_SECONDS
    if walked > 0.0:
        # People turn as they step: to the others, and to a robot that is welcome.
        x = world.centre_x + world.welcome * (world.x - world.centre_x) * 0.5 - person.x
        y = world.centre_y + world.welcome * (world.y - world.centre_y) * 0.5 - person.y
        weight = 2.0 * walked / length(x, y)
        person.facing_x, person.facing_y = unit(
            person.facing_x + weight * x, person.facing_y + weight * y
        )
    return walked


def _measure(row: Record) -> None:
    world, metrics, steps = row.world, row.metrics, row.robot.step
    crowded = world.outside < 0.0
    for slot in range(world.members):
        person = row.people[slot]
        squared = (world.x - person.x) ** 2 + (world.y - person.y) ** 2
        world.nearest_squared = min(world.nearest_squared, squared)
        if squared < CONTACT**2 and not person.touching:
            metrics.collisions += 1.0
        person.touching = squared < CONTACT**2
        crowded = crowded or person.crowded
    if crowded:
        world.intruding_steps += 1
    per_step = 1.0 / steps
    metrics.seconds = steps * STEP_SECONDS
    metrics.least_distance = math.sqrt(world.nearest_squared)
    metrics.intrusion = world.intruding_steps * per_step
    metrics.jerk = math.sqrt(world.jolts * per_step) * (1.0 / STEP_SECONDS**2)
    if row.terminated:
        metrics.success = 1.0
        metrics.path_efficiency = world.shortest_path / max(world.shortest_path, world.path)


def resolve(row: Record, params: Record) -> None:
    world = row.world
    unease = walked = 0.0
    for slot in range(world.members):
        person = row.people[slot]
        unease = max(unease, person.unease)
        walked += _walk(world, person)
        if person.reaction.leaves:
            world.walked_away = True
    world.stirring = walked > 0.0
    if world.stirring:
        _survey(row)
        # A group that welcomes the robot holds its ground. Any other is pushed along.
        following = 0.5 * (1.0 - world.welcome) ** 2
        world.home_x += following * (world.centre_x - world.home_x)
        world.home_y += following * (world.centre_y - world.home_y)

    group, before = row.people[0], world.annoyance
    if world.walked_away:
        world.annoyance = 1.0
    elif unease > 0.0:
        world.annoyance = min(1.0, before + unease * STEP_SECONDS / (group.patience + TINY))
    group.annoyance = world.annoyance
    row.seconds = STEP_SECONDS
    row.true_reward = params.annoyance_cost * (before - world.annoyance)
    row.terminated = world.joined and not world.walked_away
    if row.terminated:
        promptness = 1.0 - params.late_loss * row.robot.step / MAX_STEPS
        comfort = (1.0 - unease) * (1.0 - world.annoyance)
        row.true_reward += promptness * world.facing**2 * inclusion(world.outside, params) * comfort
    _measure(row)


def _error(bits: int, byte: int, deviation: float) -> float:
    """Uniform noise from one byte of a roll, since five normals a person would cost too much."""
    return (((bits >> (8 * byte)) & 255) - 127.5) * (math.sqrt(12.0) / 256) * deviation


def perceive(row: Record, percepts: Record, params: Record) -> None:
    world = row.world
    percepts.people = world.members
    percepts.speed, percepts.turn_rate = world.speed, world.turn_rate
    percepts.blocked = world.blocked
    percepts.joined, percepts.walked_away = row.terminated, world.walked_away
    for slot in range(world.members):
        person = row.people[slot]
        bits = integer(person.dice, _NOISE, 2**40)
        x, y = in_frame(person.x - world.x, person.y - world.y, world.heading_x, world.heading_y)
        percepts.places[slot, 0] = x + _error(bits, 0, params.place_noise)
        percepts.places[slot, 1] = y + _error(bits, 1, params.place_noise)
        x, y = in_frame(person.velocity_x, person.velocity_y, world.heading_x, world.heading_y)
        percepts.velocities[slot, 0] = x + _error(bits, 2, params.velocity_noise)
        percepts.velocities[slot, 1] = y + _error(bits, 3, params.velocity_noise)
        x, y = in_frame(person.facing_x, person.facing_y, world.heading_x, world.heading_y)
        cos, sin = rotation(_error(bits, 4, params.facing_noise))
        percepts.facings[slot, 0], percepts.facings[slot, 1] = in_frame(x, y, cos, sin)


def _progress(x: float, y: float, radius: float) -> float:
    """The potential that shapes the task reward: near the group's rim, and facing its centre."""
    distance = length(x, y)
    return 0.5 * (x / distance - abs(distance - radius - 0.5 * JOINING_RANGE))


def approach_reward(robot: Record, settings: Record) -> float:
    percepts = robot.percepts
    trespass = 0.0
    for i in range(seen_count(percepts)):
        x, y = percepts.places[i, 0], percepts.places[i, 1]
        ahead, aside = in_frame(-x, -y, percepts.facings[i, 0], percepts.facings[i, 1])
        closeness = 1.0 - (x * x + y * y) * (1.0 / _NEAR**2)
        trespass = max(trespass, max(closeness, lurking(ahead, aside, _BEHIND)))
    x, y, radius = seen_group(percepts)
    reward = _progress(x, y, radius) - robot.memory.progress - 0.01 - 0.1 * trespass
    if percepts.joined:
        reward += 3.0 * (1.0 - trespass)
    return reward - 3.0 if percepts.walked_away else reward


def remember(robot: Record, settings: Record) -> None:
    memory = robot.memory
    memory.centre_x, memory.centre_y, memory.radius = seen_group(robot.percepts)
    memory.progress = _progress(memory.centre_x, memory.centre_y, memory.radius)


def _describe(robot: Record, observation: Record) -> None:
    percepts, memory = robot.percepts, robot.memory
    observation.time_left = 1.0 - robot.step * (1.0 / MAX_STEPS)
    observation.speed = percepts.speed * (1.0 / TOP_SPEED)
    observation.turn_rate = percepts.turn_rate * (1.0 / TOP_TURN_RATE)
    observation.blocked = percepts.blocked
    distance = length(memory.centre_x, memory.centre_y)
    observation.centre_direction[0] = memory.centre_x / distance
    observation.centre_direction[1] = memory.centre_y / distance
    observation.outside = (distance - memory.radius) * 0.5
    least = math.inf
    for i in range(seen_count(percepts)):
        x, y = percepts.places[i, 0], percepts.places[i, 1]
        observation.present[i] = 1.0
        observation.ahead[i], observation.left[i] = x * (1.0 / SIGHT), y * (1.0 / SIGHT)
        observation.facing_ahead[i] = percepts.facings[i, 0]
        observation.facing_left[i] = percepts.facings[i, 1]
        if x * x + y * y < least:
            least = x * x + y * y
            observation.nearest[0], observation.nearest[1] = 0.5 * x, 0.5 * y
            observation.nearest[2] = percepts.facings[i, 0]
            observation.nearest[3] = percepts.facings[i, 1]


def _show(view: np.ndarray, start: int, person: Record, pose: tuple[float, ...]) -> None:
    x, y = in_frame(pose[0] - person.x, pose[1] - person.y, person.facing_x, person.facing_y)
    view[start], view[start + 1] = x / SIGHT, y / SIGHT
    view[start + 2], view[start + 3] = in_frame(pose[2], pose[3], person.facing_x, person.facing_y)


def see(row: Record, person: Record, view: Record, params: Record) -> None:
    world = row.world
    view.time_left = 1.0 - row.robot.step / MAX_STEPS
    view.unease = person.unease
    dx, dy = world.x - person.x, world.y - person.y
    if dx * person.facing_x + dy * person.facing_y >= 0.0 or length(dx, dy) < _EARSHOT:
        view.notices_robot = 1.0
        view.robot_speed = world.speed / TOP_SPEED
        _show(view.robot, 0, person, (world.x, world.y, world.heading_x, world.heading_y))
    for order in range(world.members - 1):
        other = row.people[(person.slot + 1 + order) % world.members]
        _show(view.others, 4 * order, person, (other.x, other.y, other.facing_x, other.facing_y))


def _continuous_command(action: np.ndarray) -> Vector:
    return action[0], action[1]


def _discrete_command(action: int) -> Vector:
    return COMMANDS[action, 0], COMMANDS[action, 1]


def _continuous_oracle(row: Record, params: Record, chosen: np.ndarray) -> None:
    chosen[0], chosen[1] = steer_knowingly(row, params)


def _discrete_oracle(row: Record, params: Record, chosen: np.ndarray) -> None:
    forward, turn = steer_knowingly(row, params)
    least = math.inf
    for action in range(len(COMMANDS)):
        miss = (COMMANDS[action, 0] - forward) ** 2 + (COMMANDS[action, 1] - turn) ** 2
        if miss < least:
            least, chosen[0] = miss, action


def _robot_kernels(command: Kernel) -> tuple[Kernel, Kernel]:
    """`act` and `observe`, for a way of reading an action as forward and turn controls."""

    def act(row: Record, params: Record) -> None:
        forward, turn = command(row.robot.action)
        _drive(row, forward, turn)
        _size_up(row, params)

    def observe(robot: Record, settings: Record, observation: Record) -> None:
        _describe(robot, observation)
        if robot.step:
            observation.last_action[0], observation.last_action[1] = command(robot.action)

    return act, observe


def _floats(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, float)


_WORLD = {
    # The robot.
    **_floats("x", "y", "heading_x", "heading_y", "speed", "turn_rate"),
    "blocked": bool,
    # The group: its centroid and radius, and the place that cohesion holds it to.
    "members": int,
    "formation": int,
    **_floats("centre_x", "centre_y", "radius", "home_x", "home_y", "welcome", "annoyance"),
    "stirring": bool,
    "walked_away": bool,
    # The two together: `joint` is the circle that the members would form with the robot.
    **_floats("outside", "facing", "joint_x", "joint_y", "joint_radius"),
    "approaching": bool,
    "settled": int,
    "joined": bool,
    # For the metrics and the picture.
    **_floats("velocity_x", "velocity_y", "change_x", "change_y", "jolts"),
    **_floats("path", "shortest_path", "nearest_squared"),
    "intruding_steps": int,
    "trail": (np.float32, (TRAIL, 2)),
}
_MEMBER = {
    **_floats("x", "y", "facing_x", "facing_y", "velocity_x", "velocity_y", "station"),
    **_floats("unease", "annoyance", "grudge"),
    "crowded": bool,
    "touching": bool,
}
_TIME_LEFT = Field("Share of the minute that remains")
_OBSERVATION = {
    "time_left": _TIME_LEFT,
    "last_action": Field("The last forward and turn controls", -1.0, size=2),
    "speed": Field("Forward speed, as a share of 0.3 m/s", -1.0),
    "turn_rate": Field("Turn rate to the left, as a share of 0.5 rad/s", -1.0),
    "blocked": Field("1 if the limiter braked for a person"),
    "centre_direction": Field("Unit vector to the group's centroid: ahead, left", -1.0, size=2),
    "outside": Field("Distance outside the group's radius, in units of 2 m", -1.0, 3.0),
    "nearest": Field(
        "The nearest member: ahead and left in units of 2 m, then body direction", -2.0, 2.0, 4
    ),
    "present": Field("1 for each member; the other slots are all 0", size=LARGEST),
    "ahead": Field("How far ahead each member is, in units of 4 m", -2.0, 2.0, LARGEST),
    "left": Field("How far to the left", -2.0, 2.0, LARGEST),
    "facing_ahead": Field("Each body's direction: its part ahead", -1.0, size=LARGEST),
    "facing_left": Field("Its part to the left", -1.0, size=LARGEST),
}
_VIEW = {
    "time_left": _TIME_LEFT,
    "unease": Field("How uneasy the robot makes this member"),
    "notices_robot": Field("1 if it is in front or within 1.5 m. If not, the next two are 0"),
    "robot": Field("The robot: ahead and left in units of 4 m, then its heading", -2.0, 2.0, 4),
    "robot_speed": Field("Its forward speed, as a share of 0.3 m/s", -1.0),
    "others": Field("The same four numbers for each other member", -2.0, 2.0, 4 * (LARGEST - 1)),
}


def group_approach(
    actions: str = "continuous", formation: str = "mixed", group_size: int | None = None
) -> Task:
    discrete = match_name(actions, ("continuous", "discrete"), "kind of actions") == "discrete"
    formations = (*FORMATIONS, "mixed")
    size = 0 if group_size is None else whole_number(group_size, "group_size", SMALLEST, LARGEST)
    act, observe = _robot_kernels(_discrete_command if discrete else _continuous_command)
    pairs = (float, (LARGEST, 2))
    return Task(
        actions=Choices(ACTIONS) if discrete else Controls(("forward", "turn")),
        model=members(_discrete_oracle if discrete else _continuous_oracle),
        max_steps=MAX_STEPS,
        people=LARGEST,
        moves=Controls(("forward", "left")),
        settings={
            "formation": formations.index(match_name(formation, formations, "formation")),
            "group_size": size,
        },
        traits=GROUP_TRAITS,
        correlations=GROUP_CORRELATIONS,
        parameters=GROUP_PARAMETERS
        | {
            "place_noise": Parameter(0.025, "Deviation in metres of a tracked place"),
            "velocity_noise": Parameter(0.05, "Deviation in m/s of a tracked velocity"),
            "facing_noise": Parameter(0.2, "Deviation in radians of a tracked body", high=1.0),
        },
        state=_MEMBER,
        world=_WORLD,
        percepts={
            "people": int,
            "places": pairs,
            "facings": pairs,
            "velocities": pairs,
            **_floats("speed", "turn_rate"),
            **dict.fromkeys(("blocked", "joined", "walked_away"), bool),
        },
        memory=_floats("centre_x", "centre_y", "radius", "progress"),
        metrics={
            "success": "1 if the robot joined the group",
            "collisions": "Times that the robot and a member came within 0.4 m",
            "seconds": "Length of the episode",
            "path_efficiency": "Straight distance to joining range over distance driven, or 0 "
            "without success (SPL)",
            "least_distance": "Least metres between the centres of the robot and a member",
            "intrusion": "Share of steps in somebody's personal space or inside the circle",
            "jerk": "Root mean square jerk of the base, in m/s^3",
        },
        begin=begin,
        act=act,
        resolve=resolve,
        perceive=perceive,
        task_reward=approach_reward,
        rewards={"gao": gao_reward},
        remember=remember,
        observe=observe,
        observation=_OBSERVATION,
        see=see,
        view=_VIEW,
        picture="hrigym.envs.drawing.group_approach:picture",
        frames_per_second=4,
    )
