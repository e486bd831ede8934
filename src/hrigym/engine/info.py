"""The `info` of a step, in the single and the batched form."""

import struct
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from hrigym.engine.layout import RESULT_SCALARS
from hrigym.engine.simulation import Simulation

INFO_KEYS = ("true_reward", "feedback", "seconds", "new_person", "person", "left")

_FORMAT = "".join(np.dtype(kind).char for kind in RESULT_SCALARS.values())

Step = tuple[np.ndarray, Any, bool, bool, dict[str, Any]]


def info_columns(simulation: Simulation) -> dict[str, np.ndarray]:
    """Live views of each key's values over the rows."""
    columns = {key: simulation.results[key] for key in INFO_KEYS}
    if simulation.scenario.task.mask is not None:
        columns["action_mask"] = simulation.masks
    return columns


def step_reader(simulation: Simulation) -> Callable[[], Step]:
    """A function that reads the first row as Gymnasium's five values, all of them new objects."""
    # One unpack gives Python numbers in less time than NumPy takes to index one field.
    unpack = partial(struct.Struct(_FORMAT).unpack_from, simulation.results.view(np.uint8).data)
    observe = simulation.observations[0].copy
    mask = simulation.masks[0].copy if simulation.scenario.task.mask else None
    rewards = simulation.results["rewards"][0].copy
    vector = simulation.scenario.reward == "vector"

    def read() -> Step:
        reward, true_reward, feedback, seconds, person, terminated, truncated, new, left = unpack()
        info = {
            "true_reward": true_reward,
            "feedback": feedback,
            "seconds": seconds,
            "new_person": new,
            "person": person,
            "left": left,
        }
        if mask:
            info["action_mask"] = mask()
        return observe(), rewards() if vector else reward, terminated, truncated, info

    return read
