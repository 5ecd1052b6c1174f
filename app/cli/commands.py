"""The command line. Each command imports its own work, so that `--help` and `generate` start quickly."""

import sys
from enum import StrEnum
from typing import Annotated, Any

import typer

import plansmith
from plansmith.cli import editing_commands, flags
from plansmith.cli import job_commands as jobs_cli
from plansmith.cli.flags import READING, SEARCHING, TAGGING, argument, option, with_settings

app = typer.Typer(
    help="Learns to write reports from records and example texts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
_UNUSED_PATTERNS = "The plug-in writes every sentence, so the plan's `patterns` are not used."


class Format(StrEnum):
    text = "text"
    json = "json"
    csv = "csv"


class Demo(StrEnum):
    briefings = "briefings"
    shops = "shops"


def _version(wanted: bool) -> None:
    if wanted:
        print(f"plansmith {plansmith.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_version)] = False,
) -> None:
    pass


@app.command()
def demo(
    name: Annotated[
        Demo, argument("NAME", "Default: briefings. shops shows learned conditions.")
    ] = Demo.briefings,
    out: Annotated[str | None, option("Default: a new folder under runs/.", "RUN")] = None,
) -> None:
    """Learn from simulated texts, and write new ones."""
    from plansmith.demo.running import run_demo

    run_demo(name, out)


@app.command()
@with_settings(TAGGING, READING)
def inspect(corpus: flags.Corpus, job: flags.JobFile = None, **settings: Any) -> None:
    """Show how the files are read and tagged."""
    from plansmith.views.terminal import display

    display(plansmith.inspect(corpus, job, **settings))


@app.command()
@with_settings(SEARCHING, {"cluster": flags.Cluster}, TAGGING, READING)
def learn(
    corpus: flags.Corpus,
    out: Annotated[str, typer.Option("--out", metavar="RUN", help="A new folder or URL for the run.")],
    job: flags.JobFile = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run if it exists.")] = False,
    sweep: flags.Sweep = None,
    **settings: Any,
) -> None:
    """Learn a plan and a realizer from records and their texts."""
    from plansmith.views.run_summary import conclude
    from plansmith.views.terminal import watching

    with watching() as listeners:
        model = plansmith.learn(
            corpus, out, job, resume=resume, sweep=flags.swept(sweep), **listeners, **settings
        )
    conclude(model)


@app.command()
def resume(
    run: flags.Run,
    generations: flags.Generations = None,
    cluster: flags.Cluster = None,
    workers: flags.Workers = None,
    min_workers: flags.MinWorkers = None,
    plugin: flags.Plugin = None,
    job: Annotated[str | None, option("The run's job file; changed settings are refused.", "FILE")] = None,
) -> None:
    """Go on with a stopped run, or extend a finished one."""
    from plansmith.views.run_summary import conclude
    from plansmith.views.terminal import watching

    machines: dict[str, Any] = {"cluster": cluster, "workers": workers, "min_workers": min_workers}
    with watching() as listeners:
        model = plansmith.resume(run, job, generations=generations, plugin=plugin, **machines, **listeners)
    conclude(model)


@app.command()
@with_settings(READING)
def generate(
    run: flags.Run,
    source: flags.Input = "-",
    json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
    format: Annotated[Format | None, option("json is JSON Lines with each sentence's facts.")] = None,
    plan: flags.PlanFile = None,
    max_messages: flags.MaxMessages = None,
    everything: flags.Everything = False,
    vary: flags.Vary = False,
    strict: flags.Strict = False,
    plugin: flags.Plugin = None,
    workers: Annotated[
        int | None, option("Processes for a large input. Default: all cores.", "N", min=1)
    ] = None,
    **settings: Any,
) -> None:
    """Write a text for each record."""
    from plansmith.cli.streaming import Output, write_all
    from plansmith.views.terminal import complain, say

    if json and format not in (None, Format.json):
        raise typer.BadParameter(f"--json and --format {format} contradict each other")
    if vary and plugin:
        raise typer.BadParameter("a plug-in writes every sentence itself, so --vary cannot go with --plugin")
    model = plansmith.load(run, plan, plugin)
    if source == "-" and sys.stdin.isatty():
        say("Reading records from standard input; Ctrl-D ends it.")
    if model.run.settings["plugin"] and not plugin:
        say("The run was learned with a plug-in. Without --plugin, the built-in realizer writes.")
    if plugin and model.plan.rules.patterns:
        say(_UNUSED_PATTERNS)
    output = Output(sys.stdout.buffer, "json" if json else (format or Format.text).value, complain, say)
    reading = model.run.reading(**settings)
    if write_all(model, source, reading, output, max_messages, workers, everything, vary, strict):
        raise typer.Exit(1)


@app.command()
@with_settings(READING)
def evaluate(
    run: flags.Run,
    corpus: flags.Corpus,
    plan: flags.PlanFile = None,
    plugin: flags.Plugin = None,
    json: flags.Json = False,
    **settings: Any,
) -> None:
    """Score a plan against human texts, beside baselines."""
    from plansmith.runs.run import Run
    from plansmith.views.terminal import display, say

    if plugin and Run(run).plan(plan).rules.patterns:
        say(_UNUSED_PATTERNS)
    evaluation = plansmith.evaluate(run, corpus, plan=plan, plugin=plugin, **settings)
    if json:
        print(evaluation.model_dump_json())
    else:
        display(evaluation)


@app.command()
def show(run: flags.Run) -> None:
    """Show a run's plan, constraints and progress."""
    from plansmith.views.output_formats import printable
    from plansmith.views.run_summary import summary

    print(printable(summary(run)))


@app.command()
def report(
    run: flags.Run,
    out: Annotated[str | None, option("Default: report.html in the run.", "FILE")] = None,
) -> None:
    """Write one HTML file about a run."""
    print(plansmith.report(run, out))


@app.command()
def realize(
    source: Annotated[str, argument("SOURCE", "A run, or a tagged treebank's file or folder.")],
    bag: Annotated[list[str], argument("TAG=FILLER", "A triple is SUBJECT|PREDICATE|OBJECT.")],
    best: Annotated[int, option("How many candidates to show. Default: 5.", "N")] = 5,
    ordered: Annotated[bool, typer.Option("--ordered", help="Say the tags in the order given.")] = False,
    exhaustive: Annotated[bool, typer.Option("--exhaustive", help="Search without pruning.")] = False,
    partial: Annotated[bool, typer.Option("--partial", help="Let a sentence leave tags out.")] = False,
    nearest: Annotated[int | None, option("Select only the N nearest instances; 0 for all.", "N")] = None,
) -> None:
    """Rank the sentences for one bag of tags."""
    from plansmith.analysis.realizing import parse_bag, ranking
    from plansmith.views.output_formats import printable

    candidates = plansmith.realize(
        source,
        parse_bag(bag),
        best=best,
        ordered=ordered,
        exhaustive=exhaustive,
        partial=partial,
        nearest=nearest,
    )
    if not candidates:
        hint = "" if partial else " Try --partial, or fewer tags."
        raise plansmith.PlansmithError(f"the grammar has no one sentence for these tags.{hint}")
    print(printable("\n".join(ranking(candidates))))


@app.command()
def distance(
    first: Annotated[str, argument("PLAN", "A plan file or a run.")],
    second: Annotated[str, argument("OTHER", "Another.")],
) -> None:
    """Measure how far two plans are apart."""
    print(f"{plansmith.distance(first, second):.4f}")


app.add_typer(editing_commands.app)
app.add_typer(jobs_cli.app, name="job")
