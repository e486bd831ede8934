"""The plot of scores."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from hrigym.errors import match_name
from hrigym.evaluation.results import Score
from hrigym.files import check_writable, write_atomically

_FORMATS = (".png", ".svg", ".pdf")
_COLOURS = {"population": "#0072B2", "personal": "#E69F00"}
_COLUMNS = 3


def check_plot_path(path: Path) -> None:
    match_name(path.suffix, _FORMATS, "kind of plot")
    check_writable(path)


def save_score_plot(scores: Sequence[Score], path: Path) -> None:
    """A panel for each task, with a bar and its 95% interval for each agent and track."""
    tasks = list(dict.fromkeys(row.task for row in scores))
    tracks = list(dict.fromkeys(row.track for row in scores))
    most_agents = len({row.agent for row in scores})
    columns, rows = min(len(tasks), _COLUMNS), -(-len(tasks) // _COLUMNS)
    size = (1.5 + 4 * columns, 0.6 + rows * (1 + 0.38 * most_agents))
    figure = Figure(figsize=size, layout="constrained")
    height = 0.8 / len(tracks)
    bars = {}
    for index, task in enumerate(tasks):
        axes = figure.add_subplot(rows, columns, index + 1)
        shown = [row for row in scores if row.task == task]
        agents = list(dict.fromkeys(row.agent for row in shown))
        for row in shown:
            place = agents.index(row.agent) - 0.4 + height * (tracks.index(row.track) + 0.5)
            label = f"{row.track} ({row.visits} visit{'s' * (row.visits > 1)})"
            bars[label] = axes.barh(place, row.score, height, color=_COLOURS[row.track])
            axes.plot([row.low, row.high], [place, place], color="black", linewidth=1.2)
        for anchor in (0, 1):
            axes.axvline(anchor, color="grey", linewidth=0.8, linestyle=":")
        axes.use_sticky_edges = False
        axes.set_yticks(range(len(agents)), agents, parse_math=False)
        axes.set_ylim(most_agents - 0.4, -0.6)
        axes.set_title(task, parse_math=False)
        axes.set_xlabel("score (0 = random, 1 = oracle)")
        axes.spines[["top", "right"]].set_visible(False)
    handles: Any = bars.values()
    figure.legend(handles, bars, loc="outside lower center", ncols=2, frameon=False)
    content = io.BytesIO()
    figure.savefig(content, format=path.suffix[1:].lower(), dpi=130)
    write_atomically(path, content.getvalue())
