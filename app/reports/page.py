"""`report`: one HTML file about a run, finished or not, that works offline."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from plansmith.analysis.baselines import baseline_fitness
from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.records import Record
from plansmith.files import Location
from plansmith.model import Model
from plansmith.planner.plan import Plan
from plansmith.reports import chart as report_chart
from plansmith.reports.chart import FitnessChart, chart
from plansmith.reports.texts import ShownRecord, example
from plansmith.reports.tree import DrawnTree, trees
from plansmith.runs import layout
from plansmith.runs.run import Run
from plansmith.runs.store import Store, local_path

NAME = "report.html"
_SIGNATURE = b'<meta name="generator" content="Plansmith">'
# The page stays small, and quick to make, whatever the size of the corpus.
_EXAMPLES = 40
_COLUMNS = 14_000
_RULES = 200
_SMALL_PLAN = 24


class ConstraintRow(NamedTuple):
    """A constraint, as "`first` `relation` `then`"."""

    first: Sequence[str]
    relation: str
    then: Sequence[str] = ()
    own: bool = False
    """Whether the user stated it."""


class Page(NamedTuple):
    """All that the template shows. A run that has no plan yet has only the first five."""

    name: str
    state: str
    finished: bool
    settings: str
    figures: Sequence[tuple[str, str, str]]
    """Each with its label, its value and a word of explanation."""
    trees: Sequence[DrawnTree] = ()
    small: bool = False
    edited: bool = False
    fitness_note: str = ""
    unsaid: Sequence[str] = ()
    patterns: Mapping[str, str] = {}
    charts: Sequence[FitnessChart] = ()
    rules: Sequence[ConstraintRow] = ()
    more_rules: int = 0
    sample: str = ""
    examples: Sequence[ShownRecord] = ()


def report(run: Location, out: Location | None = None) -> Path:
    """Write a run's report, by default into its folder. Only an earlier report is ever replaced.

    >>> report("runs/towns").name
    'report.html'
    """
    opened = Run(run)
    if out is not None and "://" in str(out):
        raise PlansmithError(f"{out}: a report is written to a local file")
    path = local_path(opened.store.folder or "." if out is None else out)
    if path.is_dir():
        path /= NAME
    folder = Store(path.parent)
    if folder.exists(path.name) and (old := folder.read(path.name)) and _SIGNATURE not in old[:500]:
        raise PlansmithError(f"{path}: this file is not a report, so it is kept; give another --out")
    folder.write(path.name, render(_page(opened)).encode())
    return path


def render(page: Page) -> str:
    """The page as HTML, with all that came from users' files escaped."""
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(
            lambda name: files("plansmith.reports").joinpath(name).read_text("utf-8")
        ),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return templates.get_template(NAME).render(page=page, frame=report_chart)


def _page(run: Run) -> Page:
    name = run.store.folder.resolve().name if run.store.folder else str(run.store)
    settings = f"Seed {run.job.seed} · {run.job.preset} search"
    history = run.history() if run.prepared else []
    if not history:
        return Page(name, "starting", False, settings, list(_corpus_figures(run, run.records())))
    status, plan, corpus = run.status(), run.plan(), run.tagged()
    aligned = history[-1]["stage"] == "F_A"
    rules, baselines = list(_rules(run)), baseline_fitness(run, corpus) if aligned else {}
    sample, examples = _examples(run, plan, corpus)
    return Page(
        name,
        "finished" if status["finished"] else "running or stopped",
        status["finished"],
        f"{settings} · language {corpus.language}" + (f" · topic {corpus.topic}" if corpus.topic else ""),
        [
            *_corpus_figures(run, [tagged.record for tagged in corpus.records]),
            *_search_figures(history[-1], baselines, len(rules)),
        ],
        trees(plan),
        plan.starts[-1] <= _SMALL_PLAN,
        run.store.read(layout.PLAN) != run.store.read(layout.LEARNED),
        _fitness_note(aligned, run.job.plugin),
        plan.unsaid,
        {label: own[0].text for label, own in plan.rules.patterns.items() if own},
        [drawn for drawn in _charts(history, baselines) if drawn],
        rules[:_RULES],
        len(rules[_RULES:]),
        sample,
        examples,
    )


def _corpus_figures(run: Run, records: Sequence[Record]) -> Iterator[tuple[str, str, str]]:
    yield "Records", f"{len(records):,}", f"with {sum(len(record.texts) for record in records):,} texts"
    messages = sum(len(record.messages) for record in records) / len(records)
    yield "Message types", f"{len(run.schema):,}", f"{messages:.1f} messages a record"


def _search_figures(
    last: Mapping[str, Any], baselines: Mapping[str, Any], rules: int
) -> Iterator[tuple[str, str, str]]:
    yield "Generations", f"{last['generation']:,}", f"{last['evaluated']:,} planners scored"
    yield (
        "Constraints",
        f"{rules:,}",
        f"{last['violations']:,} violations" if last["violations"] else "all kept",
    )
    training = last["training"] if last["stage"] == "F_A" else None
    for label, part, fitness in (
        ("Training", "training", training),
        ("Held-back", "held_back", last["held_back"]),
    ):
        if fitness is not None:
            levels = _levels(baselines, part)
            rival = max(levels, key=levels.__getitem__, default=None)
            lead = f"{fitness - levels[rival]:+z.2f} vs {rival}" if rival else ""
            yield f"{label} fitness", f"{fitness:z,.2f}".replace("-", "−"), lead.replace("-", "−")


def _fitness_note(aligned: bool, plugin: str | None) -> str:
    if not aligned:
        return "Texts are scored only for planners that keep every constraint, and none has so far."
    baselines = "Baselines would need the job's plug-in." if plugin else "Dashed lines need no search."
    return f"How well regenerated texts match the corpus, in bits. Higher is better. {baselines}"


def _levels(baselines: Mapping[str, Any], part: str) -> dict[str, float]:
    return {name: scores[part] for name, scores in baselines.items() if scores.get(part) is not None}


def _charts(
    history: Sequence[Mapping[str, Any]], baselines: Mapping[str, Any]
) -> Iterator[FitnessChart | None]:
    def curve(key: str, entries: Sequence[Mapping[str, Any]]) -> list[tuple[int, float]]:
        return [(entry["generation"], entry[key]) for entry in entries if entry[key] is not None]

    last = history[-1]["generation"]
    aligned = [entry for entry in history if entry["stage"] == "F_A"]
    training = {"best": curve("best", aligned), "mean": curve("mean", aligned)}
    yield chart("Training records", training, _levels(baselines, "training"), last)
    held_back = {"best": curve("held_back", history)}
    yield chart("Held-back records", held_back, _levels(baselines, "held_back"), last)
    if any(entry["violations"] for entry in history):
        title = "Violated constraints: fewer is better"
        yield chart(title, {"best": curve("violations", history)}, {}, last, whole=True)


def _rules(run: Run) -> Iterator[ConstraintRow]:
    hard = run.job.constraints
    yield from (ConstraintRow(first, "before", then, True) for first, then in hard.steps())
    yield from (ConstraintRow(types, "together", own=True) for types in hard.together)
    if hard.never:
        yield ConstraintRow(hard.never, "never said", own=True)
    yield from (ConstraintRow(first, "before", then) for first, then in run.constraints())


def _examples(run: Run, plan: Plan, corpus: TaggedCorpus) -> tuple[str, list[ShownRecord]]:
    """Records from all over the corpus, and a sentence about how they were chosen and written."""
    model = Model(run, plan)
    written = [number for number, tagged in enumerate(corpus.records) if tagged.texts]
    information = run.information(corpus)
    examples, columns = [], 0
    for number in _spread(written):
        tagged = corpus.records[number]
        examples.append(example(tagged, model.write(tagged.record), information, corpus.language))
        columns += len(examples[-1].columns)
        if columns > _COLUMNS:
            break
    chosen = "Each training record" if len(examples) == len(written) else f"{len(examples)} training records"
    how = "as `generate` writes them"
    if run.job.plugin:
        how = "written by the built-in realizer, since a report never runs the job's plug-in"
    return f"{chosen}, {how}.", examples


def _spread(numbers: list[int]) -> list[int]:
    """Some of the numbers, in an order of which every beginning is spread evenly: by the golden section."""
    if len(numbers) <= _EXAMPLES:
        return numbers
    places = (int((0.5 + step * 0.6180339887) % 1 * len(numbers)) for step in range(_EXAMPLES))
    return [numbers[place] for place in dict.fromkeys(places)]
