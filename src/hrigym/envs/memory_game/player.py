"""MemoryGame's player: how they feel about the game, what they recall, and which card they turn."""

import numpy as np

from hrigym.engine.dice import chance, purpose, uniform
from hrigym.engine.parameters import Correlation, Declarations, Parameter, Trait, assumed
from hrigym.engine.records import Record, clip
from hrigym.engine.task import PersonModel
from hrigym.envs.memory_game.board import (
    ACTION_SECONDS,
    ACTIONS,
    CELEBRATE,
    ENCOURAGE,
    GLANCE,
    GLANCE_POINT,
    GLANCE_ROW,
    ONE_IN,
    POINT,
    REMIND,
    WAIT,
    area,
    count,
    first_from,
    given_away,
    has,
    is_legal,
    pick,
)

_RECALL = purpose("memory.recall")
_HEED = purpose("memory.heed")
_EXPLORE = purpose("memory.explore")
_PICK = purpose("memory.pick")

# The oracle's rates of exchange, in pairs, tuned on `train` people.
_PAIRS_AFFECTED = 2.0
_COST_OF_PUTTING_OFF = 0.1
_COST_OF_INTERRUPTING = 0.005


def misreading(person: Record, action: int, params: Record) -> float:
    """The chance that the robot's gaze or hand is taken to mean a card next to the right one."""
    if action in (GLANCE, GLANCE_ROW):
        return person.misreads_gaze
    pointing = person.misreads_gaze * params.misread_pointing
    if action == GLANCE_POINT:
        return pointing * person.misreads_gaze
    return pointing if action == POINT else 0.0


def distress_after(person: Record, action: int, ownership: float, params: Record) -> float:
    """Distress once the robot has acted. Kind words wear thin, and interruptions add up."""
    distress = person.distress
    if action in (ENCOURAGE, CELEBRATE):
        earned = params.celebration * ownership if action == CELEBRATE else params.encouragement
        distress *= 1.0 - earned * person.sociability / (1.0 + person.interrupted)
    bother = params.intrusion[action] * person.independence * (1.0 + person.interrupted)
    if person.at_a_loss and action >= REMIND:
        bother *= params.timely_hint
    return distress + min(1.0, bother) * (1.0 - distress)


def upset(person: Record, action: int, avoidable: bool, misled: bool, params: Record) -> float:
    """The share of their remaining calm that a miss takes, after the robot's `action`."""
    weight = (1.0 if avoidable else params.blind_miss) + (params.being_misled if misled else 0.0)
    if avoidable and action <= REMIND:
        weight += params.being_left_alone * (1.0 - person.independence)
    return min(1.0, person.irritability * weight)


def ownership(person: Record, first_given: float, second_given: float, params: Record) -> float:
    """How much of a pair is the player's own, after the hints before its two flips."""
    unaided = (1.0 - params.first_card_share * first_given) * (1.0 - second_given)
    return 1.0 - person.independence * (1.0 - unaided)


def recall_odds(span: float, distress: float, looks: int, flips_ago: int, params: Record) -> float:
    """The odds against recalling a card grow in step with the flips since it was shown."""
    span *= 1.0 - params.distraction * distress
    rehearsed = 1.0 + params.rehearsal * (looks - 1)
    return rehearsed * span / (flips_ago + params.inattention * span)


def _odds(row: Record, person: Record, card: int, step: int, params: Record) -> float:
    world = row.world
    if not has(world.turned, card):
        return 0.0
    flips_ago = step - world.shown_at[card]
    return recall_odds(person.memory_span, person.distress, world.looks[card], flips_ago, params)


def _cued(odds: float, hinted: int, face_down: int, params: Record) -> float:
    """A hint leaves fewer places to compete with the right one."""
    return odds * (1.0 + params.cueing * (count(face_down) * ONE_IN[count(hinted)] - 1.0))


def arrive(row: Record, person: Record, params: Record) -> None:
    kept = params.trust_kept if person.visit else 0.0
    person.trust = person.trustfulness + kept * (person.trust - person.trustfulness)
    person.distress *= params.distress_kept
    person.worst_distress = 0.0
    person.interrupted = 0.0
    person.endured = 0.0
    person.at_a_loss = False


def _choose_card(row: Record, person: Record, lapse: bool, params: Record) -> int:
    world, step = row.world, row.robot.step
    face_down, hinted = world.face_down, 0 if lapse else world.hinted
    wanted, odds, doubt = 0, 0.0, 1.0
    if world.holding:
        wanted = int(world.partner[world.last_card])
        if not person.at_a_loss and not lapse:
            return wanted
        odds, roll = _odds(row, person, wanted, step, params), person.recall_roll
    else:
        roll = uniform(person.dice, _RECALL)
        if world.uncovered:  # One pair comes to mind: that of the last card, if both were seen.
            other = first_from(world.uncovered, world.last_card)
            wanted = int(world.partner[other])
            odds = _odds(row, person, wanted, step, params)
            other_odds = _odds(row, person, other, step, params)
            doubt = other_odds / (1.0 + other_odds)

    recalled = not lapse and roll * (1.0 + odds) < odds * doubt
    heeds = hinted != 0 and not recalled and chance(person.dice, _HEED, person.trust)
    if heeds and has(hinted, wanted):
        odds = _cued(odds, hinted, face_down, params)
        recalled = roll * (1.0 + odds) < odds * doubt
    person.has_a_pair_in_mind = recalled
    if recalled:
        return wanted

    pool = hinted if heeds else face_down
    fresh = pool & ~world.turned
    if fresh and chance(person.dice, _EXPLORE, params.exploration):
        pool = fresh
    return pick(pool, uniform(person.dice, _PICK))


def play(row: Record, person: Record, reaction: Record, params: Record) -> None:
    world, action = row.world, row.world.action
    change = 0.0
    if action != WAIT:
        before = person.distress
        person.distress = distress_after(person, action, world.ownership, params)
        person.interrupted += 1.0
        change = before - person.distress
    person.interrupted *= params.interruption_kept
    card = _choose_card(row, person, reaction.lapse, params)
    person.move = person.meant = card

    joy, found = 0.0, False
    if world.holding:
        partner = int(world.partner[world.last_card])
        misled = has(world.hinted, card) and not has(world.hinted, partner)
        if card == partner:
            joy, found = params.joy, True
        elif misled or has(world.turned, partner):
            joy = -params.dismay
    if abs(change) > params.noticed_above:
        joy += change
    reaction.quality = clip(joy, -1.0, 1.0)
    reaction.onset = ACTION_SECONDS[action] + (0.5 * person.pace if world.holding else 0.0)
    reaction.pressure = params.pressure if WAIT < action < REMIND else 0.0
    person.endured = 0.0 if found else person.endured + person.distress
    reaction.leaves = person.endured > person.patience


def look_for_partner(row: Record, person: Record, params: Record) -> None:
    """It comes to mind now or not at all, so that the robot can see the player hesitate."""
    world, card = row.world, person.move
    if not has(world.face_down, card):
        return
    person.at_a_loss = False
    if not world.holding:
        person.recall_roll = uniform(person.dice, _RECALL, 1)
        odds = _odds(row, person, int(world.partner[card]), row.robot.step + 1, params)
        recalled = person.recall_roll * (1.0 + odds) < odds
        person.at_a_loss = not (recalled or (person.has_a_pair_in_mind and card == person.meant))


def _guess(pool: int, turned: int, seen: bool, params: Record) -> float:
    """The chance that a guess in `pool` hits one card of it, which has been `seen` or not."""
    fresh = count(pool & ~turned)
    exploring = params.exploration if fresh else 0.0
    return (1.0 - exploring) * ONE_IN[count(pool)] + (0.0 if seen else exploring * ONE_IN[fresh])


def _chance_of_pair(row: Record, action: int, hinted: int, params: Record) -> float:
    """For a player who is at a loss, when the robot's target is the right card."""
    person, world, target = row.people[0], row.world, row.robot.memory.target
    seen = has(world.turned, target)
    alone = _guess(world.face_down, world.turned, seen, params)
    if not hinted:
        return alone
    odds = _odds(row, person, target, row.robot.step + 1, params)
    cued = _cued(odds, hinted, world.face_down, params)
    helped = (cued - odds) / (1.0 + cued)
    helped += (1.0 - helped) * _guess(hinted, world.turned, seen, params)
    # Half of the cards next to the target lie in its block.
    misread = misreading(person, action, params) * (0.5 if action < POINT else 1.0)
    return alone + person.trust * ((1.0 - misread) * helped - alone)


def choose_knowingly(row: Record, params: Record, chosen: np.ndarray) -> None:
    """Looks one flip ahead. It knows the player, but no more of the cards than the robot does."""
    person, world, memory = row.people[0], row.world, row.robot.memory
    pairs_left = (count(world.face_down) + 1) // 2
    lingering = min(pairs_left - 1, _PAIRS_AFFECTED)
    can_help = person.at_a_loss and memory.knows
    best = -np.inf
    for action in range(len(ACTIONS) if can_help else REMIND):
        if not is_legal(action, memory):
            continue
        distress = distress_after(person, action, world.ownership, params)
        worst = max(distress, person.worst_distress)
        value = -worst - lingering * distress
        if can_help:
            hinted = area(action, memory.target, world.turned, params.settings) & world.face_down
            own = ownership(person, 0.0, given_away(hinted, world.face_down), params)
            relieved = distress * (1.0 - params.relief)
            on_match = own * (1.0 - worst) - 1.0 - lingering * relieved
            missed = distress + upset(person, action, True, False, params) * (1.0 - distress)
            on_miss = -max(missed, worst) - lingering * missed
            on_miss -= _COST_OF_PUTTING_OFF * (1.0 - missed)
            value = on_miss + _chance_of_pair(row, action, hinted, params) * (on_match - on_miss)
        if action != WAIT:
            value -= _COST_OF_INTERRUPTING * min(pairs_left - 1, 3)
        if value > best:
            best = value
            chosen[0] = action


_FLIPS = "in Falcone's study of single flips"
_HINTS = "in Falcone's study of hints"

FEELINGS = Declarations(
    state={
        "distress": float,
        "worst_distress": float,  # since the last pair
        "interrupted": float,
        "trust": float,
        "at_a_loss": bool,  # they cannot place the open card's partner
    },
    traits={
        "independence": Trait(
            "share",
            0.7,
            0.7,
            "Wish to manage alone: the share of a pair's worth that is lost by being told it",
            cohorts={"children": -0.3, "younger_adults": 0.3, "seniors": -0.3},
        ),
        "irritability": Trait(
            "share",
            0.2,
            0.5,
            "Share of their calm that is lost by missing a card that they had seen",
            cohorts={"children": 0.7},
        ),
        "sociability": Trait(
            "share",
            0.6,
            0.9,
            "How much the robot's kind words mean to them",
            cohorts={"children": 0.7, "younger_adults": -0.3, "seniors": 0.3},
        ),
        "trustfulness": Trait(
            "share",
            0.9,
            0.5,
            "Trust at first: the chance of heeding a hint when their own memory fails",
            assumed(f"people followed 0.91 of correct hints {_HINTS}"),
            cohorts={"children": 0.5},
        ),
        "misreads_gaze": Trait(
            "share",
            0.3,
            0.6,
            "Chance of taking a glance to be aimed one card off",
            cohorts={"children": 0.3, "seniors": 0.6},
        ),
        "pace": Trait(
            "positive",
            1.9,
            0.3,
            "Seconds for a flip",
            assumed(f"the mean was 1.9 s {_FLIPS}"),
            cohorts={"younger_adults": -0.3, "seniors": 1.5},
        ),
        "resting_arousal": Trait("real", 0.0, 0.08, "What the arousal sensor reads when calm"),
    },
    correlations=[
        Correlation("independence", "sociability", -0.3),
        Correlation("independence", "trustfulness", -0.3),
    ],
    parameters={
        "misread_pointing": Parameter(0.4, "Misread pointing, as a share of glances", high=1.0),
        "intrusion": Parameter(
            [0.0, 0.01, 0.005, 0.008, 0.003, 0.012, 0.012, 0.014, 0.015, 0.018, 0.025],
            "By action, the share of calm that a first interruption takes at full `independence`",
            high=1.0,
        ),
        "timely_hint": Parameter(0.3, "Share of that taken by a hint when at a loss", high=1.0),
        "interruption_kept": Parameter(0.8, "Share of interruptions felt a flip later", high=1.0),
        "encouragement": Parameter(0.2, "Most distress that it undoes, as a share", high=1.0),
        "celebration": Parameter(0.2, "The same for celebrating a pair of their own", high=1.0),
        "relief": Parameter(0.2, "Share of distress that finding a pair undoes", high=1.0),
        "blind_miss": Parameter(0.05, "Upset at missing an unseen card, against a seen one"),
        "being_misled": Parameter(0.7, "Further upset if a wrong hint caused the miss"),
        "being_left_alone": Parameter(3.0, "Further upset if shown no place, at no `independence`"),
        "first_card_share": Parameter(0.4, "Share of a pair that is its first card", high=1.0),
        "trust_lost": Parameter(
            0.2,
            "Share of the way to `least_trust` that a wrong hint takes trust",
            assumed(f"following fell from 0.83 to 0.62 and 0.53 with wrong hints {_HINTS}"),
            high=1.0,
        ),
        "least_trust": Parameter(
            0.5,
            "Where wrong hints leave trust, as a share of `trustfulness`",
            assumed(f"people still followed 0.53 of hints after three wrong ones {_HINTS}"),
            high=1.0,
        ),
        "trust_won": Parameter(0.1, "Share of distrust that a helpful hint undoes", high=1.0),
        "searching_when_lost": Parameter(
            0.8, "Chance that their gaze is seen to search the board when at a loss", high=1.0
        ),
        "searching_when_sure": Parameter(0.15, "The same when they know the card", high=1.0),
        "asking": Parameter(
            0.8, "Chance of asking for help as they search in vain, at no `independence`", high=1.0
        ),
        "excitement": Parameter(0.2, "Arousal that a pair adds to distress, for one flip"),
        "arousal_noise": Parameter(0.15, "Deviation of one reading of the arousal sensor"),
        "card_miss": Parameter(0.03, "Chance that the camera cannot read a card", high=1.0),
    },
)
"""What the rules need of any player, whoever or whatever picks the cards."""


def forgetful_player() -> PersonModel:
    return PersonModel(
        begin=arrive,
        react=play,
        settle=look_for_partner,
        oracle=choose_knowingly,
        state={
            "meant": int,  # the card that the built-in player chose
            "recall_roll": float,
            "endured": float,
            "has_a_pair_in_mind": bool,
        },
        traits={
            "memory_span": Trait(
                "positive",
                6.0,
                0.5,
                "Flips that add 1 to the odds against recalling a card seen once",
                assumed(f"0.62, 0.52 and 0.37 matched after 1-4, 5-8 and more flips {_FLIPS}"),
                cohorts={"children": -0.3, "younger_adults": 0.4, "seniors": -1.0},
            ),
            "patience": Trait(
                "positive",
                25.0,
                0.35,
                "Distress, summed over the flips since the last pair, at which they give up",
                assumed(f"all 30 people finished {_HINTS}, even with random hints"),
                cohorts={"children": -0.7},
            ),
        },
        correlations=[Correlation("patience", "positive_bias", 0.3)],
        parameters={
            "inattention": Parameter(
                0.7,
                "Odds against recalling a card that was seen only a moment ago",
                assumed(f"only 0.62 matched after 1-4 flips {_FLIPS}"),
            ),
            "rehearsal": Parameter(0.3, "Odds of recall that each further look adds, as a share"),
            "distraction": Parameter(0.4, "Share of the span lost in full distress", high=1.0),
            "cueing": Parameter(
                0.5,
                "Gain in the odds of recall from a hint that halves the cards in question",
                assumed(f"0.55 of followed row and column hints gave a match {_HINTS}"),
            ),
            "exploration": Parameter(
                0.8,
                "Chance that a guess goes to a card not yet turned, if there is one",
                assumed(f"set near the lengths of the games {_HINTS}"),
                high=1.0,
            ),
            "joy": Parameter(0.6, "Pleasure at any pair, earned or not", high=1.0),
            "dismay": Parameter(0.4, "Displeasure at a miss that was avoidable", high=1.0),
            "noticed_above": Parameter(0.025, "Change in distress that draws a reaction", high=1.0),
            "pressure": Parameter(0.5, "Pressure to be polite about kind words", high=1.0),
            "trust_kept": Parameter(0.7, "Share of a change in trust left next visit", high=1.0),
            "distress_kept": Parameter(0.1, "Share of distress left next visit", high=1.0),
        },
    )
