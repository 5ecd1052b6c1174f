"""Sentences that give no value, and that the record predicts without fail: "The goal has been reached"."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from plansmith.corpus.annotations import Kind, TaggedCorpus, TaggedSentence
from plansmith.corpus.conditions.columns import Column, Rows, Scale
from plansmith.corpus.conditions.merging import merged
from plansmith.corpus.conditions.search import FIRM, Shares, best_split, excludes, rival_splits
from plansmith.corpus.conditions.table import Table
from plansmith.corpus.expressions.syntax import conjunction, conjuncts, quote
from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.realizer.induction.truth import ranges, regions, surroundings
from plansmith.realizer.phrasebook.notation import spell_text
from plansmith.realizer.phrasebook.wording import Phrase, Wording

_FEWEST_RECORDS = 6
_MOST_TESTS = 3
_MOST_USES = 0.8
"""The share of a sentence's records that its condition must account for."""


@dataclass
class _RemarkUses:
    """Those of one sentence."""

    texts: Counter[int] = field(default_factory=Counter)
    """A record -> how many of its texts have it."""
    hosts: Counter[str] = field(default_factory=Counter)
    """The types in the last sentence before it that says any, from its end."""


def _is_remark(sentence: TaggedSentence, language: Language) -> bool:
    """Whether it could stand in any record's text, after any sentence."""
    words = {token.lower() for token in sentence.tokens}
    gendered = any(language.pronouns.get(word, ("n",))[0] != "n" for word in words - language.articles)
    return (
        not (sentence.said or gendered)
        and all(
            one.entity == RECORD and one.kind in (Kind.PRONOUN, Kind.POSSESSIVE) for one in sentence.mentions
        )
        and words.isdisjoint(language.gendered | language.pointing)
    )


def _note(
    uses: defaultdict[str, _RemarkUses],
    row: int,
    facts: Facts,
    text: Sequence[TaggedSentence],
    language: Language,
) -> None:
    hosts: list[str] = []
    found = {}
    for sentence in text:
        if sentence.said:
            said = [facts.facts[one.fact] for one in reversed(sentence.said)]
            hosts = [fact.type for fact in said if fact.subject == RECORD] or hosts
        elif hosts and _is_remark(sentence, language):
            found[sentence.text] = hosts
    for words, own in found.items():
        uses[words].texts[row] += 1
        uses[words].hosts.update(list(dict.fromkeys(own)))


def _condition(
    table: Table, shares: Shares, near: Collection[str], printed: Container[str]
) -> tuple[list[str], Rows] | None:
    """Tests under which every text has a sentence, and the rows that pass.

    A single text without it may show a rare cause: "All tyres are legal" is about the rear ones too.
    """
    rows, tests, tested = np.arange(table.size), list[str](), list[Column]()
    for depth in range(_MOST_TESTS):
        own = shares[rows]
        split = best_split(table, rows, own, excludes, 0 if depth else 2 * FIRM, near)
        # The length of a list may stand for what is in it, which no test sees: the third ingredient is meat.
        if split is None or split.column.text.startswith("count("):
            return None
        seen = rows[(own > 0) & split.holds(rows)]
        tests.append(split.text(seen, closed=True))
        rivals = rival_splits(split, table, rows, own, excludes, near)
        tests += [rival.doubt(seen) for rival in rivals]
        # Neighbouring towns share their fog and all their figures, so some ranges will fit anything.
        far = any(one.is_range and not set(one.column.fields) <= set(near) for one in (split, *rivals))
        if len(rivals) > 1 or (far and (depth or rivals or shares[rows[split.holds(rows)]].min() < 1)):
            return None
        tests += (
            regions.in_proportion(table, split.column, seen, rows[~split.holds(rows)])
            if split.is_range
            else ()
        )
        rows, tested = rows[split.holds(rows)], [*tested, split.column]
        if shares[rows].min() == 1:
            return [
                *tests,
                *_region(table, rows, tests, tested, near),
                *surroundings.unchanged(table, printed),
            ], rows
    return None


def _region(
    table: Table, rows: Rows, tests: Sequence[str], tested: Sequence[Column], near: Collection[str]
) -> list[str]:
    """What else was so of the fields that a remark's tests are on."""
    measured = [column for column in tested if column.scale not in (Scale.CATEGORY, Scale.PRESENCE)]
    fields = {name for column in measured for name in column.fields}
    found = [*regions.of_tested(table, measured, rows, True), *regions.same_relations(table, fields, rows)]
    for column in measured:
        found += regions.same_sides(table, set(column.fields), rows) if len(column.fields) > 1 else ()
    # Several tests may only imitate a sum, over the values seen.
    for column in measured if len(measured) > 1 else ():
        found += ranges.close_to(column, rows) if column.scale is Scale.AMOUNT else ()
    if any(column in table.switches for column in tested):
        found += regions.same_answers(table, rows)
    found += regions.no_new_figures(table, [*tests, *found])
    return [*found, *regions.same_thresholds(table, tested, near)]


def find_remarks(corpus: TaggedCorpus, table: Table) -> Iterator[Wording]:
    """Each is filed under the type that it usually follows. `table` has a row for each record."""
    language, uses = LANGUAGES[corpus.language], defaultdict[str, _RemarkUses](_RemarkUses)
    printed = set[str]()
    for row, (facts, texts) in enumerate(corpus.with_facts() if table.columns else ()):
        for text in texts:
            _note(uses, row, facts, text, language)
            printed.update([facts.facts[one.fact].type for sentence in text for one in sentence.said])
    sizes = np.array([max(1, len(texts)) for _, texts in corpus.records])
    for words, own in uses.items():
        if len(own.texts) < _FEWEST_RECORDS:
            continue
        counts = np.bincount(list(own.texts.elements()), minlength=table.size)
        near = [kind for kind, times in own.hosts.items() if 2 * times > own.texts.total()]
        tests, rows = _condition(table, counts / sizes, near, printed) or ([], np.arange(0))
        if len(rows) >= max(_FEWEST_RECORDS, _MOST_USES * len(own.texts)) and (
            when := merged(part for test in tests for part in conjuncts(test))
        ):
            times, source = int(counts[rows].sum()), str(corpus.records[rows[0]].record.id)
            label, spelt = quote(own.hosts.most_common(1)[0][0]), spell_text([words])
            yield Wording(
                label, spelt, conjunction(when), Phrase.REMARK, support=(times, times), source=source
            )
