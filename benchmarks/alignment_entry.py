"""The alignment kernel, called from Python. Plansmith itself calls it only from other kernels."""

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel
from plansmith.fitness.alignment.batches import Texts, align, make_room
from plansmith.fitness.alignment.sweep import Gains

align_from_python = kernel(align)


def align_texts(texts: Texts, references: Texts, gains: Gains) -> NDArray[np.int64]:
    """The score of each reference (rows) with each text (columns)."""
    count, lines = len(texts.starts) - 1, len(references.starts) - 1
    room = make_room(gains, count, int(np.diff(texts.starts).max(initial=0)), len(references.words))
    scores = np.empty((lines, count), np.int64)
    align_from_python(texts, count, references, 0, lines, gains, room, scores)
    return scores
