"""The `hrigym` command. Each command imports what it needs itself, so that help comes quickly."""

import sys
from pathlib import Path
from typing import Annotated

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
Imports = Annotated[
    list[str] | None,
    typer.Option("--import", help="A module that registers your own tasks or effects."),
]


def _import_all(modules: list[str] | None) -> None:
    from hrigym.baselines.catalogue import import_from_working_folder

    for module in modules or ():
        import_from_working_folder(module)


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
        result = api.benchmark(tasks=tasks, seed=seed, progress=progress, **chosen)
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
        )
    show.scores(result.scores, as_json)
    if output:
        result.save(output)
        show.note(f"Saved the result to {output}")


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
