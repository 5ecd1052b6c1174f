"""A type's name as words of a sentence, and the phrases that can hold it."""

from enum import StrEnum, auto
from typing import NamedTuple


class Form(StrEnum):
    """The part that a type's name plays in a sentence made from it."""

    NOUN = "noun"
    AMOUNT = "amount"
    """A noun whose value is a number."""
    NOUNS = "nouns"
    BARE = "bare"
    """The name as it stands, before a colon."""
    COUNT = "count"
    """What a number counts."""
    VERB = "verb"
    NOUN_AND_VERB = "noun and verb"
    """What the subject has, with the words between that and the value: "term began on"."""
    CLAIM = "claim"
    """A predicate that holds the value too: "is not diabetic"."""


class Label(NamedTuple):
    """A type's name as words of a sentence."""

    form: Form
    text: str
    plural: str
    unit: str = ""
    sign: str = ""
    """What follows the value, and what comes straight before it."""
    quantity: str = ""
    """For a count, the name as a noun, which needs no subject: "number of beds"."""


class Looks(StrEnum):
    """What the object of a triple seems to be."""

    AREA = auto()
    SITE = auto()
    PERSON = auto()
    WORD = auto()
    """A name of one word, which no dictionary has."""
    CALLING = auto()
    INSTRUMENT = auto()
    COUNTED = auto()
    """Common nouns: for a person, for what a musician plays, and for another thing that needs an article."""
    PAST = auto()
    """A date or a year that has passed."""
    OTHER = auto()


class Ends(NamedTuple):
    """What is known of a triple's subject and object."""

    person: bool | None
    gone: bool
    """Whether the record says that the subject has died."""
    value: Looks


class Pattern(NamedTuple):
    """A phrase that says any type by its name."""

    form: Form
    label: str
    """Where it fits in a sentence, as the phrasebook names that."""
    text: str
    """Words, with SUBJECT, LABEL and VALUE among them."""
    cost: float = 0.0


def listing(named: str) -> list[Pattern]:
    """Patterns that need no grammar: one that names the subject, and one for when it is understood."""
    nouns = (Form.NOUN, Form.AMOUNT, Form.NOUNS)
    return [Pattern(form, "sentence", text) for form in nouns for text in (named, "LABEL : VALUE")]
