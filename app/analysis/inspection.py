"""`inspect`: how a corpus was read and tagged, before any search."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from rich.console import RenderableType

from plansmith.corpus.annotations import SUBJECT, Kind, Mention, TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.readers.reading import Source, read_corpus
from plansmith.corpus.readers.rows import RecordParser
from plansmith.corpus.records import Message, Record
from plansmith.corpus.shards import seldom_collected, shared_among
from plansmith.corpus.shards.forking import local_workers
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.corpus.values import plain
from plansmith.files import Location
from plansmith.settings import Job, make_job

_EXAMPLES = 3
_PARAPHRASES = 3


class Highlight(NamedTuple):
    """Characters of a text that stand for a value, labelled as markup would label them."""

    start: int
    end: int
    label: str


class Passage(NamedTuple):
    """Something that a writer wrote, with its highlights from left to right."""

    place: str
    text: str
    highlights: tuple[Highlight, ...]


class TypeSummary(NamedTuple):
    """How one message type fares in the texts."""

    type: str
    records: int
    """The records that have it."""
    texts: int
    """The texts of those records."""
    found: int
    """Those of the texts in which it was found."""
    example: Passage | None
    paraphrases: tuple[tuple[str, str], ...]
    """The commonest words that were taken to mean a value, each after that value."""
    missed: tuple[str, str] | None
    """A value that was not found in one of its record's texts, and that record's place."""
    listed: int
    """The texts in which it was not found, but which say several of the values that `lists` would read."""


@dataclass(frozen=True)
class Inspection:
    """What `inspect` found. Print it with Rich, or read its attributes."""

    records: int
    texts: int
    topic: str | None
    language: str
    types: tuple[TypeSummary, ...]
    """The commonest first."""
    examples: tuple[tuple[Record, Passage], ...]
    """A few records, each with its first text."""

    def __rich__(self) -> RenderableType:
        from plansmith.views.inspection import render

        return render(self)


def inspect(corpus: Source, job: Job | Location | None = None, **settings: Any) -> Inspection:
    """Read and tag a corpus as `learn` would with the same job and settings.

    >>> towns = {"Ely": 20_000, "Wells": 12_000, "Ripon": 17_000}
    >>> rows = [{"town": t, "people": n, "text": f"{t} has {n} people."} for t, n in towns.items()]
    >>> [(summary.type, summary.found) for summary in inspect(rows).types]
    [('town', 3), ('people', 3)]
    """
    job = make_job(job, **settings)
    with seldom_collected(), shared_among(local_workers(job.workers)):
        return summarize(tag_corpus(read_corpus(corpus, job.reading), job.topic, job.language))


def spelt(message: Message) -> str:
    """A message's values for a person to read."""
    if message.linked:
        return " → ".join(plain(value, True) for _, value in message.slots)
    named = len(message.slots) > 1 or message.slots[0][0] != "value"
    return ", ".join(f"{slot}: " * named + plain(value, False) for slot, value in message.slots)


class _Tally:
    """The counts for one type, as the corpus goes by."""

    def __init__(self) -> None:
        self.records = self.texts = self.found = self.listed = 0
        self.example: Passage | None = None
        self.paraphrases: Counter[tuple[str, str]] = Counter()
        self.missed: tuple[str, str] | None = None

    def see(
        self, record: Record, message: Message, sentence: TaggedSentence, mentions: list[Mention]
    ) -> None:
        spans = sorted({_span(sentence, mention) for mention in mentions})
        for mention in mentions:
            if mention.kind == Kind.PARAPHRASE:
                value = plain(message.slots[-1][1], message.linked)
                self.paraphrases[value, sentence.text[slice(*_span(sentence, mention))].lower()] += 1
        # The shortest sentence shows best which words belong to the type.
        shown = self.example
        if shown is None or (not spans, len(sentence.text)) < (not shown.highlights, len(shown.text)):
            highlights = tuple(Highlight(*span, message.type) for span in spans)
            self.example = Passage(record.place, sentence.text, highlights)

    def summary(self, kind: str) -> TypeSummary:
        commonest = {value: words for (value, words), _ in reversed(self.paraphrases.most_common())}
        pairs = [pair for pair, _ in self.paraphrases.most_common() if commonest[pair[0]] == pair[1]]
        shown = tuple(pairs[:_PARAPHRASES])
        return TypeSummary(
            kind, self.records, self.texts, self.found, self.example, shown, self.missed, self.listed
        )


def summarize(corpus: TaggedCorpus) -> Inspection:
    """Count, for each message type, the texts that say it."""
    tallies: dict[str, _Tally] = {}
    for facts, texts in corpus.with_facts():
        record, topic = facts.record, facts.structure.topic
        messages = [_as_message(facts, number) for number in range(len(facts.facts))]
        kinds = {message.type: message for message in messages}
        for kind in kinds:
            tally = tallies.get(kind) or tallies.setdefault(kind, _Tally())
            tally.records += 1
            tally.texts += len(texts)
        for text in texts:
            found = set()
            for sentence in text:
                for number, mentions in _sayings(sentence, topic):
                    message = messages[number]
                    found.add(message.type)
                    tallies[message.type].see(record, message, sentence, mentions)
            for kind, message in kinds.items():
                tally = tallies[kind]
                tally.found += kind in found
                if kind not in found:
                    tally.missed = tally.missed or (spelt(message), record.place)
                    tally.listed += _said_as_list(message, text)
    written = [tagged for tagged in corpus.records if tagged.texts]
    count = min(_EXAMPLES, len(written))
    chosen = [written[(2 * i + 1) * len(written) // (2 * count)] for i in range(count)]
    return Inspection(
        len(corpus.records),
        sum(len(tagged.texts) for tagged in written),
        corpus.topic,
        corpus.language,
        tuple(sorted((tally.summary(kind) for kind, tally in tallies.items()), key=lambda t: -t.records)),
        tuple((tagged.record, _whole_text(tagged, corpus.domain.facts(tagged.record))) for tagged in chosen),
    )


def _as_message(facts: Facts, number: int) -> Message:
    """One fact by itself, under its own type."""
    fact = facts.facts[number]
    if facts.structure.is_triple(fact):
        return facts.record.messages[fact.message]
    return Message(fact.type, (("value", facts.value(number).raw),))


def _said_as_list(message: Message, text: Sequence[TaggedSentence]) -> bool:
    (slot, value), *others = message.slots
    if others or slot != "value" or not isinstance(value, str) or len(items := _items(value)) < 2:
        return False
    said = " ".join(sentence.text for sentence in text).casefold()
    return sum(item in said for item in items) > 1


@lru_cache(maxsize=4096)
def _items(cell: str) -> tuple[str, ...]:
    """The values that the cell would give in a column named by `lists`, folded."""
    try:
        record = RecordParser(options=ReadOptions(lists=("cell",))).record({"data": {"cell": cell}})
    except PlansmithError:
        return ()
    return tuple(str(message.slots[0][1]).casefold() for message in record.messages)


def _sayings(sentence: TaggedSentence, topic: int) -> Iterator[tuple[int, list[Mention]]]:
    """Each message that a sentence says, with the mentions of what it says of its entity."""
    if topic >= 0 and (named := [m for m in sentence.mentions if m.entity == 0 and m.kind == Kind.LITERAL]):
        yield topic, named[:1]
    for said in sentence.said:
        yield said.fact, [sentence.mentions[index] for index in said.mentions[1:] if index >= 0]


def _span(sentence: TaggedSentence, mention: Mention) -> tuple[int, int]:
    last = mention.end - 1
    return sentence.starts[mention.start], sentence.starts[last] + len(sentence.tokens[last])


def _whole_text(tagged: TaggedRecord, facts: Facts) -> Passage:
    record = tagged.record
    text, paragraph = "", 0
    highlights: list[Highlight] = []
    for sentence in tagged.texts[0]:
        text += "" if not text else " " if sentence.paragraph == paragraph else "\n\n"
        paragraph = sentence.paragraph
        labels = dict.fromkeys(sentence.mentions, SUBJECT)
        for number, mentions in _sayings(sentence, facts.structure.topic):
            labels.update(dict.fromkeys(mentions, facts.facts[number].type))
        for mention, label in labels.items():
            start, end = _span(sentence, mention)
            highlights.append(Highlight(len(text) + start, len(text) + end, label))
        text += sentence.text
    return Passage(record.place, text, tuple(highlights))
