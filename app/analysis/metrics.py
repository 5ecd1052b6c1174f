"""Corpus scores from per-record statistics, and their bootstrap intervals."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.base import Metric

from plansmith.corpus.shards import map_items

Statistics = NDArray[np.float64]
"""Axes: systems, records, counts. A corpus's statistics are the sum of its records'."""
Aggregate = Callable[[Sequence[float]], float]

RESAMPLES = 1000


def overlap_statistics(
    metric: Metric, systems: Sequence[Sequence[str]], references: Sequence[Sequence[str]]
) -> tuple[Statistics, Aggregate]:
    """sacreBLEU's statistics of each system's texts, and its formula for their sum.

    Its public functions hide both, and hold the n-grams of every reference in memory at once.
    """
    inner: Any = metric

    def count(record: tuple[tuple[str, ...], Sequence[str]]) -> list[list[int]]:
        texts, own = record
        prepared = inner._extract_reference_info([inner._preprocess_segment(text) for text in own])
        counts = {
            text: inner._compute_segment_statistics(inner._preprocess_segment(text), prepared)
            for text in set(texts)
        }
        return [counts[text] for text in texts]

    rows = map_items(count, list(zip(zip(*systems, strict=True), references, strict=True)))
    sizes = set(map(len, references))
    inner.num_refs = sizes.pop() if len(sizes) == 1 else -1
    return np.array(rows, np.float64).swapaxes(0, 1), lambda sums: inner._compute_score_from_stats(sums).score


def ratio_statistics(parts: Sequence[Any], wholes: Sequence[float]) -> tuple[Statistics, Aggregate]:
    """For a score that is the sum of each record's part over the sum of its whole."""
    statistics = np.stack(np.broadcast_arrays(np.array(parts, np.float64), wholes), axis=2)
    return statistics, lambda sums: sums[0] / sums[1]


def bootstrap(statistics: Statistics, aggregate: Aggregate) -> NDArray[np.float64]:
    """Each system's score on the corpus (column 0) and on resamples of it, the same for all systems."""
    records = statistics.shape[1]
    random = np.random.default_rng(0)
    draws = (np.bincount(random.integers(records, size=records), minlength=records) for _ in range(RESAMPLES))
    columns = np.ascontiguousarray(statistics.swapaxes(1, 2))

    def scores(times: NDArray[Any]) -> list[float]:
        return [aggregate(sums) for sums in np.einsum("scr,r->sc", columns, times.astype(float)).tolist()]

    return np.array([scores(np.ones(records)), *map(scores, draws)]).T
