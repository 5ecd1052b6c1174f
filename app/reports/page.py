"""`report`: one HTML file about a run, finished or not, that works offline."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from plansmith.analysis.baselines import baseline_fitness
from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.records import Record
from plansmith.corpus.yaml_files import scalar
from plansmith.editing.reviewing import Review, review
from plansmith.files import Location
from plansmith.model import Model
from plansmith.planner.plan import Plan
from plansmith.reports import chart as report_chart
from plansmith.reports.chart import FitnessChart, chart
from plansmith.reports.orders import ConstraintRow, Order, constraint_rows, orders, type_counts, typical
from plansmith.reports.texts import ShownRecord, example
from plansmith.reports.tree import DrawnTree, trees
from plansmith.reports.wordings import Catalogue, catalogue
from plansmith.runs import layout
from plansmith.runs.run import Run
from plansmith.runs.store import Store, local_path

NAME = "report.html"
_SIGNATURE = b'<meta name="generator" content="Plansmith">'
# The page stays small, and quick to make, whatever the size of the corpus.
_EXAMPLES = 40
_COLUMNS = 14_000
_FIELDS = 24


class Figure(NamedTuple):
    """A number at the top of the page."""

    label: str
    value: str
    detail: str
    warning: bool = False


class ShownPlan(NamedTuple):
    """`plan.yaml` as it now stands."""

    plan: Plan
    edited: bool
    trees: Sequence[DrawnTree]
    counts: Mapping[str, int]
    """The number of records in which each type is said."""
    typical: Sequence[tuple[list[list[str]], int]]
    """What it does with common records, where the trees alone would not show that."""
    rejections: str
    """The items of its `reject`."""
    rare: frozenset[str]
    """The fields that are folded away, if there are many."""
    linked: bool
    """Whether any text speaks of more than one entity."""
    triples: bool


class Page(NamedTuple):
    """All that the template shows. A run that has no plan yet has only the first four."""

    name: str
    state: str
    settings: str
    figures: Sequence[Figure]
    advice: str = ""
    """What to do about a search that has not run its course."""
    plan: ShownPlan | None = None
    wordings: Catalogue = Catalogue((), {})
    fallbacks: Mapping[str, int] = {}
    """For each field, the sampled records in which it is said by its name."""
    fitness_note: str = ""
    charts: Sequence[FitnessChart] = ()
    rules: Sequence[ConstraintRow] = ()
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
        loader=jinja2.FunctionLoader(_resource),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    script = _resource("report.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    templates.globals.update(page=page, frame=report_chart)
    return templates.get_template(NAME).render(script=script, digest=digest)


def _resource(name: str) -> str:
    return files("plansmith.reports").joinpath(name).read_text("utf-8")


def _page(run: Run) -> Page:
    name = run.store.folder.resolve().name if run.store.folder else str(run.store)
    settings = f"Seed {run.job.seed} · {run.job.preset} search"
    history = run.history() if run.prepared else []
    if not history:
        return Page(name, "starting", settings, list(_corpus_figures(run.records(), len(run.schema))))
    model, corpus = Model(run, run.plan()), run.tagged()
    records = [tagged.record for tagged in corpus.records]
    found, wordings, reviewed = orders(model, records), catalogue(model, corpus), review(model)
    aligned = history[-1]["stage"] == "F_A"
    rules, baselines = constraint_rows(model, found), baseline_fitness(run, corpus) if aligned else {}
    state, advice = _state(run, history)
    return Page(
        name,
        state,
        f"{settings} · language {corpus.language}" + (f" · topic {corpus.topic}" if corpus.topic else ""),
        [
            *_corpus_figures(records, len(model.plan.types) + bool(corpus.topic)),
            _wordings_figure(wordings),
            _fallbacks_figure(reviewed),
            _constraints_figure(rules),
            *_search_figures(history[-1], baselines),
        ],
        advice,
        _shown_plan(model, found, wordings, any(m.linked for record in records for m in record.messages)),
        wordings,
        reviewed.fallbacks,
        _fitness_note(aligned, run.job.plugin),
        [drawn for drawn in _charts(history, baselines) if drawn],
        rules,
        *_examples(model, corpus),
    )


def _state(run: Run, history: Sequence[Mapping[str, Any]]) -> tuple[str, str]:
    if not run.status()["finished"]:
        return "running or stopped", "If the search was stopped, go on with `plansmith resume`."
    search, last = run.job.search, history[-1]["generation"]
    judged = "training" if history[-1]["held_back"] is None else "held_back"
    recent = {(entry["violations"], entry[judged]) for entry in history[-1 - search.patience :]}
    if search.generations is None and (last < search.patience or len(recent) > 1):
        return "ended by the cap", (
            f"The cap of {search.most_generations} generations ended the search before it stopped gaining. "
            f"Extend it with `plansmith resume RUN --generations {max(2 * last, 1)}`."
        )
    return "finished", ""


def _shown_plan(model: Model, found: Counter[Order], wordings: Catalogue, triples: bool) -> ShownPlan:
    plan, store = model.plan, model.run.store
    drawn, counts = trees(plan), type_counts(found)
    ranked = sorted((field.name for field in wordings.fields), key=lambda name: -counts[name])
    return ShownPlan(
        plan,
        store.read(layout.PLAN) != store.read(layout.LEARNED),
        drawn,
        counts,
        typical(found) if drawn[0].root.has_long_group else (),
        ", ".join(map(scalar, plan.rules.reject)),
        frozenset(ranked[_FIELDS:] if len(ranked) > 2 * _FIELDS else ()),
        any(len({fact.entity for fact in order}) > 1 for order in found),
        triples,
    )


def _corpus_figures(records: Sequence[Record], fields: int) -> Iterator[Figure]:
    yield Figure("Records", f"{len(records):,}", f"with {sum(len(r.texts) for r in records):,} texts")
    values = sum(len(m.slots) - m.linked for record in records for m in record.messages) / len(records)
    yield Figure("Fields", f"{fields:,}", f"{values:.1f} values a record")


def _wordings_figure(wordings: Catalogue) -> Figure:
    usable = [one for one in wordings.by_id.values() if not (one.by_name or one.rejected)]
    lacking = sum(field.lacks_wording for field in wordings.fields)
    detail = (
        f"{lacking:,} field{' has' if lacking == 1 else 's have'} none" if lacking else "for all that is said"
    )
    return Figure("Wordings", f"{len(usable):,}", detail, bool(lacking))


def _fallbacks_figure(reviewed: Review) -> Figure:
    detail = f"in {reviewed.sentences:,} sentences"
    return Figure("Fallbacks", f"{reviewed.by_name:,}", detail, bool(reviewed.by_name))


def _constraints_figure(rules: Sequence[ConstraintRow]) -> Figure:
    broken = sum(bool(rule.broken) for rule in rules)
    detail = f"the plan breaks {broken:,}" if broken else "all kept" if rules else "no order is fixed"
    return Figure("Constraints", f"{len(rules):,}", detail, bool(broken))


def _search_figures(last: Mapping[str, Any], baselines: Mapping[str, Any]) -> Iterator[Figure]:
    yield Figure("Generations", f"{last['generation']:,}", f"{last['evaluated']:,} plans scored")
    training = last["training"] if last["stage"] == "F_A" else None
    for label, part, fitness in (
        ("Training", "training", training),
        ("Held-back", "held_back", last["held_back"]),
    ):
        if fitness is not None:
            levels = _levels(baselines, part)
            rival = max(levels, key=levels.__getitem__, default=None)
            lead = f"{fitness - levels[rival]:+z.2f} vs {rival}" if rival else ""
            yield Figure(f"{label} fitness", f"{fitness:z,.2f}".replace("-", "−"), lead.replace("-", "−"))


def _fitness_note(aligned: bool, plugin: str | None) -> str:
    if not aligned:
        return "Texts are scored only for plans that keep every constraint, and none has so far."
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


def _examples(model: Model, corpus: TaggedCorpus) -> tuple[str, list[ShownRecord]]:
    """Records from all over the corpus, and a sentence about how they were chosen and written."""
    run = model.run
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
