"""Why a strict model holds a record back."""

from collections.abc import Iterator, Mapping, Sequence

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.ranges import Seen
from plansmith.corpus.facts.table import Facts
from plansmith.planner.selection import UNKNOWN, Selection
from plansmith.realizer.microplanning.covering import UNCOMPUTED, Cover
from plansmith.realizer.text import Sentence


class HeldBack(PlansmithError):
    """A record whose text a person should see first. It has the record's `id`, and the `reasons`."""

    def __init__(self, place: str, id: str | int, reasons: Sequence[str]) -> None:
        super().__init__(place, id, reasons)
        self.id, self.reasons = id, tuple(reasons)

    def __str__(self) -> str:
        return f"{self.args[0]}: held back: {'; '.join(self.reasons)}"


def reasons_to_hold(
    facts: Facts, selection: Selection, cover: Cover, sentences: Sequence[Sentence], seen: Mapping[str, Seen]
) -> Iterator[str]:
    """Unknown fields, said values that are unlike those of training, and types said by their names."""
    covered = [number for own in cover.covered.values() for number in own]
    for number, reason in selection.omitted.items():
        if reason == UNKNOWN and number not in covered:
            yield f"{facts.facts[number].type!r} was not in the training data"
    for fact in map(facts.facts.__getitem__, (*cover.planned, *covered)):
        kind, value = fact.field or fact.type, facts.values[fact.object]
        if value is None or kind not in seen:
            continue
        if span := seen[kind].exceeded(value):
            yield f"{kind!r} is {value.text}, far outside the {span.low:.15g} to {span.high:.15g} of training"
        elif seen[kind].numeric and value.amount is None:
            yield f"{kind!r} is {value.text!r}, and was always a number in training"
    unworded = [facts.facts[number].type for number, reason in cover.omitted.items() if reason == UNCOMPUTED]
    for kind in (*[kind for sentence in sentences for kind in sentence.fallbacks], *unworded):
        yield f"{kind!r} has no wording for this record"
