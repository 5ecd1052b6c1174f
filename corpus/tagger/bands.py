"""Numbers that writers put into words alone: "Its potassium is normal"."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from plansmith.corpus.annotations import Kind, Mention, Said, TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.words import name_terms

_Text = Sequence[TaggedSentence]


def _named(facts: Facts, text: _Text, terms: Mapping[str, list[str]]) -> Iterator[tuple[int, int, Mention]]:
    """Each unsaid number whose field a sentence names: the sentence, the fact, and a mention."""
    said = {one.fact for sentence in text for one in sentence.said}
    for number, fact in enumerate(facts.facts):
        name = terms.get(fact.type)
        if name and number not in said and fact.subject == RECORD and facts.value(number).sort is Sort.NUMBER:
            for at, sentence in enumerate(text):
                words: list[str | None] = [token.lower() for token in sentence.tokens]
                for start, end in [one[:2] for one in sentence.mentions]:
                    words[start:end] = [None] * (end - start)
                starts = [start for start in range(len(words)) if words[start : start + len(name)] == name]
                if starts and not any(word and word[0].isdigit() for word in words):
                    yield at, number, Mention(starts[0], starts[0] + len(name), fact.object, Kind.PARAPHRASE)
                    break


def _with(sentence: TaggedSentence, fact: int, mention: Mention) -> TaggedSentence:
    if any(one.start < mention.end and mention.start < one.end for one in sentence.mentions):
        return sentence
    place = sum(one.start < mention.start for one in sentence.mentions)
    mentions = (*sentence.mentions[:place], mention, *sentence.mentions[place:])
    said = [Said(one.fact, tuple(at + (at >= place) for at in one.mentions)) for one in sentence.said]
    subjects = [at for at, one in enumerate(mentions[:place]) if one.entity == RECORD]
    said.append(Said(fact, (max(subjects, default=-1), place)))
    return sentence._replace(mentions=mentions, said=tuple(sorted(said, key=lambda one: one.mentions[1])))


def tag_bands(corpus: TaggedCorpus) -> TaggedCorpus:
    """Where writers mostly name a field without its number, the name stands for the fact.

    Which words may go with it, and for which values, is for the realizer to find.
    """
    spelt, held = Counter[str](), Counter[str]()
    for facts, texts in corpus.with_facts() if corpus.domain.answers else ():
        spelt.update([facts.facts[one.fact].type for text in texts for s in text for one in s.said])
        held.update([fact.type for fact in facts.facts if fact.subject == RECORD] * len(texts))
    terms = {kind: list(name_terms(kind)) for kind, count in held.items() if 3 * spelt[kind] < count}
    if not terms:
        return corpus
    found = [[list(_named(facts, text, terms)) for text in texts] for facts, texts in corpus.with_facts()]
    named = Counter(
        facts.facts[number].type
        for (facts, _), texts in zip(corpus.with_facts(), found, strict=True)
        for text in texts
        for _, number, _ in text
    )
    records = []
    for (facts, texts), own in zip(corpus.with_facts(), found, strict=True):
        changed = [list(text) for text in texts]
        for text, names in zip(changed, own, strict=True):
            for at, number, mention in names:
                if named[kind := facts.facts[number].type] > 2 * spelt[kind] + 1:
                    text[at] = _with(text[at], number, mention)
        records.append(TaggedRecord(facts.record, tuple(map(tuple, changed))))
    return corpus._replace(records=tuple(records))
