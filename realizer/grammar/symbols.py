"""The integers that rules and chart edges are written in.

A word is its index in the grammar's word list. Anything else is negative and packs a role, an
index and a slot. In a rule the index is a daughter or a variable; in an edge it is a unit of the
input or an entity.
"""

from plansmith.corpus.compiled import subroutine

TAG = 0
"""In a rule, a daughter. In an edge, where a unit is said; the slot tells by which of its tags."""
VALUE = 1
"""The mention that completes a fact. The tag that follows stands for it among the terms."""
MENTION = 2
"""Any other mention of an entity."""
LABEL = 3
"""The name of a unit's type."""
OPEN = 4
"""Begins the words, ended by the tag, that paraphrase a value or repeat for each item of a list."""
BARE = 5
"""A name without its article, because the wording brings a determiner."""
PRONOUN = 6
POSSESSIVE = 7
STOP = 8
"""Ends a sentence. The index is its nearest instance."""
SLOT = 9
"""A computed slot. The index is a daughter, then a unit, then a fact; the slot is one of its tag's."""
RULE = 10
"""Follows a tag. The index is the wording that says it."""

SLOT_SHIFT, INDEX_SHIFT = 4, 12
MOST_SLOTS = 1 << INDEX_SHIFT - SLOT_SHIFT

# The first words of every word list: what makes a possessive of the name before it, what stands for
# words that no rule may reuse, and the two that join a list.
GENITIVE, UNUSABLE, COMMA, CONJUNCTION = range(4)


@subroutine
def pack(role: int, index: int, slot: int = 0) -> int:
    """The symbol with these parts."""
    return -1 - (role | slot << SLOT_SHIFT | index << INDEX_SHIFT)


@subroutine
def unpack(symbol: int) -> tuple[int, int, int]:
    """The role, index and slot of a symbol that is no word."""
    code = -1 - symbol
    return code & 15, code >> INDEX_SHIFT, code >> SLOT_SHIFT & 255
