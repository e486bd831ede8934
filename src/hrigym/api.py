"""`evaluate` and `benchmark`, where names become tasks, tracks and agents."""

from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from typing import Any

from hrigym.baselines.catalogue import BUILT_IN, find_agent
from hrigym.envs.factory import make_scenario
from hrigym.envs.registry import Entry, find_task, task_names
from hrigym.errors import InputError, whole_number
from hrigym.evaluation.agent import Agent
from hrigym.evaluation.results import Result
from hrigym.evaluation.rollout import describe
from hrigym.evaluation.scoring import Trial
from hrigym.evaluation.tracks import TRACKS, find_track
from hrigym.user_models.pipeline import PRESET_MEANINGS, PRESETS
from hrigym.user_models.population import Users, find_population

MIN_PEOPLE, MAX_PEOPLE = 16, 10**6

Progress = Callable[[str, int, int], None]
"""Is told what is running, the visits finished so far, and the visits in all."""

Job = tuple[Trial, str, Agent]


def _find_tasks(tasks: str | Iterable[str] | None) -> list[Entry]:
    if tasks is None:
        tasks = task_names(core_only=True)
    found = dict.fromkeys(map(find_task, [tasks] if isinstance(tasks, str) else tasks))
    if not found:
        raise InputError("Name at least one task.")
    return list(found)


def _run(jobs: Sequence[Job], seed: int, batch_size: int, progress: Progress | None) -> Result:
    seed = whole_number(seed, "seed", 0)
    batch_size = whole_number(batch_size, "batch_size", 1)
    total = sum(trial.people * trial.track.visits for trial, _, _ in jobs)
    done, label = 0, ""

    def count(finished: int) -> None:
        nonlocal done
        done += finished
        if progress:
            progress(label, done, total)

    scores = []
    for trial, name, agent in jobs:
        label = f"{name} on {trial.task.name}"
        count(0)
        scores.append(trial.score(agent, name, seed, batch_size, count))
    return Result(hrigym_version=version("hrigym"), scores=scores)


def evaluate(
    agent: Any,
    tasks: str | Iterable[str] | None = None,
    track: str = "population",
    *,
    visits: int | None = None,
    seed: int = 0,
    people: int | None = None,
    users: Users = "realistic",
    split: str = "test",
    name: str | None = None,
    batch_size: int = 1024,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Scores an agent on the named tasks, or on every core task that it suits.

    `agent` is an `Agent` or a `PersonAgent` (or its class), a function from observation to
    action, a Stable-Baselines3 model, or any text that `hrigym evaluate --agent` takes. Other
    `people`, `users`, `split` or task `options` give a score that is marked as not standard.
    """
    found_name, found = find_agent(agent)
    protocol = find_track(track, visits)
    count = protocol.people if people is None else people
    count = whole_number(count, "people", MIN_PEOPLE, MAX_PEOPLE)
    population = find_population(users)
    trials = [
        Trial(task, protocol, count, population, split, options) for task in _find_tasks(tasks)
    ]
    suited = [trial for trial in trials if found.suits(describe(trial.scenario))]
    if not suited or (tasks is not None and len(suited) < len(trials)):
        others = ", ".join(trial.task.name for trial in trials if trial not in suited)
        raise InputError(f"{found_name} does not suit the observations or actions of {others}.")
    return _run(
        [(trial, name or found_name, found) for trial in suited], seed, batch_size, progress
    )


def benchmark(
    agents: Iterable[Any] = tuple(BUILT_IN),
    tasks: str | Iterable[str] | None = None,
    tracks: Iterable[str] = ("population", "personal"),
    *,
    seed: int = 0,
    progress: Progress | None = None,
) -> Result:
    """Scores each agent on each task that it suits, on each track."""
    found = [find_agent(agent) for agent in agents]
    protocols = dict.fromkeys(map(find_track, tracks))
    trials = [
        Trial(task, track, track.people) for task in _find_tasks(tasks) for track in protocols
    ]
    jobs = [
        (trial, name, agent)
        for trial in trials
        for name, agent in found
        if agent.suits(describe(trial.scenario))
    ]
    if not jobs:
        raise InputError("None of these agents suits any of these tasks.")
    return _run(jobs, seed, 1024, progress)


def catalogue() -> list[dict[str, str]]:
    """The `kind`, `name` and `about` of each task, agent, track and preset."""
    tasks = {name: describe(make_scenario(name)) for name in task_names()}
    rows = [
        ("task", name, f"{find_task(name).id}, with actions in {task.action_space}")
        for name, task in tasks.items()
    ]
    for name, agent in BUILT_IN.items():
        suited = ", ".join(task.name for task in tasks.values() if agent().suits(task))
        rows.append(("agent", name, f"{agent.__doc__} Suits {suited}."))
    rows += [("track", t.name, f"{t.people:,} people, visits={t.visits}") for t in TRACKS]
    rows += [("preset", name, PRESET_MEANINGS[name]) for name in PRESETS]
    return [dict(zip(("kind", "name", "about"), row, strict=True)) for row in rows]
