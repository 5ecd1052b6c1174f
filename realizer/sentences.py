"""From a group of messages to sentences: lists, where to break, and where a pronoun is safe.

A sentence is realized by its shape (its tags, its links and what is in focus), which is cached.
"""

from typing import NamedTuple

import numpy as np

from plansmith.corpus.compiled import kernel
from plansmith.realizer.chart import END, FOUND, START, fill_chart
from plansmith.realizer.ranker import MAX_SYMBOLS
from plansmith.realizer.symbols import (
    BARE,
    COMMA,
    CONJUNCTION,
    GENITIVE,
    MENTION,
    OPEN,
    POSSESSIVE,
    PRONOUN,
    STOP,
    TAG,
    VALUE,
    packed,
    unpacked,
)
from plansmith.realizer.tables import (
    CHOICES,
    OBJECT,
    SUBJECT,
    Floats,
    Grammar,
    Instances,
    Ints,
    Longs,
    Search,
)

# A message's row starts like a unit's. Then come the tags for a list of its like, and its type.
LIST_TAGS = OBJECT + 1
KIND = LIST_TAGS + CHOICES
# What is known of an entity.
HAS_PRONOUN, HAS_POSSESSIVE, NAMELESS = 1, 2, 4

# What is known of a word: a name after it has no article of its own; a name after it is no subject.
DETERMINER, BINDING, VERB = 1, 2, 4

CARRY_ON = -2
"""In place of a focus: whatever the group before left in focus."""

_SLOTS = 1 << 17


class Prose(NamedTuple):
    """All that the kernels need of a realizer."""

    grammar: Grammar
    base: Instances
    search: Search
    classes: Ints
    """For each word, DETERMINER, BINDING and VERB."""
    longest: int
    """The most units in a sentence."""
    parting: float
    """What a break inside a group costs: one sentence must be this much worse than two to lose."""


class Scenes(NamedTuple):
    """Records as the kernels see them."""

    messages: Ints
    known: Ints
    """For each entity, HAS_PRONOUN, HAS_POSSESSIVE and NAMELESS."""
    starts: Ints
    """Each record's first message and first entity."""


class Shapes(NamedTuple):
    """The best sentence for each shape met so far, in an open hash table that empties when full."""

    keys: Longs
    scores: Floats
    places: Ints
    """Where the sentence's symbols start and end, and its nearest instance."""
    symbols: Ints
    used: Longs


def new_shapes() -> Shapes:
    """An empty cache. It serves one realizer, and one thread at a time."""
    return Shapes(
        np.zeros(_SLOTS, np.int64),
        np.zeros(_SLOTS, np.float64),
        np.zeros((_SLOTS, 3), np.int32),
        np.zeros(_SLOTS * 12, np.int32),
        np.zeros(2, np.int64),
    )


@kernel
def _number(entities: Ints, entity: int) -> int:
    """An entity's number in the shape. The last place of `entities` counts those numbered so far."""
    for number in range(entities[-1]):
        if entities[number] == entity:
            return number
    entities[entities[-1]] = entity
    entities[-1] += 1
    return int(entities[-1] - 1)


@kernel
def _best(
    prose: Prose, shapes: Shapes, units: Ints, focus: int, floor: float, shape: Ints, entities: Ints
) -> int:
    """The cache slot of the best sentence for these units. `entities` gets those of its shape."""
    entities[-1] = 0
    key = 0
    for unit in range(len(units)):
        for column in range(OBJECT + 1):
            value = units[unit, column] if column < CHOICES else _number(entities, units[unit, column])
            shape[unit, column] = value
            key = (key + value + 2) * 0x2545F4914F6CDD1D
            key ^= (key >> 32) & 0xFFFFFFFF
    in_focus = -1
    for number in range(entities[-1]):
        if entities[number] == focus:
            in_focus = number
    key = (key + in_focus + 2) * 0x2545F4914F6CDD1D | 1

    slot = (key >> 40) & (_SLOTS - 1)
    while shapes.keys[slot] and shapes.keys[slot] != key:
        slot = (slot + 1) & (_SLOTS - 1)
    if shapes.keys[slot]:
        return slot
    if 3 * shapes.used[0] > 2 * _SLOTS or shapes.used[1] + MAX_SYMBOLS > len(shapes.symbols):
        for other in range(_SLOTS):
            shapes.keys[other] = 0
        shapes.used[0] = shapes.used[1] = 0
        slot = (key >> 40) & (_SLOTS - 1)

    chart = fill_chart(prose.grammar, prose.base, shape[: len(units)], in_focus, floor, prose.search)
    shapes.keys[slot], shapes.scores[slot], shapes.places[slot, 0] = key, -1.0, shapes.used[1]
    shapes.used[0] += 1
    if chart.counts[FOUND]:
        edge = chart.candidates[0, 0]
        for at in range(chart.edges[edge, START], chart.edges[edge, END]):
            shapes.symbols[shapes.used[1]] = chart.symbols[at]
            shapes.used[1] += 1
        shapes.scores[slot], shapes.places[slot, 2] = chart.ranking[0, 0], chart.candidates[0, 1]
    shapes.places[slot, 1] = shapes.used[1]
    return slot


@kernel
def _gather(messages: Ints, group: Ints, units: Ints, firsts: Ints) -> int:
    """Make one unit of each message, or of each run that forms a list; return how many."""
    count = at = 0
    while at < len(group):
        row = messages[group[at]]
        end = at + 1
        while end < len(group) and row[LIST_TAGS] >= 0:
            other = messages[group[end]]
            if other[KIND] != row[KIND] or other[SUBJECT] != row[SUBJECT] or other[LIST_TAGS] < 0:
                break
            end += 1
        for choice in range(CHOICES):
            units[count, choice] = row[choice if end == at + 1 else LIST_TAGS + choice]
        # A list is an entity of its own, so that nothing is attached to its last item alone.
        units[count, SUBJECT], units[count, OBJECT] = (
            row[SUBJECT],
            row[OBJECT] if end == at + 1 else -2 - count,
        )
        firsts[count] = at
        count += 1
        at = end
    firsts[count] = at
    return count


@kernel
def _next_focus(sentence: Ints, entities: Ints, known: Ints) -> int:
    """The entity that a pronoun would stand for after this sentence, or -1."""
    if entities[0] == 0:
        return 0
    role, index, _ = unpacked(sentence[0])
    if sentence[0] < 0 and role == MENTION and known[entities[index]] & HAS_PRONOUN:
        return int(entities[index])
    return -1


@kernel
def write_sentence(
    classes: Ints,
    sentence: Ints,
    entities: Ints,
    messages: Ints,
    known: Ints,
    group: Ints,
    firsts: Ints,
    focus: int,
    out: Ints,
    size: int,
) -> int:
    """Append a sentence to `out` in the record's own entities and messages; return the new size.

    The slot of a tag or a label counts on past CHOICES where it stands for a list.
    """
    opening, subject, core, item, at = size, -1, 0, 0, 0
    while at < len(sentence):
        symbol = sentence[at]
        at += 1
        if symbol < 0:
            role, index, slot = unpacked(symbol)
            if role in (MENTION, VALUE):
                entity = entities[index]
                if entity < 0:
                    ahead = at
                    while sentence[ahead] >= 0 or unpacked(sentence[ahead])[0] != TAG:
                        ahead += 1
                    entity = messages[group[firsts[unpacked(sentence[ahead])[1]] + item], OBJECT]
                    core = core or at
                owner = at < len(sentence) and sentence[at] == GENITIVE
                given = (
                    entity == (subject if subject >= 0 else focus if size == opening or entity == 0 else -1)
                    or known[entity] & NAMELESS != 0
                )
                before = classes[out[size - 1]] if size > opening and out[size - 1] >= 0 else 0
                verb = at < len(sentence) and sentence[at] >= 0 and classes[sentence[at]] & VERB != 0
                joined = size == opening or out[size - 1] == CONJUNCTION or (verb and not before & BINDING)
                if size == opening or entity == 0:
                    subject = entity
                if given and owner and known[entity] & HAS_POSSESSIVE:
                    role = POSSESSIVE
                    at += 1
                elif given and joined and not owner and known[entity] & HAS_PRONOUN:
                    role = PRONOUN
                elif before & DETERMINER:
                    role = BARE
                else:
                    role = VALUE
                symbol = packed(role, entity + 0, slot)
            else:
                many = firsts[index + 1] - firsts[index]
                symbol = packed(role, group[firsts[index] + item] + 0, slot + CHOICES * (many > 1))
                if role == OPEN:
                    core = at
                elif role == TAG and item + 1 < many:
                    item += 1
                    out[size] = symbol
                    size += 1
                    symbol = CONJUNCTION if item + 1 == many else COMMA
                    at = core - 1
                elif role == TAG:
                    item = core = 0
        out[size] = symbol
        size += 1
    return size


@kernel
def _say_group(
    prose: Prose, shapes: Shapes, messages: Ints, known: Ints, group: Ints, focus: int, out: Ints
) -> tuple[int, int]:
    """Write a group to `out` in the sentences that score best together, keeping its order.

    `out` needs room for MAX_SYMBOLS a message. Returns how much of it is used, and the new focus.
    """
    units = np.empty((len(group) + prose.longest, OBJECT + 1), np.int32)
    shape = units[len(group) :]
    marks = np.empty((4, max(len(group) + 1, 2 * prose.longest + 1)), np.int32)
    firsts, links, foci, entities = marks[0], marks[1], marks[2], marks[3]
    count = _gather(messages, group, units, firsts)
    if known[0] & NAMELESS:
        focus = 0
    elif focus > 0 and not known[focus] & HAS_PRONOUN:
        focus = -1

    # Row 0: what each unit scores alone. Row 1: the best way to each place, relative to those.
    scores = np.zeros((2, count + 1), np.float64)
    scores[1, 0], foci[0] = 1.0, focus
    for end in range(1, count + 1):
        alone = _best(prose, shapes, units[end - 1 : end], np.int64(-1), 0.0, shape, entities)
        scores[0, end - 1] = max(shapes.scores[alone], 1e-30) * prose.parting
        scores[1, end] = -1.0
        apart = 1.0
        for start in range(end - 1, max(end - prose.longest, 0) - 1, -1):
            apart *= scores[0, start]
            floor = apart / prose.parting if start < end - 1 else 0.0
            slot = _best(prose, shapes, units[start:end], foci[start] + 0, floor, shape, entities)
            score = scores[1, start] * max(shapes.scores[slot], 1e-30) * prose.parting / apart
            if shapes.scores[slot] >= 0 and score > scores[1, end]:
                sentence = shapes.symbols[shapes.places[slot, 0] : shapes.places[slot, 1]]
                scores[1, end], links[end], foci[end] = score, start, _next_focus(sentence, entities, known)

    # Turn the links round, so that each start leads to its end.
    end, start = count, links[count]
    while end:
        earlier = links[start]
        links[start] = end
        end, start = start, earlier
    size = start = 0
    while start < count:
        end, floor = links[start], 1.0
        for unit in range(end - 1, start - 1, -1):
            floor *= scores[0, unit]
        floor = floor / prose.parting if start < end - 1 else 0.0
        focus = foci[start] + 0
        slot = _best(prose, shapes, units[start:end], focus, floor, shape, entities)
        sentence = shapes.symbols[shapes.places[slot, 0] : shapes.places[slot, 1]]
        size = write_sentence(
            prose.classes, sentence, entities, messages, known, group, firsts[start:], focus, out, size
        )
        out[size] = packed(np.int64(STOP), shapes.places[slot, 2] + 0, np.int64(0))
        size += 1
        start = end
    return size, foci[count] + 0


@kernel
def say_groups(
    prose: Prose, shapes: Shapes, scenes: Scenes, requests: Ints, offsets: Longs, members: Ints
) -> tuple[Ints, Longs]:
    """The symbols of many groups, and where each group's begin.

    A request is a record and the entity in focus, which may be CARRY_ON. Its group is
    `members[offsets[g]:offsets[g + 1]]`.
    """
    out = np.empty(16 * len(members) + MAX_SYMBOLS, np.int32)
    ends = np.zeros(len(requests) + 1, np.int64)
    focus = -1
    for request in range(len(requests)):
        record, size = requests[request, 0], ends[request]
        group = members[offsets[request] : offsets[request + 1]]
        if size + MAX_SYMBOLS * len(group) > len(out):
            larger = np.empty(2 * size + MAX_SYMBOLS * len(group), np.int32)
            for at in range(size):
                larger[at] = out[at]
            out = larger
        if requests[request, 1] != CARRY_ON:
            focus = requests[request, 1] + 0
        used = 0
        if len(group):
            messages, known = (
                scenes.messages[scenes.starts[record, 0] :],
                scenes.known[scenes.starts[record, 1] :],
            )
            used, focus = _say_group(prose, shapes, messages, known, group, focus + 0, out[size:])
        ends[request + 1] = size + used
    return out[: ends[-1]], ends
