"""How a run or a sweep stands, read from its files."""

from typing import Any, NamedTuple

from plansmith.files import Location
from plansmith.runs import layout
from plansmith.runs.run import Run
from plansmith.runs.store import Store
from plansmith.settings import MACHINE_SETTINGS, Job, named_settings
from plansmith.training.grid import TRIALS, Grid
from plansmith.training.progress import Progress, Trial, best_trial, within_sweep
from plansmith.training.timing import Timing


class Overview(NamedTuple):
    finished: bool
    settings: dict[str, Any]
    progress: Progress | None
    """Of a sweep: that of the run at work, or of the best once all have finished."""
    seconds: float | None
    trials: list[Trial]


def trials(sweep: Location) -> list[Trial]:
    """The runs of a sweep with their scores, finished or not, the best first. A plain run has none.

    >>> trials("runs/towns")
    []
    """
    found = overview(Store(sweep)).trials
    ranked = []
    while best := best_trial(found):
        ranked.append(found.pop(found.index(best)))
    return ranked + found


def overview(store: Store) -> Overview:
    grid = Grid.stored(store)
    if grid is None:
        run = Run(store)
        progress = _progress(run)
        return Overview(_finished(run), chosen_settings(run.job), progress, progress and progress.seconds, [])
    found = [read_trial(store, name, own) for name, own in grid.trials().items()]
    unfinished = [trial for trial in found if not trial.finished]
    begun = [trial for trial in found if trial.generation is not None]
    shown = next((trial for trial in begun if not trial.finished), best_trial(found) or found[0])
    inner = trial_store(store, shown.name)
    if not inner.exists(layout.MARKER):
        return Overview(False, chosen_settings(Job(), grid), None, None, found)
    run = Run(inner)
    progress = _progress(run)
    return Overview(
        not unfinished and store.exists(layout.MARKER),
        chosen_settings(run.job, grid),
        progress and within_sweep(progress, shown, found),
        sum(trial.seconds or 0.0 for trial in found),
        found,
    )


def chosen_settings(job: Job, grid: Grid | None = None) -> dict[str, Any]:
    """The settings that are not the default, or not the preset's. Each that is swept has a list."""
    chosen = named_settings(job, unlike=Job(preset=job.preset))
    if job.preset != Job().preset:
        chosen = {"preset": job.preset} | chosen
    kept = {name: value for name, value in chosen.items() if name not in MACHINE_SETTINGS}
    return kept | (grid.values if grid else {})


def trial_store(sweep: Store, name: str) -> Store:
    return sweep.inside(f"{TRIALS}/{name}")


def read_trial(sweep: Store, name: str, settings: dict[str, Any]) -> Trial:
    store = trial_store(sweep, name)
    trial = Trial(name, str(store), settings)
    if store.exists(layout.MARKER) and (at := _progress(run := Run(store))):
        return trial.at(at)._replace(finished=_finished(run))
    return trial


def _finished(run: Run) -> bool:
    return run.prepared and bool(run.status()["finished"])


def _progress(run: Run) -> Progress | None:
    if not (run.prepared and (history := run.history())):
        return None
    last, timing = history[-1], Timing.load(run.store)._asdict()
    return Progress.of(last, generations=run.job.search.generations, checkpoint=last["generation"], **timing)
