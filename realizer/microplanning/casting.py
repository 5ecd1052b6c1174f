"""One casting for all the records that differ in nothing that it could depend on."""

from typing import NamedTuple

from plansmith.corpus.expressions.checks import Check, Checker, Checks
from plansmith.corpus.expressions.syntax import SUBJECT
from plansmith.corpus.facts.table import Facts, Structure
from plansmith.corpus.memo import memo_of_shapes
from plansmith.realizer.microplanning.inputs import Casting, Stage


class _Questions(NamedTuple):
    """All that covering and casting some facts of a structure may ask about their values."""

    identity: object
    checks: Checks
    values: list[int]
    """The entities whose traits count."""
    kinded: list[int]
    """Those whose kinds do."""


class Caster:
    """Covers and casts a record only if none before gave the same answers. Threads may share it."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self._checker = stage, Checker(stage.conditions.context)
        self._known = memo_of_shapes()

    def cast(self, facts: Facts, selected: tuple[int, ...], everything: bool = False) -> Casting:
        """With `everything`, a fact that has no true wording is said by its name even if it is optional."""
        stage, known, structure = self._stage, self._known, facts.structure
        identity, checks, values, kinded = known.get(
            asked := (structure, selected, everything)
        ) or known.keep(asked, self._questions(structure, selected), len(structure.facts))
        value = facts.values.__getitem__
        profile = (
            identity,
            stage.topic_gender(facts),
            checks.batteries and self._checker.outcomes(checks, facts) or (),
            *map(stage.traits, map(value, values)),
            *map(stage.known_kind, filter(None, map(value, kinded))),
        )
        casting: Casting | None = known.get(profile)
        if casting is None:
            casting = stage.cast(facts, stage.cover(facts, selected, everything))
            # Other answers often come to the same, and then they share the templates too.
            same = casting.contents()
            casting = known.get(same) or known.keep(same, casting, len(structure.facts))
            known.keep(profile, casting, 1 + len(selected) // 8)
        return casting

    def _questions(self, structure: Structure, selected: tuple[int, ...]) -> _Questions:
        tests: list[Check] = []
        values, kinded = set[int](), set[int]()
        for number in selected:
            fact = structure.facts[number]
            asked = self._stage.asked(fact.type)
            tests += [(number, test) for test in asked.tests]
            values.add(fact.object)
            kinded.update([fact.subject if end == SUBJECT else fact.object for end in asked.kinds])
        return _Questions(object(), self._checker.bind(structure, tests), list(values), list(kinded))
