"""A wording, and a phrasebook of them."""

import hashlib
from enum import StrEnum
from typing import NamedTuple

ANYTHING = "*"
"""What a phrase comes `after` if any type will do."""
SERIES = "series"
"""The frame of a series' openings, which any of its terms and tails may continue."""


class Phrase(StrEnum):
    """Where in a sentence a wording fits.

    A closed phrase ends in a clause or a coordination, which would catch whatever came next.
    """

    SENTENCE = "sentence"
    PREDICATE = "predicate"
    CLOSED_PREDICATE = "closed predicate"
    CLAUSE = "clause"
    CLOSED_CLAUSE = "closed clause"
    MORE = "more"
    """Goes on about the subject: "with a rating of 5"."""
    CLOSED_MORE = "closed more"
    NEXT = "next"
    """Goes on about the entity just named: ", Denmark"."""
    CLOSED_NEXT = "closed next"
    FURTHER = "further clause"
    """A clause whose subject is understood from the clause before: "the capital is Lima"."""
    LOCAL = "local clause"
    """What is so in the place just named, to share one "where" with others: "Danish is spoken"."""
    OBJECT = "object"
    """One more object for the same verb."""
    TERM = "term"
    """One more figure in a series, whatever its verb: "four assists"."""
    TAIL = "tail"
    """What may follow any figure in a series: "in 30 minutes"."""
    IMPLIED = "implied"
    """No words: that an item is in its list goes without saying, once something is said about it."""
    REMARK = "remark"
    """A sentence without a value, after the one that says its type: "The goal has been reached."."""


OUTSIDE_THE_CHART = (Phrase.IMPLIED, Phrase.REMARK)
PREDICATES = (Phrase.PREDICATE, Phrase.CLOSED_PREDICATE)
CLAUSES = (Phrase.CLAUSE, Phrase.CLOSED_CLAUSE)
STANDING = (*PREDICATES, *CLAUSES, Phrase.SENTENCE)
"""The phrases that make a sentence with no other."""


class Wording(NamedTuple):
    """Words and slots that say some facts, and the condition under which they are true."""

    label: str
    """The facts that it says, as `notation.read_label` reads them."""
    text: str
    when: str = ""
    phrase: Phrase = Phrase.SENTENCE
    after: str = ""
    """The type that must be said just before it."""
    frame: str = ""
    """Its opening words or, if it comes `after` something, those of the phrase that it continues."""
    cost: float = 0.0
    """Minus the logarithm of its weight. The usual way to say something costs nothing."""
    support: tuple[int, int] = (0, 0)
    """How many sentences have it, of those that say its facts where its condition holds."""
    source: str = ""
    """The id of a record whose text has it."""
    movable: bool = False
    """Whether it may say its facts in its own order, since they have no other wording."""
    pinned: bool = False
    """Whether it is the user's, and so leaves the others no chance."""
    skips: tuple[str, ...] = ()
    """The members of an object that a user's pattern for that object leaves out."""

    @property
    def id(self) -> str:
        """The same in every run that has these words for these facts."""
        return hashlib.sha256(f"{self.label}\n{self.text}".encode()).hexdigest()[:6]


class Phrasebook(NamedTuple):
    """All that the corpus has taught about how things are said."""

    wordings: tuple[Wording, ...] = ()
    words: dict[str, dict[str, str]] = {}
    """A type -> a value without case -> the words that stand for it."""
