"""Reading a run folder. It holds plain data only."""

from __future__ import annotations

import gzip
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
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.readers.rows import RecordParser
from plansmith.corpus.readers.typed.field_types import from_json
from plansmith.corpus.records import Message, Record
from plansmith.files import Location, decode, read_text
from plansmith.planner.loading import load_plan
from plansmith.planner.plan import Plan
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.writer import Writer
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

    def realizer(self) -> Realizer:
        return self._realizer

    @cached_property
    def _realizer(self) -> Realizer:
        with self._learned(layout.REALIZER) as data:
            return Realizer.from_bytes(data)

    @property
    def types(self) -> list[str]:
        """The message types that a plan must name."""
        return [kind for kind in self.schema if kind != self._realizer.topic]

    def folds(self) -> list[Realizer]:
        """The realizers that the fitness uses, each learned without some of the records."""
        realizer = self.realizer()
        with self._learned(layout.FOLDS) as data, np.load(io.BytesIO(data), allow_pickle=False) as weights:
            return list(map(realizer.reweighted, weights["rules"], weights["instances"]))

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
        return {name: load_plan(text, self.store.place(layout.BASELINES)) for name, text in plans.items()}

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
        plan = load_plan(text, place, self.types)
        for kind, pattern in plan.patterns.items():
            try:
                self._try_pattern(kind, pattern)
            except PlansmithError as error:
                line = text.count("\n", 0, max(text.rfind(pattern), text.find("\npatterns") + 1)) + 1
                raise PlansmithError(f"{place}:{line}: {error}") from None
        return plan

    def _try_pattern(self, kind: str, pattern: str) -> None:
        """Find a mistake once, not at every record. Objects differ in their slots, so they have to wait."""
        slots = self.schema.get(kind)
        if slots in (["value"], ["subject", "object"]) and kind in self.types:
            message = Message(kind, tuple((slot, slot) for slot in slots), len(slots) == 2)
            Writer(self._realizer, {kind: pattern}).write(Record(0, (message,)), [[[0]]])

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
