"""Takes one reading of each written number. The surest numbers of a text choose first."""

from typing import NamedTuple

import numpy as np

from plansmith.corpus.compiled import kernel
from plansmith.corpus.numbering import Indices
from plansmith.corpus.tagger.mixture import Reals

AGAIN = 0.05
"""What multiplies the odds of a value that the text has already said."""


def choose(sites: Indices, targets: Indices, odds: Reals, texts: Indices, least: float) -> Indices:
    """The best option of each site whose likeliest target has a probability of at least `least`.

    The options go by their `sites`, and those by their `texts`.
    """
    cells, doubts = _gather(odds, targets.astype(np.intp), np.searchsorted(sites, np.arange(len(texts) + 1)))
    chosen = _choose_in_turn(cells, np.lexsort((doubts, texts)), texts, least)
    return chosen.compress(chosen >= 0)


class _Cells(NamedTuple):
    """The targets at each site, in the order of their first options."""

    starts: Indices
    targets: Indices
    weights: Reals
    best: Indices
    """The first of its heaviest options."""


@kernel
def _gather(weights: Reals, targets: Indices, bounds: Indices) -> tuple[_Cells, Reals]:
    """The cells of the options; and for each site, minus the probability of its likeliest."""
    size, doubts = len(weights), np.zeros(len(bounds) - 1)
    cells = _Cells(
        np.zeros(len(bounds), np.intp), np.empty(size, np.intp), np.zeros(size), np.empty(size, np.intp)
    )
    for site in range(len(doubts)):
        first = end = cells.starts[site]
        for option in range(bounds[site], bounds[site + 1]):
            cell = first
            while cell < end and cells.targets[cell] != targets[option]:
                cell += 1
            if cell == end or weights[option] > weights[cells.best[cell]]:
                cells.targets[cell], cells.best[cell], end = targets[option], option, max(end, cell + 1)
            cells.weights[cell] += weights[option]
        most = total = 0.0
        for cell in range(first, end):
            most, total = max(most, cells.weights[cell]), total + cells.weights[cell]
        cells.starts[site + 1], doubts[site] = end, -most / (1 + total)
    return cells, doubts


@kernel
def _choose_in_turn(cells: _Cells, order: Indices, texts: Indices, least: float) -> Indices:
    """For each site, its option or -1. In `order`, the sites of a text are together."""
    chosen, most = np.empty(len(order), np.intp), 0
    for target in cells.targets[: cells.starts[-1]]:
        most = max(most, target)
    said_in = np.zeros(most + 1, np.intp)
    for site in order:
        best, heaviest, total = -1, 0.0, 0.0
        for cell in range(cells.starts[site], cells.starts[site + 1]):
            weight = cells.weights[cell] * (AGAIN if said_in[cells.targets[cell]] > texts[site] else 1.0)
            total += weight
            if weight > heaviest:
                best, heaviest = cell, weight
        chosen[site] = -1
        if heaviest >= least * (1 + total):
            chosen[site], said_in[cells.targets[best]] = cells.best[best], texts[site] + 1
    return chosen
