"""The tags of a compiled grammar, with the tests and the slots of their wordings."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from plansmith.corpus.languages.labels import Form
from plansmith.realizer.grammar.arrays import TESTS_A_WORD
from plansmith.realizer.phrasebook.notation import Placeholder
from plansmith.realizer.phrasebook.wording import Wording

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


class Preferable(NamedTuple):
    """A learned wording, which a plan may put before the others."""

    bit: int
    others: list[str]
    """The other types that it says."""
    masks: list[int]
    """Its first fact must pass one of these."""

    def passes(self, mask: int) -> bool:
        """Whether it may be true of a fact with this mask, in a record that says the others."""
        return any(not needed & ~mask for needed in self.masks)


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
    remarks: list[Wording] = field(default_factory=list)
    """The sentences that say no fact, and so have no tag."""
    preferable: dict[int, dict[str, Preferable]] = field(default_factory=dict)
    """A tag -> by their texts, the learned wordings that begin with it. Their bits follow its tests'."""

    @cached_property
    def numbers(self) -> dict[Tag, int]:
        """The place of each tag."""
        return {tag: number for number, tag in enumerate(self.tags)}

    @property
    def mask_words(self) -> int:
        """How many integers a mask takes in the kernels."""
        bits = (len(own) + len(self.preferable.get(tag, ())) for tag, own in self.tests.items())
        return max(bits, default=0) // TESTS_A_WORD + 1

    def preference(self, tags: list[int], text: str, mask: int) -> int:
        """Note a learned wording, and return the bit that prefers it. All tests must be known by now."""
        known = self.preferable.setdefault(tags[0], {})
        others = [self.tags[tag].type for tag in tags[1:]]
        own = known.setdefault(text, Preferable(len(self.tests[tags[0]]) + len(known), others, []))
        own.masks.append(mask)
        return own.bit

    def conditions(self, tag: int, prefer: Mapping[tuple[str, str], str]) -> Iterator[tuple[int, str]]:
        """Each bit of a tag that can be set, with its test. `prefer` is that of the edits."""
        yield from enumerate(self.tests.get(tag, ()))
        for text, own in self.preferable.get(tag, {}).items() if prefer else ():
            if when := prefer.get((self.tags[tag].type, text)):
                yield own.bit, when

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
