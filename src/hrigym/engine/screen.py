"""Shows rows of a simulation, as arrays or in a window. pygame loads on the first frame."""

import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from hrigym.engine.kernels import UNSTARTED
from hrigym.engine.records import to_plain
from hrigym.engine.simulation import Simulation
from hrigym.errors import match_name


@dataclass(frozen=True)
class Scene:
    """A copy of one row, for a task's `picture`."""

    name: str
    state: Mapping[str, Any]
    """The row as dicts: `world`, `people`, `robot` and so on."""
    result: Mapping[str, Any]
    settings: Mapping[str, Any]
    params: Any
    """The parameters, as attributes, just as kernels get them."""
    action_names: Sequence[str]
    truth: bool
    """Whether to draw what is hidden from the robot."""


class Screen:
    def __init__(self, simulation: Simulation, mode: str | None, truth: bool) -> None:
        self._simulation = simulation
        task = simulation.scenario.task
        modes = ["human", "rgb_array"] if task.picture else []
        self.mode = None if mode is None else match_name(mode, modes, "render mode")
        self.metadata = {"render_modes": modes, "render_fps": task.frames_per_second}
        self.truth = truth
        self._clock: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_clock": None}

    def frame(self, row: int = 0) -> np.ndarray:
        simulation = self._simulation
        if simulation.waits[row] == UNSTARTED:
            raise ResetNeeded("There is nothing to draw yet. Call reset() before render().")
        task = simulation.scenario.task
        scene = Scene(
            simulation.scenario.name,
            simulation.hidden_state(row),
            to_plain(simulation.results[row]),
            task.settings,
            simulation.scenario.params.copy().view(np.recarray)[0],
            task.actions.names,
            self.truth,
        )
        return pkgutil.resolve_name(str(task.picture))(scene)

    def render(self) -> np.ndarray | None:
        """The first row: returned in `rgb_array` mode, and shown in `human` mode."""
        if self.mode != "human":
            return self.frame() if self.mode else None
        import pygame

        frame = self.frame().swapaxes(0, 1)
        if self._clock is None or not pygame.display.get_init():
            pygame.display.init()  # never the mixer, which needs a sound device
            pygame.display.set_caption(f"hrigym: {self._simulation.scenario.name}")
            pygame.display.set_mode(frame.shape[:2])
            self._clock = pygame.time.Clock()
        window: Any = pygame.display.get_surface()
        window.blit(pygame.surfarray.make_surface(frame))
        pygame.event.pump()
        pygame.display.flip()
        self._clock.tick(self.metadata["render_fps"])
        return None

    def close(self) -> None:
        if self._clock is not None:
            import pygame

            pygame.display.quit()
            self._clock = None
