"""`learn` and `resume`: make or open a run or a sweep, refuse what has changed, and have it searched."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import Source
from plansmith.corpus.shards import seldom_collected, uncollected
from plansmith.files import Location
from plansmith.model import Model
from plansmith.planner.loading import load_plan
from plansmith.realizer.plugin import Plugin
from plansmith.runs import layout, recording
from plansmith.runs.changes import refuse_differences, refuse_other_inputs
from plansmith.runs.inputs import Inputs, read_all, with_named_files
from plansmith.runs.lease import lease, lease_of_new
from plansmith.runs.run import Run
from plansmith.runs.store import Store
from plansmith.settings import MACHINE_SETTINGS, PATH_SETTINGS, Job, differences, make_job
from plansmith.training.grid import Grid, Sweep
from plansmith.training.progress import Listeners, Notify, Progress, Stopped, ignore, stoppable
from plansmith.training.searching import Searcher, resume_command
from plansmith.training.sweeping import Sweeper, first_run


def learn(
    corpus: Source | Inputs,
    out: Location,
    job: Job | Location | None = None,
    *,
    resume: bool = False,
    sweep: Sweep | None = None,
    progress: Callable[[Progress], None] = ignore,
    notify: Notify = ignore,
    **settings: Any,
) -> Model:
    """Learn from records and their texts, into the new folder or URL `out`.

    `corpus` is files, folders, dicts or a DataFrame. `settings` override the `job`. With `resume`, a run
    that `out` already holds goes on, if it was begun with the same corpus and settings. A `sweep`, such
    as `{"seed": range(4)}`, learns a run for each combination of its values, and returns the best.

    >>> ages = {"Ada": 36, "Alan": 41, "Grace": 85, "Kurt": 71}
    >>> rows = [{"name": n, "age": age, "text": f"{n} lived for {age} years."} for n, age in ages.items()]
    >>> learn(rows, "runs/ages", generations=2).generate({"name": "Emmy", "age": 53}).text
    'Emmy lived for 53 years.'
    """
    checked, store = make_job(job, **settings), Store(out)
    learn_into(store, corpus, checked, resume, sweep, Listeners(progress, notify))
    return _model(store, checked, notify)


def resume(
    run: Location,
    job: Job | Location | None = None,
    *,
    progress: Callable[[Progress], None] = ignore,
    notify: Notify = ignore,
    **settings: Any,
) -> Model:
    """Go on with a stopped run or sweep, or extend a finished one, as if it had never stopped.

    `job` and `settings` may say when to stop and where to search, and must name a plug-in again.

    >>> len(resume("runs/towns", generations=30).run.history())
    31
    """
    store = Store(run)
    return _model(store, resume_in(store, job, settings, Listeners(progress, notify)), notify)


def learn_into(
    store: Store, corpus: Source | Inputs, job: Job, resume: bool, sweep: Sweep | None, listeners: Listeners
) -> None:
    """`learn`, for a caller who needs no model."""
    grid = Grid.of(sweep, job) if sweep else None
    if not (resume and recording.begun(store)):
        recording.require_unused(store)
    with _session(store, job.plugin, listeners) as listeners:
        with uncollected():
            inputs = corpus if isinstance(corpus, Inputs) else read_all(corpus, job)
        with _workplace(job), lease_of_new(store, listeners.notify):
            if resumed := resume and recording.begun(store):
                Grid.refuse_other(store, grid)
            else:
                recording.require_unused(store)
            if grid is not None:
                Sweeper(store, grid, job, listeners).run(inputs)
                return
            with Searcher(store, listeners) as searcher:
                if resumed:
                    run = Run(store)
                    refuse_other_inputs(run, run.digests, inputs.digests(), "given now")
                    searcher.go_on(run, job)
                else:
                    searcher.begin(store, job, inputs)


def resume_in(
    store: Store, job: Job | Location | None, settings: dict[str, Any], listeners: Listeners
) -> Job:
    """`resume`, for a caller who needs no model. Returns the settings that it went on with."""
    grid = Grid.stored(store)
    opened = Run(store) if grid is None else first_run(store, grid)
    # A run may come from anyone, so it never chooses the code to load, a file to read or a cluster to join.
    unnamed = {name: Job.model_fields[name].default for name in ("plugin", *PATH_SETTINGS, *MACHINE_SETTINGS)}
    checked = make_job(job, opened.job.model_copy(update=unnamed), **settings)
    refuse_differences(
        opened, differences(opened.settings, checked.model_dump(mode="json", include={"reading"}))
    )
    if any(getattr(checked, name) for name in PATH_SETTINGS):
        given = with_named_files(opened.records(), checked).digests()
        refuse_other_inputs(opened, opened.digests, opened.digests | given, "given now")
    if grid is not None:
        grid.refuse_given(store, make_job(**settings))
    with (
        _session(store, checked.plugin, listeners) as listeners,
        _workplace(checked),
        lease(store, listeners.notify),
    ):
        if grid is not None:
            Sweeper(store, grid, checked, listeners).run(None)
        else:
            with Searcher(store, listeners) as searcher:
                searcher.go_on(Run(store), checked)
    return checked


@contextmanager
def _session(store: Store, plugin: str | None, listeners: Listeners) -> Iterator[Listeners]:
    """Catch signals, and say how to go on after one."""
    try:
        with stoppable() as check_stopped, seldom_collected():
            yield listeners._replace(check_stopped=check_stopped)
    except Stopped as stop:
        command = resume_command(store, plugin)
        advice = f"Go on with: {command}" if recording.begun(store) else "No run had been made yet."
        raise Stopped(stop.signal_number, advice) from None


def _workplace(job: Job) -> AbstractContextManager[None]:
    """Load the plug-in and join the cluster before any work, so that a wrong name or version costs none."""
    if job.plugin is not None:
        Plugin(job.plugin)
    if job.cluster is None:
        return nullcontext()
    from plansmith.cluster.session import connected

    return connected(job.cluster, job.workers, job.min_workers)


def _model(store: Store, job: Job, notify: Notify) -> Model:
    run = Run(store)
    try:
        plan = run.plan()
    except PlansmithError as error:
        notify(f"Your edited plan has a mistake: {error}")
        plan = load_plan(run.text(layout.LEARNED), store.place(layout.LEARNED))
    return Model(run, plan, job.plugin)
