"""Learn a realizer from a tagged corpus: its grammar, its instances and their weights."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.records import graph
from plansmith.realizer.grammar.arrays import Floats
from plansmith.realizer.grammar.compiling import (
    Instance,
    build_grammar,
    build_instances,
    build_prose,
    rule_key,
)
from plansmith.realizer.grammar.extraction import Node, Unit, extract, units_of
from plansmith.realizer.grammar.glue_rules import joins
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.symbols import UNUSABLE
from plansmith.realizer.grammar.tagset import Tagset, is_linked
from plansmith.realizer.induction import backoff as borrowing
from plansmith.realizer.induction.brackets import STANDING, Bracketer, with_subject
from plansmith.realizer.induction.delexicalisation import Abstractor, Example
from plansmith.realizer.induction.faithfulness import Licence
from plansmith.realizer.induction.nesting import nested_types
from plansmith.realizer.induction.phrases import Wording, cheapest, find_phrases, gather
from plansmith.realizer.induction.separation import kept_apart
from plansmith.realizer.induction.shallow_syntax import Syntax
from plansmith.realizer.induction.typicality import expected_matches
from plansmith.realizer.induction.value_classes import closed_values, learn_classes, learn_kinds
from plansmith.realizer.induction.weights import ATYPICAL, keep_best, phrase_costs, to_weights
from plansmith.realizer.induction.word_classes import find_conjunction, find_openers, find_verbs
from plansmith.realizer.realizer import Realizer, Sources
from plansmith.realizer.settings import RealizerSettings
from plansmith.realizer.style.house_style import HouseStyle
from plansmith.realizer.style.learning import learn_naming

_INSTANCES_A_SEQUENCE = 3
_MOST_UNITS = 8


class _Reading(NamedTuple):
    """A corpus without its values, and what was learned in taking them out."""

    language: Language
    verbs: frozenset[str]
    openers: frozenset[str]
    naming: HouseStyle
    lexicon: Lexicon
    tagset: Tagset
    examples: list[Example]


def _read(corpus: TaggedCorpus) -> _Reading:
    language = copy(LANGUAGES[corpus.language])
    language.conjunction = language.conjunction or find_conjunction(corpus)
    graphs = [graph(record, corpus.topic) for record, _ in corpus.records]
    verbs, openers = find_verbs(corpus), find_openers(corpus)
    ends_name = verbs | language.function_words | openers
    naming = learn_naming(corpus, graphs, verbs, ends_name)
    lexicon = Lexicon(language.genitive, language.conjunction)
    tagset = learn_kinds(corpus)
    closed = closed_values(corpus, tagset)
    abstractor = Abstractor(corpus, lexicon, tagset, closed, naming, ends_name)
    examples = [
        example
        for at, (record, texts) in enumerate(corpus.records)
        for example in abstractor.examples(at, record, graphs[at], [s for text in texts for s in text])
    ]
    learn_classes(tagset, abstractor.contexts, closed)
    tags = [tagset.classes[name][key] for name, key in abstractor.keys]
    for at, example in enumerate(examples):
        leaves = [
            Unit(tags[leaf[0]], *leaf[1:]) if isinstance(leaf, Unit) else leaf for leaf in example.leaves
        ]
        examples[at] = example._replace(leaves=tuple(leaves))
    return _Reading(language, verbs, openers, naming, lexicon, tagset, examples)


def _weigh(
    corpus: TaggedCorpus, reading: _Reading, folds: int, most: int
) -> tuple[list[Wording], list[Instance], Floats]:
    """The wordings, the sentences fit to be instances, and their costs. The last fold has all records."""
    language, verbs, _, _, lexicon, tagset, examples = reading
    records = [record for record, _ in corpus.records]
    owners = np.array([example.record for example in examples], np.int64)
    outside = np.array([owners % folds != fold for fold in range(folds + 1)], np.int64)
    first, counts = gather([[example.leaves] for example in examples], outside)
    sentences, texts = list(first), [examples[at].text for at in first.values()]

    linked = [is_linked(name) for name in tagset.classes]
    syntax = Syntax(lexicon, language, verbs, [kind >= 0 and linked[kind] for kind in tagset.types])
    syntax.learn_sharing(sentences)
    bracketer = Bracketer(syntax, tagset, nested_types(records, tagset))
    licence = Licence(examples, records, tagset, lexicon, language)
    holders, phrase_counts, rarity = find_phrases(sentences, counts, bracketer, licence.allows, tagset.types)
    phrases = list(holders)
    clean = [at for at, own in enumerate(sentences) if UNUSABLE not in own and licence.allows(Node("", own))]

    judged = [*map(with_subject, phrases), *[sentences[at] for at in clean]]
    matches, sizes = expected_matches(sentences, counts, judged, lexicon.tokens())
    end = len(phrases)
    costs = phrase_costs(phrases, phrase_counts, matches[:, :end], sizes[:end], rarity, syntax.linked)
    own = [
        Wording(phrase, cost, texts[holders[phrase]]) for phrase, cost in zip(phrases, costs.T, strict=True)
    ]
    patterns = borrowing.from_names(own, tagset, lexicon, language, folds + 1)
    wordings = [
        *own,
        *borrowing.for_any_kind(own, tagset),
        *borrowing.for_lists(own, tagset, lexicon, language, syntax.verbs),
        *[pattern._replace(phrase=bracketer.framed(pattern.phrase)) for pattern in patterns],
    ]
    wordings += [
        one._replace(phrase=phrase) for one in wordings if (phrase := bracketer.object_of(one.phrase))
    ]
    atypical = 1 - matches[:, end:] / np.maximum(sizes[end:], 1)
    instances = [Instance(sentences[at], texts[at]) for at in clean]
    return cheapest(wordings, most), instances, np.where(counts[:, clean] > 0, ATYPICAL * atypical, np.inf)


def _instances(
    sentences: Sequence[Instance], costs: Floats, wordings: Sequence[Wording]
) -> tuple[list[Instance], Floats]:
    """The most typical sentences for each sequence of tags. A phrase with one tag counts as a sentence."""
    clauses = [w for w in wordings if w.phrase.label in STANDING and len(units_of(w.phrase.children)) == 1]
    known = {sentence.leaves for sentence in sentences}
    clauses = [clause for clause in clauses if with_subject(clause.phrase) not in known]
    instances = [*sentences, *[Instance(with_subject(clause.phrase), clause.source) for clause in clauses]]
    tags = [instance.tags for instance in instances]
    extra = np.array([np.where(np.isfinite(clause.costs), ATYPICAL * 0.6, np.inf) for clause in clauses]).T
    costs = np.concatenate([keep_best(costs, tags[: len(sentences)], _INSTANCES_A_SEQUENCE), extra], axis=1)
    order = sorted(
        np.flatnonzero(np.isfinite(costs).any(axis=0)).tolist(),
        key=lambda at: (tags[at], round(costs[-1, at], 6)),
    )
    return [instances[at] for at in order], to_weights(costs[:, order])


def learn_realizers(corpus: TaggedCorpus, settings: RealizerSettings) -> tuple[Realizer, list[Realizer]]:
    """A corpus's realizer and its folds. `folds[i % len(folds)]` has no rule or instance from record i."""
    reading = language, verbs, openers, naming, lexicon, tagset, examples = _read(corpus)
    # A small corpus cannot spare half of its records; a large one cannot afford many realizers.
    folds = min(len(corpus.records), 8 if len(corpus.records) < 300 else 2)
    wordings, sentences, costs = _weigh(corpus, reading, folds, settings.wordings)
    borrowing.unlist_objects(wordings, tagset)

    trees = [(wording.phrase, wording.costs) for wording in wordings]
    trees += [(tree, np.full(folds + 1, cost)) for tree, cost in joins(lexicon, language)]
    rules = sorted([(extract(tree)[0], cost) for tree, cost in trees], key=lambda pair: rule_key(pair[0]))
    rule_weights = to_weights(np.array([cost for _, cost in rules]).T)
    grammar = build_grammar([rule for rule, _ in rules], rule_weights[-1], tagset.types)
    instances, instance_weights = _instances(sentences, costs, wordings)
    base = build_instances(instances, instance_weights[-1], lexicon, len(tagset.types), settings.terms)

    # No sentence says more than all but one in fifty of the corpus's do.
    lengths = sorted(len(example.subjects) for example in examples)
    longest = min(_MOST_UNITS, max([2, *lengths[len(lengths) * 49 // 50 :][:1]]))
    prose = build_prose(grammar, base, lexicon, corpus.language, settings, longest, verbs, openers)
    if language.conjunction:
        prose = prose._replace(apart=kept_apart(examples, tagset.types))
    sources = Sources.of([instance.text for instance in instances])
    realizer = Realizer(corpus.topic, prose, lexicon.words, tagset, naming, sources)
    return realizer, [
        realizer.reweighted(rule_weights[fold], instance_weights[fold]) for fold in range(folds)
    ]
