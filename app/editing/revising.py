"""A kept phrasebook, changed only where new texts refute it or have words for what it could not say."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from plansmith.corpus.expressions.syntax import conjunction, conjuncts
from plansmith.editing.evidence import Evidence, too_few
from plansmith.realizer.grammar.arrays import Flags
from plansmith.realizer.grammar.tagset import PATTERN_TAGS
from plansmith.realizer.phrasebook.notation import read_label
from plansmith.realizer.phrasebook.wording import STANDING, Phrase, Phrasebook, Wording
from plansmith.runs.kept import Refutation

_BEHIND, _MOST_BEHIND = 1.0, 4.0
"""What an added wording costs beyond the kept ones of its facts; at most, still less than a fallback."""
_NEARLY_ALWAYS = 0.9
_SLIPS = 0.1
"""This share of the uses that were to be expected may be mistakes."""


def identity(wording: Wording) -> tuple[str, ...]:
    """What stays the same of a wording when only its condition and its counts change."""
    return wording.id, wording.phrase, wording.after


def _is_learned(wording: Wording) -> bool:
    return wording.label not in PATTERN_TAGS and wording.phrase != Phrase.IMPLIED


def unrefuted(
    kept: Sequence[Wording], fresh: Sequence[Wording], evidence: Evidence
) -> tuple[list[Wording], list[Refutation]]:
    """A wording is refuted where learning afresh does not accept it, and writers now use it much less."""
    twins = defaultdict(list)
    for wording in fresh:
        twins[identity(wording)].append(wording)
    standing, refuted = [], []
    for wording in kept:
        own, (times, chances) = twins[identity(wording)], wording.support
        if times and _is_learned(wording) and wording.when not in [twin.when for twin in own]:
            doubted = evidence.where(wording)
            for twin in own:
                doubted = doubted & ~evidence.where(twin)
            count = int(doubted.sum())
            uses = int((doubted & evidence.using(wording)).sum()) if count else 0
            rate = times / (max(times, chances) + 1)
            # What was one way among several to say a thing is not made false by becoming rarer.
            if too_few(uses, count, rate) and (rate >= _NEARLY_ALWAYS or uses <= _SLIPS * rate * count):
                tests = [conjunction([*conjuncts(wording.when), *conjuncts(twin.when)]) for twin in own]
                standing += [wording._replace(when=when) for when in tests]
                refuted.append(Refutation(wording, uses, count, tuple(tests)))
                continue
        standing.append(wording)
    return standing, refuted


def additions(kept: Sequence[Wording], fresh: Sequence[Wording], evidence: Evidence) -> list[Wording]:
    """All fresh wordings for a type that has none; for others, the fewest that leave no said fact without."""
    worded = defaultdict[str, Flags](evidence.nowhere)
    dearest: dict[str, float] = {}
    for wording in kept:
        if _is_learned(wording) and wording.phrase in STANDING:
            where = evidence.where(wording)
            for kind in evidence.types(wording):
                worded[kind] |= where
                dearest[kind] = max(dearest.get(kind, 0.0), wording.cost)
    added, present = [], {(identity(one), one.when) for one in kept}
    candidates = [one for one in fresh if _is_learned(one) and (identity(one), one.when) not in present]
    for wording in sorted(candidates, key=lambda one: (len(read_label(one.label)), one.cost)):
        types = evidence.types(wording)
        if dearest.keys().isdisjoint(types):
            added.append(wording)
        elif wording.phrase not in STANDING or not any(
            np.any(evidence.where(wording) & ~worded[kind]) for kind in types
        ):
            continue
        else:
            behind = min(_BEHIND + max(dearest.get(kind, 0.0) for kind in types), _MOST_BEHIND)
            added.append(wording._replace(cost=round(wording.cost + behind, 2)))
        for kind in types if wording.phrase in STANDING else ():
            worded[kind] |= evidence.where(wording)
    return added


def implied_for(types: Collection[str], fresh: Sequence[Wording]) -> list[Wording]:
    """Which of some new lists need no introduction."""
    return [one for one in fresh if one.phrase == Phrase.IMPLIED and read_label(one.label)[0].type in types]


def revised_words(
    kept: Phrasebook, fresh: Phrasebook, evidence: Evidence
) -> tuple[dict[str, dict[str, str]], dict[str, dict[str, str | None]]]:
    """The words for values, and the changes to them."""
    words, changes = {}, {}
    for kind in kept.words | fresh.words:
        old, new = kept.words.get(kind, {}), fresh.words.get(kind, {})
        changed: dict[str, str | None] = {value: said for value, said in new.items() if value not in old}
        for value in old.keys() - new.keys():
            uses = evidence.value_uses(kind, value, old[value])
            if too_few(sum(uses), len(uses), _NEARLY_ALWAYS):
                changed[value] = None
        words[kind] = {value: said for value, said in sorted({**old, **changed}.items()) if said}
        if changed:
            changes[kind] = dict(sorted(changed.items()))
    return {kind: own for kind, own in words.items() if own}, changes
