"""What each phrase and instance costs in each fold, and the weights that come of the costs.

A cost is minus the logarithm of a weight. Many candidates equal some instance and so tie at cosine 1;
the weights prefer the wording that is typical of the corpus to an arbitrary one.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from plansmith.realizer.extraction import SENTENCE, Node, units_of
from plansmith.realizer.tables import Floats, Longs

# Set on the dev splits of WebNLG and E2E.
_MATCH = 0.2
"""What an n-gram that other writers would use is worth."""
_LENGTH = 0.14
"""What any n-gram costs."""
_INFREQUENT, _UNPROVEN, _UNUSUAL_PLACE, _VERBLESS = 0.3, 0.5, 0.15, 1.5
"""The costs of being rarer than another wording, of being seen seldom at all, of seldom going on from
the phrase before, and of being a fragment."""
_SLIP = 0.03
"""Beside the usual way to say one message, one this much rarer is more likely a slip than a variant."""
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


def phrase_costs(
    phrases: Sequence[Node], counts: Longs, matches: Floats, sizes: Longs, rarity: Floats, tags: int
) -> Floats:
    """What each phrase costs in each fold: it costs nothing if it is the best way to say its tags."""
    units = [units_of(phrase.children) for phrase in phrases]
    owner, tag = (
        np.array([(at, u.tag) for at, own in enumerate(units) for u in own], np.int64).reshape(-1, 2).T
    )
    said = np.bincount(owner, minlength=len(phrases))
    numbers: dict[Hashable, int] = {}
    group = np.array([numbers.setdefault(tuple(own), len(numbers)) for own in units], np.int64)
    fragment = np.array([phrase.label == SENTENCE for phrase in phrases])
    gains = _MATCH * matches - _LENGTH * sizes - _UNUSUAL_PLACE * rarity - _VERBLESS * fragment
    costs = np.empty(counts.shape)
    for fold, (count, gain) in enumerate(zip(counts, gains, strict=True)):
        most = np.ones(len(numbers))
        np.maximum.at(most, group, count)
        times = np.maximum(count, 1)
        worth = gain - _INFREQUENT * np.log(most[group] / times) - _UNPROVEN * said / times
        best = np.full(tags, -1e3)
        np.maximum.at(best, tag, np.where(count > 0, worth / said, -1e3)[owner])
        usable = (count > 0) & ((said > 1) | (count >= _SLIP * most[group]))
        costs[fold] = np.where(usable, np.bincount(owner, best[tag], len(phrases)) - worth, np.inf)
    return costs
