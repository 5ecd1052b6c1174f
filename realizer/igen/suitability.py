"""How well a sentence suits its place in a text and the names that will fill it."""

from plansmith.corpus.compiled import subroutine
from plansmith.realizer.grammar.arrays import SUBJECT, Ints
from plansmith.realizer.grammar.symbols import COMMA, CONJUNCTION, GENITIVE, MENTION, RULE, TAG, VALUE, unpack

_REPEATED, _RENAMED = 0.4, 0.65
"""What it costs to name an entity again where no pronoun can stand for it, and where one perhaps can."""
NO_PRONOUN = 32
"""Where the bits of `commas` begin that are for the entities which no pronoun can stand for."""
_CLUMSY = 0.02
"""What it costs to make an owner of "Holt, Nebraska", and to open two clauses alike: ", which"."""
_LAST_RESORT = 1e-12
"""One unit must get a sentence, even if its only wording is a user's that does not name its subject."""


@subroutine
def suitability(units: Ints, symbols: Ints, focus: int, commas: int) -> float:
    """At most 1. It is 0 if a sentence leaves open whom a message is about, or where a name ends.

    `commas` has a bit for each entity that is written with commas: "Abilene, Texas, Texas" is no sentence.
    """
    known = 1 << focus if focus >= 0 else 0
    needed, met, factor, opening = 0, 0, 1.0, True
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
                    factor *= _CLUMSY if named else _RENAMED if opening else _REPEATED
                known |= 1 << index
                met |= 1 << index
                beside = 1 << index
            elif role != RULE:
                beside = 0
        opening, previous = symbol == CONJUNCTION, symbol
    return factor * unclear if needed & ~known else factor
