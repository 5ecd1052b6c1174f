"""What it is worth to align each word: its information content, `-log2 p(word)`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from math import log2

import numpy as np

from plansmith.corpus.tokens import PARAGRAPH_END, SENTENCE_END
from plansmith.fitness.alignment.sweep import Gains, to_gains
from plansmith.fitness.settings import UNIT, Scoring


class Information:
    """Word counts from a body of texts, and the settings that complete a scoring. Scores are in `UNIT`s."""

    def __init__(self, texts: Iterable[Sequence[str]], scoring: Scoring) -> None:
        self.scoring = scoring
        self.mismatch = round(scoring.mismatch / UNIT)
        self.gap_open = round(scoring.gap_open / UNIT)
        self.gap_extend = round(scoring.gap_extend / UNIT)
        self._breaks = {
            SENTENCE_END: round(scoring.sentence_break / UNIT),
            PARAGRAPH_END: round(scoring.paragraph_break / UNIT),
        }
        self._counts = Counter(chain.from_iterable(texts))
        # Add-one smoothing, with one more entry for all the words never seen.
        self._total = self._counts.total() + len(self._counts) + 1

    def match(self, word: str) -> int:
        """What the word scores when it is aligned with itself."""
        if word in self._breaks:
            return self._breaks[word]
        return max(1, round(log2(self._total / (self._counts[word] + 1)) / UNIT))

    def toll(self, word: str) -> int:
        """What the word costs in a regenerated text, aligned or not."""
        return round(self._breaks.get(word, 0) * self.scoring.break_cost)

    def gains(self, vocabulary: Sequence[str]) -> Gains:
        """The scoring as the kernel takes it, for words numbered by their place in `vocabulary`."""
        match = np.fromiter(map(self.match, vocabulary), np.int64)
        return to_gains(match, self.mismatch, self.gap_open, self.gap_extend)
