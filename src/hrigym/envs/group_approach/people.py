"""How a group stands, how a robot near it feels to each member, and where they step."""

import math

from hrigym.engine.dice import chance, normal, purpose, uniform
from hrigym.engine.parameters import Correlation, Parameter, Trait, assumed
from hrigym.engine.records import Record, clip
from hrigym.engine.task import Kernel, PersonModel
from hrigym.envs.group_approach.base import TOP_SPEED, Vector
from hrigym.envs.group_approach.forces import TINY, in_frame, length, pull_to_ring, repulsion

SMALLEST, LARGEST = 2, 6
FORMATIONS = ("uniform", "asymmetric", "single-side", "random")
UNIFORM, ASYMMETRIC, SINGLE_SIDE, RANDOM = range(len(FORMATIONS))
MIXED = len(FORMATIONS)

STEP_SECONDS = 0.5
WALKING_SPEED = 0.8
"""The m/s of a move of length 1."""
JOINING_RANGE = 0.6
"""How far outside the group's radius the robot can join. Nine in ten SALSA members stand so."""

_WIDEST_SINGLE_SIDE_STEP = 1.2  # radians

_GAP = purpose("group.gap")
_BEARING = purpose("group.bearing")
_STANCE = purpose("group.stance")
_REACTION = purpose("group.reaction")


def _draw_size(rank: float, params: Record) -> int:
    weights = params.size_shares
    total = 0.0
    for weight in weights:
        total += weight
    size, running = SMALLEST, weights[0]
    while size < LARGEST and rank * total > running:
        size += 1
        running += weights[size - SMALLEST]
    return size


def _gap_after(row: Record, slot: int, formation: int, luck: float) -> float:
    """The angle to the next member. `luck` is the sum of the members' rolls."""
    size = row.world.members
    if formation == UNIFORM:
        return math.tau / size
    if formation == ASYMMETRIC:
        return math.tau / (size + 1)
    if formation == SINGLE_SIDE:
        return min(_WIDEST_SINGLE_SIDE_STEP, math.pi / (size - 1))
    least = min(_WIDEST_SINGLE_SIDE_STEP, 0.8 * math.tau / size)
    return least + (math.tau - size * least) * uniform(row.dice, _GAP, slot) / luck


def form_group(row: Record, params: Record) -> None:
    """Stands the members on a circle, with their centroid at the origin."""
    world, group, settings = row.world, row.people[0], params.settings
    size = settings.group_size if settings.group_size else _draw_size(group.size_rank, params)
    formation = settings.formation
    if formation == MIXED:
        formation = min(int(group.formation_rank * MIXED), MIXED - 1)
    world.members, world.formation = size, formation
    luck = 0.0
    for slot in range(size):
        luck += uniform(row.dice, _GAP, slot)

    angle, narrowest = math.tau * uniform(row.dice, _BEARING), math.pi
    mean_x = mean_y = 0.0
    for slot in range(size):
        person = row.people[slot]
        person.x, person.y = math.cos(angle), math.sin(angle)
        stance = angle + params.stance_spread * normal(person.dice, _STANCE)
        person.facing_x, person.facing_y = -math.cos(stance), -math.sin(stance)
        mean_x, mean_y = mean_x + person.x / size, mean_y + person.y / size
        gap = _gap_after(row, slot, formation, luck)
        angle, narrowest = angle + gap, min(narrowest, gap)

    distances = 0.0
    for slot in range(size):
        person = row.people[slot]
        person.x, person.y = person.x - mean_x, person.y - mean_y
        distances += length(person.x, person.y)
    scale = params.group_radius[size - SMALLEST] * group.spacing * size / distances
    scale = max(scale, params.elbow_room / (2.0 * math.sin(0.5 * narrowest)))
    for slot in range(LARGEST):
        person = row.people[slot]
        person.present = slot < size
        person.x, person.y = person.x * scale, person.y * scale
        person.station = length(person.x, person.y)
        person.velocity_x = person.velocity_y = person.unease = 0.0
        person.greeted = person.touching = person.crowded = False


def egg_distance_squared(ahead: float, aside: float, params: Record) -> float:
    """Stretched so that personal space, which is longest in front, becomes a circle."""
    if ahead < 0.0:
        ahead /= params.space_behind
    return ahead * ahead + (aside / params.space_beside) ** 2


def lurking(ahead: float, aside: float, reach: float) -> float:
    """From 0 to 1: how close, and how squarely behind somebody's back."""
    squared = ahead * ahead + aside * aside + TINY
    if ahead >= 0.0 or squared >= reach * reach:
        return 0.0
    return ahead * ahead * (1.0 / squared - 1.0 / (reach * reach))


def unease_at(world: Record, person: Record, x: float, y: float, params: Record) -> float:
    """From 0 to 1, with a robot standing at (x, y)."""
    ahead, aside = in_frame(x - person.x, y - person.y, person.facing_x, person.facing_y)
    space = person.personal_space + TINY
    ease = min(1.0, egg_distance_squared(ahead, aside, params) / (space * space))
    ease *= 1.0 - params.unease_behind * lurking(ahead, aside, params.wary_reach * space)
    inside = (x - world.centre_x) ** 2 + (y - world.centre_y) ** 2
    if inside < world.radius**2:
        ease *= inside / world.radius**2
    return 1.0 - ease


def inclusion(outside: float, params: Record) -> float:
    """How much a robot that stops this far outside the group's radius is one of the group."""
    aloof = (outside - params.talking_range) / (JOINING_RANGE - params.talking_range + TINY)
    return 1.0 - params.aloof_loss * clip(aloof, 0.0, 1.0)


def _social_force(row: Record, person: Record, depth: float, params: Record) -> Vector:
    world = row.world
    near_x = near_y = 0.0
    nearest = elbow_room = params.elbow_room**2
    for slot in range(world.members):
        dx, dy = row.people[slot].x - person.x, row.people[slot].y - person.y
        squared = dx * dx + dy * dy
        if squared < elbow_room and slot != person.slot:
            near_x, near_y, nearest = near_x + dx, near_y + dy, min(nearest, squared)
    x, y = pull_to_ring(world.home_x - person.x, world.home_y - person.y, person.station)
    if depth > 0.0:
        push = repulsion(world.x - person.x, world.y - person.y, depth)
        x, y = x + params.repulsion_weight * push[0], y + params.repulsion_weight * push[1]
    if world.welcome > 0.0:
        pull = pull_to_ring(world.joint_x - person.x, world.joint_y - person.y, world.joint_radius)
        x, y = x + world.welcome * pull[0], y + world.welcome * pull[1]
    if nearest < elbow_room:
        # However hard they are pushed, people sidestep a neighbour and do not walk into them.
        into = max(0.0, x * near_x + y * near_y) / (near_x * near_x + near_y * near_y + TINY)
        push = repulsion(near_x, near_y, params.elbow_room - math.sqrt(nearest))
        x += params.jostling_weight * push[0] - into * near_x
        y += params.jostling_weight * push[1] - into * near_y
    return x, y


def _step_aside(row: Record, person: Record, stretched: float, params: Record) -> None:
    world = row.world
    reach = person.personal_space * (1.0 + params.making_room * world.welcome)
    depth = reach - math.sqrt(stretched) if stretched < reach * reach else 0.0
    person.move[0] = person.move[1] = 0.0
    if depth > 0.0 or world.welcome > 0.0 or world.stirring:
        x, y = _social_force(row, person, depth, params)
        if x * x + y * y > params.inertia**2:
            forward, left = in_frame(x, y, person.facing_x, person.facing_y)
            gain = min(params.agility, params.shuffling_speed / length(x, y)) / WALKING_SPEED
            person.move[0], person.move[1] = gain * forward, gain * left


def arrive(row: Record, person: Record, params: Record) -> None:
    person.grudge = params.carry_over * person.annoyance
    person.annoyance = 0.0


def respond(row: Record, person: Record, reaction: Record, params: Record) -> None:
    world = row.world
    dx, dy = world.x - person.x, world.y - person.y
    ahead, aside = in_frame(dx, dy, person.facing_x, person.facing_y)
    stretched = egg_distance_squared(ahead, aside, params)
    person.crowded = stretched < person.personal_space**2
    haste = 1.0 + params.haste_weight * abs(world.speed) * (1.0 / TOP_SPEED)
    person.unease = min(1.0, haste * unease_at(world, person, world.x, world.y, params))
    _step_aside(row, person, stretched, params)

    if world.joined:
        reaction.quality = clip(1.0 - 2.0 * person.unease - world.annoyance, -1.0, 1.0)
    elif person.unease > params.unremarked:
        if chance(person.dice, _REACTION, params.reaction_rate * STEP_SECONDS):
            reaction.quality = -person.unease
    elif (
        not person.greeted
        and world.approaching
        and ahead > 0.0
        and chance(person.dice, _REACTION, params.reaction_rate * STEP_SECONDS)
    ):
        person.greeted = True
        reaction.quality = person.openness * (1.0 - world.annoyance)
    reaction.leaves = world.annoyance >= 1.0


_SALSA = "the party in SALSA (Alameda-Pineda et al. 2015)"
_RANK = assumed("uniform by construction")
_SOCNAV = "near SocNav1's scores of 50 in front, 61 beside and 64 behind, for a passing robot"

GROUP_TRAITS = {
    "size_rank": Trait("share", 0.5, 1.0, "Rank that picks the group's size", _RANK, shared=True),
    "formation_rank": Trait("share", 0.5, 1.0, "Rank that picks its formation", _RANK, shared=True),
    "spacing": Trait(
        "positive",
        1.0,
        0.2,
        "The group's radius, against the usual one for its size",
        assumed(f"near the spread of radii at {_SALSA}"),
        cohorts={"children": -1.0},
        shared=True,
    ),
    "openness": Trait(
        "share",
        0.6,
        0.8,
        "How far the group makes room for a robot that comes up in the open",
        cohorts={"children": 0.8, "younger_adults": 0.2, "seniors": -0.4},
        shared=True,
    ),
    "patience": Trait(
        "positive",
        10.0,
        0.3,
        "Seconds of full unease after which the group walks off",
        cohorts={"children": 0.5, "seniors": -0.3},
        shared=True,
    ),
}
GROUP_CORRELATIONS = (Correlation("openness", "patience", 0.4),)
GROUP_PARAMETERS = {
    "size_shares": Parameter(
        [0.34, 0.43, 0.13, 0.07, 0.02],
        "Relative frequency of groups of 2 to 6",
        assumed(f"the shares at {_SALSA}"),
    ),
    "group_radius": Parameter(
        [0.42, 0.52, 0.57, 0.67, 0.66],
        "Mean metres from a member to the centroid, in groups of 2 to 6",
        assumed(f"the medians at {_SALSA}"),
        low=0.1,
        high=2.0,
    ),
    "stance_spread": Parameter(
        0.38,
        "Deviation in radians of a body from facing the middle of the circle",
        assumed(f"bodies are a median of 0.36 rad off the centroid at {_SALSA}"),
    ),
    "elbow_room": Parameter(
        0.48,
        "Metres within which members repel each other",
        assumed(f"95% stand over 0.46 m apart at {_SALSA}"),
        high=1.0,
    ),
    "talking_range": Parameter(
        0.25,
        "Metres outside the group's radius within which the robot is fully one of them",
        assumed(f"near the median for a member against the others at {_SALSA}"),
        high=JOINING_RANGE,
    ),
    "aloof_loss": Parameter(0.4, "Share of a joining lost at the farthest place", high=1.0),
    "late_loss": Parameter(0.6, "Share of a joining lost by taking a whole minute", high=1.0),
    "annoyance_cost": Parameter(0.15, "Outcome lost when patience is used up"),
    "noticing_range": Parameter(1.3, "Metres outside its radius at which a group heeds the robot"),
    "welcoming_seconds": Parameter(3.0, "Seconds in which a welcome builds or fades by about 60%"),
}


def members(oracle: Kernel) -> PersonModel:
    return PersonModel(
        begin=arrive,
        react=respond,
        oracle=oracle,
        state={"greeted": bool},
        traits={
            "personal_space": Trait(
                "positive",
                0.85,
                0.2,
                "Metres in front within which the robot is too close",
                assumed(f"pairs stand a median of 0.84 m apart at {_SALSA}"),
                cohorts={"children": -0.8, "younger_adults": -0.2, "seniors": 0.5},
            )
        },
        parameters={
            "space_beside": Parameter(
                0.85, "Personal space beside, against in front", assumed(_SOCNAV), low=0.1
            ),
            "space_behind": Parameter(
                0.8, "Personal space behind, against in front", assumed(_SOCNAV), low=0.1
            ),
            "unease_behind": Parameter(
                0.8,
                "Unease at a robot right behind one's back",
                assumed("no data on joining; SocNav1's onlookers did not mind a passer-by there"),
                high=1.0,
            ),
            "wary_reach": Parameter(1.6, "How far back that is felt, in personal spaces"),
            "haste_weight": Parameter(0.5, "Share that top speed adds to any unease"),
            "making_room": Parameter(1.0, "Share that a full welcome adds to repulsion's range"),
            "repulsion_weight": Parameter(4.0, "Weight of the robot's repulsion, per metre"),
            "jostling_weight": Parameter(20.0, "Weight of the members' repulsion, per metre"),
            "agility": Parameter(0.6, "Metres a second per metre of social force", high=2.0),
            "shuffling_speed": Parameter(
                0.3, "Top speed of a step aside, in m/s", high=WALKING_SPEED
            ),
            "inertia": Parameter(0.04, "Social force, in metres, too weak to move anybody"),
            "unremarked": Parameter(0.15, "Unease too slight to draw a reaction", high=1.0),
            "reaction_rate": Parameter(0.5, "Reactions a second while there is cause", high=2.0),
            "carry_over": Parameter(
                0.5, "Share of annoyance that cools the next visit's welcome", high=1.0
            ),
        },
    )
