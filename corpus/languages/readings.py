"""What a language can read in the names of types and of entities."""

from plansmith.corpus.languages.labels import Ends, Label, Looks
from plansmith.corpus.words import name_words, spaced


class NameReadings:
    """Those of a language with no dictionary, which reads nothing into a name."""

    def relation(self, name: str, shape: str, ends: Ends) -> Label | None:
        """A better label for a predicate, if its two ends show what its name means."""
        return None

    def looks(self, name: str) -> Looks:
        """What a name, in the letter case that it has inside a sentence, seems to stand for."""
        return Looks.OTHER

    def tells_of_death(self, kind: str) -> bool:
        """Whether only the dead have a type."""
        return False

    def names_many(self, name: str) -> bool:
        """Whether a value is a plural, which takes no indefinite article."""
        return False

    def names_class(self, kind: str) -> bool:
        """Whether a type's name shows that its values are classes, not individuals: "status", "roof type"."""
        return False

    def place_size(self, kind: str) -> int | None:
        """For a type that only says where its subject is, a number that is greater for a larger place.

        It is 0 if the name leaves the size open; -1 for the place of something else, such as a birth;
        and None for any other type.
        """
        return None

    def locates(self, kind: str) -> bool:
        """Whether only what stays in one place has a type: an address, an elevation."""
        return False

    def gives_name(self, kind: str) -> bool:
        """Whether a type's name shows that its values are other names for its subject."""
        return False

    def quotes(self, kind: str) -> bool:
        """Whether a type's values are someone's own words, which keep their capital: a motto."""
        return False

    def gives_amount(self, kind: str) -> bool:
        """Whether a type's name shows that its numbers count or measure, and are no codes."""
        return False

    def opens_with_adverb(self, name: str) -> bool:
        """Whether a value says where or how by itself, and so takes no preposition: "Nationwide"."""
        return False

    def names_site(self, name: str) -> bool:
        """Whether a name is that of a building or an institution."""
        return False

    def names_area(self, noun: str) -> bool:
        """Whether a noun is one for a stretch of land."""
        return False

    def gives_area(self, kind: str) -> bool:
        """Whether a type's name shows that its values are towns or lands."""
        return False

    def names_several(self, name: str) -> bool:
        """Whether a value is a plural, or lists more than one thing."""
        return False

    def type_words(self, kind: str) -> list[str]:
        """The words of a type's name, as they are written inside a sentence."""
        return name_words(kind)

    def unit_words(self, unit: str) -> str:
        """A unit's identifier as words: "metres per second" for `metrePerSecond`."""
        return spaced(name_words(unit)).lower()

    def is_in_dictionary(self, word: str) -> bool:
        """Whether a word is known to be written in this letter case."""
        return False

    def role_is_person(self, kind: str, slot: str) -> bool | None:
        """Whether a type's name shows its "subject" or "object" to be a person, or shows it to be none."""
        return None

    def suits_person(self, kind: str) -> bool:
        """Whether a type is one that persons often have."""
        return False

    def gist(self, kind: str) -> str:
        """What the names of two types share if they mean the same."""
        return "".join(name_words(kind)).lower()

    def names_people(self, name: str, likely: bool = False) -> bool:
        """Whether a name is that of a people: "Germans". Where that is `likely`, its ending is enough."""
        return False

    def may_name_person(self, name: str) -> bool:
        """Whether a name is built like a person's."""
        return False

    def sounds_personal(self, name: str) -> bool:
        """Whether a name is built like a person's, of a known first name or of no known words."""
        return False

    def describes_thing(self, words: str) -> bool | None:
        """Whether the words in a name's brackets show a thing ("1987 film") or a person; None if neither."""
        return None

    def is_common_phrase(self, name: str, likely: bool = False) -> bool:
        """Whether a value has a capital on its first word only, which is not that of a name: "Fast food".

        Where that is `likely`, the word may be a surname too: "Brown sauce".
        """
        return False

    def is_never_name(self, word: str, kind: str) -> bool:
        """Whether a word with a capital is one that no value of a type is called after: "Dessert"."""
        return False

    def is_proper(self, name: str) -> bool:
        """Whether a value's first word always has its capital: "French toast"."""
        return False

    def takes_article(self, name: str) -> bool:
        """Whether a name is built so that it needs the article: "Battle of Ayr"."""
        return False

    def needs_article(self, name: str, kind: str, slot: str) -> bool:
        """Whether a name stands for a class or an office in this slot: "the grey heron", "the Mayor"."""
        return False

    def names_thing(self, name: str) -> bool:
        """Whether a name is plainly no person's: "Apollo 8", "NASA", "Bakewell tart"."""
        return False
