"""All that comes before the search: tagging, the realizer, the constraints and the fitness's problem."""

from typing import NamedTuple

from plansmith.corpus.annotations import TaggedCorpus, TaggedRecord
from plansmith.corpus.compiled import is_compiled
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.evolution.start import Start, message_types, prepare
from plansmith.fitness.problem import Problem, build_problem
from plansmith.planner.execution import execute
from plansmith.planner.loading import load_plan
from plansmith.realizer.induction.pipeline import learn_realizers
from plansmith.runs import inputs as run_inputs
from plansmith.runs import layout, recording
from plansmith.runs.inputs import Inputs
from plansmith.runs.run import Run
from plansmith.settings import Job
from plansmith.training.progress import Notify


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
        corpus, folds = run.tagged(), run.folds()
        inputs = inputs or run_inputs.stored(run, [tagged.record for tagged in corpus.records])
        whole, start = _start(run, job, corpus, inputs)
    else:
        inputs = inputs or run_inputs.stored(run)
        texts = sum(len(record.texts) for record in inputs.records)
        notify(f"Tagging {texts:,} texts about {len(inputs.records):,} records")
        corpus = tag_corpus(inputs.records, job.topic, job.language)
        whole, start = _start(run, job, corpus, inputs)
        notify("Learning the realizer")
        realizer, folds = learn_realizers(corpus, job.realizer)
        recording.save_model(run.store, corpus, realizer, folds, start)
    problem = build_problem(
        whole,
        start.plan,
        start.constraints,
        folds,
        job.scoring,
        start.held_back,
        inputs.background,
        job.plugin,
    )
    return Prepared(whole, start, problem)


def _start(run: Run, job: Job, corpus: TaggedCorpus, inputs: Inputs) -> tuple[TaggedCorpus, Start]:
    """The corpus with the textless records in it, and the start of its search."""
    whole = corpus._replace(records=(*corpus.records, *(TaggedRecord(r, ()) for r in inputs.textless)))
    own_plan = None
    if inputs.start_plan:
        place = str(job.start_plan or run.store.place(layout.START_PLAN))
        own_plan = load_plan(inputs.start_plan, place, message_types(whole))
    return whole, prepare(whole, job.search, job.constraints, own_plan)
