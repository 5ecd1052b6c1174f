"""Leave out what a type's name shares with the phrase beside it. The chart cannot see a name's words."""

from itertools import pairwise, takewhile
from os.path import commonprefix

from plansmith.corpus.facts.typed import Sort
from plansmith.corpus.languages.labels import Form
from plansmith.realizer.grammar.symbols import COMMA, CONJUNCTION, GENITIVE
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.microplanning.scenes import Scene
from plansmith.realizer.surface.holes import Hole

Items = list[str | Hole | int]
"""Words, holes and, after each fact, its number."""


def _words_before(items: Items, value: int, joints: tuple[str, str]) -> tuple[int, list[str]]:
    """Where the words that lead up to a value begin, and those words."""
    run = list(takewhile(lambda one: isinstance(one, str) and one not in joints, reversed(items[:value])))
    return value - len(run), " ".join(map(str, reversed(run))).split()


def _merged(items: Items, first: int, second: int, scene: Scene, stage: Stage) -> Items:
    """With two neighbouring facts as one phrase, if they share words. They are given by their places."""
    comma, conjunction = joints = stage.words[COMMA], stage.words[CONJUNCTION]
    numbers = [one for one in (items[first], items[second]) if isinstance(one, int)]
    (opening, before), (start, words) = (_words_before(items, at - 1, joints) for at in (first, second))
    between = items[first + 1 : start]
    joint, *owner = between[between[:2] == [comma, conjunction] :] or [""]
    before, words = (run[run[:1] == [stage.words[GENITIVE]] :] for run in (before, words))
    if joint not in joints or len(owner) > 1 or min(len(before), len(words)) < 2:
        return items
    forms = {variant and variant.label.form for variant in map(scene.variants.__getitem__, numbers)}
    kept: Items
    if (
        owner
        and forms == {Form.NOUN_AND_VERB}
        and commonprefix([before, words])[:1]
        and before[:-2] == words[:-2]
    ):
        kept, opening = [conjunction, " ".join(words[-2:])], opening - 1
    elif (
        not owner
        and before[-len(words) : -1] == words[:-1]
        and {before[-1], words[-1]} <= stage.language.neutral
    ):
        if words[-2] in stage.language.neutral or stage.language.articles & {before[-1], words[-1]}:
            return items
        # When a thing happened needs no "and" beside where it did.
        texts = {scene.facts.value(number).sort is Sort.TEXT for number in numbers}
        kept = [*[conjunction] * (len(texts) == 1), words[-1]]
        opening = opening if len(before) == len(words) else 0
    elif not owner and before[0] == words[0] and forms == {Form.VERB} and words[1] in stage.language.articles:
        if words[0] in stage.language.copulas or before[1] not in stage.language.articles:
            return items
        kept = [conjunction, " ".join(words[1:])]
    else:
        return items
    merged = [*items[: first + 1], *kept, *items[second - 1 :]]
    if (
        joint == conjunction
        and opening > 1
        and items[opening - 1] == comma
        and isinstance(items[opening - 2], int)
    ):
        merged[opening - 1] = conjunction  # Of three phrases, two are left.
    return merged


def elided(items: Items, scene: Scene, stage: Stage) -> Items:
    """Such as "was born in Ely in 1951", and "its lease started in 2019 and ended in 2024"."""
    facts, structure = scene.facts.facts, scene.facts.structure
    for one, other in pairwise([item for item in items if isinstance(item, int)]):
        if facts[one].subject == facts[other].subject and structure.is_triple(facts[one]):
            first, second = items.index(one), items.index(other)
            if first < second and isinstance(items[first - 1], Hole) and isinstance(items[second - 1], Hole):
                items = _merged(items, first, second, scene, stage)
    return items
