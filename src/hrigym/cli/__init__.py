"""The `hrigym` command. Each command imports what it needs itself, so that help comes quickly."""

import ast
import inspect
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from hrigym.errors import InputError
from hrigym.files import check_writable

app = typer.Typer(
    help="A reinforcement-learning benchmark for human-robot interaction.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

_AGENT_HELP = "A built-in name, module:attribute, or a saved Stable-Baselines3 model."
Tasks = Annotated[
    list[str] | None, typer.Option("--task", help="A task; repeat for more. Default: all.")
]
Seed = Annotated[int, typer.Option(help="Sets the luck. The people stay the same.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON list of rows.")]
Users = Annotated[str, typer.Option(help="A preset or a population's TOML file.")]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", help="A task's option, such as board=4,6; repeat for more."),
]
Imports = Annotated[
    list[str] | None,
    typer.Option("--import", help="A module that registers your own tasks or effects."),
]


def _import_all(modules: list[str] | None) -> None:
    from hrigym.baselines.catalogue import import_from_working_folder

    with redirect_stdout(sys.stderr):
        for module in modules or ():
            import_from_working_folder(module)


def _task_options(pairs: list[str] | None, receiver: Callable[..., Any]) -> dict[str, Any]:
    options = {}
    for pair in pairs or ():
        name, equals, text = (part.strip() for part in pair.partition("="))
        if not equals or name in {"task", "visits", *inspect.signature(receiver).parameters}:
            raise InputError(f"--option takes NAME=VALUE for a task's own option, not {pair!r}.")
        try:
            options[name] = ast.literal_eval(text)
        except (ValueError, SyntaxError):
            options[name] = text
    return options


@app.command()
def benchmark(
    agents: Annotated[
        list[str] | None, typer.Option("--agent", help=f"{_AGENT_HELP} Repeat for more.")
    ] = None,
    tasks: Tasks = None,
    tracks: Annotated[
        list[str] | None, typer.Option("--track", help="A track; repeat for more. Default: all.")
    ] = None,
    seed: Seed = 0,
    output: Annotated[
        Path, typer.Option("-o", "--output", help="Where to save the plot: .png, .svg or .pdf.")
    ] = Path("hrigym-benchmark.png"),
    workers: Annotated[int, typer.Option(help="Processes. They change no score.")] = 2,
    imports: Imports = None,
    as_json: Json = False,
) -> None:
    """Score the quick baselines on all tasks, print a table and save a plot."""
    from hrigym import api
    from hrigym.cli import output as show
    from hrigym.evaluation.plots import check_plot_path, save_score_plot

    check_plot_path(output)
    _import_all(imports)
    chosen = {name: value for name, value in (("agents", agents), ("tracks", tracks)) if value}
    with show.progress_bar() as progress:
        result = api.benchmark(tasks=tasks, seed=seed, workers=workers, progress=progress, **chosen)
    show.scores(result.scores, as_json)
    save_score_plot(result.scores, output)
    show.note(f"Saved the plot to {output}")


@app.command()
def evaluate(
    agent: Annotated[str, typer.Option(help=_AGENT_HELP)],
    tasks: Tasks = None,
    track: Annotated[str, typer.Option(help="population or personal.")] = "population",
    visits: Annotated[
        int | None, typer.Option(help="On the personal track: 1, 10 (the default) or 100.")
    ] = None,
    seed: Seed = 0,
    people: Annotated[int | None, typer.Option(help="Fewer people, for a quick look.")] = None,
    users: Users = "realistic",
    split: Annotated[str, typer.Option(help="Use train while you tune an agent.")] = "test",
    options: Options = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="Where to save the result, as JSON.")
    ] = None,
    imports: Imports = None,
    as_json: Json = False,
) -> None:
    """Score one agent."""
    from hrigym import api
    from hrigym.cli import output as show

    if output:
        check_writable(output)
    _import_all(imports)
    with show.progress_bar() as progress:
        result = api.evaluate(
            agent,
            tasks,
            track,
            visits=visits,
            seed=seed,
            people=people,
            users=users,
            split=split,
            progress=progress,
            **_task_options(options, api.evaluate),
        )
    show.scores(result.scores, as_json)
    if output:
        result.save(output)
        show.note(f"Saved the result to {output}")


@app.command()
def play(
    task: Annotated[str, typer.Argument(help="The task's name.")],
    role: Annotated[str, typer.Option("--as", help="spectator, robot or person.")] = "spectator",
    agent: Annotated[str, typer.Option(help=_AGENT_HELP)] = "handwritten",
    person: Annotated[int, typer.Option(help="The number of a train person.")] = 0,
    visits: Annotated[int, typer.Option(help="Episodes with that person.")] = 1,
    seed: Seed = 0,
    users: Users = "realistic",
    options: Options = None,
    truth: Annotated[bool, typer.Option(help="Show what is hidden from the robot.")] = False,
    window: Annotated[bool, typer.Option(help="Open a window, if there is a display.")] = True,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="A GIF to save.")] = None,
    imports: Imports = None,
    as_json: Json = False,
) -> None:
    """Watch an agent, be the robot, or be the person who gives feedback."""
    from hrigym.cli import output as show
    from hrigym.play import play

    _import_all(imports)
    with redirect_stdout(sys.stderr):
        totals = play(
            task,
            agent,
            role,
            person=person,
            seed=seed,
            users=users,
            show_truth=truth,
            window=window,
            gif=output,
            visits=visits,
            **_task_options(options, play),
        )
    show.totals(totals, as_json)
    if output:
        show.note(f"Saved the GIF to {output}")


@app.command("list")
def list_names(imports: Imports = None, as_json: Json = False) -> None:
    """List the tasks, agents, tracks and presets."""
    from hrigym import api
    from hrigym.cli import output as show

    _import_all(imports)
    show.names(api.catalogue(), as_json)


@app.command()
def fit(
    data: Annotated[Path, typer.Option(help="A folder that holds jester/ratings.csv.gz.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The population to write.")],
) -> None:
    """Fit JokeTelling's tastes to Jester ratings, and write a population for users=."""
    from hrigym.calibration.jester import fit_jester
    from hrigym.cli import output as show
    from hrigym.user_models.population import Population

    check_writable(output)
    fitted = fit_jester(data)
    Population(tasks={"JokeTelling": fitted["parameters"]}).save(output)
    show.note(f"Fitted {fitted['raters']:,} raters. Saved the population to {output}")


def main() -> None:
    try:
        app(prog_name="hrigym")
    except (InputError, ModuleNotFoundError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
