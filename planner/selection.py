"""Content selection: which of a record's facts a plan says, and why it leaves out the others."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from plansmith.corpus.expressions.checks import Check, Checker, Checks, Outcomes
from plansmith.corpus.expressions.evaluation import derived_context, parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.facts.table import Facts, Structure
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.memo import memo_of_shapes, shared
from plansmith.planner.entities import find_links, shorten
from plansmith.planner.rules import Rules

UNSAID = "the plan leaves this type unsaid"
UNKNOWN = "the training data had no such field"
SHORTENED = "a shorter text was asked for"
WITH_ITS_ITEM = "its item is not said"
AS_ANOTHER = "another item of its list says as much"


class Selection(NamedTuple):
    """The facts of a record besides its topic."""

    kept: tuple[int, ...]
    """In the record's order, but with the items of a ranked list by rank."""
    omitted: Mapping[int, str]
    """Each with the reason."""


class Selector:
    """Threads may share it."""

    def __init__(
        self,
        placed: Collection[str],
        unsaid: Collection[str],
        rules: Rules,
        priority: Sequence[str],
        open_fields: bool,
    ) -> None:
        self._named, self._unsaid, self._open = {*placed, *rules.patterns}, frozenset(unsaid), open_fields
        self._say = {kind: parse_expression(test) for kind, test in rules.say.items()}
        self._context, self._ranks = (
            derived_context(rules.derived()),
            {kind: at for at, kind in enumerate(priority)},
        )
        self._checker, self._known = Checker(self._context), memo_of_shapes()

    def is_unknown(self, kind: str) -> bool:
        """Whether a field of this name is left out because neither the corpus nor the user has named it."""
        return not (self._open or kind in self._named or kind in self._unsaid)

    def _select_by_type(self, structure: Structure) -> tuple[Selection, list[Check], Checks]:
        """What is the same for all records of a structure, and the tests that are left to make."""
        omitted, tests = {}, []
        for number, fact in enumerate(structure.facts):
            if number == structure.topic:
                continue
            # A type that only a user's role has does as the record's own field would.
            kind = fact.field if fact.field and self.is_unknown(fact.type) else fact.type
            parent = kind.rpartition(".")[0] if fact.subject not in structure.links else ""
            if kind in self._unsaid:
                omitted[number] = UNSAID
            elif self.is_unknown(kind) and not structure.is_triple(fact):
                omitted[number] = UNKNOWN
            else:
                tests += [(number, self._say[name]) for name in (parent, kind) if name in self._say]
        return self._selection(structure, omitted), tests, self._checker.bind(structure, tests)

    def _select_by_tests(
        self, structure: Structure, selection: Selection, tests: list[Check], passed: list[bool]
    ) -> tuple[Selection, list[Check]]:
        """What is the same for all records that pass the same tests, and the tests that rank what is said."""
        omitted, links = dict(selection.omitted), structure.links
        for (number, test), holds in zip(tests, passed, strict=True):
            if not (holds or links.get(structure.facts[number].subject) in omitted):
                omitted[number] = f"it is said only where {test.text}"
        selection = self._selection(structure, omitted)
        return selection, [
            (number, test)
            for number, test in tests
            if test.ranking and number not in omitted and len(structure.siblings(number)) > 1
        ]

    @staticmethod
    def _selection(structure: Structure, omitted: dict[int, str]) -> Selection:
        links = structure.links
        for number, fact in enumerate(structure.facts if links and omitted else ()):
            if links.get(fact.subject) in omitted:
                omitted.setdefault(number, WITH_ITS_ITEM)
        kept = [at for at in range(len(structure.facts)) if at not in omitted and at != structure.topic]
        return Selection(shared(tuple(kept)), omitted)

    @staticmethod
    def _bare_items(structure: Structure, omitted: Mapping[int, str]) -> tuple[int, ...]:
        """Those of longer lists that are kept, though none of their members is."""
        return tuple(
            link
            for item, link in structure.links.items()
            if link not in omitted and len(structure.siblings(link)) > 1
            if (members := structure.about.get(item)) and all(map(omitted.__contains__, members))
        )

    def _without_repeats(self, facts: Facts, selection: Selection) -> Selection:
        """An item that is no more than a word adds nothing to another that has this word."""
        structure, known = facts.structure, self._known
        bare = known.get(key := (structure, selection.kept, AS_ANOTHER))
        if bare is None:
            bare = known.keep(
                key, self._bare_items(structure, selection.omitted), 1 + len(selection.kept) // 8
            )
        if not bare:
            return selection
        omitted = dict(selection.omitted)
        for link in reversed(bare):
            value = facts.value(link)
            others = [one for one in structure.siblings(link) if one != link and one not in omitted]
            if value.sort is Sort.TEXT and any(facts.value(one).key == value.key for one in others):
                omitted[link] = AS_ANOTHER
        return Selection(tuple([one for one in selection.kept if one not in omitted]), omitted)

    def select(self, facts: Facts, most: int | None, everything: bool) -> Selection:
        """See `Plan.select`."""
        structure, known = facts.structure, self._known
        selection: Selection
        if everything:
            selection = self._selection(structure, {})
        else:
            selection, tests, checks = known.get(structure) or known.keep(
                structure, self._select_by_type(structure), len(structure.facts)
            )
            if tests:
                outcomes: Outcomes = self._checker.outcomes(checks, facts)
                selection, ranking = known.get(key := (structure, outcomes)) or known.keep(
                    key,
                    self._select_by_tests(structure, selection, tests, checks.passed(outcomes)),
                    1 + len(structure.facts) // 4,
                )
                selection = self._ranked(facts, selection, ranking) if ranking else selection
            if structure.links and selection.omitted:
                selection = self._without_repeats(facts, selection)
        if most is None or len(selection.kept) <= most:
            return selection
        ranks, links_of = self._ranks, find_links(structure, selection.kept)
        fewer = set(
            shorten(links_of, most, lambda number: ranks.get(structure.facts[number].type, len(ranks)))
        )
        left_out = {number: SHORTENED for number in selection.kept if number not in fewer}
        return Selection(tuple(filter(fewer.__contains__, selection.kept)), {**selection.omitted, **left_out})

    def _ranked(self, facts: Facts, selection: Selection, tests: list[Check]) -> Selection:
        """A list that is chosen from by rank is said by rank."""
        amounts = {
            number: amount
            for number, test in tests
            if test.ranking
            and isinstance(amount := test.ranking(Scope(facts, number, self._context)), Decimal)
        }
        ranked = iter(sorted(amounts, key=lambda number: (facts.facts[number].type, -amounts[number])))
        kept = [next(ranked) if number in amounts else number for number in selection.kept]
        return selection._replace(kept=tuple(kept))
