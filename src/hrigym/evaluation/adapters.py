"""Turns one-person agents, plain functions and Stable-Baselines3 models into `Agent`s."""

import copy
import inspect
from typing import Any

import numpy as np

from hrigym.errors import InputError
from hrigym.evaluation.agent import Agent, TaskInfo, Transition


class _OnePerPerson(Agent):
    def __init__(self, original: Any) -> None:
        self._original = original

    def __deepcopy__(self, memo: dict[int, Any]) -> "_OnePerPerson":
        return _OnePerPerson(self._original)  # `begin` copies it

    def begin(self, task: TaskInfo, seeds: np.ndarray) -> None:
        self._agents = [copy.deepcopy(self._original) for _ in seeds]
        self._acts = [getattr(agent, "act", agent) for agent in self._agents]
        is_agent = hasattr(self._original, "act")
        self._takes_mask = is_agent and len(inspect.signature(self._acts[0]).parameters) > 1
        self._learns = is_agent and hasattr(self._original, "learn")
        self._active = list(range(len(seeds)))
        self._actions: Any = [np.zeros(task.action_space.shape or (), np.int64)] * len(seeds)
        if hasattr(self._original, "begin"):
            # 32 bits, which every library takes as a seed.
            for agent, seed in zip(self._agents, (seeds >> np.uint64(32)).tolist(), strict=True):
                agent.begin(task, seed)

    def act(self, observations: np.ndarray, masks: np.ndarray | None) -> np.ndarray:
        for row in self._active:
            if self._takes_mask:
                action = self._acts[row](observations[row], None if masks is None else masks[row])
            else:
                action = self._acts[row](observations[row])
            # The agent may reuse its array for the next person.
            self._actions[row] = action.copy() if isinstance(action, np.ndarray) else action
        return self._actions

    def learn(self, transition: Transition) -> None:
        self._active = np.flatnonzero(transition.active).tolist()
        if self._learns:
            columns = [
                [None] * len(self._agents) if c is None else c.tolist() if c.ndim == 1 else c
                for c in transition
            ]
            for row in self._active:
                self._agents[row].learn(Transition(*(column[row] for column in columns)))


class _Model(Agent):
    """Acts deterministically, as SB3's `evaluate_policy` does."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._takes_masks = "action_masks" in inspect.signature(model.predict).parameters

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Model":
        return _Model(self._model)  # predicting changes no weights

    def suits(self, task: TaskInfo) -> bool:
        return all(
            getattr(self._model, space, None) in (None, getattr(task, space))
            for space in ("observation_space", "action_space")
        )

    def begin(self, task: TaskInfo, seeds: np.ndarray) -> None:
        normaliser = getattr(self._model, "get_vec_normalize_env", lambda: None)()
        self._normalise = normaliser.normalize_obs if normaliser else np.asarray
        self._state = None
        self._starts = np.ones(len(seeds), bool)

    def act(self, observations: np.ndarray, masks: np.ndarray | None) -> np.ndarray:
        actions, self._state = self._model.predict(
            self._normalise(observations),
            state=self._state,
            episode_start=self._starts,
            deterministic=True,
            **({"action_masks": masks} if self._takes_masks else {}),
        )
        return actions

    def learn(self, transition: Transition) -> None:
        self._starts = transition.terminated | transition.truncated


def adapt(agent: Any) -> Agent:
    if inspect.isclass(agent):
        try:
            inspect.signature(agent).bind()
        except TypeError as error:
            raise InputError(
                f"{agent.__name__} cannot be made without arguments ({error}). Give an instance."
            ) from None
        if inspect.isabstract(agent):
            raise InputError(f"{agent.__name__} needs an `act` method.")
        agent = agent()
    if isinstance(agent, Agent):
        return agent
    if not hasattr(agent, "act") and hasattr(agent, "predict"):
        return _Model(agent)
    if hasattr(agent, "act") or callable(agent):
        return _OnePerPerson(agent)
    raise InputError(
        "An agent is a function from observation to action, an object or class with an `act` "
        f"method, or a Stable-Baselines3 model, not {agent!r}."
    )
