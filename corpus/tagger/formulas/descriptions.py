"""Frees the words that only say what a computed figure is of: the "passed" of "passed 6 of 9 checks"."""

from plansmith.corpus.annotations import Said, TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.facts.table import Facts


def without_descriptions(corpus: TaggedCorpus) -> TaggedCorpus:
    """Beside a figure of a whole list, a member's value is no mention of an item that is not named."""
    records = [
        TaggedRecord(facts.record, tuple(tuple(_freed(facts, one) for one in text) for text in texts))
        for facts, texts in corpus.with_facts()
    ]
    return corpus._replace(records=tuple(records))


def _freed(facts: Facts, sentence: TaggedSentence) -> TaggedSentence:
    structure, named = facts.structure, {mention.entity for mention in sentence.mentions}
    figures = [one.fact for one in sentence.said if facts.facts[one.fact].subject not in structure.links]
    void = {
        fact.object
        for fact in map(facts.facts.__getitem__, structure.sources(figures))
        if fact.subject in structure.links and fact.subject not in named
    }
    if void.isdisjoint(named):
        return sentence
    kept = [at for at, mention in enumerate(sentence.mentions) if mention.entity not in void]
    places = {old: new for new, old in enumerate(kept)}
    said = [
        Said(fact, tuple(places.get(at, -1) for at in mentions))
        for fact, mentions in sentence.said
        if facts.facts[fact].object not in void
    ]
    gone = {(one.start, one.end) for one in sentence.mentions if one.entity in void}
    return sentence._replace(
        mentions=tuple(sentence.mentions[at] for at in kept),
        said=tuple(said),
        foreign=tuple(span for span in sentence.foreign if span not in gone),
    )
