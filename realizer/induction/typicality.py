"""How typical a wording is: the share of writers who use its n-grams when they say the same thing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.realizer.grammar.arrays import Floats, Longs
from plansmith.realizer.grammar.extraction import Unit
from plansmith.realizer.grammar.symbols import INDEX_SHIFT, MENTION, VALUE
from plansmith.realizer.induction.delexicalisation import Leaves

_LONGEST = 4
_MIX = np.uint64(0x9E3779B97F4A7C15)


class _Views(NamedTuple):
    """Wordings laid end to end, each once for each of its tags, with entities named by their role in that."""

    tokens: NDArray[np.uint64]
    tags: Longs
    places: Longs
    """Where each token is in the wordings laid end to end once."""
    owners: Longs
    """For each such place, its wording."""
    room: Longs
    """For each such place, how many tokens of its wording start there."""


def _ranges(starts: Longs, lengths: Longs) -> Longs:
    ends = np.cumsum(lengths)
    places: Longs = np.arange(lengths.sum()) + np.repeat(starts - (ends - lengths), lengths)
    return places


def _views(wordings: Sequence[Leaves], word_tokens: Longs) -> _Views:
    flat = np.array([leaf for leaves in wordings for leaf in leaves if not isinstance(leaf, Unit)], np.int64)
    units = np.array(
        [(at, *leaf) for at, leaves in enumerate(wordings) for leaf in leaves if isinstance(leaf, Unit)],
        np.int64,
    ).reshape(-1, 4)
    lengths = np.array([len(leaves) for leaves in wordings], np.int64) - np.bincount(
        units[:, 0], minlength=len(wordings)
    )
    kept = (flat >= 0) | np.isin((-1 - flat) & 15, (MENTION, VALUE))
    flat, owners = flat[kept], np.repeat(np.arange(len(wordings)), lengths)[kept]
    lengths = np.bincount(owners, minlength=len(wordings))
    ends = np.cumsum(lengths)
    places = _ranges((ends - lengths)[units[:, 0]], lengths[units[:, 0]])
    tags, subjects, objects = np.repeat(units[:, 1:], lengths[units[:, 0]], axis=0).T
    symbols = flat[places]
    variables = (-1 - symbols) >> INDEX_SHIFT
    roles = np.where(variables == subjects, 1, np.where(variables == objects, 2, 3))
    tokens = np.where(symbols >= 0, word_tokens[np.maximum(symbols, 0)] + 4, roles)
    return _Views(tokens.astype(np.uint64), tags, places, owners, ends[owners] - np.arange(len(owners)))


def expected_matches(
    sentences: Sequence[Leaves], counts: Longs, wordings: Sequence[Leaves], word_tokens: Sequence[int]
) -> tuple[Floats, Longs]:
    """For each fold and wording, how many of its n-grams other writers would use; and how many it has.

    `counts` has a row for each fold, with how often each of the corpus's `sentences` occurs in it.
    """
    tokens = np.array(word_tokens, np.int64)
    seen, asked = _views(sentences, tokens), _views(wordings, tokens)
    uses = np.array(
        [(at, leaf.tag) for at, leaves in enumerate(sentences) for leaf in leaves if isinstance(leaf, Unit)],
        np.int64,
    ).reshape(-1, 2)
    tags = int(max(seen.tags.max(initial=0), asked.tags.max(initial=0))) + 1
    totals = [np.bincount(uses[:, 1], row[uses[:, 0]], tags) + 1 for row in counts]
    matches = np.zeros((len(counts), len(wordings)))
    sizes = np.zeros(len(wordings), np.int64)
    hashes = [view.tags.astype(np.uint64) for view in (seen, asked)]
    for order in range(1, _LONGEST + 1):
        for at, view in enumerate((seen, asked)):
            hashes[at] = (hashes[at] + np.uint64(1)) * _MIX + np.roll(view.tokens, 1 - order)
        whole, wanted = seen.room[seen.places] >= order, asked.room[asked.places] >= order
        grams, which = np.unique(np.concatenate([hashes[0][whole], hashes[1][wanted]]), return_inverse=True)
        found, sought = np.split(which, [np.count_nonzero(whole)])
        owners = seen.owners[seen.places[whole]]
        sizes += np.bincount(asked.owners[asked.room >= order], minlength=len(wordings))
        for fold, row in enumerate(counts):
            shares = np.bincount(found, row[owners], len(grams))[sought] / totals[fold][asked.tags[wanted]]
            best = np.zeros(len(asked.owners))
            np.maximum.at(best, asked.places[wanted], np.minimum(shares, 1))
            # A text is judged by whether any of three writers would have put it so.
            missed = 1 - best
            matches[fold] += np.bincount(asked.owners, 1 - missed * missed * missed, len(wordings))
    return matches, sizes
