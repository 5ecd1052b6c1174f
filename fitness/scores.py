"""F_A of one record: how well a regenerated text aligns with what people wrote."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel
from plansmith.corpus.tokens import PARAGRAPH_END, SENTENCE_END
from plansmith.fitness.alignment.aligner import align
from plansmith.fitness.alignment.batches import Texts, join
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
    pieces, runs, records = regenerations
    texts = Texts(np.empty(_count_words(pieces, runs), np.int32), np.zeros(len(records) + 1, np.int64))
    scores = np.empty(len(records), np.int64)
    _write_out(pieces, runs, references.tolls, texts, scores)
    aligned = align(texts, records, references.texts, references.first, references.gains)
    _add_alignments(aligned, records, references.first, references.best, scores)
    return scores


@kernel
def _count_words(pieces: Texts, runs: Texts) -> int:
    count = 0
    for run in runs.words[: runs.starts[-1]]:
        count += pieces.starts[(run >> 1) + 1] - pieces.starts[run >> 1] + (run & 1)
    return count


@kernel
def _write_out(
    pieces: Texts, runs: Texts, tolls: tuple[int, int], texts: Texts, scores: NDArray[np.int64]
) -> None:
    """Put each text together, and start its score at minus the tolls of its breaks."""
    size = 0
    for text in range(len(scores)):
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
        for at in range(texts.starts[text], size):
            paragraphs += texts.words[np.uint64(at)] == PARAGRAPH
            sentences += texts.words[np.uint64(at)] == SENTENCE
        scores[text] = -(paragraphs * tolls[0] + sentences * tolls[1]) * _PARTS
        texts.starts[text + 1] = size


@kernel
def _add_alignments(
    aligned: NDArray[np.int64],
    records: NDArray[np.int32],
    first: NDArray[np.int64],
    best: bool,
    scores: NDArray[np.int64],
) -> None:
    """Add to each text's score the best or the mean of its alignments."""
    place = 0
    for text in range(len(records)):
        count = first[records[text] + 1] - first[records[text]]
        total, highest = 0, aligned[place]
        for at in range(place, place + count):
            total += aligned[np.uint64(at)]
            highest = max(highest, aligned[np.uint64(at)])
        scores[text] += highest * _PARTS if best else total * _PARTS // count
        place += count
