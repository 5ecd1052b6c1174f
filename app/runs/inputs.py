"""Everything that a job reads from the user's files, and the run's own copy of it."""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import Source, read_corpus, schema, to_row
from plansmith.corpus.records import Record
from plansmith.files import read_text
from plansmith.planner.loading import load_plan
from plansmith.runs import layout
from plansmith.runs.kept import Kept
from plansmith.runs.run import Run
from plansmith.settings import Job

NAMES = {
    layout.CORPUS: "the corpus",
    layout.TEXTLESS: "the records of `textless`",
    layout.BACKGROUND: "the text of `background`",
    layout.START_PLAN: "the plan of `start_plan`",
    layout.KEPT: "the run of `keep`",
}
"""What messages call each input file of a run."""


class Inputs(NamedTuple):
    """The corpus, and the contents of the files that the settings name."""

    records: Sequence[Record]
    textless: Sequence[Record]
    background: str | None
    start_plan: str | None
    kept: str | None = None

    def files(self) -> dict[str, bytes]:
        """The run's copies, by name."""
        texts = {
            layout.CORPUS: _lines(self.records),
            layout.TEXTLESS: _lines(self.textless),
            layout.BACKGROUND: self.background,
            layout.START_PLAN: self.start_plan,
            layout.KEPT: self.kept,
        }
        return {name: text.encode() for name, text in texts.items() if text}

    def digests(self) -> dict[str, str]:
        return {name: digest(data) for name, data in self.files().items()}


def read_all(corpus: Source, job: Job) -> Inputs:
    """Read and check a job's files."""
    return with_named_files(read_corpus(corpus, job.reading), job)


def with_named_files(records: Sequence[Record], job: Job) -> Inputs:
    """A corpus that has been read, with the files that the job's settings name."""
    textless = read_corpus(job.textless, job.reading, schema(records), False) if job.textless else []
    background = read_text(job.background) if job.background else None
    if background is not None and not background.strip():
        raise PlansmithError(f"{job.background}: the background text is empty")
    start_plan = None
    if job.start_plan:
        start_plan = read_text(job.start_plan)
        load_plan(start_plan, str(job.start_plan))
    return Inputs(records, textless, background, start_plan, job.keep and Kept.of(job.keep).to_json())


def stored(run: Run, records: Sequence[Record] | None = None) -> Inputs:
    """The inputs as the run has kept them. Give `records` if they are at hand."""
    return Inputs(
        run.records() if records is None else records,
        run.records(layout.TEXTLESS) if layout.TEXTLESS in run.digests else [],
        run.optional_text(layout.BACKGROUND),
        run.optional_text(layout.START_PLAN),
        run.optional_text(layout.KEPT),
    )


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _lines(records: Sequence[Record]) -> str:
    return "".join(json.dumps(to_row(record), ensure_ascii=False) + "\n" for record in records)
