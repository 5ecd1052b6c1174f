"""What a search may choose about content and wording, and which tests the texts suggest for each choice.

Only wordings of the phrasebook can be preferred, and only where they are true. A `say` rule can leave a
fact out only where most writers do.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import chain
from operator import and_
from typing import NamedTuple

import numpy as np

from plansmith.corpus.annotations import TaggedCorpus, TaggedSentence
from plansmith.corpus.conditions.columns import Flags, Rows
from plansmith.corpus.conditions.search import Shares
from plansmith.corpus.conditions.table import Table
from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.expressions.evaluation import derived_context, parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.expressions.syntax import conjunction, conjuncts
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.numbering import Numbering
from plansmith.corpus.shards import map_items
from plansmith.corpus.tokens import tokenize
from plansmith.evolution.statistics.extremes import sparing_extremes
from plansmith.evolution.statistics.thresholds import Accept, Aimed, Thresholds
from plansmith.planner.choices import ALWAYS, CONSTANTS, NEVER, TESTS, Choice, Choices, Test
from plansmith.planner.plan import Plan
from plansmith.realizer.grammar.rules import words_of
from plansmith.realizer.microplanning.conditions import Conditions
from plansmith.realizer.phrasebook.wording import Phrasebook, Wording
from plansmith.realizer.realizer import Realizer

_RECORDS, _TEXTS = 1000, 3
"""So many records aim the search, each with so many of its texts."""
_SELDOM, _NEARLY_ALWAYS = 0.1, 0.98
"""A type that is said in a share of the texts between these can have its `say` rule changed."""
_MOSTLY_SKIPPED = 0.35
_CHECKED, _AGREEING = 40, 0.95
"""On so many facts a test's text is compared with its column, and must agree in this share of them."""
_USUAL = 0.2
"""The share of the writers who must use a wording, everywhere or under some test, for it to be tried."""
_FEWEST = 3
"""The sentences that must have a wording, and the facts that it must fit, for it to be tried."""


class _Chance(NamedTuple):
    """A fact that a record's texts could say."""

    record: int
    facts: Facts
    number: int
    sentences: list[TaggedSentence | None]
    """For each text that names its item, the sentence that says it."""
    types: frozenset[str]
    """Those of the record."""
    effort: float
    row: int


def _chances(corpus: TaggedCorpus, tables: Tables, plan: Plan) -> dict[str, list[_Chance]]:
    found, step = defaultdict[str, list[_Chance]](list), -(-len(corpus.records) // _RECORDS)
    for at in range(0, len(corpus.records), step):
        record, texts = corpus.records[at]
        facts = corpus.domain.facts(record)
        sayings = [{one.fact: s for s in reversed(text) for one in s.said} for text in texts[:_TEXTS]]
        types = frozenset(fact.type for fact in facts.facts if fact.type in plan.leaves[0])
        for number, fact in enumerate(facts.facts):
            link = facts.structure.links.get(fact.subject, -1)
            sentences = [said.get(number) for said in sayings if link < 0 or link in said]
            if fact.type in types and sentences:
                # The chart's work grows faster than a sentence.
                effort = max([len(one.said) for one in sentences if one], default=1) ** 2
                row = tables.place(at, facts, number).row
                found[fact.type].append(_Chance(at, facts, number, sentences, types, effort * step, row))
    return found


class _Sayings:
    """What the sentences and the records of some chances have, as columns."""

    def __init__(self, chances: Sequence[_Chance], words: Callable[[str], frozenset[str]]) -> None:
        said = [(at, words(one.text)) for at, chance in enumerate(chances) for one in chance.sentences if one]
        self._owners = np.array([at for at, _ in said], np.int64)
        self._texts = np.array([len(one.sentences) for one in chances])
        self._with = cache(lambda word: np.array([word in own for _, own in said], np.bool_))
        self.beside = cache(lambda kind: np.array([kind in one.types for one in chances], np.bool_))
        """Whether each one's record has a type."""

    def shares(self, words: Iterable[str]) -> Shares:
        """For each chance, the share of its texts that say it with all these words."""
        uses = reduce(and_, map(self._with, words), np.ones(len(self._owners), np.bool_))
        return np.asarray(np.bincount(self._owners[uses], minlength=len(self._texts)) / self._texts)


def _is_skipped(_: Shares, outside: Shares) -> Flags:
    return outside < _MOSTLY_SKIPPED


def _is_usual(inside: Shares, _: Shares) -> Flags:
    return inside >= _USUAL


class _Finder:
    """Finds the choices of one corpus."""

    def __init__(self, corpus: TaggedCorpus, tables: Tables, plan: Plan, realizer: Realizer) -> None:
        self._tables, self._plan, self._realizer = tables, plan, realizer
        self._facts = [facts for facts, _ in corpus.with_facts()]
        self.chances = _chances(corpus, tables, plan)
        self._conditions, self._context = Conditions(realizer), derived_context(plan.rules.derived())
        self._thresholds: dict[str, Thresholds] = {}
        self._words = cache(lambda text: frozenset(tokenize(text.lower())))

    def _place(self, one: _Chance) -> tuple[Table, int]:
        return self._tables.place(one.record, one.facts, one.number)

    def _of(self, one: _Chance) -> Thresholds:
        table = self._place(one)[0]
        if table.kind not in self._thresholds:
            self._thresholds[table.kind] = Thresholds(table)
        return self._thresholds[table.kind]

    def _rows(self, chances: Sequence[_Chance]) -> Rows:
        return np.array([one.row for one in chances], np.int64)

    def say(self, kind: str) -> Iterator[Choice]:
        """The choice of where to say a type, if writers sometimes do and sometimes do not."""
        chances, rule = self.chances[kind], self._plan.rules.say.get(kind, "")
        shares = np.array([sum(map(bool, one.sentences)) / len(one.sentences) for one in chances])
        if shares.mean() < _SELDOM or (shares.mean() >= _NEARLY_ALWAYS and not rule):
            return
        # A test of rank also orders its list, which no gene may undo or bring about.
        parts = [part for part in conjuncts(rule) if not parse_expression(part).ranking][:TESTS]
        named = [name for part in parts for name in parse_expression(part).names]
        aimed = self._aimed(chances, shares, _is_skipped, named)
        # Silence about some values says nothing of a new one.
        aimed = [one for one in aimed if not parse_expression(one.test.text).ranking]
        aimed = [one for one in aimed if one.test.negated or " == " not in one.test.text]
        aimed = list(self._harmless(aimed, chances, shares, rule))
        if aimed:
            start = [len(CONSTANTS) + self._placed(part, kind, aimed) for part in parts]
            fixed = conjunction([part for part in conjuncts(rule) if part not in parts])
            yield _choice(kind, "", aimed, start, chances)._replace(fixed=fixed)

    def _holds(self, text: str, chances: Sequence[_Chance]) -> Flags:
        test = parse_expression(text)
        return np.array(
            [test.holds(Scope(one.facts, one.number, self._context)) for one in chances], np.bool_
        )

    def _aimed(
        self, chances: list[_Chance], shares: Shares, accept: Accept, named: Collection[str] = ()
    ) -> list[Aimed]:
        """Without the tests on a column whose name means something else from these facts."""
        thresholds, some = self._of(chances[0]), chances[:: -(-len(chances) // _CHECKED)]
        aimed = thresholds.aimed(self._rows(chances), shares, accept, named)
        best = {one.test.column: one.test for one in sorted(aimed, key=lambda one: one.aim)}
        sound = {
            column
            for column, test in best.items()
            if (self._holds(test.text, some) == thresholds.holds(test, self._rows(some))).mean() >= _AGREEING
        }
        return [one for one in aimed if one.test.column in sound]

    def _harmless(
        self, aimed: list[Aimed], chances: list[_Chance], shares: Shares, rule: str
    ) -> Iterator[Aimed]:
        """The tests that take from the starting rule only what writers mostly skip. They spare extremes."""
        rows, said = self._rows(chances), self._holds(rule or "true", chances)
        column = self._place(chances[0])[0].fields.get(chances[0].facts.facts[chances[0].number].type)
        for test, aim in aimed:
            fails = ~self._of(chances[0]).holds(test, rows)
            if shares[fails & said].sum() <= _MOSTLY_SKIPPED * np.count_nonzero(fails & said):
                yield Aimed(test._replace(text=sparing_extremes(test.text, column, rows, shares, fails)), aim)

    def _placed(self, text: str, kind: str, aimed: list[Aimed]) -> int:
        """Put a test of the starting plan among others: in the place of its equal, or else last."""
        test = parse_expression(text)
        found = [
            (self._tables.place(at, facts, number).row, test.holds(Scope(facts, number, self._context)))
            for at, facts in enumerate(self._facts)
            for number in _of_type(facts, kind)
        ]
        rows, holds = np.array(found, np.int64).T
        thresholds = self._of(self.chances[kind][0])
        for at, one in enumerate(aimed):
            if (thresholds.holds(one.test, rows) == holds).all():
                aimed[at] = one._replace(test=one.test._replace(text=text))
                return at
        aimed.append(Aimed(thresholds.add(text, rows, holds > 0), 0.0))
        return len(aimed) - 1

    def prefer(self, tag: int, wordings: dict[str, Wording]) -> Iterator[Choice]:
        """The choices among the wordings that begin with a tag."""
        kind = self._realizer.tagset.tags[tag].type
        chances = [one for one in self.chances.get(kind, ()) if any(one.sentences)]
        sayings = _Sayings(chances, self._words)
        masks = Numbering[int]()
        which = masks.of([self._conditions.mask(tag, one.facts, one.number) for one in chances])
        preferred = {one.text for one in self._plan.rules.prefer.get(kind, ())}
        for text, own in self._realizer.tagset.preferable[tag].items():
            if text not in wordings or text in preferred:
                continue
            fits = np.array(list(map(own.passes, masks)), np.bool_)[which]
            fitting = np.flatnonzero(reduce(and_, map(sayings.beside, own.others), fits))
            if len(fitting) >= _FEWEST:
                shares = sayings.shares(self._words(words_of(wordings[text])))[fitting]
                yield from self._if_usual(kind, text, [chances[at] for at in fitting.tolist()], shares)

    def _if_usual(self, kind: str, text: str, chances: list[_Chance], shares: Shares) -> Iterator[Choice]:
        facts = chances[0].facts
        # The best wording of a triple depends on the sentences round it, which no test here can see.
        if facts.structure.is_triple(facts.facts[chances[0].number]):
            return
        aimed = self._aimed(chances, shares, _is_usual)
        if aimed or shares.mean() >= _USUAL:
            yield _choice(kind, text, aimed, [NEVER], chances)

    def choices(self, found: Collection[Choice]) -> Choices:
        """The choices, with the bins that their tests look at."""
        whole = sum(one.effort for own in self.chances.values() for one in own) or 1
        tested = {one.kind for one in found if len(one.tests) > len(CONSTANTS)}
        used = {self._place(one)[0].kind: one for kind in sorted(tested) for one in self.chances[kind][:1]}
        tables = {kind: np.array(self._of(one).bins, np.int8).T for kind, one in used.items()}
        bins = np.zeros(
            (1 + sum(map(len, tables.values())), max([1, *[t.shape[1] for t in tables.values()]]))
        )
        firsts, size = {}, 1
        for kind, table in tables.items():
            bins[size : size + len(table), : table.shape[1]] = table
            firsts[kind], size = size, size + len(table)
        places = [
            {
                number: firsts[table.kind] + row
                for number, fact in enumerate(facts.facts)
                if fact.type in tested
                for table, row in [self._tables.place(at, facts, number)]
            }
            for at, facts in enumerate(self._facts if tested else ())
        ]
        scaled = tuple(one._replace(effort=one.effort / whole) for one in found)
        return Choices(scaled, bins.astype(np.int8), tuple(places))


def _of_type(facts: Facts, kind: str) -> list[int]:
    return [number for number, fact in enumerate(facts.facts) if fact.type == kind]


def _choice(kind: str, text: str, aimed: list[Aimed], start: list[int], chances: list[_Chance]) -> Choice:
    tests: tuple[Test, ...] = (*CONSTANTS, *[one.test for one in aimed])
    aims = (0.0, 0.0, *[round(one.aim**2, 6) for one in aimed])
    genes = (*start, *[ALWAYS] * TESTS)[:TESTS]
    return Choice(kind, text, tests, genes, aims, sum(one.effort for one in chances))


def find_choices(
    corpus: TaggedCorpus,
    tables: Tables,
    plan: Plan,
    realizer: Realizer,
    book: Phrasebook,
    fixed: Collection[str],
) -> Choices:
    """The choices of a search from this plan. The `say` rules of the `fixed` types are not among them."""
    finder, tagset = _Finder(corpus, tables, plan, realizer), realizer.tagset
    # Where writers say nearly everything, so does every plan.
    selective = bool(plan.rules.say)
    bound = {name for tag in tagset.tags for name in tag.covers}
    free = [kind for kind in finder.chances if selective and kind not in bound and kind not in fixed]
    wordings = {one.text: one for one in book.wordings if one.support[0] >= _FEWEST}
    found = [
        *[one for kind in sorted(free) for one in finder.say(kind)],
        *chain.from_iterable(map_items(lambda tag: [*finder.prefer(tag, wordings)], list(tagset.preferable))),
    ]
    return finder.choices({(one.kind, one.wording): one for one in found}.values())
