"""The part of a genome that is no tree: where each type is said, and where each wording is preferred.

A genome is a planner's row, and then `TESTS` genes for each choice. A gene picks one of its choice's tests,
and the choice holds of a fact that passes all that are picked.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.expressions.syntax import conjunction
from plansmith.planner.plan import Plan
from plansmith.planner.tree import Rows
from plansmith.realizer.phrasebook.patterns import UserPattern

TESTS = 3
ALWAYS, NEVER = 0, 1
"""The first two tests of every choice."""


class Test(NamedTuple):
    """It holds where a column's bin is within its bounds or, if it is negated, outside them."""

    text: str
    column: int = 0
    low: int = 0
    high: int = 0
    negated: bool = False


CONSTANTS = (Test(""), Test("false"))


class Choice(NamedTuple):
    """Whether to say a type or, if it has a `wording`, to prefer that."""

    kind: str
    wording: str
    tests: tuple[Test, ...]
    """Those on one column stand together, in the order of their thresholds."""
    start: tuple[int, ...]
    """Its genes in the starting plan."""
    aims: tuple[float, ...]
    """How much the texts speak for trying each test."""
    effort: float
    """What it costs to regenerate the texts that it touches, as a share of the whole corpus."""
    fixed: str = ""
    """The part of a `say` rule that no gene changes."""

    def condition(self, genes: list[int]) -> str:
        """Nothing if it always holds."""
        return conjunction([*[self.tests[gene].text for gene in genes], self.fixed])


@dataclass(frozen=True, eq=False)
class Choices:
    """All that a search may choose besides the trees."""

    all: tuple[Choice, ...] = ()
    bins: NDArray[np.int8] = field(default_factory=lambda: np.zeros((1, 1), np.int8))
    """What tests see: a row for each record and each item, with -1 where it cannot tell."""
    places: tuple[dict[int, int], ...] = ()
    """For each record, the row of each fact that has a choice with tests."""

    @cached_property
    def start(self) -> Rows:
        """The genes of the starting plan."""
        return np.array([one.start for one in self.all], np.int16).reshape(-1)

    def genomes(self, trees: Rows) -> Rows:
        """One planner's row, or several, with the starting plan's genes."""
        return np.concatenate([trees, np.broadcast_to(self.start, (*trees.shape[:-1], len(self.start)))], -1)

    def split(self, genomes: Rows) -> tuple[Rows, Rows]:
        """Copies of the trees, and of the genes by choice."""
        cut = genomes.shape[-1] - len(self.start)
        genes = genomes[..., cut:].reshape(*genomes.shape[:-1], len(self.all), TESTS)
        return np.array(genomes[..., :cut], np.int16, order="C"), np.array(genes, np.int16, order="C")

    def changes(self, genomes: Rows) -> NDArray[np.int64]:
        """How many genes of each differ from the starting plan's."""
        return np.asarray((genomes[..., genomes.shape[-1] - len(self.start) :] != self.start).sum(axis=-1))

    def widest(self, plan: Plan) -> Plan:
        """The plan that says every fact that some genome does."""
        return _with_say(plan, {one.kind: one.fixed for one in self.all if not one.wording})

    def plan(self, start: Plan, genome: Rows) -> Plan:
        """The plan that a genome stands for."""
        tree, genes = self.split(genome)
        say, prefer = {}, dict(start.rules.prefer)
        for one, own in zip(self.all, genes.tolist(), strict=True):
            if tuple(own) == one.start:
                continue
            if not one.wording:
                say[one.kind] = one.condition(own)
            elif NEVER not in own:
                prefer[one.kind] = (*prefer.get(one.kind, ()), UserPattern(one.wording, one.condition(own)))
        return _with_say(replace(start, row=tree, rules=start.rules._replace(prefer=prefer)), say)


NO_CHOICES = Choices()


def _with_say(plan: Plan, changed: dict[str, str]) -> Plan:
    say = {kind: test for kind, test in {**plan.rules.say, **changed}.items() if test}
    return replace(plan, rules=plan.rules._replace(say=say)) if changed else plan
