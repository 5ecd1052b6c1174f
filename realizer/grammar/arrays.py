"""The grammar and the instance base as the flat arrays that the kernels read."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# Columns of `Grammar.rules`. A last row holds only the ends of the two ranges.
MOTHER, HEAD, TAIL, FOLLOWS, FRAME, SYMBOLS, DAUGHTERS = range(7)
# Columns of `Grammar.categories`.
LEFTMOST, GOAL, TYPE = range(3)
ANY_TYPE = 1 << 30
"""What a phrase follows if it asks only for a frame."""
# Columns of an input: the tags that may say a unit, best first (-1 for none); its entities; and from MASK
# on, a bit for each test of its first tag that the record passes.
CHOICES = 2
SUBJECT, OBJECT, MASK = range(CHOICES, CHOICES + 3)
TESTS_A_WORD = 31
GUARD = 3
"""The last column of `Grammar.daughters`."""
BACKOFF = 0.02
"""What each step down a unit's choice of tags costs."""

UNIGRAMS, BIGRAMS = 1, 2
PAIR = 1 << 24
"""The key of a bigram is `(first + 1) * PAIR + second`; that of a unigram is its token."""
MENTION_TOKEN, LABEL_TOKEN, FIRST_TAG_TOKEN = 0, 1, 2


class Grammar(NamedTuple):
    """Rules over categories. The first categories are the bare tags.

    Every edge offers two entities: its head, which it is about, and its tail, which it ends with.
    A rule names those of its daughters with variables, and equal variables must be equal entities.
    A phrase that continues another may ask for the type that it follows, and for the frame (the
    opening words) of the phrase before it.
    """

    rules: Ints
    keys: Longs
    """Sorted, one a rule: its first two bare tags, as `(first + 1) * PAIR + second + 1`."""
    symbols: Ints
    daughters: Ints
    """Category, head variable, tail variable and row of `needs`: MOTHER, HEAD, TAIL and GUARD."""
    needs: Ints
    """Masks of the tests that a unit must pass for a wording to be true of it. The first is empty."""
    categories: Ints
    weights: Floats
    """At most 1, unless its wording is preferred. A rule of weight 0 is not in the grammar."""


class Instances(NamedTuple):
    """The training sentences as tf·idf vectors, sorted by their sequences of tags and conditions."""

    word_tokens: Ints
    """The token of each word: its case and spacing do not count."""
    term_keys: Longs
    idf: Ints
    """Fixed point, for each term and last for a term never seen."""
    starts: Ints
    terms: Ints
    counts: Ints
    weights: Floats
    """At most 1. An instance of weight 0 is not in the base."""
    sequences: Longs
    """For each sequence of tags: its first instance, its hash and its squared length."""
    posting_starts: Ints
    postings: Ints
    """For each tag, the sequences that hold it, each with its row of `Grammar.needs`."""
    rule_starts: Ints
    rules: Ints
    """For each instance, the rules extracted from it."""
    orders: int
    """UNIGRAMS, BIGRAMS or both."""


class ChartSearch(NamedTuple):
    """How the chart is searched."""

    ordered: bool
    prune: bool
    complete: bool
    """Whether a candidate must say every unit."""
    nearest: int
    """How many instances to select by their tags; 0 for all."""
    nearest_rules: bool
    """Whether only the rules of the selected instances may be used."""
    best: int
    edge_limit: int
