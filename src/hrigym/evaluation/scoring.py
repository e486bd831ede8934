"""Scores one agent on one task."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from hrigym.engine.scenario import Scenario
from hrigym.envs.factory import make_scenario
from hrigym.envs.registry import Entry
from hrigym.errors import InputError
from hrigym.evaluation.agent import Agent
from hrigym.evaluation.anchors import frozen_anchors, measure_anchors
from hrigym.evaluation.results import Score
from hrigym.evaluation.rollout import meet
from hrigym.evaluation.statistics import score_people
from hrigym.evaluation.tracks import Track
from hrigym.user_models.population import Population

_REPEATS_ON_THE_SPOT = 4
# These change what the agent is given, and nothing about the people or the outcome.
_AGENTS_OWN_OPTIONS = ("observation", "reward")


@dataclass
class Trial:
    """A task, a track and its people, on which agents can be scored."""

    task: Entry
    track: Track
    people: int
    users: Population = field(default_factory=Population)
    split: str = "test"
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.scenario = self._scenario(self.options)
        if self.scenario.reward == "true":
            raise InputError("An agent under evaluation never gets the true reward.")

    def _scenario(self, options: Mapping[str, Any]) -> Scenario:
        return make_scenario(self.task, self.users, self.split, self.track.visits, **options)

    @cached_property
    def _rule_options(self) -> dict[str, Any]:
        return {k: v for k, v in self.options.items() if k not in _AGENTS_OWN_OPTIONS}

    @property
    def _has_frozen_anchors(self) -> bool:
        return (
            self.task.core
            and self.scenario.split == "test"
            and self.users == Population()
            and not self._rule_options
            and self.people <= self.track.people
        )

    @cached_property
    def _anchors(self) -> np.ndarray:
        if self._has_frozen_anchors:
            return frozen_anchors(self.task.versioned_name, self.track.visits)[:, : self.people]
        scenario = self._scenario(self._rule_options)
        return measure_anchors(scenario, self.people, _REPEATS_ON_THE_SPOT)

    def score(
        self,
        agent: Agent,
        name: str,
        seed: int,
        batch_size: int,
        progress: Callable[[int], None],
    ) -> Score:
        visits = meet(self.scenario, agent, self.people, seed, batch_size, progress)
        return Score(
            task=self.task.name,
            task_version=self.task.version,
            track=self.track.name,
            visits=self.track.visits,
            agent=name,
            **score_people(visits["true_reward"].mean(axis=1), self._anchors),
            outcome=visits["true_reward"].mean(),
            reward=visits["reward"].mean(),
            left_early=visits["left"].mean(),
            human_minutes=visits["seconds"].sum(axis=1).mean() / 60,
            people=self.people,
            seed=seed,
            standard=self._has_frozen_anchors and self.people == self.track.people,
            metrics={name: visits[f"metrics/{name}"].mean() for name in self.scenario.task.metrics},
        )
