"""A sweep: one run for each combination of some settings, prepared once, with the best copied to the top."""

import json
from collections.abc import Callable
from functools import partial

from plansmith.corpus.errors import PlansmithError
from plansmith.runs import checkpoints, layout, recording
from plansmith.runs.changes import STOPPING, refuse_other_inputs, refuse_other_settings
from plansmith.runs.inputs import Inputs, stored
from plansmith.runs.lease import lease_of_new
from plansmith.runs.run import Run
from plansmith.runs.store import Store
from plansmith.settings import Job
from plansmith.training.grid import Grid, varied
from plansmith.training.overview import read_trial, trial_store
from plansmith.training.progress import Listeners, Progress, Trial, best_trial, within_sweep
from plansmith.training.searching import Searcher

LOOP_SETTINGS = (
    *(*STOPPING, "population", "replaced", "distinct", "mutation", "small_moves", "shuffle"),
    *("crossover", "tournament", "pooled", "first_population"),
)
"""The search settings that nothing before the first population reads. Any other needs its own preparation."""


def first_run(store: Store, grid: Grid) -> Run:
    """A run of the sweep, which has the inputs and the settings that they all share."""
    for name in grid.trials():
        if (inner := trial_store(store, name)).exists(layout.MARKER):
            return Run(inner)
    raise PlansmithError(f"{store}: the sweep has no run yet. Repeat the `learn` command with --resume.")


class Sweeper:
    """Goes through a sweep's runs in turn, each with all the workers. The caller holds `store`'s lease."""

    def __init__(self, store: Store, grid: Grid, job: Job, listeners: Listeners) -> None:
        self._store, self._grid, self._listeners = store, grid, listeners
        self._jobs = {name: varied(job, own) for name, own in grid.trials().items()}
        self._trials = {name: read_trial(store, name, own) for name, own in grid.trials().items()}
        self._current: Trial

    def run(self, inputs: Inputs | None) -> None:
        """Finish every run. Without `inputs`, a run that is lacking takes those of another."""
        self._refuse_changes(inputs)
        self._grid.save(self._store)
        self._listeners.trials(list(self._trials.values()))
        try:
            for names in self._alike():
                self._search(names, inputs)
        except PlansmithError:
            if self._store.names() == [layout.SWEEP]:  # Bad input leaves nothing behind.
                self._store.remove(layout.SWEEP)
            raise
        best = best_trial(list(self._trials.values()))
        assert best is not None
        self._copy_up(trial_store(self._store, best.name))

    def _refuse_changes(self, inputs: Inputs | None) -> None:
        """Before any run is added, so that all have the same corpus and the same other settings."""
        digests = inputs and inputs.digests()
        for name, job in self._jobs.items():
            if (store := trial_store(self._store, name)).exists(layout.MARKER):
                run = Run(store)
                refuse_other_settings(run, run.settings, recording.kept_settings(job))
                refuse_other_inputs(run, run.digests, digests or run.digests, "given now")

    def _alike(self) -> list[list[str]]:
        """The runs, in groups that one preparation serves."""
        groups: dict[str, list[str]] = {}
        for name, job in self._jobs.items():
            shared = job.model_dump(mode="json", exclude={"seed": True, "search": set(LOOP_SETTINGS)})
            groups.setdefault(json.dumps(shared), []).append(name)
        return list(groups.values())

    def _search(self, names: list[str], inputs: Inputs | None) -> None:
        told = self._listeners
        listeners = told._replace(
            progress=partial(self._tell, told.progress), interim=partial(self._tell, told.interim)
        )
        with Searcher(self._store, listeners, partial(self._share, names)) as searcher:
            for name in names:
                store, job = trial_store(self._store, name), self._jobs[name]
                self._current = self._trials[name]
                told.notify(f"Run {list(self._jobs).index(name) + 1} of {len(self._jobs)}: {name}")
                with lease_of_new(store, told.notify):
                    if store.exists(layout.MARKER):
                        searcher.go_on(Run(store), job)
                    else:
                        searcher.begin(store, job, inputs or stored(first_run(self._store, self._grid)))
                self._trials[name] = read_trial(self._store, name, self._current.settings)
                told.trials(list(self._trials.values()))

    def _share(self, names: list[str], prepared: Run) -> None:
        for name in names:
            if not (store := trial_store(self._store, name)).exists(layout.MARKER):
                recording.create_like(store, self._jobs[name], prepared)

    def _tell(self, listener: Callable[[Progress], None], progress: Progress) -> None:
        listener(within_sweep(progress, self._current, list(self._trials.values())))

    def _copy_up(self, best: Store) -> None:
        """Make the sweep's own folder open as its best run. It is no run while it is part copied."""
        top = self._store
        names = [name for name in best.names() if not name.startswith(f"{checkpoints.FOLDER}/")]
        # The plan goes before the search's own copy of it, or after a kill it would seem edited.
        names.sort(key=lambda name: (name == layout.MARKER, name != layout.PLAN))
        unedited = (None, top.read_if_there(layout.LEARNED), best.read(layout.PLAN))
        if top.read_if_there(layout.PLAN) not in unedited:
            names.remove(layout.PLAN)
            self._listeners.notify(
                f"{top.place(layout.PLAN)} keeps your edits. The best run's plan is {layout.LEARNED}."
            )
        learned = [trial_store(top, name).read_if_there(layout.PHRASEBOOK) for name in self._jobs]
        if top.read_if_there(layout.PHRASEBOOK) not in (None, *learned):
            names.remove(layout.PHRASEBOOK)
            self._listeners.notify(f"{top.place(layout.PHRASEBOOK)} keeps your edits.")
        for name in names:
            if top.read_if_there(name) != (data := best.read(name)):
                top.remove(layout.MARKER)
                top.write(name, data)
