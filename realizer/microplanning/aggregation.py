"""Divide a group of facts into sentences."""

from typing import NamedTuple

import numpy as np

from plansmith.corpus.compiled import kernel, subroutine
from plansmith.corpus.errors import PlansmithError
from plansmith.realizer.grammar.arrays import (
    MASK,
    OBJECT,
    SUBJECT,
    TYPE,
    ChartSearch,
    Flags,
    Grammar,
    Instances,
    Ints,
    Longs,
)
from plansmith.realizer.grammar.symbols import (
    COMMA,
    CONJUNCTION,
    GENITIVE,
    STOP,
    pack,
)
from plansmith.realizer.igen.chart import fill_chart
from plansmith.realizer.igen.ranker import MAX_SYMBOLS
from plansmith.realizer.igen.suitability import LINKED, NO_PRONOUN, UNDERSTOOD
from plansmith.realizer.microplanning.cache import LEAST, Shapes, look_up, remember, shape_of_units
from plansmith.realizer.microplanning.referring import (
    HAS_NOUN,
    HAS_PRONOUN,
    IS_LONG,
    KIND,
    NAMELESS,
    PROPER,
    VERB,
    Scenes,
    next_focus,
    write_sentence,
)
from plansmith.realizer.microplanning.revision import (
    elide_repeats,
    opens_alike,
    part_conjuncts,
    set_off_relatives,
)

CARRY_ON = -2
"""In place of a focus: whatever the group before left in focus."""
_NO_SENTENCE = (
    "no wording makes a sentence for one of the facts. If you have edited phrasebook.yaml, put back the "
    "wordings that say any type by its name, such as those under (noun)"
)

_LOADED = 0.005
"""What it costs that a fact with a long list or address for its value shares a sentence."""
_MIX = 0x2545F4914F6CDD1D >> 3

# Columns of a sentence that is being considered. After its symbols come its entities.
_START, _END, _FOCUS, _LENGTH, _NEAREST, _JOINT, _SENTENCE = range(7)


class Prose(NamedTuple):
    """All that the kernels need of a realizer."""

    grammar: Grammar
    base: Instances
    search: ChartSearch
    classes: Ints
    """For each word, DETERMINER, BINDING and so on."""
    longest: int
    """The most units in a sentence."""
    parting: float
    """What a break inside a group costs: one sentence must be this much worse than two to lose."""
    apart: Flags
    """For two types, whether writers keep them apart. Where a plan joins them, "and" joins whole clauses."""


@subroutine
def _gather(facts: Ints, group: Ints, units: Ints, firsts: Ints) -> int:
    """Make one unit of each fact, or of each run that forms a list; return how many."""
    width = units.shape[1]
    count = at = 0
    while at < len(group):
        row = facts[group[at]]
        end = at + 1
        while end < len(group) and row[width] >= 0:
            other = facts[group[end]]
            if other[width + KIND] != row[width + KIND] or other[SUBJECT] != row[SUBJECT] or other[width] < 0:
                break
            end += 1
        for column in range(width):
            units[count, column] = row[column + width * (end > at + 1)]
        # A wording for a list must be true of all its items.
        for item in range(at + 1, end):
            for column in range(MASK, width):
                units[count, column] &= facts[group[item], width + column]
        # A list is an entity of its own, so that nothing is attached to its last item alone.
        units[count, SUBJECT] = row[SUBJECT]
        units[count, OBJECT] = row[OBJECT] if end == at + 1 else -2 - count
        firsts[count] = at
        count += 1
        at = end
    firsts[count] = at
    return count


@subroutine
def _keep(shapes: Shapes, number: int, entities: Ints, known: Ints, start: int, end: int, last: Ints) -> None:
    """Copy a sentence out of the cache, which may be emptied before the group is done."""
    sentence, row = shapes.symbols[shapes.places[number, 0] : shapes.places[number, 1]], last[end]
    row[_START], row[_FOCUS] = start, next_focus(sentence, entities, known, last[start, _FOCUS])
    row[_LENGTH], row[_NEAREST] = len(sentence), shapes.places[number, 2]
    for at in range(len(sentence)):
        row[_SENTENCE + at] = sentence[at]
    for at in range(entities[-1]):
        row[_SENTENCE + len(sentence) + at] = entities[at]


@subroutine
def _strays(classes: Ints, row: Ints, known: Ints, subject: int, before: int) -> bool:
    """Whether "it" could be another after this sentence: "X is in Y, which is old", or "X's seat is Y"."""
    focus, verbs = row[_FOCUS], 0
    if focus <= 0 or not known[focus] & PROPER:
        return False
    for symbol in row[_SENTENCE:][: row[_LENGTH]]:
        verbs += symbol >= 0 and classes[symbol] & VERB != 0
    # That doubt is slight, and not worth the whole name again.
    owner = focus != before and row[_SENTENCE + 1] == GENITIVE and known[focus] & HAS_NOUN != 0
    return bool(owner or (verbs > 1 and focus != subject))


@subroutine
def _write_group(
    classes: Ints, last: Ints, facts: Ints, known: Ints, group: Ints, firsts: Ints, out: Ints, size: int
) -> int:
    """Append the best way through a group to `out`; return the new size."""
    end = len(last) - 1
    while end:
        last[last[end, _START], _END] = end
        end = last[end, _START]
    joined, opening = False, size
    while end < len(last) - 1:
        start, end = end, last[end, _END]
        # Triples are grouped by chance, so a comma would tie together what has nothing in common.
        linked = known[facts[group[firsts[start]], SUBJECT]] & PROPER != 0
        was_joined, joined = joined, last[start, _JOINT] != 0 and not (joined or linked)
        sentence, entities = (
            last[end, _SENTENCE:][: last[end, _LENGTH]],
            last[end, _SENTENCE:][last[end, _LENGTH] :],
        )
        if start and not was_joined and opens_alike(classes, out[opening:size], sentence):
            out[size - 1], joined = CONJUNCTION, True
        elif joined:
            out[size - 1], out[size] = COMMA, CONJUNCTION
            size += 1
        focus = last[start, _FOCUS]
        opening = opening if joined else size
        size = write_sentence(
            classes, sentence, entities, facts, known, group, firsts[start:], focus, out, size
        )
        size = set_off_relatives(classes, known, out, opening, size)
        size = elide_repeats(classes, out, opening, size)
        size = part_conjuncts(classes, known, out, opening, size)
        out[size] = pack(STOP, last[end, _NEAREST], 0)
        size += 1
    return size


@kernel
def say_groups(
    prose: Prose, shapes: Shapes, scenes: Scenes, requests: Ints, offsets: Longs, members: Ints
) -> tuple[Ints, Longs]:
    """Say each group, in its order, in the sentences that score best together.

    A request is a record and the entity in focus, which may be CARRY_ON. Its group is
    `members[offsets[g]:offsets[g + 1]]`. Returns the symbols, and where each group's begin.
    """
    most = 0
    for request in range(len(requests)):
        most = max(most, offsets[request + 1] - offsets[request])
    width = scenes.facts.shape[1] // 2
    units, firsts = np.empty((most, width), np.int32), np.empty(most + 1, np.int32)
    worded = np.empty(most, np.int32)
    shape, entities = (
        np.empty((prose.longest, width), np.int32),
        np.empty(2 * prose.longest + 1, np.int32),
    )
    # The best way to say the units before each place: its last sentence, and its score against `alone`.
    last = np.empty((most + 1, _SENTENCE + MAX_SYMBOLS + len(entities)), np.int32)
    scores, alone = np.empty(most + 1, np.float64), np.empty(most, np.float64)
    out, ends = np.empty(16 * len(members) + MAX_SYMBOLS, np.int32), np.zeros(len(requests) + 1, np.int64)
    focus, begun = -1, False
    for request in range(len(requests)):
        record, count = requests[request, 0], 0
        facts, known = (
            scenes.facts[scenes.starts[record, 0] :],
            scenes.known[scenes.starts[record, 1] :],
        )
        several = scenes.starts[record + 1, 0] > scenes.starts[record, 0] + 1
        for member in members[offsets[request] : offsets[request + 1]]:
            worded[count] = member
            count += facts[member, 0] >= 0
        group = worded[:count]
        count = _gather(facts, group, units, firsts)
        if requests[request, 1] != CARRY_ON:
            focus, begun = requests[request, 1], requests[request, 1] >= 0
        if known[0] & NAMELESS:
            focus = 0
        elif focus > 0 and not known[focus] & HAS_PRONOUN:
            focus = -1
        scores[0], last[0, _FOCUS] = 1.0, focus
        joint, kind = 0, -1
        for end in range(1, count + 1):
            before, kind = kind, prose.grammar.categories[units[end - 1, 0], TYPE]
            last[end - 1, _JOINT] = (
                0 <= before < len(prose.apart) and 0 <= kind < len(prose.apart) and prose.apart[before, kind]
            )
            joint = end - 1 if last[end - 1, _JOINT] else joint
            scores[end], apart = -1.0, 1.0
            # The first round scores the last unit alone and out of context. That gives a longer
            # sentence a score to beat which depends on its shape only, as the cache requires.
            for length in range(min(end - joint, prose.longest) + 1):
                start = end - max(length, 1)
                apart *= alone[start] if length else 1.0
                key, in_focus, commas = shape_of_units(
                    units[start:end], last[start, _FOCUS] if length else -1, known, shape, entities
                )
                for at in range(entities[-1]):
                    named = entities[at] == 0 or (entities[at] > 0 and known[entities[at]] & PROPER != 0)
                    if named and not known[entities[at]] & (HAS_PRONOUN | NAMELESS):
                        commas |= 1 << at + NO_PRONOUN
                if several and known[units[start, SUBJECT]] & PROPER:
                    commas |= 1 << LINKED
                if length and (begun or start) and entities[0] == 0 and in_focus != 0:
                    commas |= 1 << UNDERSTOOD
                key += (commas >> UNDERSTOOD) * _MIX
                number, new = look_up(shapes, key)
                if new:
                    floor = apart / prose.parting if length > 1 else 0.0
                    chart = fill_chart(
                        prose.grammar, prose.base, shape[: end - start], in_focus, commas, floor, prose.search
                    )
                    remember(shapes, number, chart)
                score = shapes.scores[number] * prose.parting
                if not length:
                    alone[start] = max(score, LEAST)
                    continue
                for unit in range(start, end if length > 1 else start):
                    thing = units[unit, OBJECT]
                    score *= _LOADED if thing >= 0 and known[thing] & IS_LONG and known[thing] & PROPER else 1
                if score > 0 and scores[start] * (score / apart) > scores[end]:
                    scores[end] = scores[start] * (score / apart)
                    _keep(shapes, number, entities, known, start, end, last)
                    if _strays(prose.classes, last[end], known, units[end - 1, SUBJECT], last[start, _FOCUS]):
                        last[end, _FOCUS] = -1
            if scores[end] < 0:
                raise PlansmithError(_NO_SENTENCE)

        size = ends[request]
        if size + MAX_SYMBOLS * len(group) > len(out):
            larger = np.empty(2 * size + MAX_SYMBOLS * len(group), np.int32)
            for at in range(size):
                larger[at] = out[at]
            out = larger
        focus, begun = last[count, _FOCUS], begun or count > 0
        ends[request + 1] = _write_group(
            prose.classes, last[: count + 1], facts, known, group, firsts, out, size
        )
    return out[: ends[-1]], ends
