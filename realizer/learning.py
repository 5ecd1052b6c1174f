"""Learn a realizer from a tagged corpus: its grammar, its instances and their weights."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import numpy as np

from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.records import graph
from plansmith.corpus.tagged import TaggedCorpus
from plansmith.realizer import borrowing
from plansmith.realizer import tune as T
from plansmith.realizer.borrowing import Wording
from plansmith.realizer.brackets import STANDING, Bracketer, with_subject
from plansmith.realizer.building import Instance, build_grammar, build_instances, build_prose, rule_key
from plansmith.realizer.classes import closed_values, learn_classes, learn_kinds
from plansmith.realizer.clauses import Syntax
from plansmith.realizer.extraction import SENTENCE, Node, Unit, extract, units_of
from plansmith.realizer.habits import learn_naming
from plansmith.realizer.idioms import IDIOMS
from plansmith.realizer.joins import joins
from plansmith.realizer.joints import kept_apart
from plansmith.realizer.landmarks import find_conjunction, find_openers, find_verbs
from plansmith.realizer.lexicon import Lexicon
from plansmith.realizer.licence import Licence
from plansmith.realizer.realizer import Realizer, Sources
from plansmith.realizer.settings import RealizerSettings
from plansmith.realizer.symbols import UNUSABLE
from plansmith.realizer.tables import Floats, Longs
from plansmith.realizer.tagset import is_linked
from plansmith.realizer.templates import Abstractor, Example, Leaves
from plansmith.realizer.typicality import expected_matches

K = TypeVar("K", bound=Hashable)

_WEIGHT_UNIT = 1 << 10
_INSTANCES_A_SEQUENCE = 3
_MOST_UNITS = 8


def _fold_count(records: int) -> int:
    """A small corpus cannot spare a third of its records; a large one cannot afford many realizers."""
    return min(records, 8 if records < 300 else 2)


def _weights(costs: Floats) -> Floats:
    """`exp(-cost)` by repeated multiplication of fixed-point costs, which every CPU rounds alike."""
    finite = np.isfinite(costs)
    steps = np.rint(np.clip(np.where(finite, costs, 0), 0, 40) * _WEIGHT_UNIT).astype(np.int64)
    powers = np.cumprod(np.r_[1.0, np.full(steps.max(initial=0), 1 - 1 / _WEIGHT_UNIT)])
    return np.where(finite, powers[steps], 0.0)


def _keep_best(costs: Floats, groups: Sequence[Hashable], most: int) -> Floats:
    """The costs, made infinite in each fold for all but the `most` cheapest of each group."""
    numbers: dict[Hashable, int] = {}
    group = np.array([numbers.setdefault(key, len(numbers)) for key in groups], np.int64)
    kept = costs.copy()
    for row in kept:
        order = np.lexsort((np.round(row, 6), group))
        rank = np.arange(len(order)) - np.searchsorted(group[order], group[order])
        row[order[rank >= most]] = np.inf
    return kept


def _signature(phrase: Node) -> Hashable:
    return (
        phrase.label,
        *units_of(phrase.children),
        phrase.head,
        phrase.follows,
        phrase.frame * (phrase.follows >= 0),
    )


def _gather(holders: Sequence[Sequence[K]], counts: Longs) -> tuple[dict[K, int], Longs]:
    """The items that the holders hold, each with its first holder; and the sums of their holders' counts."""
    first: dict[K, int] = {}
    numbers: dict[K, int] = {}
    pairs = []
    for holder, items in enumerate(holders):
        for item in items:
            number = numbers.setdefault(item, len(numbers))
            if number == len(first):
                first[item] = holder
            pairs.append((number, holder))
    which, holder_of = np.array(pairs, np.int64).reshape(-1, 2).T
    sums = [np.bincount(which, row[holder_of], len(first)) for row in counts]
    return first, np.array(sums, np.int64).reshape(len(counts), len(first))


def _phrases(
    sentences: Sequence[Leaves],
    counts: Longs,
    bracketer: Bracketer,
    allows: Callable[[Node], bool],
    types: Sequence[int],
) -> tuple[dict[Node, int], Longs, Floats]:
    """Each reusable phrase with a sentence that holds it, its counts, and how rarely it goes on from its start."""
    found = [bracketer.phrases(sentence) for sentence in sentences]
    first, sums = _gather(found, counts)
    standing = dict(zip(first, sums[-1].tolist(), strict=True))
    cuts = {phrase: bracketer.continuation(phrase, standing) for phrase in first}
    for phrases in found:
        for phrase in phrases[:]:
            while cut := cuts.get(phrase):
                phrase, rest = cut
                phrases += [part for part in cut if part not in phrases]
    allowed = {phrase: allows(phrase) for phrase in {phrase for phrases in found for phrase in phrases}}
    first, sums = _gather([[phrase for phrase in phrases if allowed[phrase]] for phrases in found], counts)
    hosts = Counter[tuple[int, int]]()
    for phrase, count in zip(first, sums[-1].tolist(), strict=True):
        if phrase.label in STANDING:
            kind = types[units_of(phrase.children)[-1].tag]
            hosts.update({(kind, phrase.frame): count, (kind, -1): count})
    rarity = [
        0.0 if phrase.label in STANDING else np.log(max(1, hosts[phrase.follows, phrase.frame] / count))
        for phrase, count in zip(first, sums[-1].tolist(), strict=True)
    ]
    return first, sums, np.array(rarity)


def _costs(phrases: Sequence[Node], counts: Longs, gains: Floats, tags: int) -> Floats:
    """What each phrase costs in each fold: it costs nothing if it is the best way to say its tags."""
    units = [units_of(phrase.children) for phrase in phrases]
    owner, tag = (
        np.array([(at, u.tag) for at, own in enumerate(units) for u in own], np.int64).reshape(-1, 2).T
    )
    sizes = np.bincount(owner, minlength=len(phrases))
    numbers: dict[Hashable, int] = {}
    group = np.array([numbers.setdefault(tuple(own), len(numbers)) for own in units], np.int64)
    fragment = np.array([phrase.label == SENTENCE for phrase in phrases])
    costs = np.empty(counts.shape)
    for fold, (count, gain) in enumerate(zip(counts, gains, strict=True)):
        most = np.ones(len(numbers))
        np.maximum.at(most, group, count)
        times = np.maximum(count, 1)
        worth = (
            T.ALPHA * gain
            - T.BETA * np.log(most[group] / times)
            - T.GAMMA * sizes / times
            - T.FRAG * fragment
        )
        best = np.full(tags, -1e3)
        np.maximum.at(best, tag, np.where(count > 0, worth / sizes, -1e3)[owner])
        # Beside a usual way to say one message, a very rare one is more likely a slip than a variant.
        usable = (count > 0) & ((sizes > 1) | (count >= T.RARE * most[group]))
        costs[fold] = np.where(usable, np.bincount(owner, best[tag], len(phrases)) - worth, np.inf)
    return costs


def _fold_counts(examples: Sequence[Example], folds: int) -> tuple[dict[Leaves, int], Longs]:
    """The distinct sentences, and how often each occurs outside each fold and, last, in all."""
    records = np.array([example.record for example in examples], np.int64)
    outside = np.array([records % folds != fold for fold in range(folds + 1)], np.int64)
    return _gather([[example.leaves] for example in examples], outside)


def _instances(
    sentences: Sequence[Instance], costs: Floats, wordings: Sequence[Wording]
) -> tuple[list[Instance], Floats]:
    """The most typical sentences for each sequence of tags. A phrase with one tag counts as a sentence."""
    clauses = [w for w in wordings if w.phrase.label in STANDING and len(units_of(w.phrase.children)) == 1]
    known = {sentence.leaves for sentence in sentences}
    clauses = [clause for clause in clauses if with_subject(clause.phrase) not in known]
    instances = [*sentences, *[Instance(with_subject(clause.phrase), clause.source) for clause in clauses]]
    tags = [instance.tags for instance in instances]
    extra = np.array([np.where(np.isfinite(clause.costs), T.W * 0.6, np.inf) for clause in clauses]).T
    costs = np.concatenate([_keep_best(costs, tags[: len(sentences)], _INSTANCES_A_SEQUENCE), extra], axis=1)
    order = sorted(
        np.flatnonzero(np.isfinite(costs).any(axis=0)).tolist(),
        key=lambda at: (tags[at], round(costs[-1, at], 6)),
    )
    return [instances[at] for at in order], _weights(costs[:, order])


def learn_realizers(corpus: TaggedCorpus, settings: RealizerSettings) -> tuple[Realizer, list[Realizer]]:
    """The realizer of a corpus, and its folds: `folds[i % len(folds)]` has no rule or instance from record i."""
    idiom, language = IDIOMS[corpus.language], LANGUAGES[corpus.language]
    language = language._replace(conjunction=language.conjunction or find_conjunction(corpus))
    records = [record for record, _ in corpus.records]
    graphs = [graph(record, corpus.topic) for record in records]
    verbs = find_verbs(corpus)
    ends_name = verbs | language.function_words | find_openers(corpus)
    naming = learn_naming(corpus, graphs, verbs, ends_name)
    lexicon = Lexicon(idiom.genitive, language.conjunction)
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
    examples = [
        e._replace(
            leaves=tuple([Unit(tags[x[0]], x[1], x[2]) if isinstance(x, Unit) else x for x in e.leaves])
        )
        for e in examples
    ]

    folds = _fold_count(len(records))
    first, counts = _fold_counts(examples, folds)
    sentences, texts = list(first), [examples[at].text for at in first.values()]
    linked = [is_linked(name) for name in tagset.classes]
    syntax = Syntax(lexicon, idiom, language, verbs, [kind >= 0 and linked[kind] for kind in tagset.types])
    bracketer = Bracketer(syntax, tagset.types)
    licence = Licence(examples, records, tagset, lexicon, idiom, language)
    holders, phrase_counts, rarity = _phrases(sentences, counts, bracketer, licence.allows, tagset.types)
    phrases = list(holders)
    clean = [at for at, own in enumerate(sentences) if UNUSABLE not in own and licence.allows(Node("", own))]

    matches, sizes = expected_matches(
        sentences, counts, [*map(with_subject, phrases), *[sentences[at] for at in clean]], lexicon.tokens()
    )
    gains = (matches - T.C * sizes)[:, : len(phrases)] - T.DELTA / T.ALPHA * rarity
    costs = _costs(phrases, phrase_counts, gains, len(tagset.types))
    wordings = [
        Wording(phrase, cost, texts[holders[phrase]]) for phrase, cost in zip(phrases, costs.T, strict=True)
    ]
    wordings += [
        *borrowing.for_any_kind(wordings, tagset, lexicon, idiom),
        *borrowing.for_lists(wordings, tagset, lexicon, idiom, language),
        *[
            w._replace(phrase=bracketer.framed(w.phrase))
            for w in borrowing.from_names(wordings, tagset, lexicon, idiom, folds + 1)
        ],
    ]
    objects = [(bracketer.object_of(wording.phrase), wording) for wording in wordings]
    wordings += [wording._replace(phrase=phrase) for phrase, wording in objects if phrase]
    cheapest: dict[Node, Wording] = {}
    for wording in wordings:
        other = cheapest.get(wording.phrase)
        cheapest[wording.phrase] = (
            other._replace(costs=np.minimum(other.costs, wording.costs)) if other else wording
        )
    costs = np.array([wording.costs for wording in cheapest.values()]).T
    costs = _keep_best(costs, [_signature(phrase) for phrase in cheapest], settings.wordings)
    wordings = [
        w._replace(costs=c) for w, c in zip(cheapest.values(), costs.T, strict=True) if c.min() < np.inf
    ]

    borrowing.unlist_objects(wordings, tagset)
    trees = [(wording.phrase, wording.costs) for wording in wordings]
    trees += [(tree, np.full(folds + 1, cost)) for tree, cost in joins(lexicon, idiom, language)]
    rules = sorted([(extract(tree)[0], cost) for tree, cost in trees], key=lambda pair: rule_key(pair[0]))
    rule_weights = _weights(np.array([cost for _, cost in rules]).T)
    grammar = build_grammar([rule for rule, _ in rules], rule_weights[-1], tagset.types)

    atypical = 1 - (matches / np.maximum(sizes, 1))[:, len(phrases) :]
    instances, instance_weights = _instances(
        [Instance(sentences[at], texts[at]) for at in clean],
        np.where(counts[:, clean] > 0, T.W * atypical, np.inf),
        wordings,
    )
    base = build_instances(instances, instance_weights[-1], lexicon, len(tagset.types), settings.terms)

    lengths = sorted(len(example.subjects) for example in examples)
    longest = min(_MOST_UNITS, max([2, *lengths[len(lengths) * T.PCT // 100 :][:1]]))
    prose = build_prose(grammar, base, lexicon, corpus.language, settings, longest, verbs)
    if language.conjunction:
        prose = prose._replace(apart=kept_apart(examples, tagset.types))
    realizer = Realizer(
        corpus.topic, prose, lexicon.words, tagset, naming, Sources.of([i.text for i in instances])
    )
    return realizer, [
        realizer.reweighted(rule_weights[fold], instance_weights[fold]) for fold in range(folds)
    ]
