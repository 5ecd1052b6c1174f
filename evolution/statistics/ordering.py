"""Orders of types from the texts: by mean position, and by which of two comes first."""

import numpy as np

from plansmith.evolution.statistics.observation import Ints, Observations

_PASSES = 12


def by_mean_position(seen: Observations) -> list[int]:
    """The types by how far into a text they are said on average. One never said counts as last."""
    said, size = seen.said, len(seen.types)
    lengths = np.bincount(said.text)
    position = np.arange(len(said.text)) - (np.cumsum(lengths) - lengths)[said.text]
    # Thousandths keep the sums whole, and so the same on every machine.
    share = 1000 * (2 * position + 1) // (2 * lengths[said.text])
    counts = np.bincount(said.type, minlength=size)
    mean = np.where(counts > 0, np.bincount(said.type, share, size) / np.maximum(counts, 1), 1000)
    return list(np.argsort(mean, kind="stable").tolist())


def best_place(margins: Ints, near: int) -> int:
    """Where a type goes among others, given how many more texts say it before each than after."""
    gains = np.concatenate(([0], np.cumsum(-margins)))
    best = np.flatnonzero(gains == gains.max())
    return int(best[np.argmin(np.abs(best - near))])


def by_pair_counts(margins: Ints, start: list[int]) -> list[int]:
    """Improve an order by moving one type at a time to where most pairs agree with it.

    `margins[a, b]` is how many more texts say `a` before `b` than after it. A type moves no further than
    it must, so the starting order decides what the pairs leave open.
    """
    order: Ints = np.array(start, np.int64)
    for _ in range(_PASSES):
        moved = False
        for kind in start:
            at = int(np.argmax(order == kind))
            others = np.delete(order, at)
            best = best_place(margins[kind, others], at)
            if best != at:
                order = np.insert(others, best, kind)
                moved = True
        if not moved:
            break
    return list(order.tolist())
