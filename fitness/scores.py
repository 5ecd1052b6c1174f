"""F_A of one record: how well a regenerated text aligns with what people wrote."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.annotations import PARAGRAPH_END, SENTENCE_END
from plansmith.corpus.compiled import kernel
from plansmith.fitness.alignment.batches import Room, Texts, align, join, make_room
from plansmith.fitness.alignment.sweep import Gains
from plansmith.fitness.information import Information
from plansmith.fitness.settings import UNIT

UNKNOWN, PARAGRAPH, SENTENCE = 0, 1, 2
"""The numbers of any word that is in no reference, and of the two breaks."""
_PARTS = 840
"""A mean over a record's texts is kept in this many parts of a unit: exactly, for up to eight texts."""
BITS = UNIT / _PARTS
"""One step of a record's score, in bits."""


class References(NamedTuple):
    """The human texts of some records, and how to score against them."""

    texts: Texts
    first: NDArray[np.int64]
    """Record `r` has the texts from `first[r]` to `first[r + 1]`."""
    gains: Gains
    tolls: tuple[int, int]
    """What a regenerated paragraph end and sentence end cost."""
    best: bool


class Regenerations(NamedTuple):
    """Texts to score, each a run of pieces, since many texts share their sentences."""

    pieces: Texts
    runs: Texts
    """For each text, twice the number of each piece, plus one if a paragraph ends before it."""
    records: NDArray[np.int32]
    """The record of each text. The texts of one record stand together."""


def encode_references(
    records: Sequence[Sequence[Sequence[str]]], information: Information
) -> tuple[References, dict[str, int]]:
    """Number the words of each record's texts. Also returns the numbers."""
    texts = list(chain.from_iterable(records))
    vocabulary = list(dict.fromkeys(chain(["", PARAGRAPH_END, SENTENCE_END], *texts)))
    numbers = {word: number for number, word in enumerate(vocabulary)}
    references = References(
        join([numbers[word] for word in text] for text in texts),
        np.fromiter(accumulate(map(len, records), initial=0), np.int64),
        information.gains(vocabulary),
        (information.toll(PARAGRAPH_END), information.toll(SENTENCE_END)),
        information.scoring.references == "best",
    )
    return references, numbers


def score_texts(
    texts: Sequence[Sequence[str]], references: Sequence[Sequence[Sequence[str]]], information: Information
) -> NDArray[np.float64]:
    """F_A in bits of each text against its own references, of which it has at least one."""
    if len(texts) != len(references) or not all(references):
        raise ValueError("each text needs at least one reference")
    encoded, numbers = encode_references(references, information)
    regenerations = Regenerations(
        join([numbers.get(word, UNKNOWN) for word in text] for text in texts),
        join([2 * piece] for piece in range(len(texts))),
        np.arange(len(texts), dtype=np.int32),
    )
    return score_regenerations(regenerations, encoded).astype(np.float64) * BITS


def score_regenerations(regenerations: Regenerations, references: References) -> NDArray[np.int64]:
    """The score of each text, in steps of `BITS`."""
    scores = np.empty(len(regenerations.records), np.int64)
    count, longest, lines, reference_words = _measure(regenerations, references)
    texts = Texts(np.empty(count * longest, np.int32), np.zeros(count + 1, np.int64))
    room = make_room(references.gains, count, longest, reference_words)
    _score(regenerations, references, texts, room, np.empty((lines, count), np.int64), scores)
    return scores


@kernel
def _measure(regenerations: Regenerations, references: References) -> tuple[int, int, int, int]:
    """The most that a record has of texts, of words in one, of references, and of words in those."""
    pieces, runs, records = regenerations
    count = longest = lines = reference_words = together = 0
    for text in range(len(records)):
        record = records[text]
        together = together + 1 if text and record == records[text - 1] else 1
        length = 0
        for at in range(runs.starts[text], runs.starts[text + 1]):
            piece = runs.words[at] >> 1
            length += pieces.starts[piece + 1] - pieces.starts[piece] + 1
        first, last = references.first[record], references.first[record + 1]
        count, longest, lines = max(count, together), max(longest, length), max(lines, last - first)
        reference_words = max(reference_words, references.texts.starts[last] - references.texts.starts[first])
    return count, longest, lines, reference_words


@kernel
def _score(
    regenerations: Regenerations,
    references: References,
    texts: Texts,
    room: Room,
    table: NDArray[np.int64],
    scores: NDArray[np.int64],
) -> None:
    pieces, runs, records = regenerations
    begin = size = 0
    for text in range(len(records)):
        start = size
        for at in range(runs.starts[text], runs.starts[text + 1]):
            if runs.words[at] & 1:
                texts.words[size] = PARAGRAPH
                size += 1
            piece = runs.words[at] >> 1
            source, length = pieces.starts[piece], pieces.starts[piece + 1] - pieces.starts[piece]
            for offset in range(length):
                texts.words[np.uint64(size + offset)] = pieces.words[np.uint64(source + offset)]
            size += length
        paragraphs = sentences = 0
        for at in range(start, size):
            paragraphs += texts.words[np.uint64(at)] == PARAGRAPH
            sentences += texts.words[np.uint64(at)] == SENTENCE
        scores[text] = -(paragraphs * references.tolls[0] + sentences * references.tolls[1]) * _PARTS
        count = text + 1 - begin
        texts.starts[count] = size
        if text + 1 < len(records) and records[text + 1] == records[text]:
            continue
        first, last = references.first[records[text]], references.first[records[text] + 1]
        align(texts, count, references.texts, first, last, references.gains, room, table)
        for column in range(count):
            total = best = table[0, column]
            for line in range(1, last - first):
                total += table[line, column]
                best = max(best, table[line, column])
            scores[begin + column] += best * _PARTS if references.best else total * _PARTS // (last - first)
        begin, size = text + 1, 0
