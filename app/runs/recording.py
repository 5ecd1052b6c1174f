"""Writing a run, in an order that leaves it resumable after a kill at any moment."""

import gzip
import io
import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter

import plansmith
from plansmith.corpus.annotations import TaggedCorpus, TaggedRecord
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.field_names import schema
from plansmith.corpus.readers.typed.field_types import to_json
from plansmith.corpus.readers.typed.inference import field_types
from plansmith.evolution.start import Start
from plansmith.planner.dumping import dump_plan
from plansmith.planner.plan import Plan
from plansmith.realizer.learned import FoldCosts
from plansmith.realizer.phrasebook.files import dump_phrasebook
from plansmith.realizer.realizer import Realizer
from plansmith.runs import layout
from plansmith.runs.inputs import NAMES, Inputs, digest
from plansmith.runs.run import Run
from plansmith.runs.store import Store
from plansmith.settings import MACHINE_SETTINGS, PATH_SETTINGS, Job

_BEGUN = ".begun"
"""Says that the files beside it are those of a run that was killed before it had its marker."""


def kept_settings(job: Job) -> dict[str, Any]:
    """The settings as a run saves them. Runs are passed on, so they name none of the user's folders."""
    settings = job.model_dump(mode="json", exclude=set(MACHINE_SETTINGS))
    return settings | {name: _base_names(settings[name]) for name in ("plugin", *PATH_SETTINGS)}


def _base_names(paths: str | list[str] | None) -> str | list[str] | None:
    if isinstance(paths, list):
        return [Path(path).name for path in paths]
    return paths and Path(paths).name


def _without_folders(corpus: TaggedCorpus) -> TaggedCorpus:
    records = (
        TaggedRecord(record._replace(place=Path(record.place).name), texts)
        for record, texts in corpus.records
    )
    return corpus._replace(records=tuple(records))


def begun(store: Store) -> bool:
    """Whether the place holds a run or a sweep, finished or not."""
    return store.exists(layout.MARKER) or store.exists(layout.SWEEP)


def require_unused(store: Store) -> None:
    """Refuse a place where a new run would overwrite something."""
    if store.folder is not None and store.folder.is_file():
        raise PlansmithError(f"{store}: this is a file; --out names a new folder")
    if begun(store):
        raise PlansmithError(
            f"{store}: this already holds a run. Go on with `plansmith resume`, or choose another --out."
        )
    if not store.exists(_BEGUN) and store.names():
        raise PlansmithError(f"{store}: this folder is not empty; choose another --out")


def create(store: Store, job: Job, inputs: Inputs) -> Run:
    """Copy the inputs into an unused place, and mark it as a run."""
    require_unused(store)
    store.write(_BEGUN, b"")
    files = inputs.files()
    for name in NAMES:
        if name in files:
            store.write(name, files[name])
        else:
            store.remove(name)
    manifest = {
        "format": layout.FORMAT,
        "plansmith": plansmith.__version__,
        "settings": kept_settings(job),
        "digests": {name: digest(data) for name, data in files.items()},
        "schema": schema([*inputs.records, *inputs.textless]),
        "fields": to_json(field_types([*inputs.records, *inputs.textless])),
    }
    store.write(layout.MARKER, to_bytes(manifest))
    store.remove(_BEGUN)
    return Run(store)


def create_like(store: Store, job: Job, twin: Run) -> None:
    """Make a run from all the files of one that is prepared as `job` would be, and has not searched yet."""
    require_unused(store)
    store.write(_BEGUN, b"")
    for name in twin.store.names():
        if name != layout.MARKER:
            store.write(name, twin.store.read(name))
    store.write(layout.MARKER, to_bytes(twin.manifest | {"settings": kept_settings(job)}))
    store.remove(_BEGUN)


@contextmanager
def changed_settings(run: Run, job: Job, undone_by: type[Exception]) -> Iterator[Run]:
    """Save when the search is now to stop, and take that back if the search is refused."""
    before = {name: run.store.read_if_there(name) for name in (layout.MARKER, layout.STATUS)}
    settings = run.settings | {"search": kept_settings(job)["search"]}
    if settings != run.settings:
        # First, or a kill in between would leave a run that is finished short of its generations.
        if run.prepared:
            run.store.write(layout.STATUS, to_bytes(run.status() | {"finished": False}))
        run.store.write(layout.MARKER, to_bytes(run.manifest | {"settings": settings}))
    try:
        yield Run(run.store)
    except undone_by:
        for name, data in before.items():
            if data is not None:
                run.store.write(name, data)
        raise


def discard(store: Store) -> None:
    """Take back a new run whose input turned out to be bad. Only the run's own files go."""
    store.write(_BEGUN, b"")
    for name in (layout.MARKER, *layout.FILES, _BEGUN):
        store.remove(name)
    if store.folder is not None:
        for folder in ("inputs", "model"):
            if not store.names(folder):
                shutil.rmtree(store.folder / folder, ignore_errors=True)


def save_model(store: Store, tagged: bytes, realizer: Realizer, folds: FoldCosts, start: Start) -> None:
    """Save all that is learned before the search. The realizer, written last, vouches for the rest."""
    save_wordings(store, tagged, realizer, folds)
    store.write(layout.CONSTRAINTS, to_bytes(start.constraints))
    store.write(layout.BASELINES, to_bytes({name: dump_plan(plan) for name, plan in start.baselines.items()}))
    store.write(layout.HELD_BACK, json.dumps(start.held_back).encode())
    publish(store, start.plan, [], False)
    store.write(layout.REALIZER, realizer.to_bytes())


def pack_tagged(tagged: TaggedCorpus) -> bytes:
    """A tagged corpus as a run keeps it."""
    return gzip.compress(TypeAdapter(TaggedCorpus).dump_json(_without_folders(tagged)), 1, mtime=0)


def save_wordings(store: Store, tagged: bytes, realizer: Realizer, folds: FoldCosts) -> None:
    """The packed corpus, the phrasebook and its costs in each fold."""
    store.write(layout.TAGGED, tagged)
    weights = io.BytesIO()
    np.savez_compressed(weights, wordings=folds.wordings, instances=folds.instances)
    store.write(layout.FOLDS, weights.getvalue())
    phrasebook = dump_phrasebook(realizer.learned.phrasebook).encode()
    # The checksum first, or after a kill the phrasebook would seem edited.
    store.write(layout.COMPILED_FROM, digest(phrasebook).encode())
    store.write(layout.PHRASEBOOK, phrasebook)


def publish(store: Store, plan: Plan, history: Sequence[Mapping[str, Any]], finished: bool) -> bool:
    """Bring the files that people read up to date. Returns whether the user has edited `plan.yaml`."""
    best = dump_plan(plan).encode()
    present, learned = store.read_if_there(layout.PLAN), store.read_if_there(layout.LEARNED)
    edited = present not in (None, learned, best)
    if not edited and present != best:
        store.write(layout.PLAN, best)
    if learned != best:
        store.write(layout.LEARNED, best)
    store.write(layout.HISTORY, "".join(json.dumps(entry) + "\n" for entry in history).encode())
    store.write(layout.STATUS, to_bytes({"generation": len(history) - 1, "finished": finished}))
    return edited


def to_bytes(value: object) -> bytes:
    """The contents of a JSON file."""
    return json.dumps(value, ensure_ascii=False, indent=1).encode() + b"\n"
