"""What each phrase and instance costs in each fold, and the weights that come of the costs.

A cost is minus the logarithm of a weight. Many candidates equal some instance and so tie at cosine 1;
the weights prefer the wording that is typical of the corpus to an arbitrary one.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from plansmith.realizer.grammar.arrays import Floats, Longs
from plansmith.realizer.grammar.extraction import SENTENCE, Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.symbols import VALUE, pack
from plansmith.realizer.induction.brackets import STANDING, Phrase

# Set on the dev splits of WebNLG and E2E.
_MATCH = 0.2
"""What an n-gram that other writers would use is worth."""
_LENGTH = 0.14
"""What any n-gram costs."""
_INFREQUENT, _UNPROVEN, _UNUSUAL_PLACE, _VERBLESS = 0.35, 0.5, 0.15, 3.0
"""The costs of being rarer than another wording, of being seen seldom at all, of seldom going on from
the phrase before, and of being a fragment."""
_SLIP = 0.03
"""Beside the usual way to say one message, one this much rarer is more likely a slip than a variant."""
_WITNESSES = 2
"""How often writers must have joined messages so; once more for triples, whose roles they confuse."""
ATYPICAL = 0.2
"""What an instance costs if no other writer would use any of it."""

_WEIGHT_UNIT = 1 << 10


def to_weights(costs: Floats) -> Floats:
    """`exp(-cost)` by repeated multiplication of fixed-point costs, which every CPU rounds alike."""
    finite = np.isfinite(costs)
    steps = np.rint(np.clip(np.where(finite, costs, 0), 0, 40) * _WEIGHT_UNIT).astype(np.int64)
    powers = np.cumprod(np.r_[1.0, np.full(steps.max(initial=0), 1 - 1 / _WEIGHT_UNIT)])
    return np.where(finite, powers[steps], 0.0)


def keep_best(costs: Floats, groups: Sequence[Hashable], most: int) -> Floats:
    """The costs, made infinite in each fold for all but the `most` cheapest of each group."""
    numbers: dict[Hashable, int] = {}
    group = np.array([numbers.setdefault(key, len(numbers)) for key in groups], np.int64)
    kept = costs.copy()
    for row in kept:
        order = np.lexsort((np.round(row, 6), group))
        rank = np.arange(len(order)) - np.searchsorted(group[order], group[order])
        row[order[rank >= most]] = np.inf
    return kept


def _turned_round(phrase: Node) -> tuple[Node | Unit | int, ...]:
    """A predicate's words with the other entity of its message in the place of the one that it names.

    Where writers use the same words both ways, as in "is the discipline of", one way is a mistake, and
    the other is kept only if it is much the commoner.
    """
    if phrase.label != Phrase.PREDICATE or len(units_of(phrase.children)) > 1:
        return ()
    return tuple(pack(VALUE, phrase.head) if mentioned(leaf) >= 0 else leaf for leaf in phrase.children)


def phrase_costs(
    phrases: Sequence[Node],
    counts: Longs,
    matches: Floats,
    sizes: Longs,
    rarity: Floats,
    linked: Sequence[bool],
) -> Floats:
    """What each phrase costs in each fold: it costs nothing if it is the best way to say its tags."""
    units = [units_of(phrase.children) for phrase in phrases]
    owner, tag = (
        np.array([(at, u.tag) for at, own in enumerate(units) for u in own], np.int64).reshape(-1, 2).T
    )
    said = np.bincount(owner, minlength=len(phrases))
    numbers: dict[Hashable, int] = {}
    group = np.array([numbers.setdefault(tuple(own), len(numbers)) for own in units], np.int64)
    fragment = np.array([phrase.label == SENTENCE for phrase in phrases], np.bool_)
    alone = (said == 1) & np.array([phrase.label in STANDING for phrase in phrases], np.bool_)
    witnesses = np.array([_WITNESSES + linked[own[0].tag] for own in units], np.int64)
    places = {phrase.children: at for at, phrase in enumerate(phrases) if phrase.label == Phrase.PREDICATE}
    opposite = np.array(
        [places.get(_turned_round(phrase), at) for at, phrase in enumerate(phrases)], np.int64
    )
    gains = _MATCH * matches - _LENGTH * sizes - _UNUSUAL_PLACE * rarity - _VERBLESS * fragment
    costs = np.empty(counts.shape)
    for fold, (count, gain) in enumerate(zip(counts, gains, strict=True)):
        most = np.ones(len(numbers))
        np.maximum.at(most, group, count)
        times = np.maximum(count, 1)
        worth = gain - _INFREQUENT * np.log(most[group] / times) - _UNPROVEN * said / times
        best = np.full(len(linked), -1e3)
        np.maximum.at(best, tag, np.where(count > 0, worth / said, -1e3)[owner])
        usual = (count >= _SLIP * most[group]) & (count >= np.minimum(2, most[group] / 4)) & (count > 0)
        usable = np.where(alone, usual, count >= witnesses) & (
            (opposite == np.arange(len(phrases))) | (count > 4 * count[opposite])
        )
        costs[fold] = np.where(usable, np.bincount(owner, best[tag], len(phrases)) - worth, np.inf)
    return costs
