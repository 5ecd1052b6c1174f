"""The message types in an input that a model has never seen: often a slip, or the wrong file."""

from collections.abc import Iterator
from operator import attrgetter

from plansmith.corpus.readers.typed.fitting import Doubt
from plansmith.corpus.records import Record
from plansmith.model import Model
from plansmith.planner.loading import suggestion

MOST_NAMED = 10
_TYPE = attrgetter("type")


class Unseen:
    """Finds each unseen type once, and names it once.

    A forked worker finds with its own copy, so several may find the same type. The parent does the naming.
    """

    def __init__(self, model: Model) -> None:
        self._known = sorted({*model.run.schema, *model.plan.types, *model.plan.patterns})
        self._met = set(self._known)
        self._named: set[str] = set()
        self._doubted: set[str] = set()

    def find(self, record: Record) -> list[str]:
        """The record's unseen types that no earlier record had, until there are too many to name."""
        met = self._met
        if met.issuperset(map(_TYPE, record.messages)) or len(met) > len(self._known) + MOST_NAMED:
            return []
        new = [kind for kind in dict.fromkeys(map(_TYPE, record.messages)) if kind not in met]
        met.update(new)
        return new

    def notes(self, place: str, types: list[str], doubts: list[Doubt]) -> Iterator[str]:
        """A line for each of the types and doubtful fields found at a place that has had none yet."""
        for field, doubt in doubts:
            if field not in self._doubted:
                self._doubted.add(field)
                yield f"note: {place}: {doubt}"
        for kind in types:
            if kind in self._named or len(self._named) > MOST_NAMED:
                continue
            self._named.add(kind)
            if len(self._named) > MOST_NAMED:
                yield f"note: {place}: more types were not in the training data; they are not named"
            else:
                yield f"note: {place}: {kind!r} was not in the training data{suggestion(kind, self._known)}"
