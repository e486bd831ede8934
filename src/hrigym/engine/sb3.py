"""The native Stable-Baselines3 vector environment. Importing it loads torch."""

import secrets
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import gymnasium as gym
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from hrigym.engine.info import info_columns
from hrigym.engine.scenario import Scenario
from hrigym.engine.screen import Screen
from hrigym.engine.simulation import Simulation, reset_option
from hrigym.errors import whole_number


class NativeVecEnv(VecEnv):
    """Its rows have the attributes and the read-only methods of the Gymnasium environment."""

    def __init__(
        self,
        scenario: Scenario,
        n_envs: int,
        seed: int | None = None,
        threads: int = 1,
        render_mode: str | None = None,
        show_truth: bool = False,
    ) -> None:
        scenario.require_one_reward("Stable-Baselines3")
        self.simulation = simulation = Simulation(scenario, n_envs, threads)
        self.screen = Screen(simulation, render_mode, show_truth)
        action_space, observation_space = (
            scenario.task.actions.space(),
            scenario.observation_space(),
        )
        self._shared_attributes = {
            "render_mode": self.screen.mode,
            "metadata": self.screen.metadata,
            "action_space": action_space,
            "observation_space": observation_space,
            "action_names": tuple(scenario.task.actions.names),
            "observation_fields": scenario.observation_fields,
            "spec": None,
        }
        self._row_attributes: dict[tuple[str, int], Any] = {}
        super().__init__(simulation.size, observation_space, action_space)
        self._returns = np.zeros(self.num_envs)
        self._started = time.time()
        self._next_seed: int | None = None
        if seed is not None:
            self.seed(seed)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """One seed for the whole batch: seed + row would share most rows between two runs."""
        self._next_seed = secrets.randbits(32) if seed is None else whole_number(seed, "seed", 0)
        return [self._next_seed] * self.num_envs

    def _infos(self, rows: Any = slice(None)) -> list[dict[str, Any]]:
        columns = info_columns(self.simulation)
        masks = columns.pop("action_mask", None)
        infos = [
            {
                "true_reward": true_reward,
                "feedback": feedback,
                "seconds": seconds,
                "new_person": new_person,
                "person": person,
                "left": left,
            }
            for true_reward, feedback, seconds, new_person, person, left in zip(
                *(column[rows].tolist() for column in columns.values()), strict=True
            )
        ]
        if masks is not None:
            for info, mask in zip(infos, masks[rows].copy(), strict=True):
                info["action_mask"] = mask
        return infos

    def reset(self) -> np.ndarray:
        people = [reset_option(options, "person") for options in self._options]
        self.simulation.reset(self._next_seed, people)
        self._next_seed = None
        self._reset_options()
        self._returns[:] = 0.0
        self.reset_infos = self._infos()
        return self.simulation.observations.copy()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        simulation, results = self.simulation, self.simulation.results
        simulation.step(self._actions)
        rewards = results["reward"].astype(np.float32)
        self._returns += results["reward"]
        dones = results["terminated"] | results["truncated"]
        infos = self._infos()
        for info in infos:
            info["TimeLimit.truncated"] = False
        ended = np.flatnonzero(dones)
        if len(ended):
            elapsed = time.time() - self._started
            for row, observation, terminated, total, steps in zip(
                ended.tolist(),
                simulation.observations[ended],
                results["terminated"][ended].tolist(),
                self._returns[ended].tolist(),
                simulation.rows["robot"]["step"][ended].tolist(),
                strict=True,
            ):
                infos[row]["terminal_observation"] = observation
                infos[row]["TimeLimit.truncated"] = not terminated
                infos[row]["episode"] = {"r": total, "l": steps, "t": elapsed}
            self._returns[ended] = 0.0
            simulation.restart_ended()
            for row, info in zip(ended.tolist(), self._infos(ended), strict=True):
                self.reset_infos[row] = info
        return simulation.observations.copy(), rewards, dones, infos

    def close(self) -> None:
        self.simulation.close()
        self.screen.close()

    def get_images(self) -> list[np.ndarray | None]:
        return [self.screen.frame(row) for row in range(self.num_envs)]

    def _render(self, row: int) -> np.ndarray | None:
        if self.screen.mode == "rgb_array":
            return self.screen.frame(row)
        return self.screen.render() if row == 0 else None  # one window, for the first row

    def _methods(self) -> dict[str, Callable[[int], Any]]:
        simulation = self.simulation
        # Both serve the whole batch, so one call of `env_method` runs each once.
        metrics, oracle_actions = cache(simulation.metrics), cache(simulation.oracle_actions)
        return {
            "action_masks": lambda row: simulation.masks[row].astype(bool),
            "render": self._render,
            "metrics": lambda row: {k: float(v[row]) for k, v in metrics().items()},
            "oracle_action": lambda row: oracle_actions()[row],
            "percepts": simulation.percepts,
            "hidden_state": simulation.hidden_state,
        }

    def _rows(self, indices: VecEnvIndices) -> list[int]:
        return [range(self.num_envs)[index] for index in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return self._attributes(attr_name, indices, lambda row: self._methods()[attr_name](row))

    def _attributes(self, attr_name: str, indices: VecEnvIndices, method: Any) -> list[Any]:
        is_method = attr_name in self._methods()

        def of(row: int) -> Any:
            if (attr_name, row) in self._row_attributes:
                return self._row_attributes[attr_name, row]
            if attr_name in self._shared_attributes:
                return self._shared_attributes[attr_name]
            if not is_method:
                raise AttributeError(f"Row {row} has no attribute {attr_name!r}.")
            return lambda: method(row)

        return [of(row) for row in self._rows(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._row_attributes |= {(attr_name, row): value for row in self._rows(indices)}

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> list[Any]:
        methods = self._attributes(method_name, indices, self._methods().get(method_name))
        return [method(*method_args, **method_kwargs) for method in methods]

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        # Each ending carries the `episode` entry that Monitor would add.
        return [wrapper_class is Monitor for _ in self._rows(indices)]
