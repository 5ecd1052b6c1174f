"""Finds where each text says each message of its record."""

import unicodedata
from collections.abc import Sequence
from itertools import chain, islice

from plansmith.corpus.annotations import TaggedCorpus, TaggedRecord
from plansmith.corpus.answers import find_answers
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import LANGUAGES, detect
from plansmith.corpus.records import Record
from plansmith.corpus.tagger.anaphora import Anaphora
from plansmith.corpus.tagger.disambiguation import Contexts
from plansmith.corpus.tagger.draft import Draft, Facts
from plansmith.corpus.tagger.fact_alignment import cut_sentences, find_sayings
from plansmith.corpus.tagger.markup import Mark, Markup, apply_marks
from plansmith.corpus.tagger.matchers.aliases import tag_aliases
from plansmith.corpus.tagger.matchers.literals import Literals
from plansmith.corpus.tagger.matchers.paraphrases import tag_paraphrases
from plansmith.corpus.tagger.matchers.quantities import unify_styles
from plansmith.corpus.tagger.matchers.roundings import tag_roundings
from plansmith.corpus.tagger.matchers.spelling import Spellings
from plansmith.corpus.tagger.topic import check_topic, find_topic
from plansmith.corpus.tagger.unsupported import mark_foreign

_SAMPLE = 600
"""Texts enough to tell the language and the topic."""


def tag_corpus(
    records: Sequence[Record], topic: str | None = None, language: str | None = None
) -> TaggedCorpus:
    """Tag every text. A topic or language of None is found out; the topic "" means none."""
    if language is not None and language not in LANGUAGES:
        raise PlansmithError(f"language: {language!r} is not one of {', '.join(LANGUAGES)}")
    if topic:
        check_topic(records, topic)
    answers = find_answers(records)
    drafts, marks = _read_texts([Facts(record, topic or None, answers) for record in records])
    sample = drafts[:: len(drafts) // _SAMPLE + 1]
    language = language or detect(token.lower() for draft in sample for token in draft.tokens)
    tables = LANGUAGES[language]
    literals = Literals(Spellings(chain.from_iterable(draft.keys for draft in drafts), tables))
    if topic is None and (topic := find_topic(sample, [literals.find(draft) for draft in sample])):
        renumbered = {id(record): Facts(record, topic, answers) for record in records}
        for draft in drafts:
            draft.facts = renumbered[id(draft.facts.record)]

    matches = [literals.find(draft) for draft in drafts]
    for number, marked in marks.items():
        matches[number] = apply_marks(drafts[number], marked, matches[number], tables)
    contexts = Contexts(drafts, matches, tables)
    for draft in reversed(drafts):
        contexts.settle(draft, matches.pop())
        draft.split(tables)
    unify_styles(drafts, language)
    tag_roundings(drafts, tables)
    tag_paraphrases(
        [draft for draft in drafts if not all(m.linked for m in draft.facts.record.messages)], tables
    )
    tag_aliases(drafts, tables)
    anaphora = Anaphora(drafts, tables)
    for draft in drafts:
        anaphora.resolve(draft)
    mark_foreign(drafts, tables)

    # Each draft is let go as it is finished, so that the corpus is not held twice.
    drafts.reverse()
    finished = (drafts.pop() for _ in range(len(drafts)))
    texts = (cut_sentences(draft, find_sayings(draft, contexts)) for draft in finished)
    tagged = [TaggedRecord(record, tuple(islice(texts, len(record.texts)))) for record in records]
    return TaggedCorpus(tuple(tagged), topic or None, language)


def _read_texts(records: Sequence[Facts]) -> tuple[list[Draft], dict[int, list[Mark]]]:
    """A draft of each text, and the user's marks in those that have any."""
    markup = Markup(facts.record for facts in records)
    drafts: list[Draft] = []
    marks = {}
    for facts in records:
        for written in facts.record.texts:
            text = unicodedata.normalize("NFC", written)
            if "[" in text:
                text, marks[len(drafts)] = markup.strip(text, facts.record)
            drafts.append(Draft(facts, text))
    return drafts, marks
