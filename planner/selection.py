"""Content selection: which of a record's facts a plan says, and why it leaves out the others."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.expressions.evaluation import Expression, derived_context, parse_expression
from plansmith.corpus.expressions.scope import Scope
from plansmith.corpus.facts.table import Facts, Structure
from plansmith.planner.entities import find_links, shorten
from plansmith.planner.rules import Rules

UNSAID = "the plan leaves this type unsaid"
UNKNOWN = "the training data had no such field"
SHORTENED = "a shorter text was asked for"
WITH_ITS_ITEM = "its item is not said"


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
        self._by_type = lru_cache(maxsize=1 << 14)(self._select_by_type)

    def is_unknown(self, kind: str) -> bool:
        """Whether a field of this name is left out because neither the corpus nor the user has named it."""
        return not (self._open or kind in self._named or kind in self._unsaid)

    def _select_by_type(self, structure: Structure) -> tuple[Selection, list[tuple[int, Expression]]]:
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
        return self._selection(structure, omitted), tests

    @staticmethod
    def _selection(structure: Structure, omitted: dict[int, str]) -> Selection:
        links = structure.links
        for number, fact in enumerate(structure.facts if links and omitted else ()):
            if links.get(fact.subject) in omitted:
                omitted.setdefault(number, WITH_ITS_ITEM)
        kept = [at for at in range(len(structure.facts)) if at not in omitted and at != structure.topic]
        return Selection(tuple(kept), omitted)

    def select(self, facts: Facts, most: int | None, everything: bool) -> Selection:
        """See `Plan.select`."""
        structure = facts.structure
        selection, tests = (self._selection(structure, {}), []) if everything else self._by_type(structure)
        if tests:
            omitted, links = dict(selection.omitted), structure.links
            for number, test in tests:
                unnamed = links and links.get(structure.facts[number].subject) in omitted
                if not (unnamed or test.holds(Scope(facts, number, self._context))):
                    omitted[number] = f"it is said only where {test.text}"
            selection = self._ranked(facts, self._selection(structure, omitted), tests)
        if most is None or len(selection.kept) <= most:
            return selection
        ranks, links_of = self._ranks, find_links(structure, selection.kept)
        fewer = set(
            shorten(links_of, most, lambda number: ranks.get(structure.facts[number].type, len(ranks)))
        )
        left_out = {number: SHORTENED for number in selection.kept if number not in fewer}
        return Selection(tuple(filter(fewer.__contains__, selection.kept)), {**selection.omitted, **left_out})

    def _ranked(self, facts: Facts, selection: Selection, tests: list[tuple[int, Expression]]) -> Selection:
        """A list that is chosen from by rank is said by rank."""
        amounts = {
            number: amount
            for number, test in tests
            if test.ranking and number not in selection.omitted and len(facts.structure.siblings(number)) > 1
            if isinstance(amount := test.ranking(Scope(facts, number, self._context)), Decimal)
        }
        ranked = iter(sorted(amounts, key=lambda number: (facts.facts[number].type, -amounts[number])))
        kept = [next(ranked) if number in amounts else number for number in selection.kept]
        return selection._replace(kept=tuple(kept))
