"""A value and the words on either side of it, fitted to each other: "an inn", "1 bed", "du port"."""

from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.memo import Recurring
from plansmith.realizer.style.house_style import HouseStyle


class Surroundings(NamedTuple):
    """What a sentence's outline says about the place of a value."""

    agreeing: str
    echo: str
    owner: bool
    """These three are as in a `Hole`."""
    paraphrase: bool
    resource: bool
    """Whether it is the name of an entity of the triples."""
    first: bool
    """Whether it is the first value of its sentence."""


class Agreement:
    """Threads may share it."""

    def __init__(self, style: HouseStyle, verbs: frozenset[str]) -> None:
        self._style, self._language, self._verbs = style, LANGUAGES[style.language], verbs
        self._indefinite = self._language.articles - self._language.definite
        self.ones = frozenset(["1", *self._language.numbers[1:2]])
        """Wherever one of these stands, it changes the words round it."""
        self.fit = Recurring(self._fit)
        self.verb = lru_cache(maxsize=1 << 12)(self._verb)

    def _verb(self, verb: str, plural: bool) -> str:
        """A verb as it goes with one subject, or with many."""
        verb = self._language.singular_verb(verb, self._verbs)
        return self._language.plural_verb(verb) if plural else verb

    def _fit(
        self, around: Surroundings, before: str, name: str, after: str, core: str, whole: str
    ) -> tuple[str, str, str]:
        """The text before a name, the name and the text after. `core` has no article, and `whole` has."""
        language, (agreeing, echo, owner, paraphrase, resource, first) = self._language, around
        indefinite = agreeing.lower() in self._indefinite
        closed = echo and not after.removeprefix(echo).removeprefix(f" {language.conjunction} ")[:1].isspace()
        if indefinite and resource and closed and name in language.countries and language.belonging:
            # Writers had a people's adjective here, which no rule makes of a country: "a Danish national".
            name, after = f"{echo.strip()} {min(language.belonging)} {whole}", after.removeprefix(echo)
        elif agreeing and resource:
            fitted = self._style.fit_name(before.rstrip().rpartition(" ")[2], agreeing, name, echo)
            if fitted is None:
                agreeing, fitted, after = "", whole, after.removeprefix(echo)
            name = fitted
        if name in self.ones:
            opens = (first and not before) or before.endswith((f", {language.conjunction} ", ": "))
            before, after = language.before_one(before), language.after_one(after, opens, verbs=self._verbs)
        elif echo and f" {core}".lower().endswith(echo.lower()):
            after = after.removeprefix(echo)
        if agreeing and (echo or paraphrase or not indefinite or not language.names_many(name)):
            agreeing, name = language.attach(agreeing, name)
            before += agreeing
        return before, name, language.possessive(name) + after if owner else after
