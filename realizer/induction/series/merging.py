"""Puts the wordings of a corpus's series in the place of those that were cut from whole sentences."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.conditions.tables import Tables
from plansmith.realizer.grammar.arrays import Floats
from plansmith.realizer.grammar.rules import words_of
from plansmith.realizer.grammar.tagset import PATTERN_TAGS
from plansmith.realizer.induction.series.parties import party_clauses
from plansmith.realizer.induction.series.wordings import SeriesFinder
from plansmith.realizer.learned import MOST_UNITS, SentenceHabits
from plansmith.realizer.phrasebook.notation import read_label
from plansmith.realizer.phrasebook.wording import STANDING, Phrase, Wording

_OFTEN, _USUAL = 8, 0.25
"""A whole phrase with other words stays beside a series if it is so frequent, and has such a share."""


class Book(NamedTuple):
    """Wordings, their costs in each fold, and how they are put together."""

    wordings: tuple[Wording, ...]
    costs: Floats
    habits: SentenceHabits


def _types(wordings: Sequence[Wording]) -> set[str]:
    return {fact.type for one in wordings if one.label not in PATTERN_TAGS for fact in read_label(one.label)}


def _words(wordings: Sequence[Wording]) -> set[str]:
    return {word for one in wordings for word in re.findall(r"\w+", words_of(one))}


def _gives_way(wording: Wording, members: set[str], openers: set[str], words: set[str]) -> bool:
    """A type that only a tail says keeps its own sentences, for where it stands alone."""
    types, (count, chances) = _types([wording]), wording.support
    says_more = count >= max(_OFTEN, _USUAL * chances) and not _words([wording]) <= words
    return types <= members and not (types.isdisjoint(openers) or says_more)


def with_series(book: Book, corpus: TaggedCorpus, tables: Tables, lists: Container[str]) -> Book:
    """`lists` are those whose items are the subjects of their sentences."""
    if not corpus.domain.items:
        return book
    wordings, costs, habits = book
    finder = SeriesFinder(corpus, tables, habits)
    added = party_clauses(corpus, habits, _types([one for one in wordings if one.phrase in STANDING]))
    kept = list(range(len(wordings)))
    for series in finder.of_items(lists):
        members, openers = _types(series), _types([one for one in series if one.phrase == Phrase.PREDICATE])
        words = _words(series) | {habits.conjunction}
        kept = [at for at in kept if not _gives_way(wordings[at], members, openers, words)]
        apart = {
            kind: [other for other in others if not {kind, other} <= members]
            for kind, others in habits.apart.items()
        }
        habits = habits._replace(longest=min(MOST_UNITS, max(habits.longest, len(members))), apart=apart)
        added += series
    if not added:
        return book
    # Several records show each part, so every fold has it.
    costs = np.concatenate([costs[:, kept], np.tile([one.cost for one in added], (len(costs), 1))], axis=1)
    merged = [*[wordings[at] for at in kept], *added]
    order = sorted(range(len(merged)), key=lambda at: (merged[at].label in PATTERN_TAGS, merged[at].label))
    return Book(tuple(merged[at] for at in order), costs[:, order], habits)
