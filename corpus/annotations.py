"""A corpus after tagging: where each text says each fact."""

from collections.abc import Callable, Iterable, Iterator, Set
from enum import IntEnum
from typing import NamedTuple

from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.records import Record
from plansmith.corpus.tokens import join_sentences
from plansmith.corpus.values import Style

SUBJECT = "SUBJECT"
"""In markup and treebanks, the tag of what a message is about."""
ADDITIONAL = "ADDITIONAL_INFORMATION"
"""In markup and treebanks, how the tags begin whose words no rule may reuse."""

Span = tuple[int, int]
"""The first token of some, and the one after the last."""


class Kind(IntEnum):
    """How a mention stands for its entity."""

    LITERAL = 0
    """The value itself, in any spelling: another value could take its place."""
    PARAPHRASE = 1
    """Words that mean this value only: "not family friendly", "pricey", "American"."""
    PRONOUN = 2
    POSSESSIVE = 3
    """A possessive pronoun."""
    DESCRIPTION = 4
    """A later mention by a short name or a common noun: "Bean", "the airport" (article included)."""
    COMPUTED = 5
    """A number that the mention's `expression` gives of the value, or that is only near the value."""


class Mention(NamedTuple):
    """Tokens `start` to `end` (exclusive) of a sentence stand for an entity of the record."""

    start: int
    end: int
    entity: int
    kind: Kind = Kind.LITERAL
    style: Style | None = None
    """How a number or date is spelt here."""
    expression: str = ""
    """What a wording's slot holds in place of these words: `abs(value)`, `value / 100:.2f`."""


class Said(NamedTuple):
    """A sentence says a fact."""

    fact: int
    mentions: tuple[int, ...]
    """For the fact's subject and object, an index into the sentence's mentions, or -1."""


class TaggedSentence(NamedTuple):
    """One sentence, without markup."""

    text: str
    tokens: tuple[str, ...]
    starts: tuple[int, ...]
    """Where each token begins in `text`."""
    mentions: tuple[Mention, ...]
    """From left to right; they never overlap."""
    said: tuple[Said, ...]
    """In the order of saying. The topic's fact is not listed: it is a mention of entity 0."""
    foreign: tuple[Span, ...] = ()
    """Token ranges that no rule may reuse: they contradict the record or add to it."""
    paragraph: int = 0

    def freed(self, spans: Set[Span]) -> "TaggedSentence":
        """With some mentions and foreign words as ordinary words, and the facts of those unsaid."""
        if not spans:
            return self
        kept = [at for at, mention in enumerate(self.mentions) if mention[:2] not in spans]
        places = {old: new for new, old in enumerate(kept)} | {-1: -1}
        return self._replace(
            mentions=tuple(self.mentions[at] for at in kept),
            said=tuple(
                Said(fact, tuple(places.get(at, -1) for at in own))
                for fact, own in self.said
                if own[1] in places
            ),
            foreign=tuple(span for span in self.foreign if span not in spans),
        )


class TaggedRecord(NamedTuple):
    """A record with the sentences of each of its texts."""

    record: Record
    texts: tuple[tuple[TaggedSentence, ...], ...]


class TaggedCorpus(NamedTuple):
    """Everything that the realizer and the search learn from."""

    records: tuple[TaggedRecord, ...]
    domain: Domain
    language: str
    """A key of `languages.LANGUAGES`."""

    @property
    def topic(self) -> str | None:
        """The field that names what a record is about, if there is one."""
        return self.domain.topic

    def types(self) -> tuple[str, ...]:
        """The types that a plan for this corpus places: all but the topic, with and without any roles."""
        structures = {facts.structure: None for facts, _ in self.with_facts()}
        facts, pools = (
            {(fact.type, fact.field) for one in structures for fact in one.facts},
            self.domain.pools,
        )
        found = {kind for kind, _ in facts}
        found |= {field for kind, field in facts if not any(kind.startswith(f"{pool}.") for pool in pools)}
        return tuple(sorted(found - {"", self.topic}))

    def freed(self, void: Callable[[Facts, TaggedSentence], Set[Span]]) -> "TaggedCorpus":
        """With each sentence `freed` of the spans that are void in it."""
        records = [
            TaggedRecord(facts.record, tuple(tuple(s.freed(void(facts, s)) for s in text) for text in texts))
            for facts, texts in self.with_facts()
        ]
        return self._replace(records=tuple(records))

    def with_facts(self) -> Iterator[tuple[Facts, tuple[tuple[TaggedSentence, ...], ...]]]:
        """The facts and the texts of each record."""
        return ((self.domain.facts(record), texts) for record, texts in self.records)


def text_words(sentences: Iterable[TaggedSentence]) -> list[str]:
    """A tagged text as alignment sees it."""
    return join_sentences((sentence.paragraph, sentence.tokens) for sentence in sentences)
