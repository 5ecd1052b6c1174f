"""The phrases of a corpus that become its wordings, with their costs in each fold."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from plansmith.corpus.shards import map_items
from plansmith.realizer.grammar.arrays import Floats, Longs
from plansmith.realizer.grammar.extraction import Node, units_of
from plansmith.realizer.induction.delexicalisation import Leaves
from plansmith.realizer.induction.syntax.brackets import Bracketer
from plansmith.realizer.induction.truth.faithfulness import Judge, Verdict
from plansmith.realizer.phrasebook.wording import STANDING

K = TypeVar("K", bound=Hashable)


class Costed(NamedTuple):
    """A phrase that may become a wording."""

    phrase: Node
    costs: Floats
    """For each fold: minus the logarithm of its weight; infinite where the fold never saw it."""
    source: int = -1
    """A record whose text holds it."""
    tests: tuple[str, ...] = ()
    """What its words ask of a record, beyond what its tags do."""
    support: tuple[int, int] = (0, 0)


class Found(NamedTuple):
    """The reusable phrases of a corpus."""

    holders: dict[Node, int]
    """Each with a sentence that holds it."""
    counts: Longs
    verdicts: list[Verdict]
    rarity: Floats
    """How seldom each goes on from the phrase before it."""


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


def judge_all(judge: Judge, phrases: Sequence[Node]) -> list[tuple[Verdict | None, list[int]]]:
    """Each phrase's verdict and rejected words. Those with like tags share a shard, and its reasons."""
    tags = [[unit.tag for unit in units_of(phrase.children)] for phrase in phrases]
    order = sorted(range(len(phrases)), key=tags.__getitem__)
    found = map_items(lambda one: (judge.verdict(one), judge.rejected(one)), [phrases[at] for at in order])
    return [found[at] for at in np.argsort(order).tolist()]


def find_phrases(
    sentences: Sequence[Leaves],
    counts: Longs,
    bracketer: Bracketer,
    judge: Judge,
    prune: Callable[[Node, list[int]], Node | None],
    types: Sequence[int],
) -> Found:
    """Cut the sentences into phrases, and keep those that are true under some condition."""
    found = list(map(bracketer.phrases, sentences, counts[-1].tolist()))
    first, sums = gather(found, counts)
    standing = dict(zip(first, sums[-1].tolist(), strict=True))
    cuts = {phrase: bracketer.continuation(phrase, standing) for phrase in first}
    for phrases in found:
        for phrase in phrases[:]:
            while cut := cuts.get(phrase):
                phrase, rest = cut
                phrases += [part for part in cut if part not in phrases]
    first, sums = gather(found, counts)
    judge.compare(dict(zip(first, sums[-1].tolist(), strict=True)))
    judged = list(zip(first, judge_all(judge, list(first)), strict=True))
    verdicts = {phrase: verdict for phrase, (verdict, _) in judged}
    usable = {phrase: phrase if verdict else prune(phrase, words) for phrase, (verdict, words) in judged}
    verdicts |= {phrase: judge.verdict(phrase) for phrase in set(usable.values()) - verdicts.keys() if phrase}
    kept = [
        dict.fromkeys(own for one in phrases if (own := usable[one]) and verdicts[own]) for phrases in found
    ]
    first, sums = gather([list(phrases) for phrases in kept], counts)
    hosts = Counter[tuple[int, int]]()
    for phrase, count in zip(first, sums[-1].tolist(), strict=True):
        if phrase.label in STANDING:
            kind = types[units_of(phrase.children)[-1].tag]
            hosts.update({(kind, phrase.frame): count, (kind, -1): count})
    rarity = [
        0.0 if phrase.label in STANDING else np.log(max(1, hosts[phrase.follows, phrase.frame] / count))
        for phrase, count in zip(first, sums[-1].tolist(), strict=True)
    ]
    return Found(first, sums, [verdicts[phrase] or Verdict() for phrase in first], np.array(rarity))


def _signature(phrase: Node) -> Hashable:
    return (
        phrase.label,
        *units_of(phrase.children),
        phrase.head,
        phrase.follows,
        phrase.frame * (phrase.follows >= 0),
    )


def cheapest(phrases: Iterable[Costed], most: int) -> list[Costed]:
    """Each phrase once, and in each fold only the `most` cheapest of those that could replace one another.

    A phrase with a condition can be replaced by any whose condition asks no more.
    """
    merged: dict[tuple[Node, tuple[str, ...]], Costed] = {}
    for one in phrases:
        other = merged.get((one.phrase, one.tests))
        merged[one.phrase, one.tests] = (
            other._replace(costs=np.minimum(other.costs, one.costs)) if other else one
        )
    rivals: dict[Hashable, list[Costed]] = {}
    for one in merged.values():
        if one.costs.min() < np.inf:
            rivals.setdefault(_signature(one.phrase), []).append(one)
    kept = []
    for group in rivals.values():
        costs = np.round([one.costs for one in group], 6) + 1e-9 * np.arange(len(group))[:, None]
        tests = [frozenset(one.tests) for one in group]
        for one, own, asked in zip(group, costs, tests, strict=True):
            better = (costs[[other <= asked for other in tests]] < own).sum(axis=0)
            left = np.where(better < most, one.costs, np.inf)
            kept += [one._replace(costs=left)] if left.min() < np.inf else []
    return kept
