"""A corpus after tagging: where each text says each message."""

from enum import IntEnum
from typing import NamedTuple

from plansmith.corpus.records import Record

SENTENCE_END = "</s>"
PARAGRAPH_END = "</p>"
SUBJECT = "SUBJECT"
"""In markup and treebanks, the tag of what a message is about."""
ADDITIONAL = "ADDITIONAL_INFORMATION"
"""In markup and treebanks, how the tags begin whose words no rule may reuse."""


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


class Mention(NamedTuple):
    """Tokens `start` to `end` (exclusive) of a sentence stand for an entity of the record's graph."""

    start: int
    end: int
    entity: int
    kind: Kind = Kind.LITERAL
    style: str = ""
    """How a number or date is spelt here, in the form that `values.spell` takes."""


class Said(NamedTuple):
    """A sentence says a message."""

    message: int
    mentions: tuple[int, ...]
    """For each of the message's arguments, an index into the sentence's mentions, or -1."""


class TaggedSentence(NamedTuple):
    """One sentence, without markup."""

    text: str
    tokens: tuple[str, ...]
    starts: tuple[int, ...]
    """Where each token begins in `text`."""
    mentions: tuple[Mention, ...]
    """From left to right; they never overlap."""
    said: tuple[Said, ...]
    """In the order of saying. The topic message is not listed: it is a mention of entity 0."""
    foreign: tuple[tuple[int, int], ...] = ()
    """Token ranges that no rule may reuse: they contradict the record or add to it."""
    paragraph: int = 0


class TaggedRecord(NamedTuple):
    """A record with the sentences of each of its texts."""

    record: Record
    texts: tuple[tuple[TaggedSentence, ...], ...]


class TaggedCorpus(NamedTuple):
    """Everything that the realizer and the search learn from."""

    records: tuple[TaggedRecord, ...]
    topic: str | None
    """The field that names what a record is about, if there is one."""
    language: str
    """A key of `languages.LANGUAGES`."""
