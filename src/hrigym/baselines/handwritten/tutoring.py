"""A tutor who traces knowledge, asks just beyond it, and helps after every miss."""

import numpy as np

from hrigym.envs.tutoring.lesson import (
    DIFFICULTIES,
    ENCOURAGEMENT,
    EXAMPLE,
    HINT,
    NEEDS,
    SKILLS,
    SUPPORT_ACTION,
    TUTORIAL,
)
from hrigym.evaluation.agent import Agent, TaskInfo, Transition

# Rules of thumb by difficulty (rows) and level of knowledge (columns).
_RIGHT = np.array([[0.5, 0.7, 0.85, 0.9], [0.2, 0.45, 0.75, 0.9], [0.1, 0.2, 0.45, 0.75]])
_TEACHES = np.array([[1.0, 0.2, 0.0, 0.0], [0.8, 1.0, 0.2, 0.0], [0.3, 0.8, 1.0, 0.0]])
_READY = np.array([0.3, 0.6, 1.0, 1.0])
_LEARNING_UNAIDED, _LEARNING_HELPED = 0.02, 0.1
_HELPS = SUPPORT_ACTION + np.array([HINT, EXAMPLE, TUTORIAL])
_HELP_COSTS = np.array([0.0, 0.0, 0.15])
_USUAL_REACTION_TO_A_MISS = -0.3


class Tutor(Agent):
    """It heeds reactions only to tell which help is welcome even when the next try fails."""

    def begin(self, task: TaskInfo, seeds: np.ndarray) -> None:
        self._fields = task.observation_fields
        self._rows = np.arange(len(seeds))
        self._belief = np.full((len(seeds), SKILLS, len(_READY)), 1 / len(_READY))
        self._tried = np.zeros((len(seeds), len(_HELPS)))
        self._welcome = np.zeros((len(seeds), len(_HELPS)))

    def _read(self, observations: np.ndarray, name: str) -> np.ndarray:
        return observations[:, self._fields[name].start]

    def act(self, observations: np.ndarray, masks: np.ndarray | None) -> np.ndarray:
        arriving = self._read(observations, "time_left") == 1.0
        self._belief[arriving & (self._read(observations, "new_unit") > 0)] = 1 / len(_READY)

        footing = (self._belief * _READY).sum(axis=2)
        ready = np.where(NEEDS, footing[:, None, :], 1.0).min(axis=2)
        promise = (self._belief[:, :, None, :] * _TEACHES).sum(axis=3) * ready[:, :, None]
        action = promise.reshape(len(observations), SKILLS * DIFFICULTIES).argmax(axis=1)

        hope = self._welcome / (self._tried + 4) + 0.5 / np.sqrt(self._tried + 1) - _HELP_COSTS
        stuck = self._read(observations, "misses") > 0
        action = np.where(stuck, _HELPS[hope.argmax(axis=1)], action)
        answered = self._read(observations, "answer") != 0
        drifting = answered & (self._read(observations, "looking_away") > 0)
        return np.where(drifting, SUPPORT_ACTION + ENCOURAGEMENT, action)

    def learn(self, transition: Transition) -> None:
        seen = transition.next_observation
        answer = self._read(seen, "answer")[:, None]
        skill = seen[:, self._fields["skill"]].argmax(axis=1)
        difficulty = self._read(seen, "difficulty").astype(int) + 1
        belief = self._belief[self._rows, skill]
        belief *= 0.5 + answer * (_RIGHT[difficulty] - 0.5)
        belief /= belief.sum(axis=1, keepdims=True)
        given = transition.action[:, None] == _HELPS
        rate = np.where(given.any(axis=1, keepdims=True), _LEARNING_HELPED, _LEARNING_UNAIDED)
        rising = belief * rate * np.abs(answer) * _TEACHES[difficulty]
        self._belief[self._rows, skill] = belief - rising + np.roll(rising, 1, axis=1)

        face = self._read(seen, "smiles") - self._read(seen, "frowns")
        reaction = self._read(seen, "feedback") + 0.5 * face - _USUAL_REACTION_TO_A_MISS
        in_vain = given & (answer < 0)
        self._tried += in_vain
        self._welcome += in_vain * reaction[:, None]
