"""One casting for all the records that differ in nothing that it could depend on."""

from typing import NamedTuple

from plansmith.corpus.expressions.checks import Check, Checker, Checks
from plansmith.corpus.expressions.syntax import SUBJECT
from plansmith.corpus.facts.kinds import Clues
from plansmith.corpus.facts.table import Fact, Facts, Structure
from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.memo import memo_of_shapes, shared
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.microplanning.scenes import Casting

_TEXT = Sort.TEXT
_MANY_TESTS = 150
"""To bind more costs as much as to cast, and so large a selection may never recur."""


class _Questions(NamedTuple):
    """All that covering and casting some facts of a structure may ask about their values."""

    identity: object
    checks: Checks
    whole: tuple[int, ...]
    """The entities whose traits count."""
    plain: tuple[int, ...]
    """Those whose traits count only if they are no texts."""
    kinded: tuple[tuple[int, Clues], ...]
    """Those whose kinds count."""
    unworded: tuple[Fact, ...]
    """The triples whose ends count."""


class Caster:
    """Covers and casts a record only if none before gave the same answers. Threads may share it."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self._checker = stage, Checker(stage.conditions.context)
        self._known = memo_of_shapes()

    def cast(self, facts: Facts, selected: tuple[int, ...], everything: bool = False) -> Casting:
        """With `everything`, a fact that has no true wording is said by its name even if it is optional."""
        stage, known, structure = self._stage, self._known, facts.structure
        questions = known.get(asked := (structure, selected, everything))
        if not questions:
            if questions is None and self._count_tests(structure, selected) > _MANY_TESTS:
                known.keep(asked, (), 1 + len(selected) // 8)
                return self._cast(facts, selected, everything)
            questions = known.keep(asked, self._questions(structure, selected), len(structure.facts))
        identity, checks, whole, plain, kinded, unworded = questions
        values, traits = facts.values, stage.traits
        answers = [identity, stage.topic_gender(facts)]
        if checks.batteries:
            answers.append(self._checker.outcomes(checks, facts))
        for entity in whole:
            answers.append(traits[values[entity],])
        for entity in plain:
            answers.append((value := values[entity]) and value.sort is not _TEXT and traits[value,])
        for entity, clues in kinded:
            answers.append(stage.kinds.judge(values[entity], clues))
        for fact in unworded:
            answers.append(stage.ends(facts, fact))
        casting: Casting = known.get(profile := tuple(answers)) or known.keep(
            profile, self._cast(facts, selected, everything), 1 + len(selected) // 8
        )
        return casting

    def _cast(self, facts: Facts, selected: tuple[int, ...], everything: bool) -> Casting:
        """Other answers often come to the same casting, and then they share the templates too."""
        casting = self._stage.cast(facts, self._stage.cover(facts, selected, everything))
        earlier: Casting | None = self._known.get(same := casting.contents())
        return earlier or self._known.keep(same, casting, len(facts.facts))

    def _count_tests(self, structure: Structure, selected: tuple[int, ...]) -> int:
        return sum([len(self._stage.asked(structure.facts[number].type).tests) for number in selected])

    def _questions(self, structure: Structure, selected: tuple[int, ...]) -> _Questions:
        stage, tests, unworded = self._stage, list[Check](), list[Fact]()
        whole, plain, kinded = set[int](), set[int](), set[int]()
        for number in (*selected, *structure.converted(selected)):
            fact = structure.facts[number]
            asked = stage.asked(fact.type)
            tests += [(number, test) for test in asked.tests]
            if stage.reads_ends(structure, fact):
                unworded.append(fact)
                whole.add(fact.object)
            (whole if stage.reads_text(structure, fact) else plain).add(fact.object)
            kinded.update([fact.subject if end == SUBJECT else fact.object for end in asked.kinds])
        clues = [(entity, stage.kinds.clues(structure, entity)) for entity in kinded]
        checks, values = self._checker.bind(structure, tests), (tuple(whole), tuple(plain - whole))
        return _Questions(object(), checks, *values, shared(tuple(clues)), tuple(unworded))
