"""All that comes before the search: tagging, the realizer, the constraints and the fitness's problem."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from plansmith.corpus.annotations import TaggedCorpus, TaggedRecord
from plansmith.corpus.compiled import is_compiled
from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.facts.ranges import Seen, find_ranges
from plansmith.corpus.shards import meanwhile
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.editing.keeping import keep
from plansmith.evolution.start import Start, prepare, with_choices
from plansmith.fitness.constraints.hard import HardConstraints
from plansmith.fitness.problem import Problem, build_problem
from plansmith.planner.execution import execute
from plansmith.planner.loading import load_plan
from plansmith.planner.rules import Vocabulary
from plansmith.realizer.induction.pipeline import Induced, induce
from plansmith.realizer.learned import Edits
from plansmith.realizer.realizer import Realizer
from plansmith.runs import inputs as run_inputs
from plansmith.runs import layout, recording
from plansmith.runs.inputs import Inputs
from plansmith.runs.kept import Kept
from plansmith.runs.run import Run
from plansmith.settings import Job
from plansmith.training.progress import Notify

_SECONDS_A_FACT = 2e-5
"""Roughly what the survey takes for each fact of each text."""


class Prepared(NamedTuple):
    """What a search is made from."""

    corpus: TaggedCorpus
    start: Start
    problem: Problem


def prepare_search(run: Run, job: Job, inputs: Inputs | None, notify: Notify) -> Prepared:
    """Learn what the run does not hold yet, and save it there. Give `inputs` if they are at hand."""
    if not is_compiled(execute):
        notify(
            "This first run compiles the kernels for your CPU, in about half a minute. Later ones reuse them."
        )
    if run.prepared:
        corpus = run.tagged()
        inputs = inputs or run_inputs.stored(run, [tagged.record for tagged in corpus.records])
        whole = _with_textless(corpus, inputs)
        corpus.domain.hold(record for record, _ in whole.records)
        start = _start(run, job, whole, inputs)
        folds, tables = run.folds(start.plan), Tables(facts for facts, _ in corpus.with_facts())
    else:
        inputs = inputs or run_inputs.stored(run)
        texts = sum(len(record.texts) for record in inputs.records)
        notify(f"Tagging {texts:,} texts about {len(inputs.records):,} records")
        items = Kept.from_json(inputs.kept).background.domain.items if inputs.kept else None
        corpus = tag_corpus(inputs.records, job.topic, job.language, items)
        whole = _with_textless(corpus, inputs)
        tables = Tables(facts for facts, _ in corpus.with_facts())
        survey = partial(_survey, run, job, corpus, inputs, tables)
        # A mistake in the user's plan or constraints must not wait for the wordings.
        checked = inputs.start_plan or job.constraints != HardConstraints()
        facts = sum(len(record.messages) * len(record.texts) for record in inputs.records)
        with meanwhile(survey, 0 if checked else _SECONDS_A_FACT * facts) as surveyed:
            notify("Learning the wordings")
            background, learned, costs = induce(corpus, tables, job.realizer)
            start, types, seen, packed = surveyed()
        background = replace(background, types=types, seen=seen)
        if inputs.kept:
            notify("Checking the kept wordings against the texts")
            fresh = Induced(background, learned, costs)
            background, learned, costs = keep(run, inputs.kept, corpus, fresh, start.plan)
        plain = Edits.none(corpus.domain)
        realizer, folds = Realizer.compile(background, learned, plain, costs)
        recording.save_model(run.store, packed, realizer, costs, start)
        folds = run.folds(start.plan) if start.given else folds
    if job.search.choices and not job.plugin:
        start = with_choices(start, corpus, tables, folds[0], run.learned_phrasebook())
    problem = build_problem(
        whole,
        start.plan,
        start.constraints,
        folds,
        job.scoring,
        start.held_back,
        inputs.background,
        job.plugin,
        start.choices,
    )
    return Prepared(whole, start, problem)


def _survey(
    run: Run, job: Job, corpus: TaggedCorpus, inputs: Inputs, tables: Tables
) -> tuple[Start, tuple[str, ...], dict[str, Seen], bytes]:
    """All that needs no wordings: the start, the types and their ranges, and the corpus's file."""
    whole = _with_textless(corpus, inputs)
    start = _start(run, job, whole, inputs, None if inputs.textless else tables)
    seen = find_ranges(facts for facts, _ in whole.with_facts())
    return start, whole.types(), seen, recording.pack_tagged(corpus)


def _with_textless(corpus: TaggedCorpus, inputs: Inputs) -> TaggedCorpus:
    return corpus._replace(records=(*corpus.records, *(TaggedRecord(r, ()) for r in inputs.textless)))


def _start(run: Run, job: Job, whole: TaggedCorpus, inputs: Inputs, tables: Tables | None = None) -> Start:
    own_plan = None
    if run.earlier_search:
        own_plan = run.earlier_search[0]
    elif inputs.start_plan:
        place = str(job.start_plan or run.store.place(layout.START_PLAN))
        own_plan = load_plan(inputs.start_plan, place, Vocabulary(whole.types(), whole.domain))
    return prepare(whole, job.search, job.constraints, own_plan, tables)
