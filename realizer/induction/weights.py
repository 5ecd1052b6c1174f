"""What each phrase and instance costs in each fold, and the weights that come of the costs.

A cost is minus the logarithm of a weight. Many candidates equal some instance and so tie at cosine 1;
the weights prefer the wording that is typical of the corpus to an arbitrary one.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from plansmith.realizer.grammar.arrays import Floats, Longs
from plansmith.realizer.grammar.extraction import SENTENCE, Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.symbols import VALUE, pack
from plansmith.realizer.induction.truth.faithfulness import Verdict
from plansmith.realizer.phrasebook.wording import STANDING, Phrase

# Set on the dev splits of WebNLG and E2E.
_MATCH = 0.2
"""What an n-gram that other writers would use is worth."""
_LENGTH = 0.14
"""What any n-gram costs."""
_INFREQUENT, _UNPROVEN, _UNUSUAL_PLACE, _VERBLESS = 0.35, 0.5, 0.15, 3.0
"""The costs of being rarer than another wording, of being seen seldom at all, of seldom going on from
the phrase before, and of being a fragment."""
_TELLING, _DOUBTFUL = 0.6, 0.3
"""What it is worth that the record explains a phrase's words, and what each word costs that nothing does."""
_SLIP = 0.03
"""Beside the usual way to say one fact, one this much rarer is more likely a slip than a variant."""
_WITNESSES = 2
"""How often writers must have joined facts so; once more for triples, whose roles they confuse."""
ATYPICAL = 0.2
"""What an instance costs if no other writer would use any of it."""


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
    """A predicate's words with the other entity of its fact in the place of the one that it names.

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
    verdicts: Sequence[Verdict],
    triples: Sequence[bool],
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
    standing = np.array([phrase.label in STANDING for phrase in phrases], np.bool_)
    alone = (said == 1) & standing
    witnesses = np.array([_WITNESSES + triples[own[0].tag] for own in units], np.int64)
    places = {phrase.children: at for at, phrase in enumerate(phrases) if phrase.label == Phrase.PREDICATE}
    opposite = np.array(
        [places.get(_turned_round(phrase), at) for at, phrase in enumerate(phrases)], np.int64
    )
    # Where most writers say a field in no sentence with a known verb, that is no fault.
    usually = np.bincount(group, counts[-1] * fragment) > np.bincount(
        group, counts[-1] * ~fragment * standing
    )
    fragment &= ~usually[group] | np.array([triples[own[0].tag] for own in units], np.bool_)
    gains = _MATCH * matches - _LENGTH * sizes - _UNUSUAL_PLACE * rarity - _VERBLESS * fragment
    # A phrase with a condition has its chance only where that holds.
    reach = np.array([verdict.reach for verdict in verdicts])
    gains += _TELLING * ((reach < 1) - np.log(reach)) - _DOUBTFUL * np.array([one.doubts for one in verdicts])
    costs = np.empty(counts.shape)
    for fold, (count, gain) in enumerate(zip(counts, gains, strict=True)):
        most = np.ones(len(numbers))
        np.maximum.at(most, group, count)
        times = np.maximum(count, 1)
        worth = gain - _INFREQUENT * np.log(most[group] / times) - _UNPROVEN * said / times
        best = np.full(len(triples), -1e3)
        np.maximum.at(best, tag, np.where(count > 0, worth / said, -1e3)[owner])
        usual = (
            (count >= _SLIP * most[group] * reach) & (count >= np.minimum(2, most[group] / 4)) & (count > 0)
        )
        usable = np.where(alone, usual, count >= witnesses) & (
            (opposite == np.arange(len(phrases))) | (count > 4 * count[opposite])
        )
        costs[fold] = np.where(usable, np.bincount(owner, best[tag], len(phrases)) - worth, np.inf)
    return costs
