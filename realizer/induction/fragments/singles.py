"""Sentences for values that writers name only inside longer ones: "Rain and [possibly a thunderstorm]"."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from plansmith.corpus.annotations import Kind, TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.facts.table import RECORD, Facts
from plansmith.corpus.facts.typed import Key
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.realizer.induction.fragments.adjuncts import part_of

_Values = tuple[tuple[str, Key], ...]


class _Run(NamedTuple):
    """Paraphrases, each with its article, that only the conjunction parts."""

    values: _Values
    start: int
    end: int


def _is_paraphrased(sentence: TaggedSentence) -> bool:
    return bool(sentence.said) and all(mention.kind == Kind.PARAPHRASE for mention in sentence.mentions)


def _runs(sentence: TaggedSentence, facts: Facts, language: Language) -> Iterator[_Run]:
    """Each whole run of a sentence that opens with one, and each conjunct. No other word may qualify it."""
    tokens, runs = [token.lower() for token in sentence.tokens], list[list[_Run]]()
    for number, (_, place) in sorted(sentence.said, key=lambda one: one.mentions[1]):
        fact, mention = facts.facts[number], sentence.mentions[place]
        if place >= 0 and fact.subject == RECORD:
            start = mention.start - (mention.start > 0 and tokens[mention.start - 1] in language.articles)
            if not runs or tokens[runs[-1][-1].end : start] != [language.conjunction]:
                runs.append([])
            runs[-1].append(_Run(((fact.type, facts.value(number).key),), start, mention.end))
    starts = {mention.start for mention in sentence.mentions}
    for run in runs if runs and not runs[0][0].start else ():
        start, end = run[0].start, run[-1].end
        # One word may lead on from a comma, as "then" does.
        opens = not start or "," in tokens[max(0, start - 2) : start]
        closes = end == len(tokens) or end in starts or not tokens[end][0].isalnum()
        if opens and closes and not any(a < end and start < b for a, b in sentence.foreign):
            yield from {*run, _Run(tuple(one.values[0] for one in run), start, end)}


def with_singles(corpus: TaggedCorpus) -> TaggedCorpus:
    """The corpus with such parts as sentences too, for the values that have none of their own.

    A conjunct may lean on the one before, as in "a chance of rain and snow". So of a value's paraphrases,
    only the one is taken that other values have least.
    """
    language = LANGUAGES[corpus.language]
    found = defaultdict[_Values, dict[str, list[tuple[int, TaggedSentence]]]](dict)
    alone, uses = Counter[_Values](), Counter[str]()
    for at, (record, texts) in enumerate(corpus.records):
        for sentence in (sentence for text in texts for sentence in text if _is_paraphrased(sentence)):
            for values, start, end in sorted(
                _runs(sentence, corpus.domain.facts(record), language), key=_span
            ):
                words = " ".join(sentence.tokens[start:end]).lower()
                found[values].setdefault(words, []).append((at, part_of(sentence, start, end)))
                alone[values] += not start and end >= len(sentence.tokens) - 1
                uses[words] += 1
    added = defaultdict[int, list[TaggedSentence]](list)
    for values, own in found.items():
        best = max(own, key=lambda words: len(own[words]) / (uses[words] + 1))
        for at, sentence in own[best] if alone[values] < 2 else ():
            added[at].append(sentence)
    records = (
        TaggedRecord(record, ((*texts[0], *added[at]), *texts[1:]) if at in added else texts)
        for at, (record, texts) in enumerate(corpus.records)
    )
    return corpus._replace(records=tuple(records)) if added else corpus


def _span(run: _Run) -> tuple[int, int]:
    return run.start, run.end
