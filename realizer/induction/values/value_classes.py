"""The classes of facts that are worded alike. While a corpus is read, each class is a tag.

A type has several where its wording differs: by value ("is cheap", but "has a high price"), by the sort
of the value ("in 1932", but "on 15 March 1932"), or by the kind of subject (a dish "comes from" where a
building "is in").
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping
from decimal import Decimal
from typing import NamedTuple

from plansmith.corpus.expressions.syntax import literal, quote
from plansmith.corpus.facts.typed import Key, Sort
from plansmith.realizer.grammar.tagset import PATTERN_TAGS
from plansmith.realizer.induction.values.clustering import cluster
from plansmith.realizer.phrasebook.from_trees import Meaning

_SAME_WORDING, _SAME_CONTEXT = 0.85, 0.55
"""The cosines from which triples' wordings, and values' contexts, count as alike."""
_WELL_KNOWN = 1000
"""A value that is said so often shows even a slight difference: "in the centre", "in the riverside area"."""


class Signature(NamedTuple):
    """What two facts must share for the wording of one to fit the other."""

    type: str
    triple: bool = False
    own_subject: bool = False
    """Whether it is about something else than the record, which a sentence must therefore name."""
    members: tuple[tuple[str, Sort], ...] = ()
    """Those of an item that are said along with its name."""


class Variety(NamedTuple):
    """A fact as finely as it could be told apart."""

    signature: Signature
    sort: Sort
    value: Key | None = None
    """Only for a value that may have wording of its own."""
    phrased: bool = False
    """Whether writers hardly ever spell that value out, so that their words belong to the wording."""
    kind: str = ""
    """That of a triple's subject."""
    many: bool = False


class ValueClasses:
    """The tags of a corpus. The first are those of the wordings that say any type by its name."""

    def __init__(self, contexts: Mapping[Variety, Counter[Hashable]]) -> None:
        self.members: list[list[Variety]] = [[] for _ in PATTERN_TAGS]
        self.signatures: list[Signature] = []
        self.types = [-1] * len(PATTERN_TAGS)
        """For each tag, the place of its signature."""
        self.tags: dict[Variety, int] = {}
        self.any_kind: dict[int, list[int]] = defaultdict(list)
        """A tag -> those that serve its sorts of value for a subject of any kind, where kinds differ."""
        self._kinds_differ: set[int] = set()
        by_signature: dict[Signature, dict[Variety, Counter[Hashable]]] = defaultdict(dict)
        for variety, counts in sorted(contexts.items(), key=lambda item: -item[1].total()):
            by_signature[variety.signature][variety] = counts
        for signature, varieties in by_signature.items():
            self.signatures.append(signature)
            self._divide(signature, varieties)

    def _divide(self, signature: Signature, varieties: Mapping[Variety, Counter[Hashable]]) -> None:
        families: dict[Hashable, dict[Variety, Counter[Hashable]]] = defaultdict(dict)
        for one, counts in varieties.items():
            families[one if one.phrased else (one.sort, one.many)][one] = counts
        alike = _SAME_WORDING if signature.triple else _SAME_CONTEXT
        sure = {
            one for one, counts in varieties.items() if not signature.triple and counts.total() >= _WELL_KNOWN
        }
        groups = [group for family in families.values() for group in cluster(family, alike, sure)]
        unseen = Variety(signature, Sort.TEXT)
        if not signature.triple and unseen not in varieties:
            literals = [g for g in groups if g[0].value is not None and not g[0].phrased]
            max(literals, key=len, default=[]).append(unseen)
        tags = [self._add(group) for group in groups]
        for sort in Sort:
            holders = [t for t in tags if self.members[t][0].sort is sort and not self.members[t][0].many]
            if signature.triple and len(holders) > 1:
                self._kinds_differ.update(holders)
                general = self._add([Variety(signature, sort)])
                for tag in holders:
                    self.any_kind[tag].append(general)

    def _add(self, group: list[Variety]) -> int:
        self.tags |= dict.fromkeys(group, len(self.members))
        self.members.append(group)
        self.types.append(len(self.signatures) - 1)
        return len(self.members) - 1

    def signature(self, tag: int) -> Signature:
        """What the facts of a tag share."""
        return self.signatures[self.types[tag]] if self.types[tag] >= 0 else Signature("")

    def counterpart(self, tag: int) -> int:
        """The tag for a list of such values, or for a single one of such a list."""
        first = self.members[tag][0]
        other = Variety(first.signature, first.sort, many=not first.many)
        if other not in self.tags:
            self._add([other])
            self.types[-1] = self.types[tag]
        return self.tags[other]

    def meaning(self, tag: int, worded: Collection[int], nothings: Collection[str]) -> Meaning:
        """The tests for a tag. A value of a class that is not `worded` may take the wording of any other."""
        group = self.members[tag]
        first, signature = group[0], group[0].signature
        values = [one.value for one in group if one.value is not None]
        tests = [f"is_{sort}({quote(member)})" for member, sort in signature.members]
        if len(values) == len(group):
            tests.append(_among(values))
        else:
            named = [value for value in values if value in nothings]
            tests.append(" or ".join([f"is_{first.sort}(value)", *[_among(named)] * bool(named)]))
            others = [
                one.value
                for one, own in self.tags.items()
                if one.signature == signature and one.sort is first.sort and one.value is not None
                if own != tag and (one.phrased or own in worded) and not first.many
            ]
            tests += (
                [_among(others).replace("==", "!=", 1).replace("value in", "value not in", 1)]
                if others
                else []
            )
        return Meaning(signature.type, (*tests, *self.kind_tests(tag)), first.many, signature.triple)

    def kind_tests(self, tag: int) -> list[str]:
        """The test that keeps a tag to its kinds of subject, if its type is worded otherwise for others."""
        kinds = [one.kind for one in self.members[tag]]
        return [_among(kinds, "kind(subject)")] if tag in self._kinds_differ else []


def _among(keys: Collection[str | bool | Decimal], name: str = "value") -> str:
    spelt = sorted(map(literal, keys))
    return f"{name} == {spelt[0]}" if len(spelt) == 1 else f"{name} in [{', '.join(spelt)}]"
