"""Tells a figure of a whole list from the values that it is computed of."""

from collections.abc import Container, Iterable, Iterator

from plansmith.corpus.annotations import Kind, Span, TaggedSentence
from plansmith.corpus.facts.table import RECORD, Facts


def _nameless(facts: Facts, figures: Iterable[int], named: Container[int]) -> Iterator[int]:
    """The facts behind some figures that are in a list, but not of an item that is named."""
    structure = facts.structure
    for source in structure.sources(figures):
        fact = facts.facts[source]
        if fact.subject not in named if fact.subject != RECORD else (RECORD, fact.type) in structure.lists:
            yield source


def said_as_extremes(facts: Facts, named: Container[int]) -> set[int]:
    """The nameless values that equal a figure of their list, such as its greatest."""
    return {
        facts.facts[source].object
        for figure in facts.structure.behind
        for source in _nameless(facts, [figure], named)
        if facts.value(source).key == facts.value(figure).key
    }


def described(facts: Facts, sentence: TaggedSentence) -> set[Span]:
    """The words that only say what a figure is of: the "passed" of "passed 6 of 9 checks"."""
    named = {mention.entity for mention in sentence.mentions}
    figures = [one.fact for one in sentence.said if facts.facts[one.fact].subject == RECORD]
    behind = [facts.facts[source] for source in _nameless(facts, figures, named)]
    members = {fact.object for fact in behind if fact.subject != RECORD}
    sources = {facts.facts[source].object for source in facts.structure.sources(figures)}
    # A source's name is no mention of its value: "Revenue rose 4%". The value itself may well be said too.
    return {
        (start, end)
        for start, end, entity, kind, *_ in sentence.mentions
        if entity in members or (entity in sources and kind == Kind.PARAPHRASE)
    }
