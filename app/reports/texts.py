"""A generated text beside a human one: its sentences traced, and its words aligned."""

from collections.abc import Iterator
from typing import NamedTuple

from plansmith.analysis.inspection import spelt
from plansmith.corpus.annotations import TaggedRecord, TaggedSentence, text_words
from plansmith.corpus.tokens import PARAGRAPH_END, SENTENCE_END, words
from plansmith.fitness.alignment.traceback import Pair, align_words
from plansmith.fitness.information import Information
from plansmith.realizer.text import Sentence, Text

_COMPARED = 4
"""How many of a record's texts are tried to find the closest."""
_BREAKS = {SENTENCE_END: ".", PARAGRAPH_END: "¶"}


class Trace(NamedTuple):
    """One generated sentence, with where it comes from."""

    pieces: tuple[tuple[str, bool], ...]
    """Its text in pieces, each with whether it stands for a value."""
    facts: tuple[tuple[str, str], ...]
    """Each message's type and values."""
    wordings: tuple[str, ...]
    """The ids of those that made it."""
    paragraph: int


class TextColumn(NamedTuple):
    """A generated word over a human one. In a gap, one of them is empty."""

    kind: str
    generated: str
    human: str


class ShownRecord(NamedTuple):
    """One record's part of the report."""

    name: str
    text: str
    sentences: tuple[Trace, ...]
    omitted: dict[str, list[tuple[str, str]]]
    """A reason -> each message's type and values."""
    human: tuple[str, ...]
    """The paragraphs of the closest human text."""
    humans: int
    """How many were compared."""
    columns: tuple[TextColumn, ...]
    agreement: float
    """The share of the words of both texts that are aligned with the same word."""


def example(tagged: TaggedRecord, text: Text, information: Information, language: str) -> ShownRecord:
    """Compare what was generated for a record with the closest of its first few texts."""
    generated = words(text.text, language)
    aligned = [
        (align_words(generated, text_words(human), information), human) for human in tagged.texts[:_COMPARED]
    ]
    pairs, human = max(aligned, key=lambda option: _agreement(option[0]))
    omitted: dict[str, list[tuple[str, str]]] = {}
    for message, reason in text.omitted:
        omitted.setdefault(reason, []).append((message.type, spelt(message)))
    return ShownRecord(
        str(text.id),
        text.text,
        tuple(map(_trace, text.sentences)),
        omitted,
        _paragraphs(human),
        len(aligned),
        tuple(_column(*pair) for pair in pairs),
        _agreement(pairs),
    )


def _agreement(pairs: list[Pair]) -> float:
    count = sum(word is not None for pair in pairs for word in pair)
    return 2 * sum(ours == theirs for ours, theirs in pairs) / max(1, count)


def _column(generated: str | None, human: str | None) -> TextColumn:
    kind = "gap" if generated is None or human is None else "same" if generated == human else "differs"
    return TextColumn(kind, *(_BREAKS.get(word or "", word or "") for word in (generated, human)))


def _paragraphs(sentences: tuple[TaggedSentence, ...]) -> tuple[str, ...]:
    paragraphs: dict[int, list[str]] = {}
    for sentence in sentences:
        paragraphs.setdefault(sentence.paragraph, []).append(sentence.text)
    return tuple(" ".join(texts) for texts in paragraphs.values())


def _trace(sentence: Sentence) -> Trace:
    facts = tuple((stated.message.type, spelt(stated.message)) for stated in sentence.messages)
    return Trace(tuple(_pieces(sentence)), facts, tuple(dict.fromkeys(sentence.wordings)), sentence.paragraph)


def _pieces(sentence: Sentence) -> Iterator[tuple[str, bool]]:
    done = 0
    for start, end in sorted({span for stated in sentence.messages for span in stated.spans if span}):
        if end > done:
            start = max(start, done)
            yield sentence.text[done:start], False
            yield sentence.text[start:end], True
            done = end
    yield sentence.text[done:], False
