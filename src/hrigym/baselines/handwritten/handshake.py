"""A greeter who waves people in, and offers a hand to those who reach out, come close or linger."""

import numpy as np

from hrigym.envs.handshake import FARTHEST, FASTEST, LONGEST_GAZE
from hrigym.envs.handshake.crowd import LOOK, OFFER, REACH, WAIT, WAVE
from hrigym.evaluation.agent import Agent, TaskInfo, Transition

_CLOSE_METRES = 1.0
_GAZE_STEPS = 4
_PRIOR_WAVES = 10.0
_TOLERATED_COMPLAINTS = 0.1


class Greeter(Agent):
    """It stops waving in a venue where waves draw frowns and blame."""

    def begin(self, task: TaskInfo, seeds: np.ndarray) -> None:
        self._fields = task.observation_fields
        self._waves = np.zeros(len(seeds))
        self._complaints = np.zeros(len(seeds))

    def _read(self, observations: np.ndarray) -> dict[str, np.ndarray]:
        return {name: observations[:, place] for name, place in self._fields.items()}

    def act(self, observations: np.ndarray, masks: np.ndarray | None) -> np.ndarray:
        people = self._read(observations)
        first = {name: values[:, 0] for name, values in people.items()}
        metres, speed = first["distance"] * FARTHEST, first["speed"] * FASTEST
        near = (first["seen"] > 0) & (metres <= REACH)
        facing, standing = first["facing"] > 0, near & (speed < 0.3)
        at_ease = (metres < _CLOSE_METRES) | (first["gazed"] * LONGEST_GAZE >= _GAZE_STEPS)
        inviting = facing & at_ease & (speed < 1.2) & (first["offered"] == 0)
        offer = near & ((first["hand_out"] > 0) | inviting)
        coming = ((people["closing"] > 0) & (people["facing"] == 0)).any(axis=1)
        tolerated = self._complaints < _TOLERATED_COMPLAINTS * (self._waves + _PRIOR_WAVES)
        wave = coming & tolerated & (people["last_action"][:, WAVE] == 0)
        return np.select([offer, standing, wave, facing], [OFFER, LOOK, WAVE, LOOK], WAIT)

    def learn(self, transition: Transition) -> None:
        before, after = self._read(transition.observation), self._read(transition.next_observation)
        waved = transition.action == WAVE
        # Reactions come late, so the step after a wave counts too.
        recent = waved | (before["last_action"][:, WAVE] > 0)
        self._waves += waved
        self._complaints += recent * ((after["frowns"] > 0) | (after["feedback"] < 0))[:, 0]
