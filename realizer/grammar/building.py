"""Rules and instances laid out as the arrays of `tables`."""

import math
from collections.abc import Sequence
from itertools import accumulate, chain, groupby, repeat
from typing import NamedTuple

import numpy as np

from plansmith.realizer.grammar.arrays import (
    BIGRAMS,
    FIRST_TAG_TOKEN,
    LABEL_TOKEN,
    MENTION_TOKEN,
    PAIR,
    UNIGRAMS,
    Floats,
    Grammar,
    Instances,
    Ints,
)
from plansmith.realizer.grammar.extraction import SENTENCE, Category, Rule, Unit
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.symbols import LABEL, MENTION, unpack
from plansmith.realizer.grammar.tagset import split_mask
from plansmith.realizer.igen.selection import extend_hash

ORDERS = {"unigram": UNIGRAMS, "bigram": BIGRAMS, "both": UNIGRAMS | BIGRAMS}
_IDF_UNIT = 256
_WEIGHT_UNIT = 1 << 10


def to_weights(costs: Floats) -> Floats:
    """`exp(-cost)` by repeated multiplication of fixed-point costs, which every CPU rounds alike."""
    finite = np.isfinite(costs)
    steps = np.rint(np.clip(np.where(finite, costs, 0), 0, 40) * _WEIGHT_UNIT).astype(np.int64)
    powers = np.cumprod(np.r_[1.0, np.full(steps.max(initial=0), 1 - 1 / _WEIGHT_UNIT)])
    return np.where(finite, powers[steps], 0.0)


class Instance(NamedTuple):
    """A training sentence, or a clause of one."""

    leaves: tuple[Unit | int, ...]
    text: str
    rules: tuple[int, ...] = ()
    masks: tuple[int, ...] = ()
    """For each tag, the tests that its fact passed."""

    @property
    def tags(self) -> tuple[int, ...]:
        return tuple([leaf.tag for leaf in self.leaves if isinstance(leaf, Unit)])


class Guards:
    """The masks that rules and instances ask for, numbered as the rows of `Grammar.needs`."""

    def __init__(self, words: int) -> None:
        self._words, self._numbers = words, {0: 0}

    def number(self, mask: int) -> int:
        """The row of a mask."""
        return self._numbers.setdefault(mask, len(self._numbers))

    def needs(self) -> Ints:
        """The rows so far."""
        return _ints([split_mask(mask, self._words) for mask in self._numbers])


def _ints(values: object) -> Ints:
    return np.array(values, np.int32)


def _starts(lengths: Sequence[int]) -> Ints:
    return _ints([0, *accumulate(lengths)])


def rule_key(rule: Rule) -> int:
    """What rules are sorted and looked up by: their first two bare tags."""
    first, second, *_ = [tag + 1 for (label, tag), _, _ in rule.daughters if not label] + [0, 0]
    return first * PAIR + second


def build_grammar(
    rules: Sequence[Rule], weights: Floats, tag_types: Sequence[int], guards: Guards
) -> Grammar:
    """The arrays of rules sorted by `rule_key`. `tag_types` gives each tag's message type."""
    categories: dict[Category, int] = {("", tag): tag for tag in range(len(tag_types))}
    rows: list[tuple[int, ...]] = []
    daughters: list[tuple[int, ...]] = []
    symbols: list[int] = []
    for rule in rules:
        mother = categories.setdefault(rule.mother, len(categories))
        rows.append((mother, rule.head, rule.tail, rule.follows, rule.frame, len(symbols), len(daughters)))
        symbols += rule.symbols
        daughters += [
            (categories.setdefault(kind, len(categories)), *links, guards.number(mask))
            for (kind, *links), mask in zip(rule.daughters, chain(rule.masks, repeat(0)), strict=False)
        ]
    rows.append((-1, -1, -1, -1, -1, len(symbols), len(daughters)))
    return Grammar(
        _ints(rows),
        np.array([rule_key(rule) for rule in rules], np.int64),
        _ints(symbols),
        _ints(daughters),
        guards.needs(),
        _ints([(tag, label == SENTENCE, -1 if label else tag_types[tag]) for label, tag in categories]),
        np.ascontiguousarray(weights),
    )


def _tokens(instance: Instance, word_tokens: Sequence[int]) -> list[int]:
    tokens = []
    for leaf in instance.leaves:
        if isinstance(leaf, Unit):
            tokens.append(FIRST_TAG_TOKEN + leaf.tag)
        elif leaf >= 0:
            tokens.append(word_tokens[leaf])
        elif (role := unpack(leaf)[0]) in (MENTION, LABEL):
            tokens.append(MENTION_TOKEN if role == MENTION else LABEL_TOKEN)
    return tokens


def build_instances(
    instances: Sequence[Instance], weights: Floats, lexicon: Lexicon, tags: int, terms: str, guards: Guards
) -> Instances:
    """The arrays of instances sorted by their tags and masks."""
    word_tokens = [FIRST_TAG_TOKEN + tags + token for token in lexicon.tokens()]
    texts = [_tokens(instance, word_tokens) for instance in instances]
    tokens = np.fromiter(chain.from_iterable(texts), np.int64)
    owners = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    inside = owners[1:] == owners[:-1]
    orders = {
        UNIGRAMS: (tokens, owners),
        BIGRAMS: (((tokens[:-1] + 1) * PAIR + tokens[1:])[inside], owners[1:][inside]),
    }
    keys, owners = np.concatenate([both for order, both in orders.items() if order & ORDERS[terms]], axis=1)
    term_keys, found = np.unique(keys, return_inverse=True)
    pairs, counts = np.unique(owners * (len(term_keys) + 1) + found, return_counts=True)
    owners, found = np.divmod(pairs, len(term_keys) + 1)
    # One is added to the count of instances so that a term in all of them still weighs something.
    frequencies = [*np.bincount(found).tolist(), 1]
    idf = [max(1, round(_IDF_UNIT * math.log((len(texts) + 1) / frequency))) for frequency in frequencies]

    sequences: list[tuple[int, int, int]] = []
    postings, first = [list[tuple[int, int]]() for _ in range(tags)], 0
    for (sequence, masks), members in groupby((instance.tags, instance.masks) for instance in instances):
        sequence_hash = 0
        for tag in sequence:
            sequence_hash = extend_hash(sequence_hash, tag)
        for tag, mask in dict.fromkeys(zip(sequence, chain(masks, repeat(0)), strict=False)):
            postings[tag].append((len(sequences), guards.number(mask)))
        sequences.append((first, sequence_hash, len(sequence)))
        first += len(list(members))
    return Instances(
        _ints(word_tokens),
        term_keys,
        _ints(idf),
        _starts(np.bincount(owners, minlength=len(texts)).tolist()),
        _ints(found),
        _ints(counts),
        np.ascontiguousarray(weights),
        np.array([*sequences, (first, 0, 0)], np.int64),
        _starts([len(posting) for posting in postings]),
        _ints(list(chain.from_iterable(postings))).reshape(-1, 2),
        _starts([len(instance.rules) for instance in instances]),
        _ints([rule for instance in instances for rule in instance.rules]),
        ORDERS[terms],
    )
