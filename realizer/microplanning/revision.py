"""What only shows once phrases are put together: words that two conjuncts share, and missing commas."""

from plansmith.corpus.compiled import subroutine
from plansmith.realizer.grammar.arrays import Ints
from plansmith.realizer.grammar.symbols import (
    COMMA,
    CONJUNCTION,
    POSSESSIVE,
    PRONOUN,
    RULE,
    TAG,
    VALUE,
    unpack,
)
from plansmith.realizer.microplanning.referring import BINDING, NEGATION, PROPER, RELATIVE, VERB


@subroutine
def _is(classes: Ints, symbol: int, kinds: int) -> bool:
    return bool(symbol >= 0 and classes[symbol] & kinds != 0)


@subroutine
def _remove(out: Ints, start: int, count: int, size: int) -> int:
    for at in range(start, size - count):
        out[at] = out[at + count]
    return size - count


@subroutine
def _insert_comma(out: Ints, at: int, size: int) -> int:
    for moved in range(size, at, -1):
        out[moved] = out[moved - 1]
    out[at] = COMMA
    return size + 1


@subroutine
def _has_verb(classes: Ints, out: Ints, start: int, size: int) -> bool:
    """Whether one comes before the next comma or conjunction."""
    for at in range(start, size):
        if out[at] in (COMMA, CONJUNCTION) or _is(classes, out[at], VERB):
            return bool(out[at] > CONJUNCTION)
    return False


@subroutine
def part_conjuncts(classes: Ints, known: Ints, out: Ints, opening: int, size: int) -> int:
    """Punctuate a second "and" in a row, and one before a clause about triples; return the new size.

    Three like conjuncts become a series: "is old, has a hall and stands in Ely". Otherwise a comma shows
    where the first pair ends: "is made of oak and ash, and stands in Ely".
    """
    joint, at = -1, opening + 1
    while at < size - 1:
        if out[at] == CONJUNCTION and out[at - 1] != COMMA:
            role, entity, _ = unpack(out[at + 1]) if out[at + 1] < 0 else (-1, 0, 0)
            pronoun, verb = role in (PRONOUN, POSSESSIVE), _is(classes, out[at + 1], VERB)
            parted = joint >= 0 and (pronoun or verb)
            if joint >= 0 and _has_verb(classes, out, joint + 1, size):
                parted = _has_verb(classes, out, at + 1, size)
                if parted and verb == _is(classes, out[joint + 1], VERB):
                    out[joint], parted = COMMA, False
            elif joint >= 0 and out[joint + 1] == out[at + 1] and _is(classes, out[at + 1], BINDING):
                out[joint] = CONJUNCTION if _has_verb(classes, out, at + 1, size) else COMMA
            joint = at
            if parted or (pronoun and known[entity] & PROPER):
                size, joint = _insert_comma(out, at, size), -1
        elif out[at] == COMMA:
            joint = -1
        at += 1
    return size


@subroutine
def set_off_relatives(classes: Ints, known: Ints, out: Ints, opening: int, size: int) -> int:
    """Put a comma between a name and its relative clause, after the main verb; return the new size."""
    verb = named = False
    at = opening
    while at < size:
        symbol = out[at]
        if verb and named and _is(classes, symbol, RELATIVE):
            size, symbol = _insert_comma(out, at, size), COMMA
        verb = verb or _is(classes, symbol, VERB)
        role, entity, _ = unpack(symbol) if symbol < 0 else (-1, 0, 0)
        named = (role == VALUE and known[entity] & PROPER != 0) or (named and role in (TAG, RULE))
        at += 1
    return size


@subroutine
def _conjunct_before(classes: Ints, out: Ints, opening: int, joint: int) -> int:
    """The verb of the phrase that ends at a joint, or -1."""
    for at in range(joint - 1, opening - 1, -1):
        if _is(classes, out[at], VERB):
            return at
    return -1


@subroutine
def _shared_subject(classes: Ints, out: Ints, opening: int, verb: int, start: int, size: int) -> int:
    """How many words before a second clause's verb repeat all that stands before the first one's."""
    count = verb - opening
    if start + count >= size or not _is(classes, out[start + count], VERB):
        return 0
    for at in range(count):
        if out[opening + at] < 0 or out[opening + at] != out[start + at]:
            return 0
    return count


@subroutine
def opens_alike(classes: Ints, sentence: Ints, following: Ints) -> bool:
    """Whether a sentence with one verb has the next one's subject and verb, so that both can be said once.

    "The plan is to rest. The plan is to eat." The word after the verb must be one that can be repeated.
    """
    verbs = verb = 0
    for at, symbol in enumerate(sentence):
        if symbol in (COMMA, CONJUNCTION):
            return False
        if _is(classes, symbol, VERB):
            verbs, verb = verbs + 1, at
    if verbs != 1 or not verb or verb + 2 > len(following) or not _is(classes, sentence[verb + 1], BINDING):
        return False
    for at in range(verb + 2):
        if sentence[at] < 0 or sentence[at] != following[at] or _is(classes, sentence[at], NEGATION):
            return False
    return True


@subroutine
def _shared_verb(classes: Ints, out: Ints, verb: int, start: int, size: int) -> int:
    """How many words repeat a verb, up to a preposition or an article that is repeated too."""
    for count in range(size - start):
        word = out[start + count]
        if word < 0 or word != out[verb + count] or _is(classes, word, NEGATION):
            break
        if count and _is(classes, word, BINDING):
            return count
    return 0


@subroutine
def elide_repeats(classes: Ints, out: Ints, opening: int, size: int) -> int:
    """Leave out what a conjunct repeats: "is located in X and in Y". Returns the new size."""
    joint = opening + 1
    while joint < size - 2:
        verb = -1
        if out[joint] == CONJUNCTION and out[joint - 1] != COMMA:
            verb = _conjunct_before(classes, out, opening, joint)
        if verb >= 0:
            size = _remove(
                out, joint + 1, _shared_subject(classes, out, opening, verb, joint + 1, size), size
            )
            count = _shared_verb(classes, out, verb, joint + 1, size)
            size = _remove(out, joint + 1, count, size)
            # Of three predicates, two are left.
            if count and verb > opening + 2 and out[verb - 1] == COMMA:
                out[verb - 1] = CONJUNCTION
        elif out[joint] == COMMA and _is(classes, out[joint + 1], VERB):
            verb = _conjunct_before(classes, out, opening, joint)
            count = _shared_verb(classes, out, verb, joint + 1, size) if verb >= 0 else 0
            if count:
                out[joint] = CONJUNCTION
                size = _remove(out, joint + 1, count, size)
        joint += 1
    return size
