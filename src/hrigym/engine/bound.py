"""Copying and pickling for an interface that keeps shortcuts into its simulation."""

from typing import Any


class Bound:
    """A copied view or compiled call would point at the original, so `_bind` makes them anew."""

    _SHORTCUTS: tuple[str, ...] = ()

    def _bind(self) -> None:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in self._SHORTCUTS}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()
