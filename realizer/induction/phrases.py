"""The phrases of a corpus that become its rules, with their costs in each fold."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from plansmith.realizer.grammar.arrays import Floats, Longs
from plansmith.realizer.grammar.extraction import Node, units_of
from plansmith.realizer.induction.brackets import STANDING, Bracketer
from plansmith.realizer.induction.delexicalisation import Leaves
from plansmith.realizer.induction.weights import keep_best

K = TypeVar("K", bound=Hashable)


class Wording(NamedTuple):
    """A phrase that may become a rule."""

    phrase: Node
    costs: Floats
    """For each fold: minus the logarithm of its weight; infinite where the fold never saw it."""
    source: str
    """A sentence that holds it."""


def gather(holders: Sequence[Sequence[K]], counts: Longs) -> tuple[dict[K, int], Longs]:
    """The items that the holders hold, each with its first holder; and the sums of their holders' counts."""
    first: dict[K, int] = {}
    numbers: dict[K, int] = {}
    pairs = []
    for holder, items in enumerate(holders):
        for item in items:
            number = numbers.setdefault(item, len(numbers))
            if number == len(first):
                first[item] = holder
            pairs.append((number, holder))
    which, holder_of = np.array(pairs, np.int64).reshape(-1, 2).T
    sums = [np.bincount(which, row[holder_of], len(first)) for row in counts]
    return first, np.array(sums, np.int64).reshape(len(counts), len(first))


def find_phrases(
    sentences: Sequence[Leaves],
    counts: Longs,
    bracketer: Bracketer,
    allows: Callable[[Node], bool],
    types: Sequence[int],
) -> tuple[dict[Node, int], Longs, Floats]:
    """Each reusable phrase with a sentence that holds it; its counts; how seldom it follows its start."""
    found = [bracketer.phrases(sentence) for sentence in sentences]
    first, sums = gather(found, counts)
    standing = dict(zip(first, sums[-1].tolist(), strict=True))
    cuts = {phrase: bracketer.continuation(phrase, standing) for phrase in first}
    for phrases in found:
        for phrase in phrases[:]:
            while cut := cuts.get(phrase):
                phrase, rest = cut
                phrases += [part for part in cut if part not in phrases]
    allowed = {phrase: allows(phrase) for phrase in {phrase for phrases in found for phrase in phrases}}
    first, sums = gather([[phrase for phrase in phrases if allowed[phrase]] for phrases in found], counts)
    hosts = Counter[tuple[int, int]]()
    for phrase, count in zip(first, sums[-1].tolist(), strict=True):
        if phrase.label in STANDING:
            kind = types[units_of(phrase.children)[-1].tag]
            hosts.update({(kind, phrase.frame): count, (kind, -1): count})
    rarity = [
        0.0 if phrase.label in STANDING else np.log(max(1, hosts[phrase.follows, phrase.frame] / count))
        for phrase, count in zip(first, sums[-1].tolist(), strict=True)
    ]
    return first, sums, np.array(rarity)


def _signature(phrase: Node) -> Hashable:
    return (
        phrase.label,
        *units_of(phrase.children),
        phrase.head,
        phrase.follows,
        phrase.frame * (phrase.follows >= 0),
    )


def cheapest(wordings: Iterable[Wording], most: int) -> list[Wording]:
    """Each phrase once, and in each fold only the `most` cheapest of those that could replace one another."""
    merged: dict[Node, Wording] = {}
    for wording in wordings:
        other = merged.get(wording.phrase)
        merged[wording.phrase] = (
            other._replace(costs=np.minimum(other.costs, wording.costs)) if other else wording
        )
    costs = keep_best(
        np.array([wording.costs for wording in merged.values()]).T, list(map(_signature, merged)), most
    )
    return [
        one._replace(costs=own)
        for one, own in zip(merged.values(), costs.T, strict=True)
        if own.min() < np.inf
    ]
