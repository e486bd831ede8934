"""A knowledge-tracing learner: each skill is at one of four hidden levels, and moves by chance."""

import numpy as np

from hrigym.engine.dice import chance, normal, purpose, uniform
from hrigym.engine.parameters import Correlation, Parameter, Trait, assumed, paper
from hrigym.engine.records import Record, clip
from hrigym.engine.task import PersonModel
from hrigym.envs.tutoring.lesson import (
    BREAK,
    DIFFICULTIES,
    ENCOURAGEMENT,
    EXAMPLE,
    FAST,
    HINT,
    MEDIUM,
    MUDDLE,
    NEEDS,
    NO_ANSWER,
    QUESTION,
    QUESTIONS,
    RIGHT,
    ROBOT_SECONDS,
    SKILLS,
    SLOW,
    SUPPORT_ACTION,
    THINK_ALOUD,
    TUTORIAL,
    VERDICT_SECONDS,
    WRONG,
)

TOP_LEVEL = 3

_PRIOR = purpose("tutoring.prior")
_FORGETTING = purpose("tutoring.forgetting")
_ARRIVAL = purpose("tutoring.arrival")
_ANSWER = purpose("tutoring.answer")
_LEARNING = purpose("tutoring.learning")
_ENGAGEMENT = purpose("tutoring.engagement")
_SPEED = purpose("tutoring.speed")
_GAZE = purpose("tutoring.gaze")


def _chance_right(level: int, difficulty: int, kind: int, params: Record) -> float:
    """For a learner who attends."""
    medium = params.first_try[level] if kind == QUESTION else params.later_try[level]
    weight = medium * params.difficulty_odds[difficulty]
    if kind >= HINT:
        weight *= params.help_odds
    return weight / (weight + 1.0 - medium)


def _test_score(level: int, params: Record) -> float:
    """The percentage points that one skill adds to the unit's test."""
    right = 0.0
    for difficulty in range(DIFFICULTIES):
        right += _chance_right(level, difficulty, QUESTION, params)
    return right * (100.0 / (SKILLS * DIFFICULTIES))


def _grade(person: Record) -> None:
    person.pretest = person.test_now = person.posttest = 0.0
    for skill in range(SKILLS):
        level, prior = person.level[skill], person.prior_level[skill]
        now = person.points[level]
        at_risk = now - person.points[max(level - 1, prior)]
        person.pretest += person.points[prior]
        person.test_now += now
        person.posttest += now - person.forgetfulness * at_risk


def _footing(person: Record, skill: int) -> int:
    """The level of the weakest prerequisite."""
    weakest = TOP_LEVEL
    for other in range(SKILLS):
        if NEEDS[skill, other]:
            weakest = min(weakest, person.level[other])
    return weakest


def _teaching(person: Record, level: int, kind: int, params: Record) -> float:
    """How many times more a step teaches than an unaided attempt."""
    if kind < HINT:
        return 1.0
    teaching = params.help_learning[kind - HINT] * person.takes_to_help[kind - HINT]
    if kind in (EXAMPLE, TUTORIAL):
        teaching *= params.expertise_reversal[level]
    return teaching


def _chance_to_learn(person: Record, skill: int, difficulty: int, params: Record) -> float:
    """From one unaided attempt, for a learner who attends and is below the top level."""
    fit = params.fit[difficulty - person.level[skill] + TOP_LEVEL - 1]
    readiness = params.readiness[_footing(person, skill)]
    return params.learning_chance * person.quickness * fit * readiness


def _cheer(person: Record) -> float:
    return person.likes_encouragement / (1.0 + person.cheered)


def arrive(row: Record, person: Record, params: Record) -> None:
    for skill in range(SKILLS):
        if row.world.new_unit:
            luck = params.unevenness * normal(person.dice, _PRIOR, skill)
            score = person.ability + params.familiarity[skill] + luck
            level = 0
            for threshold in range(TOP_LEVEL):
                if score > params.level_thresholds[threshold]:
                    level += 1
            person.level[skill] = person.prior_level[skill] = level
        elif chance(person.dice, _FORGETTING, person.forgetfulness, skill):
            person.level[skill] = max(person.level[skill] - 1, person.prior_level[skill])
    if person.visit == 0:
        for level in range(TOP_LEVEL + 1):
            person.points[level] = _test_score(level, params)
    _grade(person)
    person.engaged = chance(person.dice, _ARRIVAL, params.arrives_engaged)
    person.frustration = person.cheered = 0.0


def _attempt(world: Record, person: Record, reaction: Record, params: Record) -> bool:
    """Answers, and may learn. Both depend on knowledge and engagement before the step."""
    level = person.level[world.skill]
    attends = person.engaged and not reaction.lapse
    able = _chance_right(level, world.difficulty, world.kind, params)
    right = chance(person.dice, _ANSWER, able if attends else able * params.disengaged_accuracy)
    if level < TOP_LEVEL:
        learning = _chance_to_learn(person, world.skill, world.difficulty, params)
        learning *= _teaching(person, level, world.kind, params)
        if not attends:
            learning *= params.disengaged_learning
        person.learns = chance(person.dice, _LEARNING, learning)

    if right:
        quality = params.pleasure + params.pride * (1.0 - able)
    else:
        quality = -params.sting * person.sensitivity * (1.0 + 0.5 * world.misses)
    if world.kind >= HINT:
        quality += params.gratitude * person.takes_to_help[world.kind - HINT]
    reaction.quality = clip(quality, -1.0, 1.0)
    return right


def _shift_engagement(world: Record, person: Record, params: Record) -> None:
    kind, roll = world.kind, uniform(person.dice, _ENGAGEMENT)
    if not person.engaged:
        pull = 1.0
        if kind == THINK_ALOUD:
            pull = params.think_aloud_pull
        elif kind == BREAK:
            pull = params.break_pull
        elif kind == ENCOURAGEMENT:
            pull = params.encouragement_pull * _cheer(person)
        elif kind == MUDDLE:
            pull = 0.0
        person.engaged = roll < params.reengaging * pull
    elif kind <= TUTORIAL:
        # A hard question feels as a medium one would a level lower.
        ease = person.level[world.skill] + 1 - world.difficulty
        drift = params.boredom if ease > TOP_LEVEL else params.disengaging[max(ease, 0)]
        person.engaged = roll >= drift * person.distractibility


def study(row: Record, person: Record, reaction: Record, params: Record) -> None:
    world, kind = row.world, row.world.kind
    reaction.effort = 0.0 if kind == BREAK else params.study_effort
    person.move = NO_ANSWER
    person.learns = False
    if kind <= TUTORIAL:
        person.move = RIGHT if _attempt(world, person, reaction, params) else WRONG
    elif kind == ENCOURAGEMENT:
        reaction.quality = _cheer(person) - params.interruption
    elif kind == BREAK:
        need = person.tiredness if person.engaged else max(person.tiredness, 0.5)
        reaction.quality = need - params.interruption
    else:
        reaction.quality = -params.interruption

    _shift_engagement(world, person, params)
    if kind <= TUTORIAL:
        odd = params.odd_speed_engaged if person.engaged else params.odd_speed_disengaged
        roll = uniform(person.dice, _SPEED)
        person.move += SLOW if roll < odd else FAST if roll > 1.0 - odd else MEDIUM
    if not person.engaged and chance(person.dice, _GAZE, params.wandering_gaze):
        reaction.looking_away = True

    person.cheered = person.cheered * params.lingering + (kind == ENCOURAGEMENT)
    person.frustration = max(0.0, person.frustration * params.lingering - reaction.quality)
    reaction.leaves = person.frustration > person.patience
    person.own_answer = person.move


def learn(row: Record, person: Record, params: Record) -> None:
    # Otherwise a replaced learner would gain most by guessing wrongly to be given help.
    if person.learns and person.move == person.own_answer:
        person.level[row.world.skill] += 1
        _grade(person)


def _answer_seconds(person: Record, right: float, difficulty: int, params: Record) -> float:
    slowness = right + (1.0 - right) * params.wrong_slowness
    # The mean of these skewed times is about 1.4 medians.
    return VERDICT_SECONDS + 1.4 * person.pace * params.difficulty_slowness[difficulty] * slowness


def teach_knowingly(row: Record, params: Record, chosen: np.ndarray) -> None:
    """The problem and help that teach the most a second, once the learner is fit to work."""
    person, memory = row.people[0], row.robot.memory
    best_rate = 0.0
    chosen[0] = QUESTIONS - 1
    for question in range(QUESTIONS):
        skill, difficulty = question // DIFFICULTIES, question % DIFFICULTIES
        level = person.level[skill]
        if level == TOP_LEVEL:
            continue
        worth = person.points[level + 1] - person.points[level]
        unaided = _chance_to_learn(person, skill, difficulty, params)
        first = _chance_right(level, difficulty, QUESTION, params)
        later = _chance_right(level, difficulty, HINT, params)
        asking = ROBOT_SECONDS[QUESTION] + _answer_seconds(person, first, difficulty, params)
        retrying = _answer_seconds(person, later, difficulty, params)
        for kind in range(HINT, TUTORIAL + 1):
            aided = min(1.0, unaided * _teaching(person, level, kind, params))
            helps = (1.0 - first) * (1.0 + (1.0 - later) * (1.0 - aided))
            seconds = asking + helps * (ROBOT_SECONDS[kind] + retrying)
            rate = worth * (unaided + helps * aided) / seconds
            if rate > best_rate:
                best_rate = rate
                chosen[0] = question

    level = person.level[memory.skill]
    if memory.misses > 0 and level < TOP_LEVEL:
        # Help is worth giving if it teaches more than its seconds would on new problems.
        worth = person.points[level + 1] - person.points[level]
        unaided = _chance_to_learn(person, memory.skill, memory.difficulty, params)
        later = _chance_right(level, memory.difficulty, HINT, params)
        retrying = _answer_seconds(person, later, memory.difficulty, params)
        best_surplus = 0.0
        for kind in range(HINT, TUTORIAL + 1):
            aided = min(1.0, unaided * _teaching(person, level, kind, params))
            surplus = worth * aided - best_rate * (ROBOT_SECONDS[kind] + retrying)
            if surplus > best_surplus:
                best_surplus = surplus
                chosen[0] = SUPPORT_ACTION + kind

    upset = person.frustration + 2.0 * params.sting * person.sensitivity > person.patience
    if person.tiredness > person.endurance - 0.03:
        chosen[0] = SUPPORT_ACTION + BREAK
    elif upset or not person.engaged:
        chosen[0] = SUPPORT_ACTION + (ENCOURAGEMENT if _cheer(person) > 0.2 else BREAK)


def knowledge_tracing_learner() -> PersonModel:
    at_pomdp = paper("Ramachandran et al. 2019, as in the code of AT-POMDP")
    helps = "a hint, worked example, think-aloud and tutorial"
    return PersonModel(
        begin=arrive,
        react=study,
        settle=learn,
        oracle=teach_knowingly,
        state={
            "level": (int, (SKILLS,)),
            "prior_level": (int, (SKILLS,)),
            "points": (float, (TOP_LEVEL + 1,)),
            "engaged": bool,
            "learns": bool,
            "own_answer": int,
            "frustration": float,
            "cheered": float,
        },
        traits={
            "ability": Trait(
                "real",
                0.0,
                0.7,
                "Normal score of what is known of a new unit",
                assumed("ASSISTments students' accuracy has a deviation of 0.196"),
                cohorts={"children": -0.7},
            ),
            "quickness": Trait(
                "positive",
                1.0,
                0.4,
                "Multiplies the chance of learning",
                assumed("a mean of 1 keeps AT-POMDP's rate, which lies between the data sets'"),
                cohorts={"younger_adults": 0.3, "seniors": -0.6},
            ),
            "takes_to_help": Trait(
                "positive",
                [1.0] * 4,
                [0.4] * 4,
                f"Multiplies what {helps} teach, and how welcome each is",
            ),
            "forgetfulness": Trait(
                "share",
                0.2,
                0.4,
                "Chance that a skill loses a taught level in a week",
                cohorts={"younger_adults": -0.2, "seniors": 0.7},
            ),
            "distractibility": Trait(
                "positive",
                1.0,
                0.5,
                "Multiplies the chance of disengaging",
                cohorts={"children": 0.7, "seniors": -0.3},
            ),
            "sensitivity": Trait(
                "positive", 1.0, 0.3, "Multiplies the sting of a miss", cohorts={"children": 0.5}
            ),
            "likes_encouragement": Trait(
                "share", 0.6, 0.6, "How well fresh encouragement lands", cohorts={"children": 0.7}
            ),
            "patience": Trait(
                "positive",
                4.0,
                0.3,
                "Recent displeasure at which the learner gives up",
                cohorts={"children": -0.5, "seniors": 0.5},
            ),
        },
        correlations=[
            Correlation("ability", "quickness", 0.3),
            Correlation("sensitivity", "likes_encouragement", 0.3),
            Correlation("distractibility", "fatigue", 0.3),
        ],
        parameters={
            "familiarity": Parameter(
                [0.4, 0.15, 0.15, -0.25, -0.45], "Score that each skill adds", low=-10.0, high=10.0
            ),
            "unevenness": Parameter(0.65, "Deviation of that score from skill to skill"),
            "level_thresholds": Parameter(
                [-0.8, -0.1, 0.65],
                "Scores above which a skill starts at levels 1, 2 and 3",
                assumed("first answers on a skill are 59% right in GLOPs, 61% in ASSISTments"),
                low=-10.0,
                high=10.0,
            ),
            "first_try": Parameter(
                [0.25, 0.5, 0.8, 0.95],
                "Chance of a right first answer to a medium question, by level",
                at_pomdp,
                high=1.0,
            ),
            "later_try": Parameter(
                [0.15, 0.33, 0.6, 0.9], "The same after a miss", at_pomdp, high=1.0
            ),
            "difficulty_odds": Parameter(
                [4.0, 1.0, 0.25], "Multiplies those odds: easy, medium, hard", low=1e-3, high=1e3
            ),
            "help_odds": Parameter(1.5, "Multiplies them just after help", low=1e-3, high=1e3),
            "learning_chance": Parameter(
                0.02, "Chance of gaining a level from an unaided attempt", at_pomdp, high=1.0
            ),
            "help_learning": Parameter(
                [6.0, 7.5, 2.5, 9.9], f"Multiplies it after {helps}", at_pomdp
            ),
            "expertise_reversal": Parameter(
                [1.25, 1.0, 0.75], "Multiplies what examples and tutorials teach, at levels 0 to 2"
            ),
            "fit": Parameter(
                [0.0, 0.3, 1.6, 1.1, 0.4],
                "Multiplies learning, for a question from two steps too easy to two too hard",
                assumed("medium questions average 1 over the levels, which leaves AT-POMDP's rate"),
            ),
            "readiness": Parameter(
                [0.25, 0.6, 1.0, 1.0], "Multiplies it, by the level of the weakest prerequisite"
            ),
            "arrives_engaged": Parameter(
                0.9,
                "Chance of starting a visit engaged",
                assumed("about the long-run share, since accuracy is flat within a GLOP"),
                high=1.0,
            ),
            "disengaged_accuracy": Parameter(
                0.2, "Multiplies the chance of a right answer when disengaged", at_pomdp, high=1.0
            ),
            "disengaged_learning": Parameter(
                0.05, "Multiplies the chance of learning when disengaged", at_pomdp, high=1.0
            ),
            "disengaging": Parameter(
                [0.1, 0.05, 0.02, 0.01],
                "Chance of disengaging on a medium question, by level",
                at_pomdp,
                high=1.0,
            ),
            "boredom": Parameter(0.05, "The same on an easy one at the top level", high=1.0),
            "reengaging": Parameter(0.33, "Chance per step of re-engaging", at_pomdp, high=1.0),
            "think_aloud_pull": Parameter(2.6, "Multiplies it for a think-aloud", at_pomdp),
            "break_pull": Parameter(2.9, "Multiplies it for a break", at_pomdp),
            "encouragement_pull": Parameter(2.5, "The same for encouragement that fully lands"),
            "odd_speed_engaged": Parameter(
                0.05, "Chance of a fast answer, and of a slow one", at_pomdp, high=0.5
            ),
            "odd_speed_disengaged": Parameter(0.25, "The same when disengaged", at_pomdp, high=0.5),
            "wandering_gaze": Parameter(0.6, "Chance of looking away when disengaged", high=1.0),
            "study_effort": Parameter(
                0.3,
                "Effort of working on problems, where 1 is the shared model's ordinary effort",
                assumed("algebra students' accuracy does not fall in 50 minutes"),
            ),
            "pleasure": Parameter(0.3, "How good a sure success feels", high=1.0),
            "pride": Parameter(0.5, "What a success against all odds adds", high=1.0),
            "sting": Parameter(0.3, "How bad a miss feels; each further one adds half", high=1.0),
            "gratitude": Parameter(0.3, "What being helped adds", high=1.0),
            "interruption": Parameter(0.2, "Displeasure at a step with no problem in it", high=1.0),
            "lingering": Parameter(
                0.9, "Share of frustration, and of surfeit of praise, that lasts a step", high=1.0
            ),
        },
    )
