"""Frees the words that only happen to go with a yes or a no: "routed" is a wide margin, not "no overtime"."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from plansmith.corpus.annotations import Kind, Span, TaggedCorpus, TaggedSentence
from plansmith.corpus.conditions.columns import Flags
from plansmith.corpus.conditions.search import FIRM, Shares, best_split
from plansmith.corpus.conditions.table import Table
from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.tagger.chance import SURPRISE, evidence
from plansmith.corpus.tagger.matchers.spelling import names_slot

_RECORDS = 1000
"""So many are enough to judge by."""
_FEWEST = 4
_OFTEN = 0.25
"""The share of the records that pass a test which must have the words, for it to be their reason."""
_SLIPS = 0.02
"""The share of their uses that may fall outside a test, or an answer, that they keep to."""

_Words = tuple[str, ...]


def _phrases(facts: Facts, sentence: TaggedSentence) -> Iterator[tuple[_Words, Span]]:
    """The paraphrases of the record's answers, and the ordinary words that were taken for a wrong one."""
    spans = dict.fromkeys(sentence.foreign, True)
    for start, end, entity, kind, *_ in sentence.mentions:
        answers = (value := facts.values[entity]) and value.answer is not None
        spans[start, end] = bool(answers) and kind == Kind.PARAPHRASE
    for (start, end), doubtful in spans.items():
        words = sentence.tokens[start:end]
        if doubtful and all(word.isalpha() for word in words) and "".join(words)[not start :].islower():
            yield tuple(map(str.lower, words)), (start, end)


def _delimits(inside: Shares, outside: Shares) -> Flags:
    return (inside >= _OFTEN) & (outside <= _SLIPS * inside)


def _has_other_reason(table: Table, answers: list[str], used: set[int], near: set[str]) -> bool:
    """Whether the words keep to a test on numbers, and far more closely than to any answer."""
    rows, gains = np.arange(table.size), [0.0]
    for kind, answer in product(answers, (True, False)):
        given = {row for row, value in table.values[kind].items() if value.answer is answer}
        if len(used - given) <= _SLIPS * len(used):
            gains.append(evidence(len(used & given), len(used), len(given), table.size))
    split = best_split(
        table, rows, np.isin(rows, list(used)).astype(np.float64), _delimits, FIRM, sorted(near)
    )
    return bool(split and (split.is_range or split.sign) and split.gain > max(gains) + SURPRISE)


def without_bystanders(corpus: TaggedCorpus) -> TaggedCorpus:
    """Words that do not name a yes-or-no field are not its own, if a number predicts them better."""
    answers = [kind for kind, own in corpus.domain.answers.items() if own]
    step = len(corpus.records) // _RECORDS + 1
    sample = list(corpus._replace(records=corpus.records[::step]).with_facts()) if answers else []
    language, uses = LANGUAGES[corpus.language], defaultdict[_Words, set[int]](set)
    beside = defaultdict[_Words, set[str]](set)
    for row, (facts, texts) in enumerate(sample):
        for sentence in texts[0] if texts else ():
            for words, _ in _phrases(facts, sentence):
                uses[words].add(row)
                beside[words].update(facts.facts[one.fact].type for one in sentence.said)
    doubtful = [
        words
        for words, rows in uses.items()
        if len(rows) >= _FEWEST
        if not any(names_slot(word, (kind, "value"), language) for word in words for kind in answers)
    ]
    if not doubtful:
        return corpus
    table = Tables(facts for facts, _ in sample).of_records
    void = {words for words in doubtful if _has_other_reason(table, answers, uses[words], beside[words])}
    if not void:
        return corpus
    return corpus.freed(lambda facts, one: {span for words, span in _phrases(facts, one) if words in void})
