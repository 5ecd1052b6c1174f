"""What `realizer.npz` of format 1 holds. Its numbers are spelt out here, since today's may change."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.realizer.grammar import symbols
from plansmith.realizer.grammar.arrays import Floats
from plansmith.realizer.grammar.extraction import Node, Unit
from plansmith.realizer.phrasebook.wording import Phrase

FORMS = ("noun", "amount", "nouns", "object", "count", "verb", "claim")
"""The first tags, which say any type by its name."""
AFTER_ANYTHING = 1 << 30
BACKOFF = 3.912
"""What a tag cost as the second choice of a message."""
VERB_MARK, OPENER_MARK = 4, 8
_TAG, _VALUE, _MENTION, _LABEL, _OPEN = range(5)
_COMMA, _CONJUNCTION = 2, 3
_STEP = np.log1p(-1 / 1024)
"""A weight is a power of its exponential, with 1024 steps to a unit of cost."""

_LABELS = (
    *(Phrase.SENTENCE, Phrase.PREDICATE, Phrase.NEXT, Phrase.CLOSED_PREDICATE, Phrase.CLOSED_NEXT),
    *(Phrase.MORE, Phrase.CLOSED_MORE, Phrase.OBJECT, Phrase.CLAUSE, Phrase.CLOSED_CLAUSE, Phrase.FURTHER),
)
"""Categories were numbered as the rules that join phrases first had them, and those rules come first."""
_COORDINATED = (Phrase.OBJECT, Phrase.FURTHER)


class MessageKind(NamedTuple):
    """A type with its slots, which had tags of its own."""

    type: str
    slots: tuple[str, ...]
    """Those of an object; none for a field or a triple."""
    triple: bool
    tags: dict[str, int]
    """By key: `=answer`, `~value`, `#shape`, `kind#shape` or `list`."""


def costs_of(weights: Floats) -> Floats:
    """Infinite for weight 0."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.round(np.abs(np.log(weights) / _STEP) / 1024, 4))


class Archive:
    """The header and the arrays."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.arrays = dict(arrays)
        self.header: dict[str, Any] = json.loads(self.arrays["header"].tobytes())
        self.words: list[str] = self.header["words"]
        self.conjunction = self.words[_CONJUNCTION] * (self.words[_CONJUNCTION] != self.words[_COMMA])
        self.kinds = [self._kind(*item) for item in self.header["tagset"]["classes"].items()]
        self.tag_kinds: list[int] = self.header["tagset"]["types"]

    @staticmethod
    def _kind(signature: str, tags: dict[str, int]) -> MessageKind:
        name, *slots = signature.split("\t")
        return MessageKind(name, () if slots == [">"] else tuple(slots), slots == [">"], tags)

    def kind(self, tag: int) -> MessageKind:
        """That of a tag which is not one of the first."""
        return self.kinds[self.tag_kinds[tag]]

    def marked(self, mark: int) -> tuple[str, ...]:
        """The words of a class."""
        marks = zip(self.words, self.arrays["classes"].tolist(), strict=True)
        return tuple(sorted({word.strip("\b").lower() for word, own in marks if own & mark}))

    def phrases(self) -> Iterator[tuple[int, Node]]:
        """Each rule that says messages, with its place. The slot of a mention is that of an object."""
        rules, codes, daughters = (
            self.arrays[f"grammar.{name}"].tolist() for name in ("rules", "symbols", "daughters")
        )
        joined = [label for label in _LABELS if self.conjunction or label not in _COORDINATED]
        labels = dict(enumerate(joined, len(self.tag_kinds)))
        for at in np.flatnonzero(self.arrays["grammar.keys"] * self.arrays["grammar.weights"]).tolist():
            mother, head, tail, follows, frame, start, first = rules[at]
            if mother in labels:
                leaves = [_leaf(code, daughters, first) for code in codes[start : rules[at + 1][5]]]
                yield at, Node(labels[mother], tuple(leaves), head, tail, follows, frame, general=True)


def _leaf(code: int, daughters: list[list[int]], first: int) -> Unit | int:
    if code >= 0:
        return code
    role, slot, index = ~code & 15, ~code >> 4 & 255, ~code >> 12
    if role == _TAG:
        return Unit(*daughters[first + index])
    if role in (_LABEL, _OPEN):
        return symbols.pack(symbols.LABEL if role == _LABEL else symbols.OPEN, 0)
    return symbols.pack(symbols.VALUE if role == _VALUE else symbols.MENTION, index, slot)
