"""Why a word stands with a tag: the field's name, the writers' custom, or something in the record."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from plansmith.corpus.conditions.columns import Column, Flags, Rows, Scale
from plansmith.corpus.conditions.search import FIRM, Shares, Split, best_split, excludes, rival_splits
from plansmith.corpus.conditions.table import Table
from plansmith.corpus.expressions.syntax import quote
from plansmith.corpus.languages import Language
from plansmith.corpus.tokens import fold
from plansmith.corpus.words import name_terms
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.induction.truth.regions import in_proportion
from plansmith.realizer.induction.truth.word_counts import WordCounts
from plansmith.realizer.induction.values.value_classes import ValueClasses

CERTAIN, MAJORITY = 0.9, 0.7
"""Shares of a tag's sentences."""
_SUGGESTIVE, _FAINT = -1.0, -2.5
"""The evidence from which a test restricts a word, and a rare one. A needless test costs only fluency."""
_RARE = 10
_TESTS_A_WORD = 3
_UNLIKELY = 0.03
"""A word ends where the values beyond its last use would all lack it only with this chance."""
_ALIKE, _CONTESTED = 0.8, 0.1
_WIDE = 60
_EXACT = 0.95
_MANY_CATEGORIES, _OF_A_WIDE_SET = 6, 4 * FIRM
USUAL_PARAPHRASE = 0.25
"""A rarer word in a paraphrase may say more than the value does, as "puffin" does for a bird."""
_USUALLY, _ALWAYS = 0.88, 0.995
_LIFT = 2
"""How many times likelier a word must be with a predicate than in other sentences about its subjects."""


class Reason(NamedTuple):
    """What the corpus shows about one word with one tag."""

    times: int
    share: float
    """Of the tag's sentences where the tests hold, those that have the word."""
    named: bool
    """Whether it is a word of the type's name."""
    tests: tuple[str, ...] = ()
    firm: bool = False
    """Whether the tests explain it."""
    reach: float = 1.0
    """The share of the tag's sentences where the firm tests hold."""
    within: str = ""
    """The test for the values that it was seen with, unless something else than their size explains it."""
    personal: bool = False
    """Whether it goes with some subjects of triples, whatever is said of them."""
    columns: tuple[Column, ...] = ()
    """Those that its firm tests are on."""

    @property
    def is_sure(self) -> bool:
        """Whether it is the type's name, is explained, or is what most writers say."""
        return self.named or self.firm or self.share >= MAJORITY


class _Population(NamedTuple):
    """The rows in which a tag is said."""

    table: Table
    rows: Rows
    which: Rows
    """For each saying, a place in `rows`."""
    times: Rows


class Reasons:
    """Finds each reason once."""

    def __init__(
        self, counts: WordCounts, classes: ValueClasses, lexicon: Lexicon, language: Language
    ) -> None:
        self._counts, self._classes, self._lexicon, self._language = counts, classes, lexicon, language
        self.of, self.near = cache(self._reason), cache(self._near)
        self._inside: dict[tuple[int, int], Flags] = {}
        """A word and a tag -> for each saying, whether the word's tests hold."""
        self.share_with_synonyms = cache(self._share_with_synonyms)
        self.way_round, self.units = cache(self._way_round), cache(self._find_units)
        self.lengths, self.without = cache(self._lengths), cache(self._without)
        self._population, self.terms = cache(self._find_population), cache(self._terms)

    def _terms(self, tag: int) -> list[str]:
        """The words in the names of a tag's type and of the members said with it."""
        signature = self._classes.signature(tag)
        return [
            fold(term) for name in (signature.type, *dict(signature.members)) for term in name_terms(name)
        ]

    def _find_population(self, tag: int) -> _Population:
        places = self._counts.places[tag]
        rows, which, times = np.unique(
            [place.row for place in places], return_inverse=True, return_counts=True
        )
        return _Population(places[0].table, rows, which, times)

    def table(self, tag: int) -> Table:
        """The table in which tests on a tag look."""
        return self._counts.places[tag][0].table

    def _reason(self, word: int, tag: int) -> Reason:
        sayings, text = self._counts.sayings.get((tag, word), []), fold(self._lexicon.lower[word])
        named = any(self._language.related(text, term) for term in self.terms(tag))
        reason = Reason(len(sayings), len(sayings) / max(1, len(self._counts.places[tag])), named)
        if self._classes.signature(tag).triple:
            return reason._replace(personal=not named and self._is_personal(word, tag))
        return self._explain(reason, word, tag, sayings) if len(sayings) > 1 else reason

    def _is_personal(self, word: int, tag: int) -> bool:
        counts, kind, subjects = self._counts.of_subject, self._classes.types[tag], self._counts.subjects[tag]
        if len(subjects) > 3 and sum(counts[subject, kind, word] > 0 for subject in subjects) < 2:
            return True
        expected = 0.0
        for subject, count in subjects.items():
            others = counts[subject, -1, -1] - counts[subject, kind, -1]
            expected += (
                count * (counts[subject, -1, word] - counts[subject, kind, word]) / (max(others, 0) + 1)
            )
        return len(self._counts.sayings.get((tag, word), ())) < _LIFT * expected

    def _near(self, tag: int) -> list[str]:
        """The types that are mostly in a tag's sentences."""
        times, signatures = len(self._counts.places[tag]), self._classes.signatures
        near = [signatures[kind] for kind, count in self._counts.companions[tag].items() if 2 * count > times]
        return [name for one in near for name in (one.type, *[f"{one.type}.{m}" for m, _ in one.members])]

    def counted_in(self, tag: int) -> list[str]:
        """The other fields whose whole name is a word in the sentences about a tag's type: "one piece"."""
        types, lower = self._classes.types, self._lexicon.lower
        tags = [own for own in list(self._counts.places) if types[own] == types[tag]]
        words = {fold(lower[word]) for own in tags for word in self._counts.words[own]}
        names = self.table(tag).figures
        return [name for name in names if any(self._language.related(word, fold(name)) for word in words)]

    def _find_units(self, types: Sequence[str]) -> set[int]:
        """The words that nearly always follow these types' numbers, and the signs before them."""
        return {
            word
            for tag, places in list(self._counts.places.items())
            if self._classes.signature(tag).type in types
            for word, times in self._counts.after[tag].most_common(1) + self._counts.signs(tag)
            if times >= CERTAIN * len(places) and word not in self._counts.small
        }

    def _share_with_synonyms(self, word: int, tag: int) -> float:
        """Where a word's tests hold, how often it stands, or another in its place that goes with the same."""
        reason, sayings = self.of(word, tag), self._counts.sayings
        if not reason.firm:
            return reason.share
        inside, said = self._inside[word, tag], set(sayings[tag, word])
        for other in self._counts.words[tag]:
            own = sayings[tag, other]
            common = len(own) > max(1, reason.times // _RARE)
            if common and said.isdisjoint(own) and self._goes_with(other, tag, inside):
                said.update(own)
        return float(inside[list(said)].sum() / inside.sum())

    def _lengths(self, word: int, tag: int) -> list[str]:
        """The test for a list's length, if a word was only ever said of one: "stops twice"."""
        kind = self._classes.signature(tag).type
        counts = self.table(tag).counts.get(kind, {})
        tags = [other for other in self._counts.places if self._classes.signature(other).type == kind]
        said = (
            self._counts.places[own][at] for own in tags for at in self._counts.sayings.get((own, word), ())
        )
        seen = {counts.get(place.row) for place in said} if len(set(counts.values())) > 1 else set()
        return [f"count({quote(kind)}) == {seen.pop()}"] if len(seen) == 1 else []

    def is_contested(self, word: int, tag: int, rivals: Iterable[int]) -> bool:
        """Whether, where a word's tests hold, writers often put a word that means something else."""
        inside, sayings = self._inside.get((word, tag)), self._counts.sayings
        if inside is None:
            return False
        own = set(sayings[tag, word])
        against = 0
        for other in rivals:
            instead = [at for at in sayings.get((tag, other), ()) if at not in own]
            if len(instead) > 1 and not (self.of(word, tag).firm and self._goes_with(other, tag, inside)):
                against += int(inside[instead].sum())
        return against > _CONTESTED * (against + len(own))

    def _goes_with(self, word: int, tag: int, inside: Flags) -> bool:
        return bool(inside[self._counts.sayings[tag, word]].mean() >= _ALIKE and self.of(word, tag).firm)

    def _way_round(self, tag: int, word: int, first: bool) -> tuple[str, ...] | None:
        """The tests that tell "A paid B" from "B paid A"; None if writers say both and nothing tells."""
        own, other = (self._counts.sides.get((tag, word, one), []) for one in (first, not first))
        if len(other) < max(2, _CONTESTED * len(own)) or not own:
            return ()
        share = len(own) / len(self._counts.places[tag])
        reason = self._explain(Reason(len(own), share, False), ~word, tag, own)
        return reason.tests if reason.firm else None

    def _without(self, word: int, tag: int) -> tuple[str, ...]:
        """The tests under which writers do not use a word: "is efficient", and not "is hardly efficient"."""
        rest = sorted(set(range(len(self._counts.places[tag]))).difference(self._counts.sayings[tag, word]))
        # Like a field's own name, a word's absence goes on holding beyond the values seen.
        reason = Reason(len(rest), len(rest) / len(self._counts.places[tag]), named=True)
        return self._explain(reason, ~word, tag, rest).tests if rest else ()

    def _explain(self, reason: Reason, word: int, tag: int, sayings: list[int]) -> Reason:
        table, rows, which, times = self._population(tag)
        hits = np.bincount(which[sayings], minlength=len(rows))
        shares, inside = hits / times, np.ones(len(rows), np.bool_)
        own = table.own(self._classes.signature(tag).type)
        tests, by_size, banded = [], True, False
        for depth in range(_TESTS_A_WORD):
            rare = np.count_nonzero(hits) < _RARE
            first = FIRM if reason.named else _FAINT if rare else _SUGGESTIVE
            least = 2 * FIRM if depth else first
            # What is nearly always so must not be said of the few records where it mostly is not.
            accept = excludes if shares[inside].mean() < _USUALLY else _purifies if banded else _halves
            split = best_split(table, rows[inside], shares[inside], accept, least, self.near(tag))
            if split is None or (split.evidence < FIRM and self._is_far_fetched(split, tag)):
                break
            if self._is_a_habit(split, word, tag, reason, rows, hits):
                break
            # A few uses of a rare word may fall together by chance, so its test must hold for most.
            if rare and not depth and hits[split.holds(rows)].sum() < _ALIKE * hits.sum():
                break
            # A further range that leaves out many of the word's own uses only parts it from a synonym.
            edge = accept is _purifies and split.column is own
            if (
                depth
                and split.is_range
                and not edge
                and hits[inside & ~split.holds(rows)].sum() > _CONTESTED * hits.sum()
            ):
                break
            # Beyond the values seen, the corpus may have another word that it never had cause to use.
            tests.append(split.text(rows[inside & (hits > 0)], closed=not reason.named))
            if split.evidence >= FIRM and not reason.named:
                rivals = rival_splits(split, table, rows[inside], shares[inside], accept, self.near(tag))
                tests += [rival.doubt(rows[inside & (hits > 0)]) for rival in rivals if not _is_wide(rival)]
            inside &= split.holds(rows)
            banded |= split.is_range and split.column is own
            if split.is_range and not reason.named:
                tests += in_proportion(
                    table, split.column, rows[inside & (hits > 0)], rows[~split.holds(rows)]
                )
            if split.evidence >= FIRM:
                reason = reason._replace(
                    firm=True,
                    reach=times[inside].sum() / times.sum(),
                    columns=(*reason.columns, split.column),
                )
                by_size = False
        self._inside[word, tag] = inside[which]
        reason = reason._replace(share=hits[inside].sum() / times[inside].sum()) if reason.firm else reason
        if own is not None and own.scale in (Scale.AMOUNT, Scale.CLOCK):
            codes = own.codes[rows[inside]]
            seen = codes[(hits[inside] > 0) & (codes >= 0)]
            if len(seen) and not any(own.text in test and "<=" in test for test in tests):
                tests += [] if reason.named else _ends(own, codes[codes >= 0], seen, reason.share)
                reason = reason._replace(within=own.between(int(seen.min()), int(seen.max())) * by_size)
        return reason._replace(tests=tuple(tests))

    def _is_a_habit(self, split: Split, word: int, tag: int, reason: Reason, rows: Rows, hits: Rows) -> bool:
        """Whether a test that is not exact may only tell some writers from others."""
        holds, usual = split.holds(rows), self._paraphrases(tag, reason)
        if usual and _is_wide(split) and holds.mean() > _USUALLY:
            return True
        # Among a category's few rows, some range or set fits any word.
        if usual and (split.is_range or split.is_set) and split.evidence < 2 * FIRM:
            return not set(split.column.fields) <= set(self.near(tag))
        if (holds == (hits > 0)).mean() >= _EXACT:
            return False
        if _is_wide(split) and (reason.named or word in self._counts.small):
            return split.evidence < _OF_A_WIDE_SET
        return usual and split.column.scale not in (Scale.CATEGORY, Scale.PRESENCE)

    def _paraphrases(self, tag: int, reason: Reason) -> bool:
        """Whether a word is usual for a category. Writers' tastes differ by region, and so by any number."""
        first = self._classes.members[tag][0]
        return first.phrased and first.value is not None and reason.share >= USUAL_PARAPHRASE

    def _is_far_fetched(self, split: Split, tag: int) -> bool:
        """Some test fits any rare word. Only those on its own sentence's fields are worth a doubt."""
        fields = split.column.fields
        if self._classes.signature(tag).type in fields:
            return len(fields) > 1 and not split.sign and not set(fields) <= set(self.near(tag))
        narrow = len(self.table(tag).columns) <= _WIDE
        return not (narrow and (not split.is_range or set(fields) <= set(self.near(tag))))


def _is_wide(split: Split) -> bool:
    """Among many categories, some set fits any word."""
    return (
        split.column.scale is Scale.CATEGORY and len(split.codes) > _MANY_CATEGORIES and split.codes.sum() > 1
    )


def _halves(inside: Shares, outside: Shares) -> Flags:
    return outside <= inside / 2


def _purifies(inside: Shares, outside: Shares) -> Flags:
    """A band's edge may hang on another field, as "low" does on a patient's sex."""
    return _halves(inside, outside) | ((inside >= _ALWAYS) & (outside <= _USUALLY))


def _ends(column: Column, codes: Rows, seen: Rows, share: float) -> list[str]:
    """The test that keeps a word from the ends of a range where it is strikingly absent."""
    low, high = int(seen.min()), int(seen.max())
    below, above = ((1 - share) ** int(beyond.sum()) < _UNLIKELY for beyond in (codes < low, codes > high))
    return [column.between(low if below else None, high if above else None)] if below or above else []
