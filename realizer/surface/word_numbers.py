"""The realizer as the fitness uses it: many groups at once, as the numbers of their words."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from plansmith.corpus.compiled import kernel
from plansmith.corpus.tokens import SENTENCE_END, tokenize
from plansmith.realizer.grammar.arrays import CHOICES, Ints, Longs
from plansmith.realizer.grammar.lexicon import TIGHT
from plansmith.realizer.grammar.symbols import BARE, LABEL, POSSESSIVE, SLOT, STOP, TAG, VALUE, unpack
from plansmith.realizer.grammar.tagset import PATTERN_TAGS
from plansmith.realizer.microplanning.aggregation import say_groups
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.microplanning.scenes import Scene
from plansmith.realizer.microplanning.variants import Variant
from plansmith.realizer.phrasebook.notation import Placeholder
from plansmith.realizer.realizer import Realizer

_SHORT = 4
"""The column of a short name, after the name with its article and without, and the two pronouns."""


@kernel
def _spell(
    symbols: Ints,
    places: Longs,
    starts: Ints,
    names: Ints,
    labels: Ints,
    slots: Ints,
    texts: Longs,
    words: Ints,
) -> tuple[Ints, Longs, Longs]:
    """Put words for symbols. `places` has the symbols of each group, and `texts` the words of each text."""
    ends = np.zeros(len(places) + 1, np.int64)
    out, by_name = np.empty(0, np.int32), np.zeros(len(places), np.int64)
    named = np.empty(len(names), np.int64)
    for writing in range(2):
        size = 0
        named[:] = -1
        for group in range(len(places)):
            first = starts[group, 1]
            for place in range(places[group, 0], places[group, 1]):
                symbol, measured = symbols[place], 0
                role, index, slot = unpack(symbol)
                if symbol < 0 and role in (VALUE, BARE) and symbols[place + 1] < 0:
                    after, fact, choice = unpack(symbols[place + 1])
                    measured = labels[starts[group, 0] + fact, 3 + choice] if after == TAG else 0
                if symbol >= 0:
                    text = symbol + 1
                elif measured:
                    text = measured
                elif role == STOP:
                    text = 0
                elif role == LABEL:
                    by_name[group] += writing
                    text = labels[starts[group, 0] + index, min(slot, 1)]
                elif role == SLOT:
                    text = slots[labels[starts[group, 0] + index, 2] + slot]
                elif role == VALUE:
                    text = names[first + index, _SHORT if named[first + index] == group else 0]
                    named[first + index] = group
                elif BARE <= role <= POSSESSIVE:
                    text = names[first + index, role - BARE + 1]
                else:
                    continue
                if writing:
                    for at in range(texts[text + 1] - texts[text]):
                        out[size + at] = words[texts[text] + at]
                size += texts[text + 1] - texts[text]
            ends[group + 1] = size
        if not writing:
            out = np.empty(size, np.int32)
    return out, ends, by_name


def _with_unit(scene: Scene, at: int, number: Callable[[str], int]) -> list[int]:
    """For each tag of a fact, its value with its usual unit, if the tag says it by its type's name."""
    variant = scene.variants[at]
    if variant is None or not (variant.label.sign or variant.label.unit):
        return [0] * 2 * CHOICES
    text = f"{variant.label.sign}{scene.names[scene.facts.facts[at].object][0]} {variant.label.unit}"
    return [number(text) * (tag < len(PATTERN_TAGS)) for tag in variant.tags]


class Requests(NamedTuple):
    """Groups to be said. Group g is `facts[offsets[g]:offsets[g + 1]]` of `records[g]`."""

    records: Ints
    focus: Ints
    """The entity that the fact before each group was about, or -1."""
    offsets: Longs
    facts: Ints
    preferences: Ints
    """For each of those facts, the bits to set in its row of the chart's input."""


class Speaker:
    """Says groups of facts of some records, each with the fold that never saw it.

    What is the same for any planner is left out: agreement ("a" or "an"). A group does not know what came
    before it, so a name is short only where the group itself repeats it.
    """

    def __init__(
        self, stage: Stage, scenes: Sequence[Scene], fold_of: Sequence[int], word_id: Callable[[str], int]
    ) -> None:
        """It keeps nothing but arrays, so that one process can make it for another."""
        self._fold_of, self._scenes = np.array(fold_of, np.int64), stage.arrays(scenes)
        self.width: int = self._scenes.facts.shape[1]
        """That of a row of `Requests.preferences`."""
        spelt = [
            [word_id(SENTENCE_END)],
            *[[word_id(word.strip(TIGHT).lower())] * bool(word.strip(TIGHT)) for word in stage.words],
        ]

        @cache
        def number(text: str) -> int:
            spelt.append([word_id(token.lower()) for token in tokenize(text)])
            return len(spelt) - 1

        @cache
        def about(variant: Variant | None) -> tuple[int, int, bool, list[Placeholder]]:
            label, tag = (variant.label[1:3], variant.tags[0]) if variant else (("", ""), -1)
            return number(label[0]), number(label[1]), not stage.tagset.tags[tag].type, stage.slots(tag)

        names: list[int] = []
        for scene in scenes:
            for entity, name in enumerate(scene.names):
                pronouns = stage.pronouns(stage.gender(scene, entity))
                names += map(number, (*name, *pronouns, stage.short_name(scene, entity)[0]))
        labels: list[int] = []
        slots: list[int] = []
        for scene in scenes:
            for at, variant in enumerate(scene.variants):
                one, many, loose, computed = about(variant)
                labels += one, many, len(slots), *_with_unit(scene, at, number)
                for slot in computed:
                    slots.append(number(stage.speller.slot(scene.facts, at, slot, loose)[0]))
        self._names = np.array(names, np.int32).reshape(-1, _SHORT + 1)
        self._labels = np.array(labels, np.int32).reshape(-1, 3 + 2 * CHOICES)
        self._tables = (
            np.array(slots, np.int32),
            np.array([0, *accumulate(map(len, spelt))], np.int64),
            np.fromiter(chain.from_iterable(spelt), np.int32),
        )

    def say(
        self,
        folds: Sequence[Realizer],
        records: Ints,
        focus: Ints,
        offsets: Longs,
        facts: Ints,
        preferences: Ints | int = 0,
    ) -> tuple[Ints, Longs, Longs]:
        """The words of some `Requests`, where each group's begin, and how many facts each says by name."""
        lengths, fold_of = np.diff(offsets), self._fold_of[records]
        # Each group gets a copy of its facts, as if it were a record, since it has its own preferences.
        starts = self._scenes.starts[records]
        rows = np.repeat(starts[:, 0], lengths) + facts
        shift = np.stack([offsets[:-1] - starts[:, 0], np.zeros_like(lengths)], axis=1)
        # The row after its own tells how large its record is.
        bounds = (np.stack([starts, self._scenes.starts[records + 1]], axis=1) + shift[:, None]).astype(
            np.int32
        )
        starts = bounds[:, 0].copy()
        scenes = self._scenes._replace(
            facts=self._scenes.facts[rows] | preferences, starts=bounds.reshape(-1, 2)
        )
        members = (np.arange(len(facts)) - np.repeat(offsets[:-1], lengths)).astype(np.int32)
        asked = np.stack([2 * np.arange(len(records)), focus], axis=1).astype(np.int32)
        places = np.zeros((len(records), 2), np.int64)
        said, size = [np.empty(0, np.int32)], 0
        waiting = np.unique(fold_of).tolist()
        while waiting:
            fold = min(waiting, key=lambda fold: folds[fold].caches.busy)
            waiting.remove(fold)
            ours, realizer = fold_of == fold, folds[fold]
            firsts = np.concatenate([[0], np.cumsum(lengths[ours])])
            with realizer.caches.borrow() as shapes:
                symbols, ends = say_groups(
                    realizer.prose, shapes, scenes, asked[ours], firsts, members[np.repeat(ours, lengths)]
                )
            places[ours, 0], places[ours, 1] = size + ends[:-1], size + ends[1:]
            said.append(symbols)
            size += len(symbols)
        return _spell(np.concatenate(said), places, starts, self._names, self._labels[rows], *self._tables)
