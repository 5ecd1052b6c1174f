"""Tests of whether counts are beyond chance. Results are rounded, so that no choice hangs on a last bit."""

from math import log

import numpy as np
from numpy.typing import NDArray

SURPRISE = 4.0
"""The gain in log-likelihood that a finding needs, besides the logarithm of the number of things tried."""
ENOUGH_TO_JUDGE = 8
"""The fewest cases whose shares are taken at face value."""


def log_likelihood(hits: int, trials: int) -> float:
    """That of some hits among trials, at their own rate."""
    return round(sum(n * log(n / trials) for n in (hits, trials - hits) if n > 0), 6)


def log_likelihoods(hits: NDArray[np.float64], trials: NDArray[np.float64]) -> NDArray[np.float64]:
    """The same for arrays, whose counts may be fractions. The caller rounds."""
    counts = (hits, trials - hits, trials)
    found, missed, tried = (count * np.log(np.maximum(count, 1e-9)) for count in counts)
    return np.asarray(found + missed - tried)


def evidence(both: int, words: int, facts: int, texts: int) -> float:
    """Dunning's log-likelihood ratio for words and a fact going together; 0 if they avoid each other."""
    if both * texts <= words * facts:
        return 0.0
    cells = (both, words - both, facts - both, texts - words - facts + both, texts)
    margins = (words, texts - words, facts, texts - facts)
    return round(sum(n * log(n) for n in cells if n > 0) - sum(n * log(n) for n in margins if n > 0), 6)
