"""What reading and writing need to know about a language."""

import re
from collections.abc import Collection, Container, Iterable, Sequence
from functools import cached_property
from itertools import takewhile
from os.path import commonprefix

from babel.core import Locale

from plansmith.corpus.languages import currencies
from plansmith.corpus.languages.labels import Form, Label
from plansmith.corpus.languages.readings import NameReadings
from plansmith.corpus.languages.word_tables import WordTables
from plansmith.corpus.words import name_words, roots, spaced, stem

_LEAST_SHARED = 6
"""The letters that two words must begin with to be related, where no endings are known."""
_UNIT_POWER = re.compile(r"(?<=\bm) (?=[23]\b)|(?<=\b[ck]m) (?=[23]\b)")
_WORDS = re.compile(r"(?: [^\W\d_]+(?:-[^\W\d_]+)*\b){1,3}")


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


def word_pairs(pairs: str) -> dict[str, str]:
    """From `key:value`, with white space between the pairs."""
    return dict(pair.split(":") for pair in pairs.split())


def gender_words(m: str, f: str) -> dict[str, str]:
    """The gender that each of these words states."""
    return dict.fromkeys(m.split(), "m") | dict.fromkeys(f.split(), "f")


class Language(WordTables, NameReadings):
    """A language of which nothing is known, so that all its wording comes from the corpus.

    A subclass fills in the tables, and overrides the rules.
    """

    code = "other"
    """Its key in settings and runs, which is also its name in Babel and in Simplemma."""
    stemmer = ""
    """The name of its Snowball algorithm."""
    derived_endings: tuple[str, ...] = ()
    base_endings: tuple[str, ...] = ()
    """The endings that make an adjective or an agent of a word, and those that they replace."""

    @cached_property
    def _locale(self) -> Locale | None:
        return None if self.code == Language.code else Locale(self.code)

    def _month_names(self, width: str) -> tuple[str, ...]:
        names = self._locale.months["format"][width] if self._locale else {}
        return tuple(names[number] for number in sorted(names))

    @cached_property
    def months(self) -> tuple[str, ...]:
        """The names of the months, as they stand in a date."""
        return self._month_names("wide")

    @cached_property
    def short_months(self) -> tuple[str, ...]:
        """Their abbreviations, with the stop if the language writes one."""
        return self._month_names("abbreviated")

    @cached_property
    def month_first(self) -> bool:
        """Whether a date in digits has the month before the day."""
        return self._locale is not None and self._locale.date_formats["short"].pattern.startswith("M")

    @cached_property
    def date_layout(self) -> str:
        """That of a `DateLayout` for running text; nothing if the months have no known names."""
        pattern = self._locale.date_formats["long"].pattern if self._locale else ""
        fields = {"d": "{d}", "MMMM": "{month}", "y": "{year}"}
        return re.sub(r"'(.*?)'|\w+", lambda found: found[1] or fields[found[0]], pattern)

    @cached_property
    def decimal(self) -> str:
        """The decimal mark."""
        return self._locale.number_symbols["latn"]["decimal"] if self._locale else "."

    @cached_property
    def grouping(self) -> str:
        """The mark between thousands."""
        return self._locale.number_symbols["latn"]["group"] if self._locale else ""

    @cached_property
    def conjunction(self) -> str:
        """The word before the last item of a list."""
        return self._locale.list_patterns["standard"]["2"].format("", "").strip() if self._locale else ""

    @cached_property
    def countries(self) -> frozenset[str]:
        """The names of countries."""
        names = self._locale.territories.items() if self._locale else ()
        return frozenset([*(name for code, name in names if code.isalpha()), *self.other_countries])

    @cached_property
    def number_words(self) -> frozenset[str]:
        """The `numbers`, to be looked up."""
        return frozenset(self.numbers)

    @cached_property
    def attaching(self) -> frozenset[str]:
        """The words that `attach` may change."""
        return self.agreeing | self.eliding | {word for word, _ in self.contractions}

    def currency_of(self, word: str) -> frozenset[str]:
        """The ISO codes that a symbol, a code or a currency's name may stand for: "won" may be a verb too."""
        if currencies.is_currency_code(word):
            return frozenset([word])
        names = currencies.by_name(self.code, self.noun_first) if self._locale else {}
        return currencies.by_symbol().get(word) or names.get(word.lower(), frozenset())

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
        words = name_words(name)
        # In `nombreDeLits` a capital only shows where a word begins.
        humped = name[0].islower() and name.isalnum()
        text = spaced([self._in_label(word.lower() if humped and word.istitle() else word) for word in words])
        text = _UNIT_POWER.sub("", text)
        return Label(Form.NOUN, text, text)

    def _in_label(self, word: str) -> str:
        return word

    def is_never_had(self, name: str, sentences: Iterable[Sequence[str]]) -> bool:
        """Whether a boolean's label only guesses at "has", and the sentences with its name never agree."""
        return False

    def suits(self, form: Form, words: Sequence[str]) -> bool:
        """Whether a corpus's phrase for some types, as `Pattern.text` words, reads well with any name."""
        return True

    def is_participle(self, word: str) -> bool:
        """Whether a word can be a past participle. English leaves out those that are mostly nouns."""
        return False

    def stands_for_nothing(self, pronoun: str, following: Sequence[str]) -> bool:
        """Whether the three folded words after a pronoun show it to be impersonal: "it seems"."""
        return self.pronouns.get(pronoun, ("",))[0] == "n" and not self.impersonal.isdisjoint(following)

    def may_be_finite(self, word: str) -> bool:
        """Whether a dictionary has a word as a verb in the past, or as it goes with "it"."""
        return False

    def is_plain_noun(self, word: str) -> bool:
        """Whether a dictionary has a word as a noun, and as nothing that describes: "guest", not "high"."""
        return False

    def singular(self, noun: str) -> str:
        """A noun as it goes with the number one; any other word as it is."""
        return noun

    def plural(self, noun: str, seen: Collection[str] = ()) -> str:
        """A noun as it goes with other numbers. Where no rule gives that, it is sought in the words seen."""
        return noun

    def possessive(self, name: str) -> str:
        """What follows a name to make it an owner."""
        return self.genitive

    def singular_verb(self, verb: str, verbs: Container[str]) -> str:
        """A verb as it goes with one subject, if that form is irregular or among the corpus's words."""
        irregular = (one for one, many in self.verb_plurals.items() if many == verb)
        regular = (one for one in self._singular_verbs(verb) if one in verbs and verb not in self.verbs)
        return next(irregular, "") or next(regular, verb)

    def _singular_verbs(self, verb: str) -> Iterable[str]:
        """What a regular plural verb may be in the singular."""
        return ()

    def plural_verb(self, verb: str) -> str:
        """A singular verb as it goes with many."""
        return self.verb_plurals.get(verb, verb)

    def agree(self, word: str, filler: str) -> str:
        """The form that a word takes before a name or a value, if it stays a word of its own."""
        return word

    def after(self, word: str, gender: str) -> str:
        """The form that a word takes after an entity."""
        return word

    def after_one(self, text: str, opens: bool, verbs: Container[str]) -> str:
        """The text that follows the number one, with what it counts in the singular: " chest tube".

        Where the number `opens` a clause, the verb agrees too.
        """
        phrase = _WORDS.match(text)
        words = phrase[0].split() if phrase else []
        counted = list(takewhile(lambda word: word not in self.function_words and word not in verbs, words))
        many = [word for word in counted if self.singular(word) != word]
        # Only the last plural of "sports halls" is counted, but adjectives after a noun agree with it.
        for word in many if self.noun_first else many[-1:]:
            text = text.replace(f" {word}", f" {self.singular(word)}", 1)
        verb = words[len(counted)] if opens and (many or not counted) and len(words) > len(counted) else ""
        if verb in verbs or verb in self.verbs:
            text = re.sub(rf" {verb}\b", f" {self.singular_verb(verb, verbs)}", text, count=1)
        return text

    def before_one(self, text: str) -> str:
        """The text that comes before the number one, where a verb in it agrees with that."""
        return text

    def attach(self, word: str, value: str) -> tuple[str, str]:
        """A word as it is written before a value, with any space, and what is left of the value.

        "de" and "el puerto" give ("del ", "puerto"); "de" and "Évrain" give ("d'", "Évrain").
        """
        article, _, rest = value.partition(" ")
        if rest and (both := self._contraction(word.lower(), article)):
            written, value = f"{both} ", rest
        elif self._elides(word.lower(), value):
            written = f"{word[:-1]}'"
        else:
            written = f"{self.agree(word.lower(), value)} ".lstrip()
        return (written.capitalize() if word.istitle() else written), value

    def _contraction(self, word: str, article: str) -> str | None:
        # An article with a capital belongs to a name, and stays: "de El Salvador".
        return self.contractions.get((word, article))

    def _elides(self, word: str, value: str) -> bool:
        return False

    def detach(self, text: str, values: Iterable[str]) -> str:
        """Undo `attach` before these values, so that each stands whole: "du Mans" becomes "de Le Mans"."""
        words = sorted(self.eliding.union(word for word, _ in self.contractions))
        for value in sorted(values, key=len, reverse=True) if words else ():
            for word in (*words, *map(str.capitalize, words)):
                written, rest = self.attach(word, value)
                if written != f"{word} " and rest in text:
                    joined = re.escape(written).replace("'", "['’]") + re.escape(rest)
                    text = f"{word} {value}".join(re.split(rf"(?<!\w){joined}(?!\w)", text))
        return text

    def list_joints(
        self, items: Sequence[str], serial_comma: bool = False, conjunction: str = ""
    ) -> list[str]:
        """What stands between each item and the next. Items that hold commas are parted by semicolons."""
        mark = ";" if any(", " in item for item in items) else ","
        joints = [f"{mark} " for _ in items[1:]]
        if joints and (conjunction := conjunction or self.conjunction):
            marked = len(items) > 2 and (serial_comma or mark == ";")
            joints[-1] = f"{mark * marked} {self.agree(conjunction, items[-1])} "
        return joints
