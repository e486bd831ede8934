"""The one loop in which an agent meets people."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from hrigym.engine import dice
from hrigym.engine.kernels import CHECK, CLOSE, OPEN, READY
from hrigym.engine.scenario import Scenario
from hrigym.engine.simulation import Simulation, bad_action
from hrigym.errors import InputError
from hrigym.evaluation.agent import Agent, TaskInfo, Transition, fresh_copy
from hrigym.evaluation.references import Oracle

BATCH_SIZE = 1024
CONTROL_LEVELS = 127
"""A continuous action is rounded to 1/127, so that it can be logged in a byte."""

_SUMMED = ("true_reward", "reward", "seconds")
_AGENT_SEEDS = dice.purpose("agent seeds")
_BATCH_BYTES = 2**23

Visits = dict[str, np.ndarray]
"""Arrays of people by visits: the sums in `_SUMMED`, `left`, and `metrics/NAME`."""


def describe(scenario: Scenario) -> TaskInfo:
    actions = scenario.task.actions
    return TaskInfo(
        scenario.name,
        scenario.observation_space(),
        actions.space(),
        scenario.observation_fields,
        tuple(actions.names),
        scenario.visits,
    )


class Meeting:
    """An agent with a batch of people, through all of their visits.

    `stand_in` is called after the robot has acted, and may replace what the people do.
    """

    def __init__(
        self,
        scenario: Scenario,
        agent: Agent,
        people: np.ndarray,
        seed: int,
        stand_in: Callable[[Simulation], None] | None = None,
    ) -> None:
        scenario.require_one_reward("An agent")
        self._stand_in = stand_in
        self.simulation = Simulation(scenario, len(people))
        self.simulation.reset(seed, people.tolist())
        self._people = people
        self._task = describe(scenario)
        if not agent.suits(self._task):
            raise InputError(f"{type(agent).__name__} does not suit the spaces of {scenario.name}.")
        self._agent = fresh_copy(agent)
        if type(self._agent) is Oracle:
            self._agent.simulation = self.simulation
        key = np.full(len(people), dice.seed_key(seed) ^ _AGENT_SEEDS)
        self._agent.begin(self._task, dice.fork(key, people))
        names = (*_SUMMED, "left", *(f"metrics/{name}" for name in scenario.task.metrics))
        self.visits: Visits = {name: np.zeros((len(people), scenario.visits)) for name in names}

    def _masks(self) -> np.ndarray | None:
        return self.simulation.masks.astype(bool) if self._task.discrete else None

    def _step(self, actions: Any) -> np.ndarray:
        simulation = self.simulation
        try:
            simulation.give(actions)
        except InputError as error:
            raise InputError(f"On {self._task.name}, the agent's action is bad. {error}") from None
        given = simulation.actions
        if not self._task.discrete:
            rounded = np.rint(given.clip(-1, 1) * CONTROL_LEVELS) / CONTROL_LEVELS
            np.copyto(given, rounded, where=np.isfinite(given))
        row = simulation.server(CHECK | (OPEN if self._stand_in else READY))()
        if row >= 0:
            step = simulation.rows["robot"]["step"][row] + 1
            raise InputError(
                f"On {self._task.name}, with person {self._people[row]}, at step {step}: "
                f"{bad_action(simulation.scenario, given[row])}"
            )
        if self._stand_in:
            self._stand_in(simulation)
            simulation.server(CLOSE)()
        if self._task.discrete:
            # A parked row's action is not checked, and learners index with it.
            return np.nan_to_num(given[:, 0]).clip(0, simulation.masks.shape[1] - 1).astype(int)
        return given.astype(np.float32)

    def steps(self) -> Iterator[int]:
        """Runs it. After each step, yields the number of visits that it finished."""
        simulation, agent = self.simulation, self._agent
        results = simulation.results
        visit = np.zeros(simulation.size, int)
        active = np.ones(simulation.size, bool)
        sums = {name: np.zeros(simulation.size) for name in _SUMMED}
        while active.any():
            observations = simulation.observations.copy()
            actions = self._step(agent.act(observations, self._masks()))
            terminated, truncated = results["terminated"] & active, results["truncated"] & active
            ended = np.flatnonzero(terminated | truncated)
            for name, total in sums.items():
                total += results[name]
                self.visits[name][ended, visit[ended]] = total[ended]
                total[ended] = 0.0
            agent.learn(
                Transition(
                    observations,
                    actions,
                    results["reward"].copy(),
                    simulation.observations.copy(),
                    self._masks(),
                    results["seconds"].copy(),
                    terminated,
                    truncated,
                    active.copy(),
                )
            )
            yield len(ended)
            if len(ended):
                self.visits["left"][ended, visit[ended]] = results["left"][ended]
                for name, values in simulation.metrics().items():
                    self.visits[f"metrics/{name}"][ended, visit[ended]] = values[ended]
                visit[ended] += 1
                active = visit < simulation.scenario.visits
                simulation.park(~active)
                simulation.restart_ended()


def meet(
    scenario: Scenario,
    agent: Agent,
    people: int,
    seed: int,
    batch_size: int = BATCH_SIZE,
    progress: Callable[[int], None] | None = None,
) -> Visits:
    """Every visit of people 0 to `people - 1`. `progress` is told of finished visits."""
    row_bytes = scenario.layout.row.itemsize + scenario.layout.observation.itemsize
    batch_size = min(batch_size, max(1, _BATCH_BYTES // row_bytes))
    batches = []
    for first in range(0, people, batch_size):
        meeting = Meeting(scenario, agent, np.arange(first, min(first + batch_size, people)), seed)
        for finished in meeting.steps():
            if finished and progress:
                progress(finished)
        batches.append(meeting.visits)
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
