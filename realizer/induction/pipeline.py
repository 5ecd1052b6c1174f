"""From a tagged corpus to a phrasebook, and to the other things that a realizer is compiled from."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.facts.kinds import Kinds
from plansmith.corpus.facts.pools import party_of
from plansmith.corpus.facts.table import RECORD
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages import LANGUAGES
from plansmith.realizer.grammar.extraction import SENTENCE, Node, Unit, units_of
from plansmith.realizer.grammar.lexicon import Lexicon
from plansmith.realizer.grammar.symbols import UNUSABLE
from plansmith.realizer.induction import backoff
from plansmith.realizer.induction.delexicalisation import Example, Setting
from plansmith.realizer.induction.entries import Entries, said_rates
from plansmith.realizer.induction.examples import find_examples
from plansmith.realizer.induction.fragments.adjuncts import Adjuncts
from plansmith.realizer.induction.fragments.analogies import with_analogies
from plansmith.realizer.induction.fragments.qualifiers import with_shared_qualifiers
from plansmith.realizer.induction.fragments.singles import with_singles
from plansmith.realizer.induction.optional_parts import Variations
from plansmith.realizer.induction.phrases import Costed, cheapest, find_phrases, gather, judge_all
from plansmith.realizer.induction.proofreading import Proofreader
from plansmith.realizer.induction.rivals import Rivals
from plansmith.realizer.induction.sayings import RunFinder, find_subject_lists
from plansmith.realizer.induction.series.merging import Book, with_series
from plansmith.realizer.induction.syntax.brackets import Bracketer, with_subject
from plansmith.realizer.induction.syntax.separation import kept_apart
from plansmith.realizer.induction.syntax.shallow_syntax import Syntax
from plansmith.realizer.induction.syntax.word_classes import find_conjunction, find_openers, find_verbs
from plansmith.realizer.induction.truth.faithfulness import Judge
from plansmith.realizer.induction.truth.nesting import nested_types
from plansmith.realizer.induction.truth.pruning import pruned
from plansmith.realizer.induction.truth.remarks import find_remarks
from plansmith.realizer.induction.truth.word_counts import WordCounts
from plansmith.realizer.induction.typicality import expected_matches
from plansmith.realizer.induction.values.clustering import learn_kinds
from plansmith.realizer.induction.values.value_classes import ValueClasses
from plansmith.realizer.induction.values.value_words import ValueWords, learn_value_words
from plansmith.realizer.induction.weights import ATYPICAL, keep_best, phrase_costs
from plansmith.realizer.learned import MOST_UNITS, Background, FoldCosts, Learned, SentenceHabits
from plansmith.realizer.phrasebook.wording import Phrasebook
from plansmith.realizer.settings import RealizerSettings
from plansmith.realizer.style.house_style import HouseStyle
from plansmith.realizer.style.learning import learn_house_style

_INSTANCES_A_SEQUENCE = 3
_OFTEN_SKIPPED = 0.8
"""A type that fewer of the texts say may be left out where it has no wording."""


class Induced(NamedTuple):
    """What a corpus teaches. Fold `i % folds` has no wording or instance from record i."""

    background: Background
    learned: Learned
    folds: FoldCosts


class _Delexicalised(NamedTuple):
    """A corpus without its values, and what was learned in taking them out."""

    habits: SentenceHabits
    style: HouseStyle
    kinds: Kinds
    values: ValueWords
    subject_lists: frozenset[str]
    lexicon: Lexicon
    classes: ValueClasses
    views: list[str]
    examples: list[Example]


def _delexicalise(corpus: TaggedCorpus, tables: Tables) -> _Delexicalised:
    language = LANGUAGES[corpus.language]
    conjunction = language.conjunction or find_conjunction(corpus)
    verbs, openers = find_verbs(corpus), find_openers(corpus)
    ends_name = verbs | language.function_words | openers
    style, kinds = (
        learn_house_style(corpus, verbs, ends_name),
        learn_kinds((r for r, _ in corpus.records), language),
    )
    values, subject_lists = learn_value_words(corpus, tables), find_subject_lists(corpus, verbs)
    runs = RunFinder(language, conjunction, values, kinds, subject_lists)
    inner = Counter(chain.from_iterable(s.tokens[1:] for _, own in corpus.records for t in own for s in t))
    setting = Setting(style, runs, values.words, ends_name, language, conjunction, inner)
    lexicon, classes, views, examples = find_examples(corpus, tables, setting)
    # No sentence says more than all but one in fifty of the corpus's do.
    lengths = sorted(len(example.subjects) for example in examples)
    longest = min(MOST_UNITS, max([2, *lengths[len(lengths) * 49 // 50 :][:1]]))
    apart = kept_apart(examples, classes) if conjunction else {}
    habits = SentenceHabits(conjunction, tuple(sorted(verbs)), tuple(sorted(openers)), longest, apart)
    return _Delexicalised(habits, style, kinds, values, subject_lists, lexicon, classes, views, examples)


class _Weighing:
    """Finds the phrases and instances of a corpus, and their costs. The last fold has all the records."""

    def __init__(self, corpus: TaggedCorpus, read: _Delexicalised, folds: int) -> None:
        self._read, self._folds = read, folds
        language = self._language = LANGUAGES[corpus.language]
        lexicon, classes, examples = read.lexicon, read.classes, read.examples
        owners = np.array([example.record for example in examples], np.int64)
        outside = np.array([owners % folds != fold for fold in range(folds + 1)], np.int64)
        first, self._counts = gather([[example.leaves] for example in examples], outside)
        self._sentences, self._sources = list(first), [examples[at].record for at in first.values()]
        self._syntax = Syntax(lexicon, language, frozenset(read.habits.verbs), classes.signature)
        self._syntax.learn_sharing(self._sentences)
        nested = nested_types([record for record, _ in corpus.records], classes)
        self.bracketer = Bracketer(self._syntax, classes, nested)
        self._words = WordCounts(examples, classes, lexicon, language, read.views)
        categories = {key for _, key in read.values.frequent | read.values.phrased if isinstance(key, str)}
        self.judge = Judge(self._words, classes, lexicon, language, self._syntax.verbs, categories)
        self._articles, self._hyphens = lexicon.among(language.articles), lexicon.among("-")
        self._also = lexicon.among(language.additive)

    def _is_count(self, phrase: Node, leaf: object) -> bool:
        """Whether a tag's number counts the thing that its field is named for, two words on."""
        if not isinstance(leaf, Unit) or not isinstance(
            noun := (*phrase.children, 0, 0)[phrase.children.index(leaf) + 2], int
        ):
            return False
        return noun > 0 and self.judge.reasons.of(self._words.tokens[noun], leaf.tag).named

    def _prune(self, phrase: Node, rejected: list[int]) -> Node | None:
        if self._read.classes.signature(units_of(phrase.children)[0].tag).triple:
            return None
        # Where a verb must come second, the word before it cannot go: "Außerdem fielen".
        needed = self._language.inverts and 0 in rejected
        if rejected and not needed and self._also.issuperset(phrase.children[at] for at in rejected):
            return self.bracketer.framed(
                phrase._replace(children=tuple(x for x in phrase.children if x not in self._also))
            )
        shorter = (
            pruned(
                phrase,
                rejected,
                self._articles,
                self._words.small,
                self._hyphens,
                partial(self._is_count, phrase),
            )
            if rejected
            else None
        )
        return shorter and self.bracketer.framed(shorter)

    def weigh(self) -> tuple[list[Costed], list[Costed]]:
        """The corpus's own phrases, and the most typical sentences for each sequence of tags."""
        sentences, counts, classes = self._sentences, self._counts, self._read.classes
        found = find_phrases(sentences, counts, self.bracketer, self.judge, self._prune, classes.types)
        phrases, end = list(found.holders), len(found.holders)
        whole = {at: Node(SENTENCE, own, 0) for at, own in enumerate(sentences) if UNUSABLE not in own}
        judgements = judge_all(self.judge, list(whole.values()))
        verdicts = {at: verdict for at, (verdict, _) in zip(whole, judgements, strict=True) if verdict}
        judged = [*map(with_subject, phrases), *[sentences[at] for at in verdicts]]
        matches, sizes = expected_matches(sentences, counts, judged, self._read.lexicon.tokens())
        triples = [classes.signature(tag).triple for tag in range(len(classes.types))]
        costs = phrase_costs(
            phrases,
            found.counts,
            matches[:, :end],
            sizes[:end],
            found.rarity,
            found.verdicts,
            triples,
        )
        own = []
        for phrase, cost, verdict, count in zip(
            phrases, costs.T, found.verdicts, found.counts[-1].tolist(), strict=True
        ):
            chances = min(len(self._words.places[unit.tag]) for unit in units_of(phrase.children))
            support = count, max(count, round(chances * verdict.reach))
            own.append(Costed(phrase, cost, self._sources[found.holders[phrase]], verdict.tests, support))
        atypical = ATYPICAL * (1 - matches[:, end:] / np.maximum(sizes[end:], 1))
        groups = [
            (tuple(unit.tag for unit in units_of(sentences[at])), v.tests) for at, v in verdicts.items()
        ]
        costs = keep_best(
            np.where(counts[:, list(verdicts)] > 0, atypical, np.inf), groups, _INSTANCES_A_SEQUENCE
        )
        instances = [
            Costed(whole[at], cost, self._sources[at], verdict.tests)
            for (at, verdict), cost in zip(verdicts.items(), costs.T, strict=True)
            if cost.min() < np.inf
        ]
        return own, instances

    def with_borrowed(self, own: Sequence[Costed], listed: Container[str]) -> list[Costed]:
        """With phrases for what no sentence shows: lists, other kinds and types, and further objects."""
        lexicon, classes, language = self._read.lexicon, self._read.classes, self._language
        own = Proofreader(classes, lexicon, language, self._read.kinds).read(own)
        own = Rivals(classes, lexicon, language, self._read.examples).settle(own)
        own = backoff.for_own_kind(own, classes, lexicon, language)
        general = list(backoff.for_any_kind(own, classes, lexicon, language, self._read.kinds))
        own = backoff.for_origins(own, classes, lexicon, language, self._read.kinds)
        own = [*own, *backoff.for_several(own, classes, lexicon, language)]
        own += list(backoff.after_any_place(own, classes, language, self._read.kinds))
        patterns = backoff.from_names(own, classes, lexicon, language, self._folds + 1)
        phrases = [
            *own,
            *Variations(classes, lexicon, language, self._syntax.verbs, listed).of(
                own, self.judge.verdict, self._prune
            ),
            *backoff.local_clauses(own, lexicon, language),
            *general,
            *backoff.for_lists([*own, *general], classes, lexicon, language, self._syntax.verbs, listed),
            *[pattern._replace(phrase=self.bracketer.framed(pattern.phrase)) for pattern in patterns],
        ]
        return phrases + [
            one._replace(phrase=rest) for one in phrases if (rest := self.bracketer.object_of(one.phrase))
        ]


def _only_named(classes: ValueClasses, phrases: Sequence[Costed]) -> set[str]:
    """The numbers that writers name but never give, and that no wording describes: "The bonus was paid"."""
    given = {one.signature.type for one in classes.tags if not (one.phrased and one.sort is Sort.NUMBER)}
    worded = {classes.signature(unit.tag).type for one in phrases for unit in units_of(one.phrase.children)}
    return {one.signature.type for one in classes.tags} - given - worded


def _members(corpus: TaggedCorpus) -> set[str]:
    """The types that are a member of some item, or a figure of a party that has items."""
    domain = corpus.domain
    owners = {*domain.items, *domain.pools}
    members = {kind for kind in corpus.types() if kind.rpartition(".")[0] in owners}
    for facts, _ in corpus.with_facts() if domain.pools else ():
        own = [number for number in facts.structure.about[RECORD] if party_of(facts.structure, number)[0]]
        members.update([facts.facts[n].type for n in own if facts.value(n).amount is not None])
    return members


def _not_had(corpus: TaggedCorpus, tables: Tables) -> list[str]:
    """The yes/no fields of the record that "has" would misread."""
    sentences = [sentence.tokens for _, texts in corpus.records for text in texts for sentence in text]
    return sorted(
        kind
        for kind, values in tables.of_records.values.items()
        if any(value.answer is not None for value in values.values())
        if LANGUAGES[corpus.language].is_never_had(kind, sentences)
    )


def induce(corpus: TaggedCorpus, tables: Tables, settings: RealizerSettings) -> Induced:
    """Learn how a corpus's writers say things."""
    adjuncts = Adjuncts(with_shared_qualifiers(corpus))
    read = _delexicalise(with_singles(adjuncts.corpus), tables)
    # A small corpus cannot spare half of its records; a large one cannot afford many realizers.
    folds = min(len(corpus.records), 8 if len(corpus.records) < 300 else 2)
    weighing = _Weighing(corpus, read, folds)
    own, instances = weighing.weigh()
    phrases = cheapest(weighing.with_borrowed(own, tables.listed()), settings.wordings)
    entries = Entries(
        corpus, read.classes, read.lexicon, read.views, weighing.bracketer, weighing.judge, phrases
    )
    written = with_analogies(*entries.wordings(read.subject_lists, folds), LANGUAGES[corpus.language])
    book = Book(*adjuncts.added(*written), read.habits)
    wordings, wording_costs, habits = with_series(book, corpus, tables, read.subject_lists)
    remarks = tuple(find_remarks(corpus, tables.of_records))
    wordings, wording_costs = (*wordings, *remarks), np.pad(wording_costs, ((0, 0), (0, len(remarks))))
    sentences, instance_costs = adjuncts.added(*entries.instances(instances, folds))
    numbers = [tag for one, tag in read.classes.tags.items() if one.sort is Sort.NUMBER and not one.many]
    units = {
        read.classes.signature(tag).type: unit
        for tag in numbers
        if (unit := weighing.judge.presumptions.usual_unit(tag))
    }
    rates = said_rates(corpus)
    dependent = entries.dependent() | entries.bystanders(tables) | _members(corpus)
    skipped = {kind for kind in dependent if rates.get(kind, 1) < _OFTEN_SKIPPED}
    optional = tuple(sorted(skipped | _only_named(read.classes, phrases)))
    style = replace(read.style, units=units, not_had=_not_had(corpus, tables))
    background = Background(corpus.domain, style, corpus.types(), read.kinds, optional)
    learned = Learned(Phrasebook(wordings, read.values.words | adjuncts.words), sentences, habits, settings)
    return Induced(background, learned, FoldCosts(wording_costs, instance_costs))
