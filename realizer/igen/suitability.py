"""How well a sentence suits its place in a text and the names that will fill it."""

from plansmith.corpus.compiled import subroutine
from plansmith.realizer.grammar.arrays import OBJECT, SUBJECT, Ints
from plansmith.realizer.grammar.symbols import COMMA, CONJUNCTION, GENITIVE, MENTION, RULE, TAG, VALUE, unpack

_REPEATED, _RENAMED = 0.4, 0.65
"""What it costs to name an entity again where no pronoun can stand for it, and where one perhaps can."""
NO_PRONOUN = 32
"""Where the bits of `commas` begin that are for the entities which no pronoun can stand for."""
LINKED, UNDERSTOOD = NO_PRONOUN - 1, NO_PRONOUN - 2
"""The bits of `commas` for a sentence that is one part of a text about linked entities, and for one about
the topic of a text that has begun."""
_UNNAMED = 0.3
"""What it costs to leave the topic understood after a sentence about something else."""
_BACKWARDS, _CURT, _ECHO, _BURIED = 0.3, 0.4, 0.3, 0.3
"""What it costs there for each fact, to open with a value; to spend a sentence on one fact; to use
three words twice, or to open two predicates alike; and to go on from "Holt, Nebraska" with no mark."""
_CLUMSY = 0.02
"""What it costs to make an owner of "Holt, Nebraska", and to open two clauses alike: ", which"."""
_LAST_RESORT = 1e-12
"""One unit must get a sentence, even if its only wording is a user's that does not name its subject."""


@subroutine
def _flow(units: Ints, symbols: Ints, commas: int) -> float:
    """At most 1: how well a sentence reads among others about linked entities."""
    factor, last, met = _CURT if len(units) == 1 else 1.0, -1, False
    for at, symbol in enumerate(symbols):
        if symbol < 0:
            role, index, _ = unpack(symbol)
            if role in (MENTION, VALUE):
                factor *= _BACKWARDS ** len(units) if index == units[0, OBJECT] and not met else 1.0
                last, met = index if met else -1, True
            continue
        factor *= _BURIED if symbol > CONJUNCTION and last >= 0 and commas >> last & 1 else 1.0
        factor *= _ECHO if at > 2 and symbols[at - 1] == COMMA and symbol == symbols[1] else 1.0
        last = -1
        for before in range(2, at - 2):
            same = True
            for back in range(3):
                same &= symbols[at - back] == symbols[before - back] > CONJUNCTION
            factor *= _ECHO if same else 1.0
    return factor


@subroutine
def suitability(units: Ints, symbols: Ints, focus: int, commas: int) -> float:
    """At most 1. It is 0 if a sentence leaves open whom a message is about, or where a name ends.

    `commas` has a bit for each entity that is written with commas: "Abilene, Texas, Texas" is no sentence.
    """
    known = 1 << focus if focus >= 0 else 0
    needed, met, factor, opening = 0, 0, 1.0, True
    linked = commas >> LINKED & 1
    factor *= _flow(units, symbols, commas) if linked else 1.0
    beside, unclear = 0, _LAST_RESORT if len(units) == 1 else 0.0
    previous = after_comma = -1
    for symbol in symbols:
        if symbol >= 0:
            if (symbol == GENITIVE and beside & commas) or (previous == COMMA and symbol == after_comma):
                factor *= _CLUMSY
            after_comma = symbol if previous == COMMA else after_comma
            beside = beside if symbol == COMMA else 0
        else:
            role, index, _ = unpack(symbol)
            if role == TAG:
                needed |= 1 << units[index, SUBJECT]
            elif role in (MENTION, VALUE):
                if beside and previous == COMMA and beside != 1 << index and (beside | 1 << index) & commas:
                    factor *= unclear
                if known >> index & 1 and not (opening and index == focus):
                    named = index < NO_PRONOUN - 1 and (commas >> NO_PRONOUN & met) >> index & 1
                    named = named or (linked and met >> index & 1 and not opening)
                    factor *= _CLUMSY if named else _RENAMED if opening else _REPEATED
                known |= 1 << index
                met |= 1 << index
                beside = 1 << index
            elif role != RULE:
                beside = 0
        opening, previous = symbol == CONJUNCTION, symbol
    if needed & ~known == commas >> UNDERSTOOD & 1 == 1:
        return factor * _UNNAMED
    return factor * unclear if needed & ~known else factor
