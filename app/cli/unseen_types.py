"""The message types in an input that a model has never seen: often a slip, or the wrong file."""

from collections.abc import Iterator
from operator import attrgetter

from plansmith.corpus.facts.domain import member_type
from plansmith.corpus.readers.typed.fitting import Doubt
from plansmith.corpus.records import Record
from plansmith.corpus.yaml_files import suggestion
from plansmith.model import Model

MOST_NAMED = 10
_TYPE = attrgetter("type")


class Unseen:
    """Finds each unseen type once, and names it once.

    A forked worker finds with its own copy, so several may find the same type. The parent does the naming.
    """

    def __init__(self, model: Model, everything: bool = False) -> None:
        self._known = sorted({*model.run.schema, *model.plan.types, *model.plan.rules.patterns})
        self._slots = {kind: frozenset(slots) for kind, slots in model.run.schema.items()}
        self._has_objects = any(slots - {"value", "subject", "object"} for slots in self._slots.values())
        self._all_said = everything or model.plan.open_fields
        self._met = set(self._known)
        self._named: set[str] = set()
        self._doubted: set[str] = set()

    def find(self, record: Record) -> list[tuple[str, bool]]:
        """The record's unseen types that no earlier record had, each with whether it is said."""
        met = self._met
        known = not self._has_objects and met.issuperset(map(_TYPE, record.messages))
        if known or len(met) > len(self._known) + MOST_NAMED:
            return []
        found = {
            kind if linked or kind not in self._slots else member_type(kind, slot): linked or self._all_said
            for kind, slots, linked in record.messages
            for slot, _ in slots
            if slot not in self._slots.get(kind, ())
        }
        new = [(kind, said) for kind, said in found.items() if kind not in met]
        met.update(found)
        return new

    def notes(self, place: str, types: list[tuple[str, bool]], doubts: list[Doubt]) -> Iterator[str]:
        """A line for each of the types and doubtful fields found at a place that has had none yet."""
        for field, doubt in doubts:
            if field not in self._doubted:
                self._doubted.add(field)
                yield f"note: {place}: {doubt}"
        for kind, said in types:
            if kind in self._named or len(self._named) > MOST_NAMED:
                continue
            self._named.add(kind)
            if len(self._named) > MOST_NAMED:
                yield f"note: {place}: more types were not in the training data; they are not named"
            else:
                left_out = "" if said else ", and is left out. To have it said, add it to `plan` in plan.yaml"
                hint = suggestion(kind, self._known)
                yield f"note: {place}: {kind!r} was not in the training data{left_out}{hint}"
