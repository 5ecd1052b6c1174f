"""A sentence in a record's own terms: its lists spelt out, and a pronoun wherever one is safe."""

from typing import NamedTuple

from plansmith.corpus.compiled import subroutine
from plansmith.realizer.grammar.arrays import (
    CHOICES,
    OBJECT,
    SUBJECT,
    Ints,
)
from plansmith.realizer.grammar.symbols import (
    BARE,
    COMMA,
    CONJUNCTION,
    GENITIVE,
    MENTION,
    OPEN,
    POSSESSIVE,
    PRONOUN,
    RULE,
    SLOT,
    TAG,
    VALUE,
    pack,
    unpack,
)

KIND = SUBJECT
"""A fact's row is two units' rows: for the fact alone, and for a list of its like. In the second, this
column is equal for the facts that can be in one list. A fact that needs no words has no tag in the first."""
# What is known of an entity.
HAS_PRONOUN, HAS_POSSESSIVE, NAMELESS, HAS_COMMA, PROPER, HAS_OBJECT = 1, 2, 4, 8, 16, 32
# Its name is a long list or address; writers have a noun for its like, such as "the club".
IS_LONG, HAS_NOUN = 64, 128

# What is known of a word: a name after it has no article of its own; a name after it is no subject;
# it is a finite verb; it mostly has a name or an article after it; it negates; it opens a clause that
# only adds to a name.
DETERMINER, BINDING, VERB, OPENER, NEGATION, RELATIVE = 1, 2, 4, 8, 16, 32


class Scenes(NamedTuple):
    """Records as the kernels see them."""

    facts: Ints
    known: Ints
    """For each entity, HAS_PRONOUN, HAS_POSSESSIVE and so on."""
    starts: Ints
    """Each record's first fact and first entity."""


@subroutine
def next_focus(sentence: Ints, entities: Ints, known: Ints, focus: int) -> int:
    """The entity that a pronoun would stand for after this sentence, or -1."""
    if entities[0] == 0:
        # A user's pattern may leave the topic unnamed.
        for symbol in sentence:
            role, index, _ = unpack(symbol)
            if symbol < 0 and role == MENTION and index == 0:
                return 0
        return 0 if focus == 0 else -1
    role, index, _ = unpack(sentence[0])
    if sentence[0] < 0 and role == MENTION and known[entities[index]] & HAS_PRONOUN:
        return int(entities[index])
    return -1


@subroutine
def _is_object(classes: Ints, before: Ints, after: Ints) -> bool:
    """Whether a name ends a sentence that has only names and one verb before it: "Jo and Al cook it"."""
    if len(before) < 2 or before[0] >= 0 or before[-1] <= CONJUNCTION or classes[before[-1]] & BINDING:
        return False
    words = 0
    for symbol in before:
        words += symbol > CONJUNCTION or symbol == GENITIVE
    for symbol in after:
        words += symbol >= 0
    return words == 1


@subroutine
def write_sentence(
    classes: Ints,
    sentence: Ints,
    entities: Ints,
    facts: Ints,
    known: Ints,
    group: Ints,
    firsts: Ints,
    focus: int,
    out: Ints,
    size: int,
) -> int:
    """Append a sentence to `out` in the record's own entities and facts; return the new size.

    The slot of a tag or a label counts on past CHOICES where it stands for a list.
    """
    opening, subject, core, item, at = size, -1, 0, 0, 0
    first = -1
    while at < len(sentence):
        symbol = sentence[at]
        at += 1
        if symbol < 0:
            role, index, slot = unpack(symbol)
            if role in (MENTION, VALUE):
                entity = entities[index]
                if entity < 0:
                    ahead = at
                    while sentence[ahead] >= 0 or unpack(sentence[ahead])[0] != TAG:
                        ahead += 1
                    entity = facts[group[firsts[unpack(sentence[ahead])[1]] + item], OBJECT]
                    core = core or at
                owner = at < len(sentence) and sentence[at] == GENITIVE
                given = (
                    entity == (subject if subject >= 0 else focus if size == opening or entity == 0 else -1)
                    or known[entity] & NAMELESS != 0
                )
                before = classes[out[size - 1]] if size > opening and out[size - 1] >= 0 else 0
                verb = at < len(sentence) and sentence[at] >= 0 and classes[sentence[at]] & VERB != 0
                joined = size == opening or out[size - 1] == CONJUNCTION or (verb and not before & BINDING)
                # "Made for $2 million, it grossed", though few sentences show that to be a verb.
                worded = at < len(sentence) and sentence[at] > CONJUNCTION
                joined = joined or (out[size - 1] == COMMA and worded and role == MENTION)
                given = given or (owner and entity == first and subject < 0)
                if size == opening or entity == 0:
                    subject = entity
                # "The mayor of Ely is Jo and its population is 9".
                first = (entity if index == 0 else -2) if first == -1 else first
                if given and owner and known[entity] & HAS_POSSESSIVE:
                    role = POSSESSIVE
                    at += 1
                elif (
                    given
                    and joined
                    and not owner
                    and known[entity] & HAS_PRONOUN
                    or entity == focus == 0
                    and known[0] & HAS_OBJECT
                    and _is_object(classes, out[opening:size], sentence[at:])
                ):
                    role = PRONOUN
                elif before & DETERMINER:
                    role = BARE
                else:
                    role = VALUE
                symbol = pack(role, entity, slot)
            elif role != RULE:
                many = firsts[index + 1] - firsts[index]
                symbol = pack(role, group[firsts[index] + item], slot + CHOICES * (many > 1 and role != SLOT))
                if role == SLOT and many > 1:
                    core = core or at
                elif role == OPEN:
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
