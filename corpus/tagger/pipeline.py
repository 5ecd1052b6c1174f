"""Finds where each text says each fact of its record."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

from plansmith.corpus.annotations import TaggedCorpus, TaggedRecord
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.domain import Domain, find_domain
from plansmith.corpus.languages import LANGUAGES, Language, check_script, detect
from plansmith.corpus.records import Record
from plansmith.corpus.shards import map_items
from plansmith.corpus.tagger.anaphora import Anaphora
from plansmith.corpus.tagger.bands import tag_bands
from plansmith.corpus.tagger.disambiguation import Contexts
from plansmith.corpus.tagger.draft import Draft, Match, Mentionable
from plansmith.corpus.tagger.fact_alignment import cut_sentences, find_sayings
from plansmith.corpus.tagger.formulas.descriptions import without_descriptions
from plansmith.corpus.tagger.formulas.finding import find_formulas
from plansmith.corpus.tagger.items import tag_items
from plansmith.corpus.tagger.markup import Mark, Markup, apply_marks
from plansmith.corpus.tagger.matchers.aliases import tag_aliases
from plansmith.corpus.tagger.matchers.categories import tag_categories
from plansmith.corpus.tagger.matchers.literals import Literals
from plansmith.corpus.tagger.matchers.paraphrases import tag_paraphrases
from plansmith.corpus.tagger.matchers.quantities import unify_styles
from plansmith.corpus.tagger.matchers.spelling import Spellings
from plansmith.corpus.tagger.numbers.attribution import tag_numbers
from plansmith.corpus.tagger.parties import Parties
from plansmith.corpus.tagger.topic import check_topic, find_topic
from plansmith.corpus.tagger.unsupported import mark_foreign
from plansmith.corpus.values import Count, Digits

_SAMPLE = 600
"""Texts enough to tell the language and the topic."""


def tag_corpus(
    records: Sequence[Record],
    topic: str | None = None,
    language: str | None = None,
    items: Mapping[str, str] | None = None,
) -> TaggedCorpus:
    """Tag every text. A topic or language of None is found out; the topic "" means none.

    `items` are those of a domain that is kept from an earlier run.
    """
    if language is not None and language not in LANGUAGES:
        raise PlansmithError(f"language: {language!r} is not one of {', '.join(LANGUAGES)}")
    domain = find_domain(records, topic or None)
    domain = replace(domain, items={**domain.items, **(items or {})})
    if topic:
        check_topic(domain, topic)
    corpus = _tag(records, domain, topic, language)
    if formulas := find_formulas(corpus):
        domain = replace(domain, topic=corpus.topic).computing(formulas)
        corpus = without_descriptions(_tag(records, domain, corpus.topic or "", corpus.language))
    return corpus


def _tag(records: Sequence[Record], domain: Domain, topic: str | None, language: str | None) -> TaggedCorpus:
    drafts, marks = _read_texts(list(map(Mentionable, domain.hold(records))))
    sample = drafts[:: len(drafts) // _SAMPLE + 1]
    language = language or detect(token.lower() for draft in sample for token in draft.tokens)
    check_script(token for draft in sample for token in draft.tokens)
    tables = LANGUAGES[language]
    if tables.attaching - tables.agreeing:
        drafts, marks = _read_texts(list(map(Mentionable, domain.hold(records))), tables)
        sample = drafts[:: len(drafts) // _SAMPLE + 1]
    literals = Literals(Spellings(chain.from_iterable(draft.keys for draft in drafts), tables))
    parties = Parties(draft.facts.table for draft in sample)
    found = [literals.find(draft) for draft in sample]
    roles = parties.roles(sample, found)
    if topic is None:
        topic = find_topic(sample, found, lambda kind: not (roles and parties.split(kind)[0]))
    if roles or (topic or None) != domain.topic:
        domain = replace(domain, topic=topic or None, roles=roles)
        renumbered = {id(facts.record): Mentionable(facts) for facts in domain.hold(records)}
        for draft in drafts:
            draft.facts = renumbered[id(draft.facts.record)]

    matches = map_items(literals.find, drafts)
    for number, marked in marks.items():
        matches[number] = apply_marks(drafts[number], marked, matches[number], tables)
    numbers = [_take_numbers(draft, found) for draft, found in zip(drafts, matches, strict=True)]
    contexts = Contexts(drafts, matches, tables)
    for draft in reversed(drafts):
        contexts.settle(draft, matches.pop())
        draft.split(tables)
    tag_numbers(drafts, numbers, parties, tables)
    unify_styles(drafts, language)
    fields = [d for d in drafts if not all(d.facts.resources[thing] for _, thing in d.facts.pairs)]
    tag_paraphrases(fields, tag_categories(fields, tables), tables)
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
    return tag_items(tag_bands(TaggedCorpus(tuple(tagged), domain, language)), parties)


def _take_numbers(draft: Draft, found: list[Match]) -> list[Match]:
    """Take the numbers of fields out of a text's matches. A triple's links tell more than context."""
    facts = draft.facts
    numbers = [
        match
        for match in found
        if all(entity and not facts.resources[entity] for entity in match.entities)
        if isinstance(match.style, Digits | Count)
        or (
            len(match.entities) > 1
            and all(map(facts.owner, match.entities))
            and not facts.is_named(match.entities[0])
        )
    ]
    if numbers:
        taken = set(numbers)
        found[:] = [match for match in found if match not in taken]
    return numbers


def _read_texts(
    records: Sequence[Mentionable], language: Language | None = None
) -> tuple[list[Draft], dict[int, list[Mark]]]:
    """A draft of each text, and the marks in those that have any. A language undoes contractions."""
    markup = Markup(facts.record for facts in records)
    drafts: list[Draft] = []
    marks = {}
    for facts in records:
        for written in facts.record.texts:
            text = unicodedata.normalize("NFC", written)
            text = language.detach(text, filter(None, facts.spelt)) if language else text
            if "[" in text:
                text, marks[len(drafts)] = markup.strip(text, facts.record)
            drafts.append(Draft(facts, text))
    return drafts, marks
