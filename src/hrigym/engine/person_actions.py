"""A person's whole action, their move and their feedback, as one value of a Gymnasium space."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from hrigym.engine.records import Record
from hrigym.engine.spaces import Choices, Controls
from hrigym.errors import InputError, match_name, whole_number

_SOCIAL = {
    "feedback": range(-1, 2),
    "face": range(-1, 3),
    "rating": range(5),
    "looking_away": range(2),
    "leaves": range(2),
}
SILENCE = dict.fromkeys(_SOCIAL, 0)


class PersonActions:
    """With discrete moves an action is one index. With continuous moves it is a box: the move's
    controls, then the five social parts, which are rounded."""

    def __init__(self, moves: Choices | Controls | None) -> None:
        self._controls = len(moves.names) if isinstance(moves, Controls) else 0
        self._ranges = dict(_SOCIAL)
        if isinstance(moves, Choices):
            self._ranges["move"] = range(len(moves.names))
        self._count = math.prod(len(values) for values in self._ranges.values())
        self._low = [-1] * self._controls + [values[0] for values in _SOCIAL.values()]
        self._high = [1] * self._controls + [values[-1] for values in _SOCIAL.values()]

    def space(self) -> spaces.Space[Any]:
        if self._controls:
            return spaces.Box(np.array(self._low, np.float32), np.array(self._high, np.float32))
        return spaces.Discrete(self._count)

    def encode(self, **parts: Any) -> Any:
        """The action with these parts. The others are 0."""
        move = parts.pop("move", np.zeros(self._controls)) if self._controls else None
        given = {match_name(name, self._ranges, "part of an action"): parts[name] for name in parts}
        values = [
            whole_number(given.get(name, 0) * 1, name, allowed[0], allowed[-1])
            for name, allowed in self._ranges.items()
        ]
        if move is not None:
            return np.array([*move, *values], np.float32)
        index = 0
        for value, allowed in reversed(list(zip(values, self._ranges.values(), strict=True))):
            # Modulo, so that action 0 is a person who does nothing.
            index = index * len(allowed) + value % len(allowed)
        return index

    def decode(self, action: Any) -> dict[str, Any]:
        if self._controls:
            array = np.asarray(action)
            numbers = array.shape == (len(self._low),) and array.dtype.kind in "iuf"
            if not (numbers and np.isfinite(array).all()):
                raise InputError(
                    f"A person's action must be {len(self._low)} finite numbers, not {action!r}."
                )
            array = array.clip(self._low, self._high)
            social = [round(value) for value in array[self._controls :].tolist()]
            return dict(zip(_SOCIAL, social, strict=True), move=array[: self._controls])
        if isinstance(action, np.ndarray) and action.ndim == 0:
            action = action.item()
        index = whole_number(action, "A person's action", 0, self._count - 1)
        parts = {}
        for name, allowed in self._ranges.items():
            index, digit = divmod(index, len(allowed))
            parts[name] = digit if digit in allowed else digit - len(allowed)
        return parts

    def read(self, person: Record) -> Any:
        parts = {name: int(person["reaction"][name]) for name in _SOCIAL}
        if self._controls or "move" in self._ranges:
            parts["move"] = person["move"]
        return self.encode(**parts)

    @staticmethod
    def write(person: Record, parts: dict[str, Any]) -> None:
        reaction = person["reaction"]
        for name, value in parts.items():
            (person if name == "move" else reaction)[name] = value
