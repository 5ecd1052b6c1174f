"""A sentence for a value that writers name only beside others: "Rain and [possibly a thunderstorm]"."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from plansmith.corpus.annotations import Kind, TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.facts.typed import Key
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.realizer.induction.fragments.adjuncts import part_of

_Value = tuple[str, Key]


def _is_paraphrased(sentence: TaggedSentence) -> bool:
    return bool(sentence.said) and all(mention.kind == Kind.PARAPHRASE for mention in sentence.mentions)


def _conjuncts(
    sentence: TaggedSentence, facts: Facts, language: Language
) -> Iterator[tuple[_Value, int, int]]:
    """If a sentence is nothing but paraphrases, each with its article, the value and tokens of each."""
    spans, taken = [], 0
    for number, (_, place) in sorted(sentence.said, key=lambda one: one.mentions[1]):
        fact, mention = facts.facts[number], sentence.mentions[place]
        if place < 0 or facts.structure.is_triple(fact) or fact.subject != RECORD:
            return
        gap = [token.lower() for token in sentence.tokens[taken : mention.start]]
        start = mention.start - (bool(gap) and gap[-1] in language.articles)
        if not set(gap[: start - taken]) <= {",", language.conjunction}:
            return
        spans.append(((fact.type, facts.value(number).key), start, taken := mention.end))
    if not any(token[0].isalnum() for token in sentence.tokens[taken:]):
        yield from (one for one in spans if not any(a < one[2] and one[1] < b for a, b in sentence.foreign))


def with_singles(corpus: TaggedCorpus) -> TaggedCorpus:
    """The corpus with such conjuncts as sentences too, for the values that have none of their own.

    A conjunct may lean on the one before, as in "a chance of rain and snow". So of a value's paraphrases,
    only the one is taken that other values have least.
    """
    language = LANGUAGES[corpus.language]
    found = defaultdict[_Value, defaultdict[str, list[tuple[int, TaggedSentence]]]](lambda: defaultdict(list))
    alone, uses = Counter[_Value](), Counter[tuple[str, str]]()
    for at, (record, texts) in enumerate(corpus.records):
        for sentence in (sentence for text in texts for sentence in text if _is_paraphrased(sentence)):
            for value, start, end in _conjuncts(sentence, corpus.domain.facts(record), language):
                words = " ".join(sentence.tokens[start:end]).lower()
                found[value][words].append((at, part_of(sentence, start, end)))
                alone[value] += len(sentence.said) == 1
                uses[value[0], words] += 1
    added = defaultdict[int, list[TaggedSentence]](list)
    for value, own in found.items():
        best = max(own, key=lambda words: len(own[words]) / (uses[value[0], words] + 1))
        for at, sentence in own[best] if alone[value] < 2 else ():
            added[at].append(sentence)
    records = (
        TaggedRecord(record, ((*texts[0], *added[at]), *texts[1:]) if at in added else texts)
        for at, (record, texts) in enumerate(corpus.records)
    )
    return corpus._replace(records=tuple(records)) if added else corpus
