"""Which types writers keep in separate sentences."""

from collections.abc import Sequence

import numpy as np

from plansmith.realizer.grammar.extraction import units_of
from plansmith.realizer.induction.delexicalisation import Example
from plansmith.realizer.induction.values.value_classes import ValueClasses

_EVIDENCE = 3
"""In how many records two types must have been said, and never in one sentence."""


def kept_apart(examples: Sequence[Example], classes: ValueClasses) -> dict[str, list[str]]:
    """It spares the chart the many sentences that only poor plans ask for."""
    names = sorted({signature.type for signature in classes.signatures})
    numbers = {name: number for number, name in enumerate(names)}
    types = [numbers.get(classes.signature(tag).type, -1) for tag in range(len(classes.types))]
    met, joined = np.zeros((len(names),) * 2, np.int32), np.eye(len(names), dtype=np.bool_)
    sentences = set()
    by_record: dict[int, set[int]] = {}
    for example in examples:
        said = frozenset([types[unit.tag] for unit in units_of(example.leaves)])
        sentences.add(said)
        by_record.setdefault(example.record, set()).update(said)
    for said in sentences:
        joined[np.ix_(list(said), list(said))] = True
    for own in by_record.values():
        met[np.ix_(list(own), list(own))] += 1
    apart = (met >= _EVIDENCE) & ~joined
    return {
        name: [names[at] for at in np.flatnonzero(row)]
        for name, row in zip(names, apart, strict=True)
        if row.any()
    }
