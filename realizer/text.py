"""A generated text, with what traces each sentence to its facts and to the corpus."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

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


Omissions = tuple[Omitted, ...] | Callable[[], tuple[Omitted, ...]]


class Text:
    """What is written for one record. Its trace may be given as functions, to be called if it is read."""

    __slots__ = ("_omitted", "_sentences", "id", "text")

    def __init__(
        self,
        id: str | int,
        text: str,
        sentences: tuple[Sentence, ...] | Callable[[], tuple[Sentence, ...]],
        omitted: Omissions,
    ) -> None:
        self.id, self.text, self._sentences, self._omitted = id, text, sentences, omitted

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        """Each with the messages that it says."""
        if callable(sentences := self._sentences):
            sentences = self._sentences = sentences()
        return sentences

    @property
    def omitted(self) -> tuple[Omitted, ...]:
        """The messages that are not said."""
        if callable(omitted := self._omitted):
            omitted = self._omitted = omitted()
        return omitted

    def _whole(self) -> tuple[Any, ...]:
        return self.id, self.text, self.sentences, self.omitted

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and self._whole() == other._whole()

    def __hash__(self) -> int:
        return hash((self.id, self.text))

    def __reduce__(self) -> tuple[Any, ...]:
        return Text, self._whole()

    def __repr__(self) -> str:
        return "Text(id={!r}, text={!r}, sentences={!r}, omitted={!r})".format(*self._whole())


def join_sentences(texts: Iterable[str], paragraphs: Iterable[int]) -> str:
    """A space between sentences, and a blank line between paragraphs. Empty sentences do not count."""
    joined, last = "", 0
    for text, paragraph in zip(texts, paragraphs):  # noqa: B905 (a keyword would double its cost)
        if text:
            joined += (" " if paragraph == last else "\n\n") + text if joined else text
            last = paragraph
    return joined


def assemble(record_id: str | int, sentences: Sequence[Sentence], omitted: Omissions = ()) -> Text:
    """The text of some finished sentences."""
    text = join_sentences([one.text for one in sentences], [one.paragraph for one in sentences])
    return Text(record_id, text, tuple(sentences), omitted)
