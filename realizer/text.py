"""A generated text, with what traces each sentence to its facts and to the corpus."""

from collections.abc import Sequence
from typing import NamedTuple

from plansmith.corpus.records import Message


class Stated(NamedTuple):
    """A message that a sentence says."""

    message: Message
    spans: tuple[tuple[int, int] | None, ...]
    """For each slot, the characters of the sentence that stand for it; None where it is implied."""


class Sentence(NamedTuple):
    """One generated sentence."""

    text: str
    messages: tuple[Stated, ...]
    nearest: str | None
    """The most similar training sentence, with slots for its values; None if no writer's is like it."""
    paragraph: int
    wordings: tuple[str, ...] = ()
    """The ids of the wordings that made it."""
    fallbacks: tuple[str, ...] = ()
    """The types that it says by their names, since no wording of theirs is true of the record."""


class Omitted(NamedTuple):
    """A message that the text leaves out, and why."""

    message: Message
    reason: str


class Text(NamedTuple):
    """What is written for one record."""

    id: str | int
    text: str
    sentences: tuple[Sentence, ...]
    omitted: tuple[Omitted, ...]


def assemble(record_id: str | int, sentences: Sequence[Sentence], omitted: Sequence[Omitted] = ()) -> Text:
    """Join sentences into a text, with a blank line between paragraphs."""
    parts: list[str] = []
    paragraph = 0
    for sentence in sentences:
        if parts:
            parts.append(" " if sentence.paragraph == paragraph else "\n\n")
        parts.append(sentence.text)
        paragraph = sentence.paragraph
    return Text(record_id, "".join(parts), tuple(sentences), tuple(omitted))
