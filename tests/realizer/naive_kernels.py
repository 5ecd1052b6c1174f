"""Slow, obvious twins of the kernels round the chart: selection, aggregation and referring expressions."""

import math
from itertools import groupby, takewhile

import numpy as np

from plansmith.realizer.grammar import symbols as s
from plansmith.realizer.grammar.arrays import (
    CHOICES,
    DAUGHTERS,
    GUARD,
    LEFTMOST,
    MASK,
    MOTHER,
    OBJECT,
    SUBJECT,
    TESTS_A_WORD,
    TYPE,
)
from plansmith.realizer.igen import chart as c
from plansmith.realizer.igen.suitability import LINKED, NO_PRONOUN, UNDERSTOOD
from plansmith.realizer.microplanning import referring as r
from plansmith.realizer.microplanning.aggregation import CARRY_ON
from plansmith.realizer.microplanning.cache import LEAST


def whole_mask(words):
    return sum(int(word) << TESTS_A_WORD * at for at, word in enumerate(words))


def select_instances(instances, weights, units, search):
    """A unit is its tags, best first, and its mask. A first choice of tag counts twice."""

    def shared(instance):
        return sum(
            1 if choice else 2
            for tag, needed in set(zip(instance.tags, instance.masks, strict=True))
            for tags, mask in units
            for choice, own in enumerate(tags)
            if own == tag and needed & mask == needed
        )

    def likeness(at):
        instance = instances[at]
        planned = instance.tags == tuple(tags[0] for tags, _ in units) and shared(instance) >= 2 * len(units)
        return shared(instance) / math.sqrt(len(instance.tags)) + 2 * len(units) * (
            search.ordered and planned
        )

    usable = [at for at, one in enumerate(instances) if weights[at] and (shared(one) or not search.nearest)]
    return sorted(usable, key=likeness, reverse=True)[: search.nearest or None]


def select_rules(grammar, units, ordered):
    """The rules whose every tag some unit has and passes the tests of; if `ordered`, from left to right."""

    def fits(daughters, start):
        if not daughters:
            return True
        (tag, needed), rest = daughters[0], daughters[1:]
        return any(
            tag in tags and needed & mask == needed and fits(rest, at + 1 if ordered else 0)
            for at, (tags, mask) in enumerate(units)
            if at >= start
        )

    chosen = []
    for rule in np.flatnonzero(grammar.weights).tolist():
        rows = grammar.daughters[grammar.rules[rule, DAUGHTERS] : grammar.rules[rule + 1, DAUGHTERS]]
        own = [
            (grammar.categories[row[MOTHER], LEFTMOST], whole_mask(grammar.needs[row[GUARD]])) for row in rows
        ]
        chosen += [rule] * fits([pair for pair in own if pair[0] >= 0], 0)
    return chosen


def _role(symbol):
    return s.unpack(symbol)[0] if symbol < 0 else None


def _spell_lists(sentence, entities, facts, units):
    """A sentence in the record's own entities and facts, with each list's words repeated for its items."""

    def own(symbol, unit, item):
        role, index, slot = s.unpack(symbol)
        if symbol >= 0 or role == s.RULE:
            return symbol
        if role in (s.MENTION, s.VALUE):
            return s.pack(role, entities[index] if entities[index] >= 0 else facts[unit[item]][OBJECT], slot)
        return s.pack(role, units[index][item], slot + CHOICES * (len(units[index]) > 1 and role != s.SLOT))

    def is_item(symbol):
        role, index, _ = s.unpack(symbol)
        if _role(symbol) in (s.MENTION, s.VALUE):
            return entities[index] < 0
        return _role(symbol) == s.SLOT and len(units[index]) > 1

    spelt, start = [], 0
    for end in [at + 1 for at, symbol in enumerate(sentence) if _role(symbol) == s.TAG]:
        part, unit, start = sentence[start:end], units[s.unpack(sentence[end - 1])[1]], end
        spelt += [own(symbol, unit, 0) for symbol in part]
        opened = [at for at, symbol in enumerate(part) if _role(symbol) == s.OPEN]
        for item in range(1, len(unit)):
            first = opened[-1] if opened else list(map(is_item, part)).index(True)
            spelt.append(s.CONJUNCTION if item + 1 == len(unit) else s.COMMA)
            spelt += [own(symbol, unit, item) for symbol in part[first:]]
    return spelt + [own(symbol, None, 0) for symbol in sentence[start:]]


def write_sentence(classes, sentence, entities, facts, known, units, focus):
    """`units` has the facts of each unit."""
    ahead, out, subject = _spell_lists(sentence, entities, facts, units), [], None

    def word_is(symbols, kind):
        return any(symbol >= 0 and classes[symbol] & kind for symbol in symbols)

    while ahead:
        symbol = ahead.pop(0)
        if _role(symbol) in (s.MENTION, s.VALUE):
            _, entity, slot = s.unpack(symbol)
            is_topic = not out or entity == 0
            given = entity == subject or (subject is None and is_topic and entity == focus)
            given = given or known[entity] & r.NAMELESS
            owns = ahead[:1] == [s.GENITIVE]
            names = [
                s.unpack(one)[1] for one in out if _role(one) in (s.VALUE, s.BARE, s.PRONOUN, s.POSSESSIVE)
            ]
            given = given or (owns and subject is None and names[:1] == [entity] == entities[:1])
            acts = word_is(ahead[:1], r.VERB) and not word_is(out[-1:], r.BINDING)
            opens_clause = not out or out[-1] == s.CONJUNCTION or acts
            worded = any(word > s.CONJUNCTION for word in ahead[:1]) and _role(symbol) == s.MENTION
            opens_clause = opens_clause or (out[-1] == s.COMMA and worded)
            subject = entity if is_topic else subject
            if given and owns and known[entity] & r.HAS_POSSESSIVE:
                role, ahead = s.POSSESSIVE, ahead[1:]
            elif given and opens_clause and not owns and known[entity] & r.HAS_PRONOUN:
                role = s.PRONOUN
            else:
                role = s.BARE if word_is(out[-1:], r.DETERMINER) else s.VALUE
            symbol = s.pack(role, entity, slot)
        out.append(symbol)
    return out


def _units(facts, group):
    """The facts of each unit, and its row."""
    width = len(facts[0]) // 2

    def list_of(number):
        row = facts[number]
        return (row[width + r.KIND], row[SUBJECT]) if row[width] >= 0 else number

    units = [list(run) for _, run in groupby([one for one in group if facts[one][0] >= 0], list_of)]
    rows = []
    for at, unit in enumerate(units):
        row = facts[unit[0]]
        masks = np.bitwise_and.reduce([facts[one][width + MASK :] for one in unit]).tolist()
        rows.append([*row[width:][:CHOICES], row[SUBJECT], -2 - at, *masks] if unit[1:] else row[:width])
    return units, rows


def _best_sentence(prose, rows, known, focus, floor, several, begun=False):
    """Its score, symbols, entities and nearest instance; a score of 0 if there is none."""
    entities = list(dict.fromkeys(entity for row in rows for entity in row[SUBJECT:MASK]))
    shape = [[*row[:SUBJECT], *map(entities.index, row[SUBJECT:MASK]), *row[MASK:]] for row in rows]
    commas = sum(1 << at for at, entity in enumerate(entities) if entity < 0 or known[entity] & r.HAS_COMMA)
    unnamed = [at for at, one in enumerate(entities) if one == 0 or (one > 0 and known[one] & r.PROPER)]
    commas += sum(
        1 << NO_PRONOUN + at for at in unnamed if not known[entities[at]] & (r.HAS_PRONOUN | r.NAMELESS)
    )
    commas += bool(several and known[rows[0][SUBJECT]] & r.PROPER) << LINKED
    commas += bool(begun and entities[0] == 0 != focus) << UNDERSTOOD
    focus = entities.index(focus) if focus in entities else -1
    chart = c.fill_chart(prose.grammar, prose.base, np.int32(shape), focus, commas, floor, prose.search)
    if not chart.counts[c.FOUND]:
        return 0, [], entities, 0
    edge, nearest = chart.candidates[0].tolist()
    sentence = chart.symbols[chart.edges[edge, c.START] : chart.edges[edge, c.END]].tolist()
    return max(chart.ranking[0, 0], LEAST) * prose.parting, sentence, entities, nearest


def part_conjuncts(classes, known, sentence):
    def is_verb(symbol):
        return symbol >= 0 and classes[symbol] & r.VERB

    def conjunct(symbols):
        return list(takewhile(lambda symbol: symbol not in (s.COMMA, s.CONJUNCTION), symbols))

    out, joint = [], None
    for at, symbol in enumerate(sentence):
        if symbol == s.CONJUNCTION and out[-1] != s.COMMA:
            after, before = conjunct(sentence[at + 1 :]), conjunct(out[::-1])[::-1]
            pronoun = _role(after[0]) in (s.PRONOUN, s.POSSESSIVE)
            chained = joint == len(out) - len(before) - 1
            if chained and any(map(is_verb, before)):
                parted = any(map(is_verb, after))
                if parted and bool(is_verb(before[0])) == bool(is_verb(after[0])):
                    out[joint], parted = s.COMMA, False
            else:
                parted = chained and (pronoun or is_verb(after[0]))
                bound = chained and before[0] == after[0] >= 0 and classes[after[0]] & r.BINDING
                if bound and not any(map(is_verb, after)):
                    out[joint] = s.COMMA
            out += [s.COMMA] * bool(parted or (pronoun and known[s.unpack(after[0])[1]] & r.PROPER))
            joint = len(out) if out[-1] != s.COMMA else None
        out.append(symbol)
    return out


def _say_group(prose, facts, known, group, focus, begun):
    several = len(facts) > 1
    units, rows = _units(facts, group)
    types = [prose.grammar.categories[row[0], TYPE] for row in rows]
    apart = {tuple(pair) for pair in np.argwhere(prose.apart).tolist()}
    joints = {at for at in range(1, len(rows)) if (types[at - 1], types[at]) in apart}
    alone = [max(_best_sentence(prose, [row], known, -1, 0.0, several)[0], LEAST) for row in rows]
    # For each number of units, the best way to say them: its score, its sentences and the focus after it.
    ways = [(1.0, [], focus)]
    for end in range(1, len(rows) + 1):
        choices = []
        for start in reversed(range(max(0, end - prose.longest, *[at for at in joints if at < end]), end)):
            (so_far, before, focus), parted = ways[start], math.prod(reversed(alone[start:end]))
            floor = parted / prose.parting if end - start > 1 else 0.0
            score, sentence, entities, nearest = _best_sentence(
                prose, rows[start:end], known, focus, floor, several, begun or start
            )
            if score:
                for row in rows[start:end] if end - start > 1 else ():
                    long = (
                        row[OBJECT] >= 0 and known[row[OBJECT]] & r.IS_LONG and known[row[OBJECT]] & r.PROPER
                    )
                    score *= 0.005 if long else 1
                said = write_sentence(
                    prose.classes, sentence, entities, facts, known, units[start:end], focus
                )
                opener = entities[s.unpack(sentence[0])[1]] if _role(sentence[0]) == s.MENTION else None
                has_pronoun = opener is not None and known[opener] & r.HAS_PRONOUN
                after = 0 if entities[0] == 0 else opener if has_pronoun else -1
                verbs = sum(symbol >= 0 and bool(prose.classes[symbol] & r.VERB) for symbol in sentence)
                if after > 0 and known[after] & r.PROPER:
                    owner = after != focus and sentence[1] == s.GENITIVE and known[after] & r.HAS_NOUN
                    after = -1 if owner or (rows[end - 1][SUBJECT] != after and verbs > 1) else after
                choices.append((so_far * (score / parted), [*before, (start, said, nearest)], after))
        ways.append(max(choices, key=lambda choice: choice[0]))
    out, joined, opening = [], False, 0
    for start, said, nearest in ways[-1][1]:
        joined = start in joints and not joined and not known[rows[start][SUBJECT]] & r.PROPER
        out, opening = ([*out[:-1], s.COMMA, s.CONJUNCTION], opening) if joined else (out, len(out))
        out[opening:] = [*part_conjuncts(prose.classes, known, out[opening:] + said), s.pack(s.STOP, nearest)]
    return out, ways[-1][2]


def say_groups(prose, scenes, requests, groups):
    """The symbols of each group, with a new chart for every sentence that is tried."""
    said, focus, begun = [], -1, False
    for (record, asked), group in zip(requests, groups, strict=True):
        first_fact, first_entity = scenes.starts[record]
        facts = scenes.facts[first_fact : scenes.starts[record + 1, 0]].tolist()
        known = scenes.known[first_entity:].tolist()
        focus, begun = (focus, begun) if asked == CARRY_ON else (asked, asked >= 0)
        if known[0] & r.NAMELESS:
            focus = 0
        elif focus > 0 and not known[focus] & r.HAS_PRONOUN:
            focus = -1
        symbols, focus = _say_group(prose, facts, known, group, focus, begun)
        said.append(symbols)
        begun = begun or bool(symbols)
    return said
