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
    from plansmith.runs.format_1.model import ConvertedModel
    from plansmith.settings import Job

UPGRADING = "upgrading"
"""In the marker while each file of the model may be of format 1 or of today's."""
_DAMAGE = (ValueError, LookupError, TypeError, EOFError, OSError, zlib.error, zipfile.BadZipFile)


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
            self.outdated = self.manifest["format"] < layout.FORMAT or UPGRADING in self.manifest
            """Whether it is converted as it is read."""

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
            text = gzip.decompress(data)
            if self.outdated:
                from plansmith.runs.format_1.tagged import convert_tagged

                if converted := convert_tagged(text, self._realizer.background.domain):
                    return converted
            return TypeAdapter(TaggedCorpus).validate_json(text)

    def realizer(self, plan: Plan | None = None) -> Realizer:
        """The realizer of the phrasebook as it now stands, under a plan's rules."""
        stored, phrasebook = self._realizer, self._edited_phrasebook
        return stored.edited(self._edits(plan) if plan else stored.edits, phrasebook)

    def _edits(self, plan: Plan) -> Edits:
        return plan.rules.edits(self.vocabulary.names(), LANGUAGES[self._realizer.language], plan.types)

    @cached_property
    def _realizer(self) -> Realizer:
        with self._learned(layout.REALIZER) as data:
            return self._converted.realizer if self._converted else Realizer.from_bytes(data)

    @cached_property
    def _converted(self) -> ConvertedModel | None:
        """None unless the stored realizer is of format 1."""
        if not self.outdated:
            return None
        from plansmith.runs.format_1.model import ConvertedModel

        with self._learned(layout.REALIZER) as data:
            return ConvertedModel.of(data, self.schema, self.settings["realizer"])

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
        return Realizer.compile(stored.background, stored.learned, self._edits(plan), self.fold_costs())[1]

    def fold_costs(self) -> FoldCosts:
        """What the learned wordings and instances cost in each fold."""
        with self._learned(layout.FOLDS) as data, np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            if self._converted and "rules" in arrays:
                return self._converted.fold_costs(arrays["rules"], arrays["instances"])
            return FoldCosts(arrays["wordings"], arrays["instances"])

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
            return self.plan_in(layout.PLAN)
        return load_plan(read_text(file), str(file), self.vocabulary)

    def plan_in(self, name: str) -> Plan:
        """PLAN or LEARNED."""
        with self._learned(name) as data:
            text = decode(data, self.store.place(name))
        return load_plan(text, self.store.place(name), self.vocabulary)

    @cached_property
    def earlier_search(self) -> tuple[Plan, list[dict[str, Any]]] | None:
        """The best plan and the history that an upgraded run had reached in format 1."""
        if self.outdated or not self.store.exists(layout.EARLIER):
            return None
        with self._learned(layout.EARLIER) as data:
            earlier = json.loads(data)
            plan = load_plan(earlier["plan"], self.store.place(layout.EARLIER), self.vocabulary)
            return plan, list(earlier["history"])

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
        except _DAMAGE as error:
            raise PlansmithError(f"{self.store.place(name)}: the file is damaged") from error
