"""The examples of a whole corpus. Each shard numbers its own words and tags, and here they are made one."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache, partial
from typing import NamedTuple

from plansmith.corpus.annotations import TaggedCorpus, TaggedSentence
from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.shards import map_shards
from plansmith.realizer.grammar.extraction import Unit
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.symbols import MOST_SLOTS, UNUSABLE, pack, unpack
from plansmith.realizer.induction.delexicalisation import Abstractor, Bare, Example, Setting
from plansmith.realizer.induction.values.value_classes import ValueClasses, Variety

_RECORDS_A_SHARD = 40


class Examples(NamedTuple):
    """With what their numbers stand for."""

    lexicon: Lexicon
    classes: ValueClasses
    views: list[str]
    examples: list[Example]


class _Abstracted(NamedTuple):
    words: list[str]
    varieties: list[Variety]
    views: dict[str, int]
    contexts: dict[Variety, Counter[Hashable]]
    records: list[list[Bare]]


def _abstract(
    setting: Setting, records: Sequence[tuple[Facts, Sequence[Sequence[TaggedSentence]]]]
) -> _Abstracted:
    own = Abstractor(setting)
    found = [list(own.examples(facts, [s for text in texts for s in text])) for facts, texts in records]
    return _Abstracted(own.lexicon.words, list(own.varieties), own.views, own.contexts, found)


def _renumbered(words: list[int], tags: list[int], views: dict[int, int], leaf: Unit | int) -> Unit | int:
    if isinstance(leaf, Unit):
        return leaf._replace(tag=tags[leaf.tag])
    if leaf >= 0:
        return words[leaf]
    role, variable, view = unpack(leaf)
    return pack(role, variable, views[view]) if views[view] < MOST_SLOTS else UNUSABLE


def find_examples(corpus: TaggedCorpus, tables: Tables, setting: Setting) -> Examples:
    """Everything is numbered in the order in which the corpus first has it."""
    records = list(corpus.with_facts())
    shards = map_shards(partial(_abstract, setting), records, _RECORDS_A_SHARD)
    contexts: dict[Variety, Counter[Hashable]] = defaultdict(Counter)
    for shard in shards:
        for variety, counts in shard.contexts.items():
            contexts[variety].update(counts)
    whole, classes = Abstractor(setting), ValueClasses(contexts)
    examples, left = [], enumerate(records)
    for shard in shards:
        words = list(map(whole.lexicon.number, shard.words))
        views = {at: whole.views.setdefault(view, len(whole.views)) for view, at in shard.views.items()}
        renumber = cache(partial(_renumbered, words, [classes.tags[v] for v in shard.varieties], views))
        for found, (at, (facts, _)) in zip(shard.records, left, strict=False):
            for leaves, subjects, said in found:
                places = tuple([tables.place(at, facts, fact) for fact in said])
                examples.append(Example(tuple(map(renumber, leaves)), at, subjects, places))
        shard.records.clear()
    names = {number: view for view, number in reversed(whole.views.items())}
    return Examples(whole.lexicon, classes, [names.get(at, "") for at in range(len(whole.views))], examples)
