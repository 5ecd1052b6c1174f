"""Taking a run from wherever it stands to the end of its search."""

import shlex
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from threading import Thread
from typing import Self

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.shards import Workers, shared_among, uncollected
from plansmith.corpus.shards.forking import local_workers
from plansmith.fitness.backend import Backend, ThreadBackend
from plansmith.fitness.problem import Problem
from plansmith.runs import checkpoints, layout, recording
from plansmith.runs.changes import STOPPING, refuse_other_inputs, refuse_other_settings
from plansmith.runs.inputs import Inputs, digest
from plansmith.runs.lease import LeaseError
from plansmith.runs.run import Run
from plansmith.runs.store import Store, StoreError
from plansmith.runs.upgrading import upgrade
from plansmith.settings import Job
from plansmith.training.driver import Driver, OtherStartError, State, note
from plansmith.training.preparation import Prepared, prepare_search
from plansmith.training.progress import Listeners, Notify, Stopped, ignore
from plansmith.training.timing import Stopwatch

_UPGRADED = (
    f"The run now has format {layout.FORMAT}, with the same wordings, plans and history. Its search cannot "
    "go on exactly: a new population is bred from its best plan, and scores may shift at this generation."
)


def resume_command(store: Store, plugin: str | None) -> str:
    return shlex.join(["plansmith", "resume", str(store), *(["--plugin", plugin] if plugin else [])])


class Searcher:
    """Searches in one run, or in several that are prepared alike: these share the problem and the workers.

    `out` is the place that the user named. `on_prepared` is given a run between its preparation and its
    first population.
    """

    def __init__(self, out: Store, listeners: Listeners, on_prepared: Callable[[Run], None] = ignore) -> None:
        self._out, self._listeners, self._on_prepared = out, listeners, on_prepared
        self._prepared: Prepared | None = None
        self._backend: Backend | None = None
        self._driver: Driver

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(self._backend, ThreadBackend) and isinstance(error, Stopped):
            Thread(target=self._backend.close).start()  # A thread that is compiling cannot be interrupted.
        elif self._backend is not None:
            self._backend.close()

    def begin(self, store: Store, job: Job, inputs: Inputs) -> None:
        """Search in a new run. If its input proves bad before anything is learned from it, take it back."""
        run = recording.create(store, job, inputs)
        try:
            self._search(run, job, inputs, None)
        except (StoreError, LeaseError):
            raise
        except PlansmithError:
            if run.prepared:
                self._listeners.notify(
                    f"The run is kept. Go on with: {resume_command(self._out, job.plugin)}"
                )
            else:
                recording.discard(run.store)
            raise

    def go_on(self, run: Run, job: Job) -> None:
        refuse_other_settings(run, run.settings, recording.kept_settings(job))
        present = {name: digest(run.store.read(name)) for name in run.digests}
        refuse_other_inputs(run, run.digests, present, "in {}")
        state = checkpoints.load(run.store, self._listeners.notify)
        if state is not None:
            refuse_other_settings(run, note(state, "settings"), run.settings)
            refuse_other_inputs(run, note(state, "digests"), present, "in {}")
        if (reached := _reached(run, state)) is not None:
            wanted = job.search.generations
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
                self._listeners.notify(
                    f"The search finished at generation {reached}. --generations extends it."
                )
                return
            self._listeners.notify(
                f"Resuming at generation {reached + 1}, with the run's own copy of the corpus"
            )
        if run.outdated:
            run, state = upgrade(run), None
            self._listeners.notify(_UPGRADED if run.prepared else f"The run now has format {layout.FORMAT}.")
        with recording.changed_settings(run, job, undone_by=OtherStartError) as changed:
            self._search(changed, job, None, state)

    def _search(self, run: Run, job: Job, inputs: Inputs | None, state: State | None) -> None:
        listeners, stopwatch = self._listeners, Stopwatch(run.store)
        if self._prepared is None or not run.prepared:
            with _workers(job, listeners) as workers, shared_among(workers), uncollected():
                self._prepared = prepare_search(run, job, inputs, listeners.notify)
        if state is None:
            self._on_prepared(run)
        listeners.check_stopped()
        prepared = self._prepared
        listeners.notify(f"Searching for a plan (order constraints: {len(prepared.start.constraints):,})")
        if self._backend is None:
            self._backend = _backend(
                prepared.problem, job, listeners.notify, lambda: self._driver.interrupt()
            )
        self._driver = Driver(run, prepared, self._backend, state, listeners, stopwatch)
        self._driver.run()
        if self._driver.capped:
            cap, reached = job.search.most_generations, run.status()["generation"]
            command = resume_command(self._out, job.plugin)
            listeners.notify(
                f"The cap of {cap} generations (most_generations) ended the search before it stopped "
                f"gaining. Extend it with: {command} --generations {max(2 * reached, 1)}"
            )


def _reached(run: Run, state: State | None) -> int | None:
    """The generation that a search would go on from, if any."""
    if run.outdated:
        return len(run.history()) - 1 if run.prepared else None
    if state is not None:
        return int(note(state, "generation"))
    return len(run.earlier_search[1]) - 1 if run.earlier_search else None


def _workers(job: Job, listeners: Listeners) -> AbstractContextManager[Workers | None]:
    if job.cluster is None:
        return nullcontext(local_workers(job.workers))
    from plansmith.cluster.mapping import RayWorkers

    return closing(
        RayWorkers(job.cluster, job.min_workers, job.workers, listeners.notify, listeners.check_stopped)
    )


def _backend(problem: Problem, job: Job, notify: Notify, interrupt: Callable[[], None]) -> Backend:
    if job.cluster is None:
        return ThreadBackend(problem, job.workers, interrupt)
    from plansmith.cluster.backend import RayBackend

    return RayBackend(problem, job.cluster, job.min_workers, job.workers, notify, interrupt)
