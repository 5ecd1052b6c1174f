"""Finds where each text says each fact of its record."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice

from plansmith.corpus.annotations import TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.domain import Domain, find_domain
from plansmith.corpus.languages import LANGUAGES, Language, check_script, detect
from plansmith.corpus.records import Record
from plansmith.corpus.shards.teams import in_team
from plansmith.corpus.tagger.anaphora import Anaphora
from plansmith.corpus.tagger.bands import tag_bands
from plansmith.corpus.tagger.disambiguation import Contexts
from plansmith.corpus.tagger.draft import Draft, Match, Mentionable, find_prefixes
from plansmith.corpus.tagger.fact_alignment import cut_sentences, find_sayings
from plansmith.corpus.tagger.formulas.descriptions import described
from plansmith.corpus.tagger.formulas.finding import find_formulas
from plansmith.corpus.tagger.items import tag_items
from plansmith.corpus.tagger.markup import Mark, Markup, apply_marks
from plansmith.corpus.tagger.matchers.aliases import tag_aliases
from plansmith.corpus.tagger.matchers.bystanders import without_bystanders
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

_SAMPLE, _SAMPLE_CHARACTERS = 600, 400_000
"""Enough of the texts to tell the language and the topic."""
_SECONDS_A_CHARACTER = 2e-6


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
        corpus = _tag(records, domain, corpus.topic or "", corpus.language).freed(described)
    return without_bystanders(corpus)


def _tag(records: Sequence[Record], domain: Domain, topic: str | None, language: str | None) -> TaggedCorpus:
    domain, language, parties = _surveyed(records, domain, topic, language)
    domain.hold(records)
    seconds = [_SECONDS_A_CHARACTER * sum(map(len, record.texts)) for record in records]
    shares = in_team(partial(_tag_share, records, domain, parties, LANGUAGES[language]), seconds)
    tagged = tuple(map(TaggedRecord, records, chain.from_iterable(shares)))
    return tag_items(tag_bands(TaggedCorpus(tagged, domain, language)), parties)


def _surveyed(
    records: Sequence[Record], domain: Domain, topic: str | None, language: str | None
) -> tuple[Domain, str, Parties]:
    """What a sample of the texts shows: the topic and the roles, the language, and the parties."""
    texts = [(number, text) for number, record in enumerate(records) for text in record.texts]
    step = max(len(texts) // _SAMPLE, sum(len(text) for _, text in texts) // _SAMPLE_CHARACTERS) + 1
    facts, markup = _mentionables(records, domain), Markup(records)
    some = [(facts(number), text) for number, text in texts[::step]]
    sample, _ = _read_texts(some, markup)
    language = language or detect(token.lower() for draft in sample for token in draft.tokens)
    check_script(token for draft in sample for token in draft.tokens)
    tables = LANGUAGES[language]
    if tables.attaching - tables.agreeing:
        sample, _ = _read_texts(some, markup, tables)
    parties, found = Parties(draft.facts.table for draft in sample), _find_literals(sample, tables)
    roles = parties.roles(sample, found)
    if topic is None:
        topic = find_topic(sample, found, lambda kind: not (roles and parties.split(kind)[0]))
    if roles or (topic or None) != domain.topic:
        domain = replace(domain, topic=topic or None, roles=roles)
    return domain, language, parties


def _mentionables(records: Sequence[Record], domain: Domain) -> Callable[[int], Mentionable]:
    return cache(lambda number: Mentionable(domain.facts(records[number]), number))


def _find_literals(drafts: Sequence[Draft], language: Language) -> list[list[Match]]:
    literals = Literals(Spellings(chain.from_iterable(draft.keys for draft in drafts), language))
    return list(map(literals.find, drafts))


def _tag_share(
    records: Sequence[Record], domain: Domain, parties: Parties, tables: Language, share: range
) -> list[tuple[tuple[TaggedSentence, ...], ...]]:
    """The texts of some records. Each pass sums its counts with those of the rest of the team."""
    facts = _mentionables(records, domain)
    written = [(facts(number), text) for number in share for text in records[number].texts]
    drafts, marks = _read_texts(
        written, Markup(records), tables if tables.attaching - tables.agreeing else None
    )
    matches = _find_literals(drafts, tables)
    for number, marked in marks.items():
        matches[number] = apply_marks(drafts[number], marked, matches[number], tables)
    numbers = [_take_numbers(draft, found) for draft, found in zip(drafts, matches, strict=True)]
    contexts = Contexts(drafts, matches, tables)
    for draft in reversed(drafts):
        contexts.settle(draft, matches.pop())
        draft.split(tables)
    tag_numbers(drafts, numbers, facts, parties, tables)
    unify_styles(drafts, tables.code)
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
    return [tuple(islice(texts, len(records[number].texts))) for number in share]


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
    texts: Sequence[tuple[Mentionable, str]], markup: Markup, language: Language | None = None
) -> tuple[list[Draft], dict[int, list[Mark]]]:
    """A draft of each text, and the marks in those that have any. A language undoes contractions."""
    drafts: list[Draft] = []
    marks, prefixes = {}, find_prefixes(texts)
    for facts, written in texts:
        text = unicodedata.normalize("NFC", written)
        text = language.detach(text, filter(None, facts.spelt)) if language else text
        if "[" in text:
            text, marks[len(drafts)] = markup.strip(text, facts.record)
        drafts.append(Draft(facts, text, prefixes))
    return drafts, marks
