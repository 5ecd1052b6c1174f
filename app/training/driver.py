"""The driver of a search: runs generation after generation, and keeps the run up to date."""

import json
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.errors import PlansmithError
from plansmith.evolution.search import Search
from plansmith.evolution.start import Start
from plansmith.fitness.backend import Backend
from plansmith.fitness.stages import Stages
from plansmith.planner.plan import Plan
from plansmith.runs import checkpoints, layout, recording
from plansmith.runs.inputs import digest
from plansmith.runs.lease import LeaseError
from plansmith.runs.run import Run
from plansmith.runs.store import StoreError
from plansmith.training.preparation import Prepared
from plansmith.training.progress import Listeners, Progress
from plansmith.training.timing import Stopwatch, Timing

State = Mapping[str, NDArray[Any]]

# Each generation is saved, unless saving would then take more than this share of the time.
_SAVING_SHARE = 0.01
_MOST_SECONDS_UNSAVED = 30.0


class _Snapshot(NamedTuple):
    """The search between two generations. A signal can arrive while the search itself is half changed."""

    state: State
    plan: Plan
    history: list[dict[str, Any]]
    finished: bool


def _to_array(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def note(state: State, name: str) -> Any:
    """What a checkpoint holds besides the search: generation, settings, digests, start or realizations."""
    return json.loads(state[name].tobytes())


class OtherStartError(PlansmithError):
    """A checkpoint's planners would not mean what they meant when it was saved."""


def _start_digests(start: Start) -> dict[str, str]:
    """A resume derives these again, and a planner's row and fitness mean nothing without them."""
    parts = {
        "cases": start.plan.cases,
        "constraints": start.constraints,
        "choices": [(one.kind, one.wording, [test.text for test in one.tests]) for one in start.choices.all],
        "held-back records": start.held_back,
    }
    return {name: digest(json.dumps(part).encode()) for name, part in parts.items()}


class Driver:
    """One search, from its first population or from a checkpoint's `state`."""

    def __init__(
        self,
        run: Run,
        prepared: Prepared,
        backend: Backend,
        state: State | None,
        listeners: Listeners,
        stopwatch: Stopwatch,
    ) -> None:
        self._run, self._backend, self._listeners, self._stopwatch = run, backend, listeners, stopwatch
        self._start = _start_digests(prepared.start)
        if state is not None:
            self._refuse_other_start(note(state, "start") if "start" in state else {})
        self._stages = Stages(prepared.problem, backend)
        self._search = Search(prepared.start, run.job.search, run.job.seed, state)
        if state is None and run.earlier_search:
            self._search.follow(run.earlier_search[1])
        backend.add_realizations(note(state, "realizations") if state else {})
        self._latest = self._snapshot()
        self._saved = self._search.generation, len(backend.realizations)
        self._saved_at = time.monotonic()
        self._due = self._begun = 0.0
        self._told_workers: int | None = None
        self._told_of_edits = False

    def _refuse_other_start(self, saved: Mapping[str, str]) -> None:
        if changed := [name for name, now in self._start.items() if saved.get(name) != now]:
            store = self._run.store
            raise OtherStartError(
                f"{store}: this Plansmith finds other {' and '.join(changed)} than the checkpoint was made "
                f"with. Resume with the version that began the run ({self._run.manifest.get('plansmith')}), "
                f"or learn into a new --out with --start-plan {store.place(layout.LEARNED)}."
            )

    @property
    def capped(self) -> bool:
        """Whether `most_generations` ended the search before it had stopped gaining."""
        return self._search.capped

    def run(self) -> None:
        """Search to the end. Whatever stops it, all complete generations and a plug-in's texts are saved."""
        if self._latest.history:
            self._publish()
        try:
            if not self._latest.finished:
                self._listeners.check_stopped()
                self._begun = time.monotonic()
                self._search.run(self._stages, self._completed)
        except (StoreError, LeaseError):
            raise
        except BaseException:
            self._save()
            if self._latest.history:
                self._listeners.progress(self._progress())
            raise

    def interrupt(self) -> None:
        """For the back end to call within a generation. With a slow plug-in, the first can take hours."""
        self._listeners.check_stopped()
        if self._latest.history and self._backend.workers != self._told_workers:
            self._listeners.interim(self._progress())
            self._timing().save(self._run.store)
        unsaved = len(self._backend.realizations) > self._saved[1]
        if unsaved and time.monotonic() - self._saved_at >= _MOST_SECONDS_UNSAVED:
            self._save()

    def _completed(self) -> None:
        before = self._latest.history[-1]["evaluated"] if self._latest.history else 0
        self._latest = self._snapshot()
        ended = time.monotonic()
        self._stopwatch.lap(ended - self._begun, self._latest.history[-1]["evaluated"] - before)
        if ended >= self._due or self._latest.finished:
            self._save()
            saved = time.monotonic()
            self._due = saved + min((saved - ended) / _SAVING_SHARE, _MOST_SECONDS_UNSAVED)
        self._listeners.progress(self._progress())
        if not self._latest.finished:
            self._listeners.check_stopped()
        self._begun = time.monotonic()

    def _progress(self) -> Progress:
        timing = self._timing()
        self._told_workers = timing.workers
        generations, checkpoint = self._search.settings.generations, self._saved[0]
        entry = self._latest.history[-1]
        return Progress.of(entry, generations=generations, checkpoint=checkpoint, **timing._asdict())

    def _timing(self) -> Timing:
        settings = self._search.settings
        last = settings.most_generations if settings.generations is None else settings.generations
        left = 0 if self._latest.finished else last + 1 - len(self._latest.history)
        return self._stopwatch.read(left, self._backend.workers)

    def _snapshot(self) -> _Snapshot:
        search = self._search
        return _Snapshot(search.state(), search.best_plan(), search.history, search.done)

    def _save(self) -> None:
        realizations = dict(self._backend.realizations)
        reached = len(self._latest.history) - 1, len(realizations)
        if reached != self._saved:
            notes = {
                "generation": reached[0],
                "settings": self._run.settings,
                "digests": self._run.digests,
                "start": self._start,
                "realizations": realizations,
            }
            arrays = {name: _to_array(value) for name, value in notes.items()}
            checkpoints.save(self._run.store, {**self._latest.state, **arrays})
            self._saved, self._saved_at = reached, time.monotonic()
        if self._latest.history:
            self._publish()

    def _publish(self) -> None:
        store, latest = self._run.store, self._latest
        self._timing().save(store)
        edited = recording.publish(store, latest.plan, latest.history, latest.finished)
        if edited and not self._told_of_edits:
            self._told_of_edits = True
            self._listeners.notify(
                f"{store.place(layout.PLAN)} keeps your edits. The search's plan is {layout.LEARNED}."
            )
