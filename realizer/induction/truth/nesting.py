"""Which predicates' objects may be set side by side, as in "Bangalore, India".

That says that the first lies in the second, which no triple states. It is safe only where the corpus
shows the first to determine the second: a city has one country, but a title has many holders.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import permutations

from plansmith.corpus.records import Record, Value
from plansmith.realizer.induction.values.value_classes import ValueClasses

_LEAST_OBJECTS, _SHARE = 5, 0.9
_MOST_SIBLINGS = 50
"""A subject with more triples is passed over, since its pairs would take too long."""


def nested_types(records: Iterable[Record], classes: ValueClasses) -> set[tuple[int, int]]:
    """The pairs of types, as the classes number them, whose first object nearly always has one second."""
    numbers = {one.type: number for number, one in enumerate(classes.signatures) if one.triple}
    seconds: dict[tuple[int, int], dict[Value, set[Value]]] = defaultdict(lambda: defaultdict(set))
    for record in records:
        objects: dict[Value, list[tuple[int, Value]]] = defaultdict(list)
        for message in record.messages:
            if message.linked and (number := numbers.get(message.type)) is not None:
                objects[message.slots[0][1]].append((number, message.slots[1][1]))
        for siblings in objects.values():
            for (one, first), (other, second) in permutations(
                siblings * (len(siblings) <= _MOST_SIBLINGS), 2
            ):
                seconds[one, other][first].add(second)
    return {
        pair
        for pair, found in seconds.items()
        if len(found) >= _LEAST_OBJECTS
        and sum(len(own) == 1 for own in found.values()) >= _SHARE * len(found)
    }
