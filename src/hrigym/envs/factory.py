"""Makes each kind of environment from a task's name and keyword options."""

import inspect
import pkgutil
from functools import partial
from typing import TYPE_CHECKING, Any

from gymnasium.vector import AutoresetMode

from hrigym.engine.multi_agent import AEC, Parallel
from hrigym.engine.observer import Observer
from hrigym.engine.scenario import Scenario
from hrigym.engine.single import Env
from hrigym.engine.vector import NativeVectorEnv
from hrigym.envs.registry import find_task, task_names
from hrigym.errors import InputError, match_name, require_extra
from hrigym.user_models.pipeline import STAGES
from hrigym.user_models.population import Users, find_population

if TYPE_CHECKING:
    from hrigym.engine.sb3 import NativeVecEnv

_COMMON_OPTIONS = ("users", "split", "visits", "reward", "render_mode")


def make_scenario(
    task: Any,
    users: Users = "realistic",
    split: str = "train",
    visits: int = 1,
    reward: str = "default",
    max_episode_steps: int | None = None,
    **options: Any,
) -> Scenario:
    entry = find_task(task)
    build = pkgutil.resolve_name(entry.build) if isinstance(entry.build, str) else entry.build
    population = find_population(users)
    own_options = inspect.signature(build).parameters
    for option in options.keys() - own_options.keys():
        if option in population.values:
            raise InputError(f"Set {option} in users=Population.preset(..., {option}=...).")
        meant = match_name(option, [*_COMMON_OPTIONS, *own_options], f"{entry.name} option")
        raise InputError(f"Spell the option {option!r} as {meant!r}.")
    values = dict(population.values)
    for name, task_values in population.tasks.items():
        if match_name(name, [*task_names(), entry.name], "task in the population") == entry.name:
            values |= task_values
    return Scenario(
        name=entry.name,
        build_task=partial(build, **options),
        effects=STAGES,
        added_effects=population.effects,
        values=values,
        cohort=population.cohort,
        split=split,
        visits=visits,
        reward=reward,
        cut_off=None if max_episode_steps == -1 else max_episode_steps,  # Gymnasium's "no limit"
    )


def single_env(task: Any, render_mode: str | None = None, **options: Any) -> Env:
    return Env(make_scenario(task, **options), render_mode)


def vector_env(
    task: Any,
    num_envs: int = 1,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    threads: int = 1,
    render_mode: str | None = None,
    **options: Any,
) -> NativeVectorEnv:
    scenario = make_scenario(task, **options)
    return NativeVectorEnv(scenario, num_envs, autoreset_mode, threads, render_mode)


def make_sb3_vec(
    task: str,
    n_envs: int = 1,
    seed: int | None = None,
    threads: int = 1,
    render_mode: str | None = None,
    **options: Any,
) -> "NativeVecEnv":
    """A native Stable-Baselines3 `VecEnv`. It takes the options of `gym.make`."""
    require_extra("stable_baselines3", "train")
    from hrigym.engine.sb3 import NativeVecEnv

    return NativeVecEnv(make_scenario(task, **options), n_envs, seed, threads, render_mode)


def parallel_env(
    task: Any, max_cycles: int | None = None, render_mode: str | None = None, **options: Any
) -> Parallel:
    """A PettingZoo `ParallelEnv`. `max_cycles` counts the robot's actions."""
    return Parallel(make_scenario(task, **{"max_episode_steps": max_cycles} | options), render_mode)


def aec_env(
    task: Any, max_cycles: int | None = None, render_mode: str | None = None, **options: Any
) -> AEC:
    """A PettingZoo `AECEnv`. `max_cycles` counts the robot's actions."""
    return AEC(make_scenario(task, **{"max_episode_steps": max_cycles} | options), render_mode)


def make_observer(task: str, **options: Any) -> Observer:
    """Builds a task's observations, masks and rewards from percepts alone."""
    return Observer(make_scenario(task, **options))
