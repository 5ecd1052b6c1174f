"""What reading and writing need to know about a language."""

from collections.abc import Container, Mapping, Sequence
from os.path import commonprefix

from plansmith.corpus.languages.labels import Form, Label, Pattern, listing
from plansmith.corpus.words import name_words, roots, spaced, stem

_LEAST_SHARED = 6
"""The letters that two words must begin with to be related, where no endings are known."""


def word_list(words: str) -> tuple[str, ...]:
    """The words between white space, in order."""
    return tuple(words.split())


def word_set(words: str) -> frozenset[str]:
    """The words between white space."""
    return frozenset(words.split())


def pronoun_words(**forms: str) -> dict[str, tuple[str, bool]]:
    """From `gender="personal forms / possessive forms"`."""
    return {
        word: (gender, bool(possessive))
        for gender, both in forms.items()
        for possessive, words in enumerate(both.split("/"))
        for word in words.split()
    }


def gender_words(m: str, f: str) -> dict[str, str]:
    """The gender that each of these words states."""
    return dict.fromkeys(m.split(), "m") | dict.fromkeys(f.split(), "f")


class Language:
    """A language of which nothing is known, so that all its wording comes from the corpus.

    A subclass fills in the tables, in lower case unless the language always capitalises the word.
    """

    code = "other"
    stemmer = ""
    """The name of its Snowball algorithm."""
    derived_endings: tuple[str, ...] = ()
    base_endings: tuple[str, ...] = ()
    """The endings that make an adjective or an agent of a word, and those that they replace."""

    # Reading.
    function_words: frozenset[str] = frozenset()
    pronouns: Mapping[str, tuple[str, bool]] = {}
    """Word -> (gender "m", "f", "n" or "pl"; whether it is possessive)."""
    conjunction: str = ""
    negations: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()
    definite: frozenset[str] = frozenset()
    """Articles and demonstratives that can open a later mention: "the airport", "this dish"."""
    demonstratives: frozenset[str] = frozenset()
    copulas: frozenset[str] = frozenset()
    genitives: frozenset[str] = frozenset()
    """Words that tie a noun to the next: "the capital of"."""
    relatives: frozenset[str] = frozenset()
    clause_words: frozenset[str] = frozenset()
    """Words that open a new clause, and so end the reach of a negation."""
    impersonal: frozenset[str] = frozenset()
    """Words that show, soon after a neuter pronoun, that it stands for nothing: "it seems"."""
    months: tuple[str, ...] = ()
    date_words: frozenset[str] = frozenset()
    numbers: tuple[str, ...] = ()
    """The words for 0, 1, 2 and so on."""
    ordinals: tuple[str, ...] = ()
    """The words for 1st, 2nd and so on."""
    ordinal_endings: tuple[str, ...] = ()
    """What follows the digits of an ordinal, by its last digit; 11 to 13 take that of 0."""
    decimal: str = "."
    month_first: bool = False
    abbreviations: frozenset[str] = frozenset()
    endings: tuple[str, ...] = ()
    """Inflections that leave a word the same name: plurals and cases."""
    name_links: frozenset[str] = frozenset()
    """Small words that may come and go inside a name: "Adams County in Pennsylvania"."""
    truths: Mapping[str, bool] = {}
    """The values that answer a yes-or-no question."""
    privatives: tuple[str, ...] = ()
    """Words or endings that negate the word before them: "gluten-free"."""
    natural_gender: bool = False
    """Whether "he" and "she" are kept for persons, and "it" for things."""
    capital_nouns: bool = False
    """Whether common nouns are capitalised, so that a capital is no sign of a name."""

    # Writing.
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
    pronoun_forms: Mapping[str, tuple[str, str]] = {}
    """Gender -> the subject and possessive forms."""
    genders: Mapping[str, str] = {}
    """Values that state a gender."""
    nameless = "—"
    """What a record is called when it has no name and its writers gave it none."""
    booleans = ("✗", "✓")
    patterns: Sequence[Pattern] = listing("SUBJECT , LABEL : VALUE")

    def stem(self, word: str) -> str:
        """What the forms of a lower-cased word have in common."""
        return stem(word, self.stemmer) if self.stemmer else word

    def same_stem(self, one: str, other: str) -> bool:
        """Whether two lower-cased words are forms of one: "rated" and "rating"."""
        return not {one, self.stem(one)}.isdisjoint((other, self.stem(other)))

    def related(self, one: str, other: str) -> bool:
        """Whether two folded words have one stem, or one is made from the other: "turkish", "turkey"."""
        if one[:2] != other[:2]:
            return False
        if not self.stemmer:
            return one == other or len(commonprefix([one, other])) >= _LEAST_SHARED
        return self.same_stem(one, other) or self._derives(one, other) or self._derives(other, one)

    def _derives(self, made: str, base: str) -> bool:
        return not roots(made, self.derived_endings).isdisjoint(roots(base, self.base_endings))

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
