"""All that a realizer is compiled from: what was learned from the corpus, and what the user has added."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.facts.kinds import Kinds
from plansmith.corpus.facts.ranges import Seen
from plansmith.corpus.facts.roles import Role
from plansmith.realizer.grammar.arrays import Floats
from plansmith.realizer.phrasebook.wording import Phrasebook, Wording
from plansmith.realizer.settings import RealizerSettings
from plansmith.realizer.style.house_style import HouseStyle

MOST_UNITS = 12
"""The facts, or lists of facts, in one sentence."""


class SentenceHabits(NamedTuple):
    """How the corpus's writers build sentences."""

    conjunction: str = ""
    verbs: tuple[str, ...] = ()
    openers: tuple[str, ...] = ()
    """The words that mostly have an article or a name after them."""
    longest: int = 2
    """The most facts in a sentence."""
    apart: dict[str, list[str]] = {}
    """A type -> those that writers never put in one sentence with it."""


@dataclass(frozen=True)
class Background:
    """What writing needs of the corpus besides the grammar."""

    domain: Domain
    style: HouseStyle
    types: tuple[str, ...] = ()
    """Every type of fact that the corpus has, the topic aside."""
    kinds: Kinds = field(default_factory=Kinds)
    optional: tuple[str, ...] = ()
    """The types that writers often skip. They are said in the writers' words, or not at all."""
    seen: dict[str, Seen] = field(default_factory=dict)
    """What the values of each type were like."""


@dataclass(frozen=True)
class Learned:
    """It holds no sentence of the corpus with its values."""

    phrasebook: Phrasebook
    instances: tuple[Wording, ...]
    """The training sentences that rank the chart's candidates."""
    habits: SentenceHabits
    settings: RealizerSettings


class FoldCosts(NamedTuple):
    """For each fold, what each wording and each instance costs; infinite where the fold never saw it."""

    wordings: Floats
    instances: Floats


class Edits(NamedTuple):
    """What a plan changes about how things are said."""

    patterns: tuple[Wording, ...] = ()
    reject: tuple[str, ...] = ()
    """Words, and the ids of wordings."""
    words: Mapping[str, Mapping[str, str]] = {}
    derived: Mapping[str, str] = {}
    """A name -> its expression."""
    roles: tuple[Role, ...] = ()
    remarks: tuple[str, ...] = ()
    """The labels of the patterns that say no fact."""
    prefer: Mapping[tuple[str, str], str] = {}
    """A wording's first type and its text -> where it goes before the other true wordings."""
    formulas: Mapping[str, str] = {}
    """A computed type of the corpus -> its expression."""

    @classmethod
    def none(cls, domain: Domain) -> "Edits":
        """Those of a plan that derives just what the corpus showed."""
        return cls(roles=domain.roles, formulas={formula.type: formula.text for formula in domain.formulas})
