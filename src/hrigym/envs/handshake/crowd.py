"""Handshake's crowd: who comes by, what they make of the robot, and a policy that knows both."""

import math

import numpy as np

from hrigym.engine.dice import chance, normal, purpose, uniform
from hrigym.engine.parameters import Correlation, Parameter, Trait, assumed
from hrigym.engine.records import Record, clip
from hrigym.engine.task import PersonModel

ACTIONS = ("wait", "look", "wave", "offer a hand")
WAIT, LOOK, WAVE, OFFER = range(len(ACTIONS))

MOVES = ("walk on", "glance in passing", "wait", "look", "approach", "shake")
WALK_ON, GLANCE, STAND, WATCH, APPROACH, SHAKE = range(len(MOVES))

PASSING, VISITING, LEAVING = range(3)

SLOTS = 3
NOBODY = -1
STEP_SECONDS = 1.5

# In metres. The robot stands at the origin and faces along y, and people cross along x.
HALF_LENGTH = 6.0
NEAREST_LANE, FARTHEST_LANE = 1.0, 3.5
NEAREST_STOP = 0.8
REACH = 1.6
"""From this near, a person can step in and take the robot's hand."""

_SLOWEST = 0.3  # the ETH statistics count anyone slower as standing

# The oracle's rules of thumb, chosen on train venues.
_MISSED = 0.6  # chance per step of failing to stop someone who has noticed the robot
_UNAWARE = 0.9  # worth of someone who has not, as a share of one who has
_LATER = 0.9  # worth of a handshake to come, as a share of one now

_SPEED = purpose("handshake.speed")
_INTEREST = purpose("handshake.interest")
_ENTRY = purpose("handshake.entry")
_NOTICE = purpose("handshake.notice")
_MIND = purpose("handshake.mind")
_CHOICE = purpose("handshake.choice")
_GESTURE = purpose("handshake.gesture")


def admit(row: Record, person: Record, params: Record) -> None:
    """Puts a new passer-by into this slot, at one end of the hall."""
    dice = row.dice
    haste = normal(dice, _SPEED)
    person.walking_speed = max(_SLOWEST, person.pace + params.speed_deviation * haste)
    link = params.haste_against_interest
    own = math.sqrt(1.0 - link * link) * normal(dice, _INTEREST) - link * haste
    mood = params.lively_interest * row.world.lively - params.word_of_mouth * person.grievance
    person.interest = person.openness + mood + own
    person.heading = 1.0 if chance(dice, _ENTRY, 0.5) else -1.0
    person.lane = NEAREST_LANE + (FARTHEST_LANE - NEAREST_LANE) * uniform(dice, _ENTRY, 1)
    stride = min(person.walking_speed * STEP_SECONDS, HALF_LENGTH)
    person.x = person.heading * (stride * uniform(dice, _ENTRY, 2) - HALF_LENGTH)
    person.y = person.lane
    person.distance = math.sqrt(person.x * person.x + person.y * person.y)
    room = 0.1 + 0.5 * uniform(dice, _ENTRY, 3) - params.boldness * person.interest
    person.stops_at = clip(NEAREST_STOP + room, NEAREST_STOP, REACH - 0.1)
    person.speed = person.walking_speed
    person.closing = -person.speed * person.heading * person.x / person.distance
    person.stage = PASSING
    person.move = WALK_ON
    person.aware = person.at_spot = person.facing = person.hand_out = False
    person.shakes = 0
    person.tiredness = 0.0
    person.present = True
    row.metrics.passers_by += 1


def reopen(row: Record, person: Record, params: Record) -> None:
    person.grievance *= params.carry_over
    if person.slot == 0:
        admit(row, person, params)


def aimed_at(action: int, addressed: bool) -> int:
    """The action as one person gets it. Only a wave is for everybody."""
    return action if addressed or action == WAVE else WAIT


def shake_worth(person: Record, params: Record) -> float:
    """What a handshake now would add to the true outcome."""
    if person.interest <= 0.0:
        return -params.forced_shake
    return params.repeat_worth if person.shakes else 1.0


def _minding(person: Record, greeting: int, params: Record) -> float:
    """The chance that someone who has noticed the robot is put off by this greeting."""
    if greeting == WAIT:
        return 0.0
    minds = person.minds_looks if greeting == LOOK else person.minds_waves
    if greeting == OFFER:
        minds = params.minds_early_offers
    return minds * params.curious_minding if person.interest > -params.curiosity else minds


def _must_answer(person: Record, greeting: int) -> bool:
    """Any other offer comes too early, and counts as a pushy greeting."""
    return greeting == OFFER and person.aware and person.distance <= REACH


def _politeness(person: Record) -> float:
    """The chance of taking an unwanted hand. Nobody feels obliged to shake twice."""
    return 0.0 if person.shakes else min(1.0, person.positive_bias * person.courtesy)


def _answer_offer(person: Record, reaction: Record, roll: float, params: Record) -> None:
    if person.interest > 0.0:
        reaction.quality = shake_worth(person, params)
        person.move = SHAKE
    else:
        reaction.quality = -params.imposition
        reaction.pressure = 1.0
        person.stage = LEAVING
        person.move = SHAKE if roll < _politeness(person) else WALK_ON


def _linger(person: Record, reaction: Record, greeting: int, roll: float, params: Record) -> None:
    if roll < (params.giving_up_ignored if greeting == WAIT else params.giving_up):
        person.stage = LEAVING
        if person.hand_out:
            reaction.quality = -params.left_hanging
        return
    if greeting == LOOK and person.shakes == 0 and not reaction.lapse:
        person.interest += params.winning_over
    gesture = uniform(person.dice, _GESTURE)
    if person.interest > 0.0:
        person.move = SHAKE if person.hand_out or gesture < person.forwardness else WATCH
    else:
        person.move = STAND if gesture < params.onlooker_averts else WATCH


def pass_by(row: Record, person: Record, reaction: Record, params: Record) -> None:
    greeting = aimed_at(row.robot.action, person.slot == row.world.addressed)
    roll = uniform(person.dice, _CHOICE)
    reaction.onset = 0.5 * STEP_SECONDS
    person.move = WALK_ON
    if _must_answer(person, greeting):
        _answer_offer(person, reaction, roll, params)
        return
    if not (person.aware or reaction.lapse):
        person.aware = chance(person.dice, _NOTICE, params.noticing[greeting])
    if not person.aware:
        return
    if greeting != WAIT and chance(person.dice, _MIND, _minding(person, greeting, params)):
        reaction.quality = -params.irritation
        person.interest = min(person.interest, -params.curiosity)
        person.stage = LEAVING
    elif person.stage == PASSING:
        curious = person.interest > -params.curiosity
        if curious and roll < params.stopping[greeting]:
            person.stage = VISITING
            person.move = APPROACH
            reaction.quality = 0.0 if greeting == WAIT else params.greeting_pleasure
        elif chance(person.dice, _GESTURE, params.glancing[int(curious)]):
            person.move = GLANCE
    elif person.stage == VISITING:
        if person.at_spot:
            _linger(person, reaction, greeting, roll, params)
        else:
            person.move = APPROACH


def _prospect(person: Record, interest: float, params: Record) -> float:
    """Roughly what a visitor with this interest will yield, if the robot plays well."""
    if interest > 0.0:
        return params.repeat_worth if person.shakes else 1.0
    if person.shakes or interest <= -params.curiosity:
        return 0.0
    stays = (1.0 - params.giving_up) * (1.0 - person.minds_looks * params.curious_minding)
    return stays ** (1.0 - interest / max(params.winning_over, 1e-9))


def _greeting_value(person: Record, greeting: int, params: Record) -> float:
    """The expected outcome from one person, in this step and later."""
    if _must_answer(person, greeting):
        if person.interest > 0.0:
            return shake_worth(person, params)
        return -params.imposition - _politeness(person) * params.forced_shake
    aware = 1.0 if person.aware else params.noticing[greeting]
    minds = _minding(person, greeting, params)
    won = params.winning_over if greeting == LOOK and person.at_spot else 0.0
    prospect = _LATER * _prospect(person, person.interest + won, params)
    kept = later = 0.0
    if person.stage == PASSING:
        # Steps left in which to catch them, if this one does not.
        left = (HALF_LENGTH - person.heading * person.x) / (person.walking_speed * STEP_SECONDS)
        later = 1.0 - _MISSED ** int(left)
        stops = params.stopping[greeting]
        kept = stops + (1.0 - stops) * later
    elif person.stage == VISITING:
        gives_up = params.giving_up_ignored if greeting == WAIT else params.giving_up
        kept = 1.0 - gives_up if person.at_spot else 1.0
    noticed = (1.0 - minds) * kept * prospect - minds * params.irritation
    return aware * noticed + (1.0 - aware) * _UNAWARE * later * prospect


def choose_knowingly(row: Record, params: Record, chosen: np.ndarray) -> None:
    """The action with the best expected outcome, summed over the people in the hall."""
    addressee = row.robot.memory.addressee
    if addressee != NOBODY and row.people[addressee].hand_out:
        chosen[0] = OFFER  # a hand that is held out is welcome, and will not wait
        return
    best = -math.inf
    for action in range(len(ACTIONS)):
        value = 0.0
        for slot in range(SLOTS):
            person = row.people[slot]
            if person.present:
                greeting = aimed_at(action, slot == addressee)
                value += _greeting_value(person, greeting, params)
        if value > best:
            best = value
            chosen[0] = action


_PEPPER = assumed(
    "set with the other rates so that blind offers are taken about as often, and in runs like "
    "those, in the logs of Qureshi et al. 2016"
)
_ETH = "ETH pedestrians (Pellegrini et al. 2009)"
_BY_ACTION = "as the robot waits, looks at them, waves, or offers a hand too early"

CROWD = PersonModel(
    begin=reopen,
    react=pass_by,
    oracle=choose_knowingly,
    state={
        **dict.fromkeys(("x", "y", "distance", "speed", "closing"), float),
        **dict.fromkeys(("heading", "lane", "walking_speed", "stops_at", "interest"), float),
        "grievance": float,
        "stage": int,
        "shakes": int,
        **dict.fromkeys(("aware", "at_spot", "facing", "hand_out"), bool),
    },
    traits={
        "footfall": Trait(
            "positive", 6.0, 0.3, "Arrivals a minute in a quiet spell", _PEPPER, shared=True
        ),
        "pace": Trait(
            "real",
            1.5,
            0.06,
            "Mean walking speed in m/s",
            assumed(f"{_ETH} walked at 1.54 and 1.46 m/s in two places"),
            cohorts={"children": -2.0, "seniors": -4.0},
            shared=True,
        ),
        "openness": Trait(
            "real",
            -1.0,
            0.35,
            "Mean interest in a quiet spell. Interest deviates by 1, and above 0 a hand is welcome",
            _PEPPER,
            cohorts={"children": 1.5, "seniors": -0.5},
            shared=True,
        ),
        "forwardness": Trait(
            "share",
            0.3,
            0.8,
            "Chance per step that a willing visitor holds out a hand first",
            cohorts={"children": 0.7, "seniors": -0.5},
            shared=True,
        ),
        "minds_looks": Trait(
            "share",
            0.12,
            0.7,
            "Chance per step that being looked at puts an uninterested person off",
            cohorts={"children": -0.5},
            shared=True,
        ),
        "minds_waves": Trait(
            "share",
            0.3,
            0.9,
            "The same for a wave",
            cohorts={"children": -1.0, "seniors": 0.5},
            shared=True,
        ),
        "courtesy": Trait(
            "positive",
            1.5,
            0.3,
            "Times `positive_bias`, the chance that an unwilling person takes an offered hand",
            assumed("no log tells a polite handshake from a welcome one"),
            cohorts={"children": -1.5, "seniors": 0.5},
            shared=True,
        ),
    },
    correlations=[
        Correlation("forwardness", "openness", 0.3),
        Correlation("minds_waves", "openness", -0.3),
    ],
    parameters={
        "speed_deviation": Parameter(
            0.32, "Deviation of walking speed in m/s", assumed(f"that of the {_ETH}")
        ),
        "haste_against_interest": Parameter(
            0.4, "Correlation of walking slowly and being interested", low=-1.0, high=1.0
        ),
        "spell_seconds": Parameter(
            180.0, "Seconds in which a spell is forgotten", _PEPPER, low=1.5
        ),
        "lively_share": Parameter(0.35, "Share of the time that is lively", _PEPPER, high=1.0),
        "lively_footfall": Parameter(4.0, "Factor on arrivals in a lively spell", _PEPPER),
        "lively_interest": Parameter(1.8, "Interest that a lively spell adds", _PEPPER),
        "curiosity": Parameter(0.7, "People with interest down to minus this may come to watch"),
        "noticing": Parameter(
            [0.25, 0.5, 0.8, 0.5], f"Chance per step of noticing the robot, {_BY_ACTION}", high=1.0
        ),
        "stopping": Parameter(
            [0.1, 0.6, 0.7, 0.4], f"Chance per step that the curious come, {_BY_ACTION}", high=1.0
        ),
        "glancing": Parameter(
            [0.2, 0.8],
            "Chance per step of a glance, for the uninterested and the curious",
            high=1.0,
        ),
        "minds_early_offers": Parameter(0.5, "As `minds_looks`, for an early offer", high=1.0),
        "curious_minding": Parameter(0.4, "Factor on these chances for the curious", high=1.0),
        "approach_pace": Parameter(0.7, "Speed of approach, as a share of walking", low=0.05),
        "boldness": Parameter(0.15, "Metres nearer that a visitor stops per unit of interest"),
        "giving_up": Parameter(0.1, "Chance per step that a visitor goes, if attended", high=1.0),
        "giving_up_ignored": Parameter(0.25, "The same, if the robot ignores them", high=1.0),
        "winning_over": Parameter(
            0.12, "Interest that a visitor gains per step of being looked at"
        ),
        "onlooker_averts": Parameter(
            0.3, "Chance per step that an unwilling visitor looks elsewhere", high=1.0
        ),
        "satiation": Parameter(1.0, "Interest that a handshake uses up", _PEPPER),
        "repeat_worth": Parameter(0.3, "Worth of a further welcome handshake", high=1.0),
        "greeting_pleasure": Parameter(0.3, "How good a greeting that draws one feels", high=1.0),
        "irritation": Parameter(0.15, "Bother of a greeting that puts one off", high=1.0),
        "left_hanging": Parameter(0.3, "Bother of holding out a hand in vain", high=1.0),
        "imposition": Parameter(0.3, "Bother of an unwanted offer within reach", high=1.0),
        "forced_shake": Parameter(0.4, "Further bother of taking that hand"),
        "word_of_mouth": Parameter(0.05, "Interest lost per unit of bother that a slot remembers"),
        "carry_over": Parameter(0.5, "Share of that bother remembered next visit", high=1.0),
    },
)
