"""The numbers that a text holds, and what had been named where each stands."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from plansmith.corpus.languages import Language
from plansmith.corpus.tagger.draft import Draft, Match
from plansmith.corpus.tagger.matchers.quantities import read_written
from plansmith.corpus.tagger.mixture import REACH, Context
from plansmith.corpus.tagger.numbers.views import Amount
from plansmith.corpus.tagger.parties import Parties
from plansmith.corpus.tokens import fold
from plansmith.corpus.values import is_ordinal

LAST, NEXT, OTHER, UNNAMED = "last", "next", "other", "unnamed"
"""How a number's owner stands to it: named last, or next in the sentence; the other party; none is named."""

_CLOCK = re.compile(r"\d+(?::\d\d)+(?:\.\d+)?")


class Site(NamedTuple):
    """A written number."""

    draft: Draft
    start: int
    end: int
    amount: Amount | None
    """None where only `match` can read it."""
    match: Match | None
    """The values that it spells exactly."""


@lru_cache(maxsize=16)
def _counting_words(language: Language) -> dict[str, Decimal]:
    return {fold(word): Decimal(count) for count, word in enumerate(language.numbers)}


@lru_cache(maxsize=16)
def _number_words(language: Language, ordinals: bool) -> frozenset[str]:
    return frozenset([*_counting_words(language), *map(fold, language.ordinals * ordinals)])


@lru_cache(maxsize=1 << 16)
def _amount(key: str, language: Language) -> Amount | None:
    if reading := read_written(key, language.decimal):
        return Decimal(reading[0])
    return key if _CLOCK.fullmatch(key) else _counting_words(language).get(key)


def find_sites(draft: Draft, matches: Sequence[Match], language: Language) -> list[Site]:
    """The numbers that nothing has claimed, from left to right."""
    keys, words = draft.keys, _number_words(language, bool(matches))
    exact = {match.start: match for match in matches if draft.is_free(match.start, match.end)}
    sites: list[Site] = []
    done = 0
    for at in sorted({*exact, *draft.figures, *draft.find(words)}):
        if at < done or draft.taken[at]:
            continue
        if match := exact.get(at):
            written = [own for key in keys[at : match.end] if (own := _amount(key, language)) is not None]
            plain = len(written) == 1 and not is_ordinal(match.style)
            sites.append(Site(draft, at, match.end, written[0] if plain else None, match))
            done = match.end
        elif keys[at - 1] == "." and draft.is_joined(at):
            continue
        elif (amount := _amount(keys[at], language)) is not None or keys[at] in words:
            sites.append(Site(draft, at, at + 1, amount, None))
    return sites


def find_contexts(sites: Sequence[Site], parties: Parties) -> Iterator[Context]:
    """The words around the numbers of one text, with each value replaced by what it is a value of."""
    draft = sites[0].draft
    words = list(draft.keys)
    blanks = [(m.start, m.end, "@" + parties.split(draft.facts.field(m.entity))[1]) for m in draft.mentions]
    for start, end, blank in (*blanks, *[(site.start, site.end, "#") for site in sites]):
        words[start:end] = [blank, *[""] * (end - start - 1)]
    for site in sites:
        opening, close = draft.sentence(site.start)
        before = filter(None, words[max(opening, site.start - 3 * REACH) : site.start][::-1])
        after = filter(None, words[site.end : min(close, site.end + 3 * REACH)])
        yield tuple(before)[:REACH], tuple(after)[:REACH]


class Focus:
    """Which party, and which item of each list, a text is speaking of at each point."""

    def __init__(self, draft: Draft, parties: Parties) -> None:
        self._draft, self._parties = draft, parties
        self._sides: list[tuple[int, str]] = []
        self._items: dict[str, list[tuple[int, int]]] = {}
        for mention in sorted(draft.mentions):
            party, member = parties.split(draft.facts.field(mention.entity))
            if party:
                self._sides.append((mention.start, party))
            if mention.entity in draft.facts.table.structure.links:
                self._items.setdefault(member, []).append((mention.start, mention.entity))

    def relation(self, entity: int, token: int) -> str | None:
        """How the owner of a value stands to a token; None if the text is speaking of another item."""
        facts = self._draft.facts
        if owner := facts.owner(entity):
            named = self._items.get(self._parties.split(facts.field(owner))[1])
            if not named:
                return UNNAMED
            at = bisect_left(named, (token,))
            if at and named[at - 1][1] == owner:
                return LAST
            follows = at < len(named) and named[at][0] < self._draft.sentence(token)[1]
            return NEXT if follows and named[at][1] == owner else None
        party = self._parties.split(facts.field(entity))[0]
        if not party:
            return ""
        at = bisect_left(self._sides, (token,))
        if not at:
            return UNNAMED
        return LAST if self._sides[at - 1][1] == party else OTHER
