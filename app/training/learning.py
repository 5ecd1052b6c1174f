"""`learn` and `resume`: make or open a run, refuse what has changed, and drive its search."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Thread
from typing import Any

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import Source
from plansmith.files import Location
from plansmith.fitness.backend import Backend, ThreadBackend
from plansmith.fitness.problem import Problem
from plansmith.model import Model
from plansmith.planner.loading import load_plan
from plansmith.realizer.plugin import Plugin
from plansmith.runs import checkpoints, layout, recording
from plansmith.runs.changes import STOPPING, refuse_differences, refuse_other_inputs, refuse_other_settings
from plansmith.runs.inputs import Inputs, digest, read_all, with_named_files
from plansmith.runs.lease import FOLDER as LEASE
from plansmith.runs.lease import LeaseError, lease
from plansmith.runs.run import Run
from plansmith.runs.store import Store, StoreError
from plansmith.settings import MACHINE_SETTINGS, PATH_SETTINGS, Job, differences, make_job
from plansmith.training.driver import Driver, OtherStartError, State, note
from plansmith.training.preparation import prepare_search
from plansmith.training.progress import Listeners, Notify, Progress, Stopped, ignore, stoppable


def learn(
    corpus: Source | Inputs,
    out: Location,
    job: Job | Location | None = None,
    *,
    resume: bool = False,
    progress: Callable[[Progress], None] = ignore,
    notify: Notify = ignore,
    **settings: Any,
) -> Model:
    """Learn from records and their texts, into the new folder or URL `out`.

    `corpus` is files, folders, dicts or a DataFrame. `settings` override the `job`. With `resume`, a run
    that `out` already holds goes on, if it was begun with the same corpus and settings.

    >>> ages = {"Ada": 36, "Alan": 41, "Grace": 85, "Kurt": 71}
    >>> rows = [{"name": n, "age": age, "text": f"{n} lived for {age} years."} for n, age in ages.items()]
    >>> learn(rows, "runs/ages", generations=2).generate({"name": "Emmy", "age": 53}).text
    'Emmy lived for 53 years.'
    """
    checked, store = make_job(job, **settings), Store(out)
    if not (resume and store.exists(layout.MARKER)):
        recording.require_unused(store)
    with _session(store, checked.plugin, progress, notify) as listeners:
        inputs = corpus if isinstance(corpus, Inputs) else read_all(corpus, checked)
        _check_plugin(checked)
        with _leased(store, notify):
            if resume and store.exists(layout.MARKER):
                run = Run(store)
                refuse_other_inputs(run, run.digests, inputs.digests(), "given now")
                _go_on(run, checked, listeners)
            else:
                _begin(recording.create(store, checked, inputs), checked, inputs, listeners)
    return _model(store, checked, notify)


def resume(
    run: Location,
    job: Job | Location | None = None,
    *,
    progress: Callable[[Progress], None] = ignore,
    notify: Notify = ignore,
    **settings: Any,
) -> Model:
    """Go on with a stopped run, or extend a finished one, exactly as if it had never stopped.

    `job` and `settings` may say when to stop and where to search, and must name a plug-in again.

    >>> len(resume("runs/towns", generations=30).run.history())
    31
    """
    opened = Run(run)
    store = opened.store
    # A run may come from anyone, so it never chooses the code to load, a file to read or a cluster to join.
    unnamed = {name: Job.model_fields[name].default for name in ("plugin", *PATH_SETTINGS, *MACHINE_SETTINGS)}
    checked = make_job(job, opened.job.model_copy(update=unnamed), **settings)
    refuse_differences(
        opened, differences(opened.settings, checked.model_dump(mode="json", include={"reading"}))
    )
    if any(getattr(checked, name) for name in PATH_SETTINGS):
        given = with_named_files(opened.records(), checked).digests()
        refuse_other_inputs(opened, opened.digests, opened.digests | given, "given now")
    with _session(store, checked.plugin, progress, notify) as listeners, lease(store, notify):
        _check_plugin(checked)
        _go_on(Run(store), checked, listeners)
    return _model(store, checked, notify)


@contextmanager
def _session(
    store: Store, plugin: str | None, progress: Callable[[Progress], None], notify: Notify
) -> Iterator[Listeners]:
    """Catch signals, and say how to go on after one."""
    try:
        with stoppable() as check_stopped:
            yield Listeners(progress, notify, check_stopped)
    except Stopped as stop:
        command = _resume_command(store, plugin)
        advice = f"Go on with: {command}" if store.exists(layout.MARKER) else "No run had been made yet."
        raise Stopped(stop.signal_number, advice) from None


def _resume_command(store: Store, plugin: str | None) -> str:
    return shlex.join(["plansmith", "resume", str(store), *(["--plugin", plugin] if plugin else [])])


@contextmanager
def _leased(store: Store, notify: Notify) -> Iterator[None]:
    """A lease that takes back the folders that it made, if no run came of it."""
    folders = (store.folder, *store.folder.parents) if store.folder else ()
    made = [folder for folder in folders if not folder.exists()]
    try:
        with lease(store, notify):
            yield
    except PlansmithError as error:
        if made and not isinstance(error, LeaseError) and not store.names():
            with suppress(OSError):
                (made[0] / LEASE).unlink(missing_ok=True)
                for folder in made:
                    folder.rmdir()
        raise


def _begin(run: Run, job: Job, inputs: Inputs, listeners: Listeners) -> None:
    """Search in a new run. If its input proves bad before anything is learned from it, take it back."""
    try:
        _search(run, job, inputs, None, listeners)
    except (StoreError, LeaseError):
        raise
    except PlansmithError:
        if run.prepared:
            listeners.notify(f"The run is kept. Go on with: {_resume_command(run.store, job.plugin)}")
        else:
            recording.discard(run.store)
        raise


def _go_on(run: Run, job: Job, listeners: Listeners) -> None:
    refuse_other_settings(run, run.settings, recording.kept_settings(job))
    present = {name: digest(run.store.read(name)) for name in run.digests}
    refuse_other_inputs(run, run.digests, present, "in {}")
    state = checkpoints.load(run.store, listeners.notify)
    if state is not None:
        refuse_other_settings(run, note(state, "settings"), run.settings)
        refuse_other_inputs(run, note(state, "digests"), present, "in {}")
        reached, wanted = note(state, "generation"), job.search.generations
        if wanted is not None and wanted < reached:
            raise PlansmithError(
                f"{run.store}: the run is at generation {reached}, past --generations {wanted}"
            )
        status = run.status()
        stopping = {name: getattr(job.search, name) for name in STOPPING}
        unchanged = stopping.items() <= run.settings["search"].items()
        if (
            unchanged
            and status["finished"]
            and status["generation"] == reached
            and run.store.exists(layout.PLAN)
        ):
            listeners.notify(f"The search finished at generation {reached}. --generations extends it.")
            return
        listeners.notify(f"Resuming at generation {reached + 1}, with the run's own copy of the corpus")
    with recording.changed_settings(run, job, undone_by=OtherStartError) as changed:
        _search(changed, job, None, state, listeners)


def _search(run: Run, job: Job, inputs: Inputs | None, state: State | None, listeners: Listeners) -> None:
    prepared = prepare_search(run, job, inputs, listeners.notify)
    listeners.check_stopped()
    listeners.notify(f"Searching for a plan (order constraints: {len(prepared.start.constraints):,})")
    driver: Driver
    with ExitStack() as stack:
        backend = _backend(prepared.problem, job, listeners.notify, lambda: driver.interrupt())
        stack.callback(backend.close)
        try:
            driver = Driver(run, prepared, backend, state, listeners)
            driver.run()
        except Stopped:
            if job.cluster is None:  # A thread that is compiling cannot be interrupted, so do not wait.
                Thread(target=stack.pop_all().close).start()
            raise
    if driver.capped:
        cap, reached = job.search.most_generations, run.status()["generation"]
        listeners.notify(
            f"The cap of {cap} generations (most_generations) ended the search before it stopped gaining. "
            f"Extend it with: {_resume_command(run.store, job.plugin)} --generations {max(2 * reached, 1)}"
        )


def _backend(problem: Problem, job: Job, notify: Notify, interrupt: Callable[[], None]) -> Backend:
    if job.cluster is None:
        return ThreadBackend(problem, job.workers, interrupt)
    from plansmith.cluster.backend import RayBackend

    return RayBackend(problem, job.cluster, job.min_workers, job.workers, notify, interrupt)


def _check_plugin(job: Job) -> None:
    if job.plugin is not None:
        Plugin(job.plugin)


def _model(store: Store, job: Job, notify: Notify) -> Model:
    run = Run(store)
    try:
        plan = run.plan()
    except PlansmithError as error:
        notify(f"Your edited plan has a mistake: {error}")
        plan = load_plan(run.text(layout.LEARNED), store.place(layout.LEARNED))
    return Model(run, plan, job.plugin)
