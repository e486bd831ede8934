"""Turns a person's number into their traits, through a Gaussian copula."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np

from hrigym.engine.dice import Key, fork, normal, purpose
from hrigym.engine.parameters import Correlation, Trait
from hrigym.engine.records import Record
from hrigym.errors import InputError, match_name

_REAL, _POSITIVE, _SHARE = range(3)
_KINDS = {"real": _REAL, "positive": _POSITIVE, "share": _SHARE}


def _location(kind: int, mean: float, spread: float) -> float:
    """Where z = 0 lies before the link, so that the trait's mean is `mean`."""
    if kind == _REAL:
        return mean
    if mean == 0.0:
        return -math.inf
    if kind == _POSITIVE:
        return math.log(mean) - spread**2 / 2
    return math.inf if mean == 1.0 else NormalDist().inv_cdf(mean) * math.hypot(1.0, spread)


def trait_table(
    traits: Mapping[str, Trait],
    correlations: Sequence[Correlation],
    values: Mapping[str, Any],
    cohort: str,
) -> dict[str, np.ndarray]:
    """The arrays that `draw_traits` reads, with one entry per component of a trait."""
    count = sum(np.size(trait.mean) for trait in traits.values())
    table = {
        "kind": np.zeros(count, np.int64),
        "location": np.zeros(count),
        "scale": np.zeros(count),
        "shared": np.zeros(count, np.int64),
        "purpose": np.zeros(count, np.uint64),
    }
    matrix = np.eye(count)
    place: dict[str, int] = {}
    index = 0
    for name, trait in traits.items():
        place[name] = start = index
        kind = _KINDS[trait.kind]
        for mean, spread in np.broadcast(values[name], values[f"{name}_spread"]):
            shift = spread * trait.cohorts.get(cohort, 0.0)
            table["kind"][index] = kind
            table["location"][index] = _location(kind, mean, spread) + shift
            table["scale"][index] = spread
            table["shared"][index] = trait.shared
            table["purpose"][index] = purpose(f"trait {name} {index - start}")
            index += 1
        if trait.correlation is not None:
            block = np.array(values[f"{name}_correlation"])
            if not (np.allclose(block, block.T) and np.allclose(np.diag(block), 1.0)):
                raise InputError(f"{name}_correlation must be symmetric with a diagonal of ones.")
            matrix[start:index, start:index] = block
    for pair in correlations:
        first, second = (place[match_name(n, place, "trait")] for n in (pair.first, pair.second))
        matrix[first, second] = matrix[second, first] = values[pair.name]
    try:
        # Lower triangular, so a trait never depends on those declared after it.
        table["mixing"] = np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        named = ", ".join(f"{pair.name} = {values[pair.name]:g}" for pair in correlations)
        raise InputError(f"No population can have these correlations at once: {named}.") from None
    table["first_mixed"] = np.array([np.flatnonzero(row)[0] for row in table["mixing"]], np.int64)
    return table


def draw_traits(values: np.ndarray, table: Record, identity: Key, slot: int) -> None:
    for i in range(len(values)):
        values[i] = normal(fork(identity, 0 if table.shared[i] else slot), table.purpose[i])
    # Last to first, since each needs the unmixed values before it.
    for i in range(len(values) - 1, -1, -1):
        z = 0.0
        for j in range(table.first_mixed[i], i + 1):
            z += table.mixing[i, j] * values[j]
        value = table.location[i] + table.scale[i] * z
        if table.kind[i] == _POSITIVE:
            value = math.exp(value)
        elif table.kind[i] == _SHARE:
            value = 0.5 * math.erfc(-value * math.sqrt(0.5))
        values[i] = value
