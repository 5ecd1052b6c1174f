"""Which of the selected facts the plan has to place: one wording may say several, and some have none."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.facts.table import EntityKind, Facts
from plansmith.realizer.grammar.tagset import PATTERN_TAGS, Combination, Tag
from plansmith.realizer.microplanning.conditions import Conditions
from plansmith.realizer.realizer import Realizer

SKIPPED = "the plan's pattern for its object leaves it out"
UNWORDED = "writers often skip it, and none of their wordings is true of this record"
UNCOMPUTED = "it is computed, and none of the writers' wordings is true of this record"


class Cover(NamedTuple):
    """What becomes of the facts that were selected."""

    planned: tuple[int, ...]
    tags: Mapping[int, int] = {}
    """The planned facts that are bound to a tag: a user's pattern, or one that covers others."""
    covered: Mapping[int, tuple[int, ...]] = {}
    """A planned fact -> those that its wording says too."""
    omitted: Mapping[int, str] = {}


class Coverer:
    """Threads may share it."""

    def __init__(self, realizer: Realizer, conditions: Conditions) -> None:
        tagset = self._tagset = realizer.tagset
        self._conditions, self._remarks = conditions, frozenset(realizer.edits.remarks)
        bundles = [
            (number, tag)
            for number, tag in enumerate(tagset.tags)
            if (tag.pinned or tag.covers) and not tag.many and tag.type not in PATTERN_TAGS
        ]
        self._bundles = sorted(bundles, key=lambda pair: 0 if pair[1].pinned else 1000 - len(pair[1].covers))
        formulas = realizer.domain.formulas
        # Only a list's figure can be said by its name. Another may make no sense far from its examples.
        self._computed = frozenset(one.type for one in formulas if parse_expression(one.text).local)
        self._optional = self._computed.union(realizer.background.optional)
        self._combinations = sorted(tagset.combinations, key=lambda one: (-len(one.tags), -one.support))

    def cover(self, facts: Facts, selected: Sequence[int], everything: bool = False) -> Cover:
        """With `everything`, a fact that has no true wording is said by its name even if it is optional."""
        if not (self._bundles or self._optional):
            return Cover(tuple(selected))
        left: dict[str, dict[int, None]] = {}
        for number in selected:
            left.setdefault(facts.facts[number].type, {})[number] = None
        tags: dict[int, int] = {}
        covered: dict[int, tuple[int, ...]] = {}
        omitted: dict[int, str] = {}
        for number, tag in self._bundles:
            listed = self._as_a_list(facts, tag, left)
            for anchor in self._anchors(facts, tag, left):
                said = self._said(facts, anchor, tag, left)
                if said is not None and (anchor in listed or self._holds(number, facts, anchor)):
                    tags[anchor], covered[anchor] = number, tuple(said)
                    skipped = [one for name in tag.skips for one in facts.structure.find(anchor, name)]
                    omitted |= {one: SKIPPED for one in skipped if one in left.get(facts.facts[one].type, ())}
                    for done in (anchor, *said, *skipped):
                        left.get(facts.facts[done].type, {}).pop(done, None)
        instead: list[int] = []
        if self._optional and not everything:
            unworded = list(self._unworded(facts, left))
            computed = [number for number in unworded if facts.facts[number].type in self._computed]
            omitted |= dict.fromkeys(unworded, UNWORDED) | dict.fromkeys(computed, UNCOMPUTED)
            instead = [
                one
                for one in facts.structure.converted(computed)
                if one not in selected and facts.value(one).number
            ]
        planned = [
            number
            for number in selected
            if number in tags
            or (
                number in left[kind := facts.facts[number].type]
                and number not in omitted
                and kind not in self._remarks
            )
        ]
        planned += instead
        return Cover(tuple(self._without_idle_items(facts, planned, tags, omitted)), tags, covered, omitted)

    def _holds(self, tag: int, facts: Facts, number: int) -> bool:
        return self._conditions.stands_alone(tag, self._conditions.mask(tag, facts, number))

    def _as_a_list(self, facts: Facts, tag: Tag, left: Mapping[str, dict[int, None]]) -> Collection[int]:
        """The items of a list, if one wording says them all, whether or not each has one alone."""
        items, many = list(left.get(tag.type, ())), self._tagset.numbers.get(tag._replace(many=True), -1)
        if many < 0 or len({facts.facts[one].subject for one in items}) != 1 or len(items) < 2:
            return ()
        for one in items:
            said = self._said(facts, one, tag, left)
            members = facts.structure.about.get(facts.facts[one].object, ())
            if said is None or any(n in left.get(facts.facts[n].type, ()) for n in members if n not in said):
                return ()
        masks = {self._conditions.mask(many, facts, one) for one in items}
        return items if len(masks) == 1 and self._conditions.stands_alone(many, masks.pop()) else ()

    @staticmethod
    def _anchors(facts: Facts, tag: Tag, left: Mapping[str, dict[int, None]]) -> Iterator[int]:
        """The facts at whose place a tag may be said. Each is looked at only if no other has taken it."""
        for kind in (tag.type,) if tag.type else tag.covers:
            yield from (number for number in list(left.get(kind, ())) if number in left[kind])

    @staticmethod
    def _said(facts: Facts, anchor: int, tag: Tag, left: Mapping[str, dict[int, None]]) -> list[int] | None:
        """The other facts that a tag's slots say; None if a learned one would say what was not selected."""
        structure = facts.structure
        found = [one for name in tag.covers for one in structure.find(anchor, name)]
        found += () if tag.type else structure.siblings(anchor)
        said = [one for one in dict.fromkeys(found) if one != anchor and one != structure.topic]
        if tag.pinned:
            return said
        return said if all(one in left.get(facts.facts[one].type, ()) for one in said) else None

    def _unworded(self, facts: Facts, left: Mapping[str, dict[int, None]]) -> Iterator[int]:
        """The optional facts that have no wording alone, and none with facts that are said too."""
        about: dict[int, dict[str, list[int]]] = {}
        for kind, numbers in left.items():
            for number in numbers:
                about.setdefault(facts.facts[number].subject, {}).setdefault(kind, []).append(number)
        for own in about.values():
            if self._optional.isdisjoint(own):
                continue
            masks = {kind: self._mask(facts, kind, numbers) for kind, numbers in own.items()}
            needy = {
                kind
                for kind, (tag, mask) in masks.items()
                if not self._conditions.stands_alone(tag, mask) and kind not in self._tagset.implied
            }
            for combination in self._combinations if needy else ():
                types = self._fitting(combination, masks)
                if not needy.isdisjoint(types):
                    needy.difference_update(types)
                    masks = {kind: pair for kind, pair in masks.items() if kind not in types}
            yield from (number for kind in needy & self._optional for number in own[kind])

    def _mask(self, facts: Facts, kind: str, numbers: list[int]) -> tuple[int, int]:
        tag, mask = self._tagset.numbers.get(Tag(kind, many=len(numbers) > 1), -1), -1
        for number in numbers:
            mask &= self._conditions.mask(tag, facts, number)
        return tag, mask

    def _fitting(self, combination: Combination, masks: Mapping[str, tuple[int, int]]) -> list[str]:
        types = [self._tagset.tags[tag].type for tag in combination.tags]
        for kind, tag, needed in zip(types, combination.tags, combination.masks, strict=True):
            own, mask = masks.get(kind, (-1, 0))
            if own != tag or needed & ~mask:
                return []
        return types

    def _without_idle_items(
        self, facts: Facts, planned: list[int], tags: Mapping[int, int], omitted: dict[int, str]
    ) -> list[int]:
        """An item that is listed only to be spoken of goes with the last of its facts, and they with it."""
        structure = facts.structure
        if not (omitted and structure.links):
            return planned
        for number in planned:
            if structure.links.get(facts.facts[number].subject) in omitted:
                omitted[number] = UNWORDED
        subjects = {facts.facts[number].subject for number in planned if number not in omitted}
        for number in planned:
            fact = facts.facts[number]
            idle = structure.kinds[fact.object] == EntityKind.ITEM and fact.object not in subjects
            if (
                idle
                and number not in tags
                and fact.type in self._optional
                and fact.type in self._tagset.implied
            ):
                omitted[number] = UNWORDED
        return [number for number in planned if number not in omitted]
