"""The alignment itself, word by word, for people to look at. The search needs only its score."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from plansmith.fitness.information import Information

Pair = tuple[str | None, str | None]

# What is noted of a cell: which gap gives its best score, and which gaps ending there are longer than one.
_DOWN, _ACROSS, _DOWN_GOES_ON, _ACROSS_GOES_ON = 1, 2, 4, 8
_IMPOSSIBLE = -(1 << 60)


def align_words(generated: Sequence[str], human: Sequence[str], information: Information) -> list[Pair]:
    """A best alignment, as pairs of a generated and a human word. None stands opposite a word in a gap."""
    notes = _fill(generated, human, information)
    pairs: list[Pair] = []
    i, j = len(generated), len(human)
    gap = 0
    while i and j:
        note = int(notes[i - 1, j - 1])
        gap = gap or note & _DOWN or note & _ACROSS
        pairs.append((None if gap == _ACROSS else generated[i - 1], None if gap == _DOWN else human[j - 1]))
        i, j = i - (gap != _ACROSS), j - (gap != _DOWN)
        if not note & (_DOWN_GOES_ON if gap == _DOWN else _ACROSS_GOES_ON):
            gap = 0
    return [*((word, None) for word in generated[:i]), *((None, word) for word in human[:j]), *pairs[::-1]]


def _fill(generated: Sequence[str], human: Sequence[str], information: Information) -> NDArray[np.uint8]:
    """Gotoh's recurrences a row at a time, with the cost of extending gaps taken out as in `sweep`."""
    opening, shift = information.gap_open, 2 * information.gap_extend
    words = np.array(human, object)
    notes = np.empty((len(generated), len(human)), np.uint8)
    best = np.array([0] + [-opening] * len(human))
    down = np.full(len(human), _IMPOSSIBLE)
    for i, word in enumerate(generated):
        paired = best[:-1] + shift + np.where(words == word, information.match(word), -information.mismatch)
        down_goes_on = down > best[1:] - opening
        down = np.maximum(down, best[1:] - opening)
        best = np.append(-opening, np.maximum(paired, down))
        across = np.maximum.accumulate(best[:-1]) - opening
        best[1:] = np.maximum(best[1:], across)
        notes[i] = (
            np.where(paired == best[1:], 0, np.where(down == best[1:], _DOWN, _ACROSS))
            + _DOWN_GOES_ON * down_goes_on
            + _ACROSS_GOES_ON * (across > best[:-1] - opening)
        )
    return notes
