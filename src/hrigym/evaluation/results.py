"""What an evaluation gives, and its JSON file."""

import os
from pathlib import Path
from statistics import fmean
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from hrigym.errors import InputError
from hrigym.files import write_atomically


class Score(BaseModel):
    """One agent on one task and track. docs/scoring.md defines each field."""

    model_config = ConfigDict(frozen=True)

    task: str
    task_version: int
    track: str
    visits: int
    agent: str
    score: float
    low: float
    high: float
    worst_tenth: float
    outcome: float
    reward: float
    left_early: float
    human_minutes: float
    people: int
    seed: int
    standard: bool
    metrics: dict[str, float]


class Result(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    hrigym_version: str
    scores: list[Score]

    @property
    def score(self) -> float:
        """The plain mean over the tasks."""
        return fmean(row.score for row in self.scores)

    def __str__(self) -> str:
        return "\n".join(
            f"{row.agent} on {row.task}, {row.track}: {row.score:.3f} "
            f"[{row.low:.3f}, {row.high:.3f}]{'' if row.standard else ' (not standard)'}"
            for row in self.scores
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.model_dump_json(indent=2).encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            return cls.model_validate_json(Path(path).read_bytes())
        except (OSError, ValidationError) as error:
            raise InputError(f"Cannot read the result {path}: {error}") from None
