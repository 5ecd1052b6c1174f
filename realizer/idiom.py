"""What writing needs to know about a language, and the tables for those that need no code."""

import re
from collections.abc import Container, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from plansmith.corpus.languages import word_set

TIGHT = "\b"
"""At either end of a word: no space on that side."""

_NAME_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[^\w\s.]")
_HUMP = re.compile(r"(?<=[a-zß-ÿ])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")


class Form(StrEnum):
    """The part that a type's name plays in a sentence made from it."""

    NOUN = "noun"
    AMOUNT = "amount"
    """A noun whose value is a number."""
    NOUNS = "nouns"
    OBJECT = "object"
    """A noun whose value is an object, said slot by slot."""
    COUNT = "count"
    """What a number counts."""
    VERB = "verb"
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


class Pattern(NamedTuple):
    """A phrase that says any type by its name."""

    form: Form
    label: str
    """That of a `brackets.Phrase`."""
    text: str
    """Words, with SUBJECT, LABEL and VALUE among them."""
    cost: float = 0.0


def listing(named: str) -> list[Pattern]:
    """Patterns that need no grammar: one that names the subject, and one for when it is understood."""
    nouns = (Form.NOUN, Form.AMOUNT, Form.NOUNS)
    return [Pattern(form, "ROOT", text) for form in nouns for text in (named, "LABEL : VALUE")]


def name_words(name: str) -> list[str]:
    """The words in `birthPlace`, `birth_place` or `birth.place`."""
    return _NAME_WORD.findall(_HUMP.sub(" ", name)) or [name]


def spaced(words: list[str]) -> str:
    """The words of a name with a space between them, but not inside brackets or round a slash."""
    return re.sub(r"(?<=[(\[/-]) | (?=[)\]/,-])", "", " ".join(words))


class Idiom:
    """A language of which nothing is known: all its wording comes from the corpus."""

    neutral: frozenset[str] = frozenset()
    """Words that claim nothing, so that any rule may hold them."""
    pointing: frozenset[str] = frozenset()
    """Words that point outside the sentence, so that no rule may hold them."""
    hedges: frozenset[str] = frozenset()
    """Words that change what a value says, so that a rule may hold them only if most writers do."""
    opinions: frozenset[str] = frozenset()
    """Words that judge a value. However many writers thought so, they never saw the next record."""
    gendered: frozenset[str] = frozenset()
    """Titles and nouns that give a person a gender."""
    feminine: Sequence[tuple[str, str]] = ()
    """Endings of masculine words, each with the ending that makes the word feminine."""
    nothings: frozenset[str] = frozenset()
    """Values that say that there is none, and so fit no wording for a real one."""
    verbs: frozenset[str] = frozenset()
    """Finite verbs; the corpus adds to them."""
    inverts = False
    """Whether the verb comes before its subject when something else opens the sentence."""
    subjects: frozenset[str] = frozenset()
    """The pronouns that can only be subjects, and that their verb follows."""
    subject_relatives: frozenset[str] = frozenset()
    """The relative pronouns that a predicate follows as it would follow a name."""
    relative = ""
    """The pronoun that can put a whole predicate after any name."""
    article = ""
    """The article that some names bring with them."""
    genitive = ""
    adjuncts: frozenset[str] = frozenset()
    """The prepositions before which a clause that has just named a value is already whole."""
    belonging: frozenset[str] = frozenset()
    containing: frozenset[str] = frozenset()
    """The prepositions that make one thing part of another, and that put it inside."""
    agreeing: frozenset[str] = frozenset()
    """The words whose form depends on what follows them."""
    pronouns: Mapping[str, tuple[str, str]] = {}
    """Gender -> the subject and possessive forms."""
    genders: Mapping[str, str] = {}
    """Values that state a gender."""
    nameless = "—"
    """What a record is called when it has no name and its writers gave it none."""
    booleans = ("✗", "✓")
    patterns: Sequence[Pattern] = listing("SUBJECT , LABEL : VALUE")

    def label(self, name: str, holds: bool | None, shape: str) -> Label:
        """How to say a type by its name, given whether it holds if it is a boolean, and its value's shape."""
        text = spaced(name_words(name))
        return Label(Form.NOUN, text, text)

    def names_many(self, name: str) -> bool:
        """Whether a value is a plural, which takes no indefinite article."""
        return False

    def names_thing(self, name: str) -> bool:
        """Whether a name is plainly no person's: "Apollo 8", "NASA", "Bakewell tart"."""
        return False

    def singular_verb(self, verb: str, verbs: Container[str]) -> str:
        """A verb as it goes with one subject, if that form is among the corpus's words."""
        return verb

    def plural_verb(self, verb: str) -> str:
        """A singular verb as it goes with many."""
        return verb

    def agree(self, word: str, filler: str) -> str:
        """The form that a word takes before a name or a value."""
        return word

    def after(self, word: str, one: bool, gender: str) -> str:
        """The form that a word takes after an entity, which may be the number one."""
        return word


def gender_words(m: str, f: str) -> dict[str, str]:
    """The gender that each of these words states."""
    return dict.fromkeys(m.split(), "m") | dict.fromkeys(f.split(), "f")


class German(Idiom):
    """Articles inflect, so they stay in the wording that the corpus gave them."""

    neutral = word_set(
        """der die das den dem des ein eine einen einem einer eines und ist sind wird werden hat haben
        in im an am auf aus bei beim mit von vom zu zum zur für als sich es"""
    )
    pointing = word_set("auch aber doch jedoch außerdem zudem dort dieser diese dieses")
    hedges = word_set("noch sehr etwa rund fast knapp ca ungefähr über unter")
    opinions = word_set("nur leider lediglich") | {
        stem + ending
        for stem in word_set(
            """schön wunderschön herrlich traumhaft toll gemütlich charmant ideal perfekt hervorragend
            exzellent großartig beliebt berühmt beeindruckend lecker günstig stolz"""
        )
        for ending in ("", "e", "em", "en", "er", "es")
    }
    gendered = word_set("herr herrn frau mann vater mutter sohn tochter bruder schwester ehemann ehefrau")
    inverts = True
    feminine = (("", "in"), ("mann", "frau"))
    nothings = word_set("kein keine keiner unbekannt")
    verbs = word_set("ist sind war waren wird werden wurde wurden hat haben hatte hatten")
    belonging, containing = word_set("von"), word_set("in im")
    pronouns = {"m": ("er", ""), "f": ("sie", ""), "n": ("es", "")}
    genders = gender_words(m="männlich mann herr m", f="weiblich frau w f")
    nameless = "der Eintrag"
    booleans = ("nein", "ja")
    patterns = listing("LABEL von SUBJECT : VALUE")

    def label(self, name: str, holds: bool | None, shape: str) -> Label:
        text = spaced(name_words(name))
        return Label(Form.NOUN, text[0].upper() + text[1:], text[0].upper() + text[1:])


class Spanish(Idiom):
    """The conjunction changes before an /i/."""

    neutral = word_set(
        """el la los las un una su sus se y e que donde es son está están tiene tienen de del a al en con
        por para como"""
    )
    pointing = word_set("también además pero embargo allí ese esa")
    hedges = word_set("muy casi unos unas aproximadamente más menos")
    opinions = word_set("solo sólo tan") | {
        stem + ending
        for stem in word_set(
            """bonit hermos maravillos fantástic magnífic perfect estupend delicios famos excelent
            impresionant increíbl encantador acogedor espectacular ideal"""
        )
        for ending in ("", "o", "a", "e", "os", "as", "es")
    }
    gendered = word_set(
        "señor señora sr sra don doña hombre mujer padre madre hijo hija hermano hermana esposo esposa"
    )
    feminine = (("o", "a"), ("or", "ora"), ("és", "esa"))
    nothings = word_set("ninguno ninguna desconocido")
    verbs = word_set("es son era eran fue fueron está están estaba ha han tiene tienen se")
    subject_relatives = word_set("que quien")
    relative = "que"
    agreeing = word_set("y e")
    belonging, containing = word_set("de del"), word_set("en")
    pronouns = {"m": ("él", ""), "f": ("ella", "")}
    genders = gender_words(m="masculino hombre varón sr h", f="femenino mujer sra f")
    nameless = "el registro"
    booleans = ("no", "sí")
    patterns = listing("LABEL de SUBJECT : VALUE")

    def agree(self, word: str, filler: str) -> str:
        if word in ("y", "e"):
            return "e" if re.match(r"h?[ií](?![aeo])", filler, re.IGNORECASE) else "y"
        return word
