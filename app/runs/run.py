"""Reading a run folder. It holds plain data only."""

from __future__ import annotations

import gzip
import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.readers.rows import RecordParser
from plansmith.corpus.readers.typed.field_types import from_json
from plansmith.corpus.records import Record
from plansmith.files import Location, decode, read_text
from plansmith.planner.loading import load_plan
from plansmith.planner.plan import Plan
from plansmith.planner.rules import Vocabulary
from plansmith.realizer.learned import Edits, FoldCosts
from plansmith.realizer.phrasebook.wording import Phrasebook
from plansmith.realizer.realizer import Realizer
from plansmith.runs import layout
from plansmith.runs.store import Store

if TYPE_CHECKING:  # Generating needs none of these, and has to start quickly.
    from plansmith.fitness.constraints.violations import Constraint
    from plansmith.fitness.information import Information
    from plansmith.settings import Job


class Run:
    """A finished or running run, opened for reading."""

    def __init__(self, location: Location | Store) -> None:
        self.store = location if isinstance(location, Store) else Store(location)
        if not self.store.exists(layout.MARKER):
            raise PlansmithError(f"{self.store}: there is no run here; `plansmith learn` makes one")
        with self._sound(layout.MARKER):
            self.manifest: dict[str, Any] = json.loads(self.store.read(layout.MARKER))
            if self.manifest["format"] > layout.FORMAT:
                raise PlansmithError(
                    f"{self.store}: the run has format {self.manifest['format']}, from a newer Plansmith; "
                    f"this one reads format {layout.FORMAT}. Upgrade Plansmith."
                )
            self.settings: dict[str, Any] = dict(self.manifest["settings"])
            self.schema: dict[str, list[str]] = dict(self.manifest["schema"])
            self._field_types = from_json(dict(self.manifest.get("fields", {})))
            self.digests: dict[str, str] = dict(self.manifest["digests"])

    @cached_property
    def job(self) -> Job:
        from plansmith.settings import make_job

        try:
            return make_job(**self.settings)
        except PlansmithError as error:
            raise PlansmithError(f"{self.store.place(layout.MARKER)}: {error}") from None

    def reading(self, **given: Any) -> ReadOptions:
        """How to read new files: columns mean what they did in training, unless the user says otherwise."""
        try:
            kept = ReadOptions(**self.settings["reading"]).for_other_files()
            return (ReadOptions(**kept.model_dump() | given) if given else kept).knowing(self._field_types)
        except ValidationError:
            from plansmith.settings import make_job

            return make_job(reading=self.settings["reading"] | given).reading  # Raises, naming the setting.

    @property
    def prepared(self) -> bool:
        """Whether the corpus has been tagged and the realizer learned."""
        return self.store.exists(layout.REALIZER)

    def text(self, name: str) -> str:
        return decode(self.store.read(name), self.store.place(name))

    def optional_text(self, name: str) -> str | None:
        """BACKGROUND or START_PLAN, if the job has one."""
        return self.text(name) if name in self.digests else None

    def records(self, name: str = layout.CORPUS) -> list[Record]:
        """The training records, or with TEXTLESS those that have no text."""
        parser = RecordParser(learning=True)
        with self._sound(name):
            rows = enumerate(map(json.loads, self.store.read(name).splitlines()), 1)
            return [parser.record(row, f"{self.store.place(name)}:{n}", n) for n, row in rows]

    def tagged(self) -> TaggedCorpus:
        with self._learned(layout.TAGGED) as data:
            return TypeAdapter(TaggedCorpus).validate_json(gzip.decompress(data))

    def realizer(self, plan: Plan | None = None) -> Realizer:
        """The realizer of the phrasebook as it now stands, under a plan's rules."""
        stored, phrasebook = self._realizer, self._edited_phrasebook
        return stored.edited(self._edits(plan) if plan else stored.edits, phrasebook)

    def _edits(self, plan: Plan) -> Edits:
        return plan.rules.edits(self.vocabulary.types, LANGUAGES[self._realizer.language], plan.types)

    @cached_property
    def _realizer(self) -> Realizer:
        with self._learned(layout.REALIZER) as data:
            return Realizer.from_bytes(data)

    @cached_property
    def _edited_phrasebook(self) -> Phrasebook | None:
        """None if the file is as it was learned, or was left out of a copy of the run."""
        if not self.store.exists(layout.PHRASEBOOK):
            return None
        digest = hashlib.sha256(self.store.read(layout.PHRASEBOOK)).hexdigest().encode()
        if self.store.exists(layout.COMPILED_FROM) and self.store.read(layout.COMPILED_FROM) == digest:
            return None
        from plansmith.realizer.phrasebook.files import load_phrasebook

        return load_phrasebook(self.text(layout.PHRASEBOOK), self.store.place(layout.PHRASEBOOK))

    def phrasebook(self) -> Phrasebook:
        """The phrasebook as it now stands."""
        return self._edited_phrasebook or self.learned_phrasebook()

    def learned_phrasebook(self) -> Phrasebook:
        """The phrasebook without the user's changes to its file."""
        return self._realizer.learned.phrasebook

    @property
    def vocabulary(self) -> Vocabulary:
        """What a plan for this run can name."""
        background = self._realizer.background
        return Vocabulary(background.types, background.domain, background.seen)

    def folds(self, plan: Plan) -> list[Realizer]:
        """The realizers that the fitness uses, each learned without some of the records."""
        stored = self._realizer
        with self._learned(layout.FOLDS) as data, np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            costs = FoldCosts(arrays["wordings"], arrays["instances"])
        return Realizer.compile(stored.background, stored.learned, self._edits(plan), costs)[1]

    def information(self, corpus: TaggedCorpus) -> Information:
        """The information content of words, as the search had it. `corpus` is `tagged()`."""
        from plansmith.fitness.problem import corpus_information

        return corpus_information(corpus, self.job.scoring, self.optional_text(layout.BACKGROUND))

    def constraints(self) -> list[Constraint]:
        from plansmith.fitness.constraints.violations import Constraint

        with self._learned(layout.CONSTRAINTS) as data:
            return TypeAdapter(list[Constraint]).validate_json(data)

    def baselines(self) -> dict[str, Plan]:
        """The planners that need no search."""
        with self._learned(layout.BASELINES) as data:
            plans = dict(json.loads(data))
        return {
            name: load_plan(text, self.store.place(layout.BASELINES), self.vocabulary)
            for name, text in plans.items()
        }

    def held_back(self) -> list[int]:
        """The indices of the records that only judged the search's best planners."""
        with self._learned(layout.HELD_BACK) as data:
            return list(json.loads(data))

    def plan(self, file: Location | None = None) -> Plan:
        """The run's `plan.yaml` as it now stands, or another plan over the same types."""
        if file is None:
            with self._learned(layout.PLAN) as data:
                text, place = decode(data, self.store.place(layout.PLAN)), self.store.place(layout.PLAN)
        else:
            text, place = read_text(file), str(file)
        return load_plan(text, place, self.vocabulary)

    def history(self) -> list[dict[str, Any]]:
        """One entry for each generation so far."""
        with self._learned(layout.HISTORY) as data:
            return [json.loads(line) for line in data.splitlines()]

    def status(self) -> dict[str, Any]:
        """The `generation` reached (-1 before the first), and whether the search is `finished`."""
        with self._learned(layout.STATUS) as data:
            return dict(json.loads(data))

    @contextmanager
    def _learned(self, name: str) -> Iterator[bytes]:
        if not self.prepared:
            raise PlansmithError(
                f"{self.store}: the run has not learned its realizer yet. "
                "Wait for it or, if it was stopped, go on with `plansmith resume`."
            )
        with self._sound(name):
            yield self.store.read(name)

    @contextmanager
    def _sound(self, name: str) -> Iterator[None]:
        try:
            yield
        except (ValueError, KeyError, TypeError, EOFError, OSError, zlib.error, zipfile.BadZipFile) as error:
            raise PlansmithError(f"{self.store.place(name)}: the file is damaged") from error
