"""From a phrasebook and a user's edits to the arrays that the chart searches."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.readers.field_names import name_key
from plansmith.realizer.grammar import symbols
from plansmith.realizer.grammar.arrays import ChartSearch, Floats, Grammar, Instances
from plansmith.realizer.grammar.building import (
    Guards,
    Instance,
    build_grammar,
    build_instances,
    rule_key,
    to_weights,
)
from plansmith.realizer.grammar.extraction import Rule, extract, leaves, units_of
from plansmith.realizer.grammar.glue_rules import glue_rules
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.rules import GuardedPhrase, RuleReader, words_of
from plansmith.realizer.grammar.tagset import PATTERN_TAGS, Tagset
from plansmith.realizer.learned import MOST_UNITS, Background, Edits, FoldCosts, Learned, SentenceHabits
from plansmith.realizer.microplanning.aggregation import Prose
from plansmith.realizer.microplanning.referring import BINDING, DETERMINER, NEGATION, OPENER, RELATIVE, VERB
from plansmith.realizer.phrasebook.wording import OUTSIDE_THE_CHART, PREDICATES, STANDING, Phrase, Wording
from plansmith.realizer.settings import RealizerSettings

_PARTING = 0.03
"""One sentence must be this much worse than two to lose."""
_PHRASE_AS_INSTANCE = 0.12
"""What an instance costs that is only a phrase of a training sentence."""
_PARTING_TRIPLES, _PHRASE_OF_TRIPLES = 0.1, 0.4
"""The same two for triples, whose sentences pass from one subject to another. Set on WebNLG's dev split."""
_REORDERED = 1.5
"""What it costs to say facts in a wording's own order where the plan has another."""
_PREFERRED = 4.0
"""What a preferred wording weighs for each fact that it says, where the usual one weighs 1."""
_FEW_MEMBERS = 3
_LAST_RESORT = 10.0
"""What a fold pays for a wording that it never saw, where it may have no other."""
_OF_A_UNIT = (symbols.TAG, symbols.LABEL, symbols.OPEN, symbols.SLOT)


class Compiled(NamedTuple):
    """A grammar and an instance base, with what their numbers stand for."""

    prose: Prose
    words: list[str]
    tagset: Tagset
    ids: list[str]
    """The id of each wording."""
    nearest: list[str]
    """The text of each instance; nothing for one that no writer wrote."""
    fold_weights: list[tuple[Floats, Floats]]
    """For each fold, the weights of the rules and of the instances."""


def build_prose(
    grammar: Grammar,
    base: Instances,
    lexicon: Lexicon,
    language: Language,
    settings: RealizerSettings,
    habits: SentenceHabits,
) -> Prose:
    """What the kernels need to say planned groups."""
    classes = {
        DETERMINER: language.articles if language.article else (),
        BINDING: language.function_words - language.relatives - {language.conjunction},
        VERB: frozenset(habits.verbs),
        NEGATION: language.negations,
        RELATIVE: language.parenthetical,
        OPENER: frozenset(habits.openers),
    }
    marks = [sum(mark for mark, words in classes.items() if word in words) for word in lexicon.lower]
    search = ChartSearch(True, True, True, settings.nearest, False, 1, settings.edge_limit)
    apart = np.zeros((0, 0), np.bool_)
    return Prose(grammar, base, search, np.array(marks, np.int32), habits.longest, _PARTING, apart)


def is_rejected(wording: Wording, reject: Collection[str]) -> bool:
    """Whether a wording has one of these words, or ids. The first four characters of an id are enough."""
    if not reject or wording.pinned:
        return False
    own = wording.id
    return any(len(item) >= 4 and own.startswith(item) for item in reject) or has_word(
        words_of(wording), reject
    )


def has_word(text: str, words: Collection[str]) -> bool:
    """Whether a text has one of these words or phrases, in any letter case."""
    text = " ".join(text.split())
    return any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.I) for word in words if word.strip())


def _rule(phrase: GuardedPhrase, number: int) -> Rule:
    rule = extract(phrase.node)[0]
    after = rule.symbols.index(symbols.pack(symbols.TAG, 0)) + 1
    marked = (*rule.symbols[:after], symbols.pack(symbols.RULE, number), *rule.symbols[after:])
    return rule._replace(symbols=marked, masks=phrase.masks)


class _Weighed(NamedTuple):
    """A rule, with its cost in each fold and a factor on its weight."""

    rule: Rule
    costs: Floats
    factor: float = 1.0


def _preferred(usual: _Weighed, bit: int) -> _Weighed:
    """A wording's second rule, for the facts that have this bit. So no preference needs a new grammar."""
    rule = usual.rule._replace(masks=(usual.rule.masks[0] | 1 << bit, *usual.rule.masks[1:]))
    # A trace of its cost tells it from another that is preferred too.
    return _Weighed(rule, usual.costs / 20, _PREFERRED ** len(rule.daughters))


def _reordered(rule: Rule, orders: Collection[tuple[str, ...]], types: Sequence[str]) -> Iterator[Rule]:
    """A rule for each other order in which writers say the same facts. Its words stay as they are."""
    for order in orders:
        if list(order) != list(types):
            old = [types.index(kind) for kind in order]
            parts = [symbols.unpack(symbol) for symbol in rule.symbols]
            moved = [
                symbols.pack(role, old.index(at), slot) if symbol < 0 and role in _OF_A_UNIT else symbol
                for symbol, (role, at, slot) in zip(rule.symbols, parts, strict=True)
            ]
            daughters, masks = tuple(rule.daughters[at] for at in old), tuple(rule.masks[at] for at in old)
            yield rule._replace(symbols=tuple(moved), daughters=daughters, masks=masks)


def _as_sentence(wording: Wording) -> str:
    """What `nearest` shows: a training sentence with slots for its values."""
    return f"{wording.text[:1].upper()}{wording.text[1:]}." if wording.source else ""


def _instance(wording: Wording, phrase: GuardedPhrase) -> Instance:
    node = phrase.node
    subject = [symbols.pack(symbols.MENTION, node.head)] * (node.label in PREDICATES)
    return Instance((*subject, *leaves(node)), _as_sentence(wording), (), phrase.masks)


def compile_grammar(
    background: Background, learned: Learned, edits: Edits, folds: FoldCosts | None
) -> Compiled:
    """The arrays for a phrasebook under some edits, and their weights in each fold."""
    language = LANGUAGES[background.style.language]
    habits, book = learned.habits, learned.phrasebook.wordings
    wordings = [*book, *edits.patterns]
    costs = _costs(wordings, folds and folds.wordings)
    lexicon, tagset = Lexicon(language.genitive, habits.conjunction), Tagset()
    reader = RuleReader(lexicon, tagset, partial(_sources, edits.derived))
    # The user's come first, since tags are tried in order. A type's name always has a wording.
    order = [*range(len(book), len(wordings)), *range(len(book))]
    kept = [
        at
        for at in order
        if wordings[at].label in PATTERN_TAGS or not is_rejected(wordings[at], edits.reject)
    ]
    tagset.implied = [wordings[at].label.strip("`") for at in kept if wordings[at].phrase == Phrase.IMPLIED]
    tagset.remarks = [wordings[at] for at in kept if wordings[at].phrase == Phrase.REMARK]
    phrases = {at: _read(reader, wordings[at]) for at in kept if wordings[at].phrase not in OUTSIDE_THE_CHART}

    types = {at: [tagset.tags[u.tag].type for u in units_of(p.node.children)] for at, p in phrases.items()}
    orders: dict[frozenset[str], dict[tuple[str, ...], None]] = {}
    for own in types.values():
        orders.setdefault(frozenset(own), {}).update({tuple(own): None} if len(set(own)) == len(own) else {})
        # A plan that names an object has said nothing about the order of its members.
        parents = {kind.rpartition(".")[0] for kind in own}
        if len(parents) == 1 and "" not in parents and len(set(own)) == len(own) <= _FEW_MEMBERS:
            orders[frozenset(own)].update(dict.fromkeys(permutations(own)))
    triples = bool(background.kinds.of_subject)
    glue = glue_rules(lexicon, language, bool(habits.conjunction), background.domain.topic is not None)
    rules = [_Weighed(extract(tree)[0], np.full(len(costs), cost)) for tree, cost in glue]
    sentences = [_instance(one, _read(reader, one)) for one in learned.instances]
    instances = []
    for at, phrase in phrases.items():
        rule, units = _rule(phrase, at), units_of(phrase.node.children)
        if tagset.tags[units[0].tag].covers:
            # All folds bind the same facts to such a tag, and have no other way to say them.
            costs[:, at] = np.where(np.isfinite(costs[:, at]), costs[:, at], costs[-1, at] + _LAST_RESORT)
        own_rules = [_Weighed(rule, costs[:, at])]
        if not wordings[at].pinned and wordings[at].label not in PATTERN_TAGS:
            bit = tagset.preference([unit.tag for unit in units], wordings[at].text, phrase.masks[0])
            own_rules.append(_preferred(own_rules[0], bit))
        rules += own_rules
        if wordings[at].movable and len(set(types[at])) == len(types[at]):
            rules += [
                _Weighed(other, one.costs + _REORDERED * (one.factor == 1), one.factor)
                for one in own_rules
                for other in _reordered(one.rule, orders[frozenset(types[at])], types[at])
            ]
        if phrase.node.label in STANDING and (len(units) == 1 or wordings[at].movable):
            tagset.note([unit.tag for unit in units], phrase.masks, wordings[at].support[0])
            usable = np.where(
                np.isfinite(costs[:, at]), _PHRASE_OF_TRIPLES if triples else _PHRASE_AS_INSTANCE, np.inf
            )
            instances.append((_instance(wordings[at], phrase), usable))
    instances += zip(sentences, _costs(learned.instances, folds and folds.instances).T, strict=True)

    rules.sort(key=lambda one: rule_key(one.rule))
    instances.sort(key=lambda pair: (pair[0].tags, pair[0].masks, round(pair[1][-1], 6)))
    weights = [to_weights(np.array([one[1] for one in part]).T) for part in (rules, instances)]
    weights[0] *= [one.factor for one in rules]
    guards, ranked = Guards(tagset.mask_words), [instance for instance, _ in instances]
    base = build_instances(ranked, weights[1][-1], lexicon, len(tagset.tags), learned.settings.terms, guards)
    tag_types = [
        -1 if tag.type in PATTERN_TAGS else reader.type_number("" if tag.pinned else tag.type)
        for tag in tagset.tags
    ]
    grammar = build_grammar([one.rule for one in rules], weights[0][-1], tag_types, guards)
    apart = np.zeros((len(reader.types),) * 2, np.bool_)
    for kind, others in habits.apart.items():
        if kind in reader.types:
            apart[reader.types[kind], [reader.types[other] for other in others if other in reader.types]] = (
                True
            )
    longest = max(
        [habits.longest, *[len(own.tags) for own in tagset.combinations if len(own.tags) <= MOST_UNITS]]
    )
    prose = build_prose(grammar, base, lexicon, language, learned.settings, habits)
    prose = prose._replace(apart=apart, parting=_PARTING_TRIPLES if triples else _PARTING, longest=longest)
    ids, nearest = [wording.id for wording in wordings], [instance.text for instance in ranked]
    return Compiled(prose, lexicon.words, tagset, ids, nearest, list(zip(*weights, strict=True))[:-1])


def _sources(derived: Mapping[str, str], name: str) -> list[str]:
    names = [parse_expression(text).names for own, text in derived.items() if name_key(own) == name_key(name)]
    return [source for own in names for one in own for source in _sources(derived, one) or [one]]


def _read(reader: RuleReader, wording: Wording) -> GuardedPhrase:
    try:
        return reader.read(wording)
    except PlansmithError as error:
        raise PlansmithError(f"the wording {wording.text[:80]!r}: {error}") from None


def _costs(wordings: Sequence[Wording], folds: Floats | None) -> Floats:
    """A row for each fold, and a last for the whole corpus. What the folds lack costs the same in all."""
    costs = np.tile([wording.cost for wording in wordings], (1 if folds is None else len(folds) + 1, 1))
    if folds is not None:
        costs[:-1, : folds.shape[1]] = folds
    return np.asarray(costs, np.float64)
