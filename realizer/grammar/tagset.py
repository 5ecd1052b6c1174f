"""The tags of a compiled grammar, with the tests and the slots of their wordings."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from plansmith.corpus.languages.labels import Form
from plansmith.realizer.grammar.arrays import TESTS_A_WORD
from plansmith.realizer.phrasebook.notation import Placeholder

UNNAMED = {form: f"({form}, with no subject)" for form in (Form.NOUN, Form.NOUNS, Form.BARE)}
BY_NAME: dict[Form, str] = {form: f"({form})" for form in Form if form != Form.BARE}
"""The labels of the wordings that say any type by its name; and of those for a record that has no name."""
PATTERN_TAGS = {label: tag for tag, label in enumerate([*BY_NAME.values(), *UNNAMED.values()])}
"""They are the first tags."""


class Tag(NamedTuple):
    """What a unit of the chart says."""

    type: str
    """Nothing for a user's pattern that names its facts itself."""
    covers: tuple[str, ...] = ()
    """The other facts that its slots say, which the plan then does not place."""
    skips: tuple[str, ...] = ()
    pinned: bool = False
    many: bool = False
    """Whether it is a whole list."""


class Combination(NamedTuple):
    """Facts that have a wording together."""

    tags: tuple[int, ...]
    masks: tuple[int, ...]
    support: int


@dataclass
class Tagset:
    """It grows as wordings are compiled. A mask has a bit for each test of a tag."""

    tags: list[Tag] = field(default_factory=lambda: list(map(Tag, PATTERN_TAGS)))
    tests: dict[int, list[str]] = field(default_factory=dict)
    masks: dict[int, list[int]] = field(default_factory=dict)
    """A tag -> for each wording that says it alone, the tests that must hold."""
    combinations: list[Combination] = field(default_factory=list)
    """What the wordings ask for whose facts cannot all be said alone."""
    slots: dict[int, list[Placeholder]] = field(default_factory=dict)
    """A tag for one value -> the computed slots of its wordings, and of those for a list."""
    implied: list[str] = field(default_factory=list)
    """The lists whose items need no introduction."""

    @cached_property
    def numbers(self) -> dict[Tag, int]:
        """The place of each tag."""
        return {tag: number for number, tag in enumerate(self.tags)}

    @property
    def mask_words(self) -> int:
        """How many integers a mask takes in the kernels."""
        return max(map(len, self.tests.values()), default=0) // TESTS_A_WORD + 1

    def number(self, tag: Tag) -> int:
        """The place of a tag, which is added if it is new."""
        if tag not in self.numbers:
            self.numbers[tag] = len(self.tags)
            self.tags.append(tag)
        return self.numbers[tag]

    def mask(self, tag: int, tests: list[str]) -> int:
        """The bits of some tests of a tag."""
        known = self.tests.setdefault(tag, [])
        known += [test for test in dict.fromkeys(tests) if test not in known]
        return sum({1 << known.index(test) for test in tests})

    def note(self, tags: list[int], masks: tuple[int, ...], support: int) -> None:
        """Note that a wording makes a sentence of these tags, where they pass these tests."""
        if len(tags) > 1:
            self.combinations.append(Combination(tuple(tags), masks, support))
        elif masks[0] not in self.masks.setdefault(tags[0], []):
            self.masks[tags[0]].append(masks[0])

    def slot(self, tag: Tag, slot: Placeholder) -> int:
        """The place of a computed slot among those of a tag."""
        known = self.slots.setdefault(self.number(tag._replace(many=False)), [])
        known += [slot] * (slot not in known)
        return known.index(slot)


def split_mask(mask: int, words: int) -> list[int]:
    """A mask as the kernels take it."""
    return [mask >> TESTS_A_WORD * word & (1 << TESTS_A_WORD) - 1 for word in range(words)]
