"""Words after the last conjunct that end the first one's paraphrase too: "Showers and storms [likely]"."""

from collections.abc import Container, Iterator

from plansmith.corpus.annotations import Kind, Mention, TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.facts.typed import Key
from plansmith.corpus.languages import LANGUAGES

_Use = tuple[str, Key, tuple[str, ...]]
"""A type, a value, and the words for it."""
_LONGEST = 2


def _paraphrases(sentence: TaggedSentence, facts: Facts) -> Iterator[tuple[int, _Use, bool]]:
    """Each with its place among the mentions, and whether it is unusual for its value."""
    for number, (_, place) in sentence.said:
        if place >= 0 and sentence.mentions[place].kind == Kind.PARAPHRASE:
            start, end = sentence.mentions[place][:2]
            words = tuple(map(str.lower, sentence.tokens[start:end]))
            use = facts.facts[number].type, facts.value(number).key, words
            yield place, use, (start, end) in sentence.foreign


def _shared(
    sentence: TaggedSentence, facts: Facts, usual: Container[_Use], conjunction: str
) -> TaggedSentence:
    if not sentence.foreign:
        return sentence
    tokens, mentions = tuple(map(str.lower, sentence.tokens)), list[Mention](sentence.mentions)
    for place, (kind, key, words), unusual in _paraphrases(sentence, facts):
        first, last, *rest = *mentions[place : place + 3], None, None
        if not (unusual and first and last and last.kind == Kind.PARAPHRASE):
            continue
        limit = min(last.end + _LONGEST, rest[0].start if rest[0] else len(tokens))
        ends = [
            end for end in range(limit, last.end, -1) if (kind, key, words + tokens[last.end : end]) in usual
        ]
        if ends and tokens[first.end : last.start] == (conjunction,):
            mentions[place + 1] = last._replace(end=ends[0])
            foreign = tuple((a, b) for a, b in sentence.foreign if b <= first.start or ends[0] <= a)
            return sentence._replace(mentions=tuple(mentions), foreign=foreign)
    return sentence


def with_shared_qualifiers(corpus: TaggedCorpus) -> TaggedCorpus:
    """The corpus with such words in the last paraphrase. The first is then no longer taken for a slip."""
    conjunction = LANGUAGES[corpus.language].conjunction
    joining = {
        at
        for at, (_, texts) in enumerate(corpus.records)
        if any(one.foreign and conjunction in one.tokens for text in texts for one in text)
    }
    if not (joining and corpus.domain.items):
        return corpus
    usual = {
        use
        for facts, texts in corpus.with_facts()
        for sentence in (sentence for text in texts for sentence in text)
        for _, use, unusual in _paraphrases(sentence, facts)
        if not unusual
    }
    records = list(corpus.records)
    for at in joining:
        facts = corpus.domain.facts(records[at].record)
        texts = (tuple(_shared(one, facts, usual, conjunction) for one in text) for text in records[at].texts)
        records[at] = TaggedRecord(facts.record, tuple(texts))
    return corpus._replace(records=tuple(records))
