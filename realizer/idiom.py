"""What writing needs to know about a language, and the tables for those that need no code."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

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
    VERB = "verb"
    CLAIM = "claim"
    """A predicate that holds the value too: "is not diabetic"."""


class Label(NamedTuple):
    """A type's name as words of a sentence."""

    form: Form
    text: str
    plural: str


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
    loaded: frozenset[str] = frozenset()
    """Words that hedge a value or point outside the sentence, so that no rule may hold them."""
    verbs: frozenset[str] = frozenset()
    """Finite verbs; the corpus adds to them."""
    copulas: frozenset[str] = frozenset()
    subject_relatives: frozenset[str] = frozenset()
    """The relative pronouns that a predicate follows as it would follow a name."""
    relatives: frozenset[str] = frozenset()
    """The others."""
    relative = ""
    """The pronoun that can put a whole predicate after any name."""
    article = ""
    """The article that some names bring with them."""
    genitive = ""
    agreeing: frozenset[str] = frozenset()
    """The words whose form depends on what follows them."""
    pronouns: Mapping[str, tuple[str, str]] = {}
    """Gender -> the subject and possessive forms."""
    genders: Mapping[str, str] = {}
    """Values that state a gender."""
    nameless = "—"
    """What a record is called when it has no name and its writers gave it none."""
    booleans = ("✗", "✓")
    patterns: Mapping[Form, tuple[str, ...]] = dict.fromkeys(
        (Form.NOUN, Form.AMOUNT, Form.NOUNS), ("SUBJECT , LABEL : VALUE", "LABEL : VALUE")
    )
    """Sentences for a type that has no wording. One that starts with SUBJECT and a verb is a predicate."""

    def label(self, name: str, holds: bool | None, shape: str) -> Label:
        """How to say a type by its name, given the shape of its value and, for a boolean, whether it holds."""
        text = spaced(name_words(name))
        return Label(Form.NOUN, text, text)

    def agree(self, word: str, filler: str) -> str:
        """The form that a word takes before a name or a value."""
        return word

    def after(self, word: str, filler: str, gender: str) -> str:
        """The form that a word takes after a name or a value."""
        return word


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _genders(m: str, f: str) -> dict[str, str]:
    return dict.fromkeys(m.split(), "m") | dict.fromkeys(f.split(), "f")


class German(Idiom):
    """Articles inflect, so they stay in the wording that the corpus gave them."""

    neutral = _words(
        """der die das den dem des ein eine einen einem einer eines und ist sind wird werden hat haben
        in im an am auf aus bei beim mit von vom zu zum zur für als sich es"""
    )
    loaded = _words(
        """auch aber doch jedoch außerdem zudem dort nur noch sehr etwa rund fast knapp ca ungefähr leider
        dieser diese dieses"""
    )
    verbs = _words("ist sind war waren wird werden wurde wurden hat haben hatte hatten")
    copulas = _words("ist sind war waren")
    relatives = _words("welcher welche welches dessen deren wo")
    pronouns = {"m": ("er", ""), "f": ("sie", ""), "n": ("es", "")}
    genders = _genders(m="männlich mann herr m", f="weiblich frau w f")
    nameless = "der Eintrag"
    booleans = ("nein", "ja")
    patterns = dict.fromkeys(Idiom.patterns, ("LABEL von SUBJECT : VALUE", "LABEL : VALUE"))

    def label(self, name: str, holds: bool | None, shape: str) -> Label:
        text = spaced(name_words(name))
        return Label(Form.NOUN, text[0].upper() + text[1:], text[0].upper() + text[1:])


class Spanish(Idiom):
    """The conjunction changes before an /i/."""

    neutral = _words(
        "el la los las un una su sus se y e que donde es son está están tiene tienen de del a al en con por para como"
    )
    loaded = _words("también además pero embargo solo muy casi unos unas aproximadamente allí ese esa")
    verbs = _words("es son era eran fue fueron está están estaba ha han tiene tienen se")
    copulas = _words("es son era eran fue fueron")
    subject_relatives = _words("que quien")
    relatives = _words("cuyo cuya donde")
    relative = "que"
    agreeing = _words("y e")
    pronouns = {"m": ("él", ""), "f": ("ella", "")}
    genders = _genders(m="masculino hombre varón sr h", f="femenino mujer sra f")
    nameless = "el registro"
    booleans = ("no", "sí")
    patterns = dict.fromkeys(Idiom.patterns, ("LABEL de SUBJECT : VALUE", "LABEL : VALUE"))

    def agree(self, word: str, filler: str) -> str:
        if word in ("y", "e"):
            return "e" if re.match(r"h?[ií](?![aeo])", filler, re.IGNORECASE) else "y"
        return word
