"""The arguments and options that several commands share."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer

from plansmith.corpus.languages import LANGUAGES


def option(help: str, metavar: str | None = None, **more: Any) -> Any:
    return typer.Option(help=help, metavar=metavar, show_default=False, **more)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


Run = Annotated[str, argument("RUN", "A run folder, or its s3:// or gs:// URL.")]
Corpus = Annotated[list[str], argument("CORPUS", "Files or folders of records with their texts.")]
JobFile = Annotated[str | None, option("A TOML file of settings. Flags override it.", "FILE")]
PlanFile = Annotated[str | None, option("Use this plan in place of the run's plan.yaml.", "FILE")]
Plugin = Annotated[str | None, option("Your own realizer: module:function or file.py:function.", "NAME")]
Generations = Annotated[int | None, option("Exactly N in all. Default: while it gains, at most 20.", "N")]
Cluster = Annotated[str | None, option("Search on Ray: local, auto or HOST:PORT.", "ADDRESS")]
Workers = Annotated[int | None, option("The most cores or actors to use. Default: all.", "N")]
MinWorkers = Annotated[int | None, option("The actors that a job keeps on a shared cluster.", "N")]
Topic = Annotated[str | None, option("The field that names what a record is about; '' for none.", "FIELD")]
Language = Annotated[str | None, option(f"The language of the texts: {', '.join(LANGUAGES)}.", "CODE")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Input = Annotated[str, argument("INPUT", "A file or folder of records; - is standard input.")]
MaxMessages = Annotated[int | None, option("A shorter text: the N most mentioned facts.", "N", min=1)]
Everything = Annotated[bool, typer.Option("--all", help="Say the facts that the plan leaves out too.")]
Vary = Annotated[bool, typer.Option("--vary", help="Draw among the true wordings, seeded by the record.")]
Strict = Annotated[
    bool, typer.Option("--strict", help="Hold back records with a fallback, a new field or an extreme value.")
]
Sweep = Annotated[
    list[str] | None,
    option("A run for each value, as in seed=1..4 or population=100,200. Repeatable.", "NAME=A,B"),
]

SEARCHING: dict[str, Any] = {
    "seed": Annotated[int | None, option("The seed of the search. Default: 0.", "N")],
    "generations": Generations,
    "population": Annotated[int | None, option("The number of planners.", "N")],
    "preset": Annotated[str | None, option("'paper' is the search of Duboue and McKeown.", "NAME")],
    "start_plan": Annotated[str | None, option("Start the search from this plan.", "FILE")],
    "keep": Annotated[str | None, option("Keep that run's plan, edits and unrefuted wordings.", "RUN")],
    "background": Annotated[str | None, option("A larger text to take word frequencies from.", "FILE")],
    "textless": Annotated[list[str] | None, option("More records, without texts, for F_C.", "FILE")],
    "plugin": Plugin,
    "workers": Workers,
    "min_workers": MinWorkers,
}
TAGGING: dict[str, Any] = {"topic": Topic, "language": Language}
READING: dict[str, Any] = {
    "text_column": Annotated[str | None, option("The column that holds the texts.", "NAME")],
    "id_column": Annotated[str | None, option("The column that identifies a record. Default: id.", "NAME")],
    "ignore": Annotated[list[str] | None, option("A column to leave out. Repeatable.", "NAME")],
    "lists": Annotated[list[str] | None, option("A column whose cells hold lists. Repeatable.", "NAME")],
    "encoding": Annotated[str | None, option("Such as cp1252 or utf-16. Default: utf-8.", "NAME")],
    "delimiter": Annotated[str | None, option("What separates the cells of a CSV file.", "CHAR")],
    "decimal": Annotated[str | None, option("The decimal mark in tables: point or comma.", "MARK")],
    "dates": Annotated[str | None, option("How tables order 03/04/2024: dmy, mdy or keep.", "ORDER")],
    "sheet": Annotated[str | None, option("The sheet of an xlsx workbook.", "NAME")],
    "header_row": Annotated[int | None, option("The row of a table that names its columns.", "N")],
}


def swept(options: list[str] | None) -> dict[str, Iterable[Any]]:
    """The values of each `--sweep`. They stay text, which the settings' own model reads and checks."""
    sweep: dict[str, Iterable[Any]] = {}
    for text in options or ():
        name, _, values = (part.strip() for part in text.partition("="))
        if not (name and values) or name in sweep:
            raise typer.BadParameter(f"--sweep {text}: give each setting once, as in seed=1,2,3 or seed=1..3")
        ends = re.fullmatch(r"(\d{1,19})\.\.(\d{1,19})", values)
        sweep[name] = (
            range(int(ends[1]), int(ends[2]) + 1) if ends else [v.strip() for v in values.split(",")]
        )
    return sweep


def with_settings(*groups: dict[str, Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command an option for each setting. Its `**settings` gets those that were given."""
    options = {name: kind for group in groups for name, kind in group.items()}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            command(**{k: v for k, v in given.items() if k not in options or v not in (None, [])})

        own = list(inspect.signature(command).parameters.values())[:-1]
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in options.items()
        ]
        run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
        return run

    return decorate
