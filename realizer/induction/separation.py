"""Which message types writers keep in separate sentences."""

from collections.abc import Sequence

import numpy as np

from plansmith.realizer.grammar.arrays import Flags
from plansmith.realizer.grammar.extraction import Unit
from plansmith.realizer.induction.delexicalisation import Example

_EVIDENCE = 3
"""In how many records two types must have been said, and never in one sentence."""


def kept_apart(examples: Sequence[Example], types: Sequence[int]) -> Flags:
    """A square table by type. It spares the chart the many sentences that only poor plans ask for."""
    size = max(types) + 1
    met, joined = np.zeros((size, size), np.int32), np.eye(size, dtype=np.bool_)
    sentences = set()
    by_record: dict[int, set[int]] = {}
    for example in examples:
        said = frozenset([types[leaf.tag] for leaf in example.leaves if isinstance(leaf, Unit)]) - {-1}
        sentences.add(said)
        by_record.setdefault(example.record, set()).update(said)
    for said in sentences:
        joined[np.ix_(list(said), list(said))] = True
    for own in by_record.values():
        met[np.ix_(list(own), list(own))] += 1
    return (met >= _EVIDENCE) & ~joined
