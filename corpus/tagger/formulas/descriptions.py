"""The words that only say what a computed figure is of: the "passed" of "passed 6 of 9 checks"."""

from plansmith.corpus.annotations import Span, TaggedSentence
from plansmith.corpus.facts.table import Facts


def described(facts: Facts, sentence: TaggedSentence) -> set[Span]:
    """The members behind a sentence's figures of whole lists, of the items that it does not name."""
    structure, named = facts.structure, {mention.entity for mention in sentence.mentions}
    figures = [one.fact for one in sentence.said if facts.facts[one.fact].subject not in structure.links]
    members = {
        fact.object
        for fact in map(facts.facts.__getitem__, structure.sources(figures))
        if fact.subject in structure.links and fact.subject not in named
    }
    return {(one.start, one.end) for one in sentence.mentions if one.entity in members}
