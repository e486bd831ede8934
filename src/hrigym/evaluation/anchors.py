"""Each person's expected outcome under the random policy and under the oracle."""

import io
from pathlib import Path

import numpy as np

from hrigym.engine.scenario import Scenario
from hrigym.evaluation.references import Oracle, Random
from hrigym.evaluation.rollout import meet
from hrigym.files import write_atomically

FORMAT = 1
FROZEN_REPEATS = 16
_FIRST_SEED = 2**40  # far from any that a user types, so that an entry's luck is its own
_FOLDER = Path(__file__).with_name("frozen")


def measure_anchors(scenario: Scenario, people: int, repeats: int) -> np.ndarray:
    """Random's and the oracle's mean outcome per visit, in two rows with a column per person."""
    outcomes = [
        [
            meet(scenario, policy, people, _FIRST_SEED + repeat)["true_reward"].mean(axis=1)
            for repeat in range(repeats)
        ]
        for policy in (Random(), Oracle())
    ]
    return np.mean(outcomes, axis=1)


def frozen_anchors(versioned_name: str, visits: int) -> np.ndarray:
    with np.load(_FOLDER / f"{versioned_name}.npz") as stored:
        return stored[f"visits_{visits}"].astype(float)


def freeze_anchors(versioned_name: str, by_visits: dict[int, np.ndarray]) -> None:
    arrays = {
        f"visits_{visits}": anchors.astype(np.float32) for visits, anchors in by_visits.items()
    }
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, format=FORMAT, **arrays)
    write_atomically(_FOLDER / f"{versioned_name}.npz", content.getvalue())
