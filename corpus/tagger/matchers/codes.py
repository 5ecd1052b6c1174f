"""Learns the words that go with the values of a coded field: one that texts never spell, such as `NNW`."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

from plansmith.corpus.shards.teams import summed
from plansmith.corpus.tagger.chance import log_likelihoods
from plansmith.corpus.tagger.draft import Draft
from plansmith.corpus.tagger.mixture import Reals

_MOST_WORDS, _MOST_VALUES = 2000, 100
"""Only the commonest are tried."""
_LEAST_TIMES = 3
LEAST_EXPLAINED = 0.1
"""The share of a word's entropy that a field must explain."""
_MEMBER_EXPLAINED = 0.25
"""Of what a list explains, the share for which a word goes to a member rather than to the item."""


class Stretch(NamedTuple):
    """The tokens that speak of a record, or of an item that is named, and the coded values of that."""

    draft: Draft
    start: int
    end: int
    entities: dict[str, list[int]]
    """For each field."""

    def value(self, field: str) -> str:
        """The first value of a field, or nothing."""
        return self.draft.facts.spelt[self.entities[field][0]] if field in self.entities else ""

    def words(self) -> set[str]:
        """The words and symbols that nothing has claimed."""
        keys, taken = self.draft.keys, self.draft.taken
        return {keys[i] for i in range(self.start, self.end) if not taken[i] and is_word(keys[i])}


def is_word(key: str) -> bool:
    """Whether a token can say something: it is no punctuation and no number."""
    return bool(key) and (key[0].isalpha() or unicodedata.category(key[0])[0] == "S")


def _table(rows: Sequence[Sequence[str]], columns: Sequence[str]) -> Reals:
    places = {name: at for at, name in enumerate(columns)}
    table = np.zeros((len(rows), len(columns)))
    for number, row in enumerate(rows):
        table[number, [places[name] for name in row if name in places]] = 1
    return table


def _gain(hits: Reals, trials: Reals) -> Reals:
    """For each row, what is gained by a rate for each column, less what chance would gain."""
    freedom = np.maximum((trials > 0).sum(axis=1) - 1, 0)
    return np.asarray(
        log_likelihoods(hits, trials).sum(axis=1)
        - log_likelihoods(hits.sum(axis=1), trials.sum(axis=1))
        - freedom / 2
    )


class Code(NamedTuple):
    """The field that predicts a word."""

    field: str
    by_value: float
    """The share of the word's entropy that its values explain, where it has any."""


def learn_codes(
    passages: Sequence[Stretch], found: Sequence[set[str]], members: dict[str, str]
) -> dict[str, Code]:
    """Those of the words `found` in each passage that a field predicts. `members` gives a member's list.

    A word that goes with a value which is written, as "low" goes with a minimum, belongs to that value's
    wording. So a field counts only for what it predicts besides.
    """
    written = [
        [p.draft.facts.slots[m.entity][0] for m in p.draft.mentions if p.start <= m.start < p.end]
        for p in passages
    ]
    held = [{field: passage.value(field) for field in passage.entities} for passage in passages]
    found, written, held = summed((list(found), written, held))
    counts = Counter([word for words in found for word in sorted(words)])
    words = [word for word, n in counts.most_common(_MOST_WORDS) if n >= _LEAST_TIMES]
    fields = list(dict.fromkeys(field for own in held for field in own))
    if not words or not fields:
        return {}
    uses = _table([list(own) for own in found], words)
    slots = _table(written, ["", *sorted({slot for row in written for slot in row} - {""})])
    times, total = uses.sum(axis=0), np.float64(len(held))
    with_slot, sizes = uses.T @ slots, slots.sum(axis=0)
    explained = log_likelihoods(with_slot, sizes) + log_likelihoods(times[:, None] - with_slot, total - sizes)
    companion = explained.round(6).argmax(axis=1)
    beside = uses * slots[:, companion]
    entropy = -log_likelihoods(times, np.full_like(times, total))
    gains, inner, spreads = {}, {}, {}
    usual = set()
    for field in fields:
        values = [own.get(field, "") for own in held]
        common = [value for value, _ in Counter(filter(None, values)).most_common(_MOST_VALUES)]
        has = _table([[value] for value in values], ["", *common])
        hits, trials = uses.T @ has, np.tile(has.sum(axis=0), (len(words), 1))
        hits_in, trials_in = beside.T @ has, (slots.T @ has)[companion]
        gain = _gain(hits_in, trials_in) + _gain(hits - hits_in, trials - trials_in)
        # A word that marks the field's absence says none of its values.
        rates = hits / np.maximum(trials, 1)
        gains[field] = np.minimum(gain, _gain(hits, trials)) * (
            rates[:, 1:].max(axis=1, initial=0) > rates[:, 0]
        )
        inner[field] = _gain(hits[:, 1:], trials[:, 1:]).round(6)
        spreads[field] = np.maximum(-log_likelihoods(hits[:, 1:].sum(axis=1), trials[:, 1:].sum(axis=1)), 1)
        if field not in members.values() and 2 * has[:, 0].sum() < total:
            usual.add(field)
        if has.shape[1] > 2:
            # Each of a value's many words leaves most of the entropy, but has no other value.
            spreads[field] = np.where(
                (hits > 0).sum(axis=1) == 1, np.maximum(inner[field], 1), spreads[field]
            )
    threshold = log(len(words) * len(fields))
    codes = {}
    for at, word in enumerate(words):
        field = max(fields, key=lambda field: round(float(gains[field][at]), 6))
        # That a usual field is there goes with all that is usual. Only its values tell its own words.
        shown = min(gains[field][at], inner[field][at]) if field in usual else gains[field][at]
        if shown >= max(threshold, LEAST_EXPLAINED * entropy[at]):
            # That a list has items is known to all their members alike, so only their values can tell.
            listing = members.get(field, field)
            family = [other for other in fields if members.get(other, other) == listing]
            best = max(family, key=lambda other: float(inner[other][at]))
            own = inner[best][at] >= _MEMBER_EXPLAINED * gains[field][at] or listing not in family
            field = best if own else listing
            codes[word] = Code(field, round(float(inner[field][at] / spreads[field][at]), 6))
    return codes
