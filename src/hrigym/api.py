"""`evaluate` and `benchmark`, where names become tasks, tracks and agents."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any

from hrigym.baselines.catalogue import BUILT_IN, find_agent
from hrigym.envs.factory import make_scenario
from hrigym.envs.registry import Entry, find_task, task_names
from hrigym.errors import InputError, whole_number
from hrigym.evaluation.agent import Agent
from hrigym.evaluation.results import Result, Score
from hrigym.evaluation.rollout import BATCH_SIZE, describe
from hrigym.evaluation.scoring import Trial
from hrigym.evaluation.tracks import TRACKS, Track, find_track
from hrigym.evaluation.workers import Report, run_all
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


def _reporter(jobs: Sequence[Job], progress: Progress | None) -> Report:
    total, done = sum(trial.people * trial.track.visits for trial, _, _ in jobs), 0

    def report(running: str, finished: int) -> None:
        nonlocal done
        done += finished
        if progress:
            progress(running, done, total)

    return report


def _score(jobs: Sequence[Job], seed: int, batch_size: int, report: Report) -> list[Score]:
    scores = []
    for trial, name, agent in jobs:
        count = partial(report, f"{name} on {trial.task.name}")
        count(0)
        scores.append(trial.score(agent, name, seed, batch_size, count))
    return scores


def _result(scores: list[Score]) -> Result:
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
    batch_size: int = BATCH_SIZE,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Scores an agent on the named tasks, or on every core task that it suits.

    `agent` is an `Agent` or a `PersonAgent` (or its class), a function from observation to
    action, a Stable-Baselines3 model, or any text that `hrigym evaluate --agent` takes. Other
    `people`, `users`, `split` or task `options` give a score that is marked as not standard.
    """
    seed, batch_size = whole_number(seed, "seed", 0), whole_number(batch_size, "batch_size", 1)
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
    jobs = [(trial, name or found_name, found) for trial in suited]
    return _result(_score(jobs, seed, batch_size, _reporter(jobs, progress)))


def _benchmark_jobs(task: Entry, agents: Sequence[Any], tracks: Sequence[Track]) -> list[Job]:
    found = [find_agent(agent) for agent in agents]
    return [
        (trial, name, agent)
        for trial in (Trial(task, track, track.people) for track in tracks)
        for name, agent in found
        if agent.suits(describe(trial.scenario))
    ]


def _benchmark_task(
    task: Entry, report: Report, *, agents: Sequence[Any], tracks: Sequence[Track], seed: int
) -> list[Score]:
    return _score(_benchmark_jobs(task, agents, tracks), seed, BATCH_SIZE, report)


def benchmark(
    agents: Any = tuple(BUILT_IN),
    tasks: str | Iterable[str] | None = None,
    tracks: Iterable[str] = ("population", "personal"),
    *,
    seed: int = 0,
    workers: int = 1,
    progress: Progress | None = None,
) -> Result:
    """Scores each agent on each task that it suits, on each track.

    With several `workers`, tasks run in new processes, so the agents must be names or picklable.
    """
    seed, workers = whole_number(seed, "seed", 0), whole_number(workers, "workers", 1)
    agents = list(agents) if isinstance(agents, list | tuple) else [agents]
    names = [tracks] if isinstance(tracks, str) else tracks
    protocols = list(dict.fromkeys(map(find_track, names)))
    entries = _find_tasks(tasks)
    jobs = [job for task in entries for job in _benchmark_jobs(task, agents, protocols)]
    if not jobs:
        raise InputError("None of these agents suits any of these tasks.")
    work = partial(_benchmark_task, agents=agents, tracks=protocols, seed=seed)
    # The later tasks take longer, so starting with them keeps the workers evenly busy.
    by_task = run_all(work, entries[::-1], workers, _reporter(jobs, progress))[::-1]
    return _result([score for scores in by_task for score in scores])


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
