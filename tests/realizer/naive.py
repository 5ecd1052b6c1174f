"""Slow, obvious twins of the realizer's kernels: every derivation, and the paper's formulas in floats."""

import math
from collections import Counter
from itertools import pairwise, product

from plansmith.corpus.readers.treebank import Tree


def terms(tokens, kind):
    unigrams, bigrams = [(token,) for token in tokens], list(pairwise(tokens))
    return Counter({"unigram": unigrams, "bigram": bigrams, "both": unigrams + bigrams}[kind])


def tokens_of(tree):
    """Words, with each filler replaced by its tag."""
    if isinstance(tree, str):
        return (tree,)
    return (tree.tag,) if tree.tag else tuple(token for child in tree.children for token in tokens_of(child))


class Ranker:
    def __init__(self, trees, kind):
        self.kind = kind
        self.instances = [terms(tokens_of(tree), kind) for tree in trees]
        self.frequency = Counter(term for instance in self.instances for term in instance)

    def weights(self, counts):
        total = len(self.instances) + 1
        return {
            term: count * max(1, round(256 * math.log(total / max(1, self.frequency[term]))))
            for term, count in counts.items()
        }

    def cosine(self, tokens, instance):
        e, i = self.weights(terms(tokens, self.kind)), self.weights(instance)
        dot = sum(min(w, i.get(term, 0)) * i.get(term, 0) for term, w in e.items())
        return dot / (math.hypot(*e.values()) * math.hypot(*i.values())) if dot else 0.0

    def expectation(self, tokens, instance):
        e, i = self.weights(terms(tokens, self.kind)), self.weights(instance)
        norm = math.hypot(*i.values())
        return norm / math.sqrt(norm**2 + sum(max(0, w**2 - i.get(term, 0) ** 2) for term, w in e.items()))

    def score(self, tokens):
        return max(self.cosine(tokens, instance) for instance in self.instances)


def _tags(tree):
    return [] if isinstance(tree, str) else [part.tag for part in tree.tagged()]


def _rules(tree, label):
    """A tree's rules as (category, words and categories), the root's first."""
    category = label, _tags(tree)[0]
    if len(_tags(tree)) == 1:
        return [(category, tuple(("", t) if t == category[1] else t for t in tokens_of(tree)))]
    before, after = (), ()
    while len([child for child in tree.children if _tags(child)]) == 1:
        at = next(at for at, child in enumerate(tree.children) if _tags(child))
        before += tokens_of(Tree("", tree.children[:at]))
        after = tokens_of(Tree("", tree.children[at + 1 :])) + after
        tree = tree.children[at]
    items, below = before, []
    for child in tree.children:
        if _tags(child):
            below += _rules(child, child.label)
            items += ((child.label, _tags(child)[0]),)
        else:
            items += tokens_of(child)
    return [(category, items + after), *below]


def sentences(trees, bag):
    """Every sentence that the trees' rules make of a bag of distinct tags, each tag at most once."""
    rules = {rule for tree in trees for rule in _rules(tree, "ROOT")}
    edges = {(("", tag), (tag,)) for tag in bag}
    while True:
        new = set()
        for category, items in rules:
            choices = [
                [(item,)] if isinstance(item, str) else [tokens for kind, tokens in edges if kind == item]
                for item in items
            ]
            for parts in product(*choices):
                tokens = sum(parts, ())
                if all(tokens.count(tag) <= 1 for tag in bag):
                    new.add((category, tokens))
        if new <= edges:
            return {tokens for (label, _), tokens in edges if label == "ROOT"}
        edges |= new
