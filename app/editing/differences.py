"""`diff`: the sentences that change between two runs, or two plans of one run."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.reading import Source
from plansmith.corpus.readers.rows import RecordParser
from plansmith.corpus.readers.sources import parts
from plansmith.files import Location
from plansmith.model import Model, load
from plansmith.realizer.text import Sentence, Text


class Change(NamedTuple):
    """One record's two texts, and the sentences that only one of them has in that place."""

    before: Text
    after: Text
    removed: tuple[Sentence, ...]
    added: tuple[Sentence, ...]


def _lines(text: Text) -> list[tuple[str, bool]]:
    """Each sentence, and whether a paragraph's break comes before it."""
    own = text.sentences
    return [(one.text, at > 0 and one.paragraph != own[at - 1].paragraph) for at, one in enumerate(own)]


def change_between(before: Text, after: Text) -> Change:
    """It has no sentences if the texts are the same."""
    if before.text == after.text:
        return Change(before, after, (), ())
    steps = SequenceMatcher(None, _lines(before), _lines(after), autojunk=False).get_opcodes()
    steps = [step for step in steps if step[0] != "equal"]
    removed = [one for _, start, end, _, _ in steps for one in before.sentences[start:end]]
    added = [one for _, _, _, start, end in steps for one in after.sentences[start:end]]
    return Change(before, after, tuple(removed), tuple(added))


def _model(own: Model | Location, other: Model | Location) -> Model:
    if isinstance(own, Model):
        return own
    if not Path(own).is_file():
        return load(own)
    if isinstance(other, Model):
        return Model(other.run, other.run.plan(own))
    # Of two plans, each belongs to the run that it lies in.
    return load(Path(own).parent if Path(other).is_file() else other, own)


def compare(
    first: Model | Location, second: Model | Location, records: Source, **reading: Any
) -> Iterator[Change | PlansmithError]:
    """For each record, changed or not, its two texts; or why one of the models cannot read it."""
    models = _model(first, second), _model(second, first)
    options = [model.run.reading(**reading) for model in models]
    parsers = [RecordParser(model.run.schema, own) for model, own in zip(models, options, strict=True)]
    rows = (row for _, found in parts(records, options[1]) for row in found)
    for number, (place, row) in enumerate(rows, 1):
        try:
            texts = [m.write(p.record(row, place, number)) for m, p in zip(models, parsers, strict=True)]
        except PlansmithError as error:
            yield error
        else:
            yield change_between(*texts)


def diff(
    first: Model | Location, second: Model | Location, records: Source, **reading: Any
) -> Iterator[Change]:
    """The records whose texts differ between two models, runs, or a run and a plan. A bad record is raised.

    >>> list(diff("runs/towns", "runs/towns/learned.yaml", [{"town": "Ely", "county": "Cambridgeshire"}]))
    []
    """
    for change in compare(first, second, records, **reading):
        if isinstance(change, PlansmithError):
            raise change
        if change.removed or change.added:
            yield change
