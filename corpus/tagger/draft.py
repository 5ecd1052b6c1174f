"""A text while it is being tagged, and the facts that it is tagged against."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Container, Iterable, Sequence
from itertools import compress, count, pairwise, product
from sys import intern
from typing import Any, NamedTuple, Self

from plansmith.corpus.annotations import Kind, Mention
from plansmith.corpus.facts.table import RECORD, EntityKind, Facts
from plansmith.corpus.languages import Language
from plansmith.corpus.records import make
from plansmith.corpus.shards.teams import summed
from plansmith.corpus.tokens import find_paragraphs, fold, locate_tokens, sentence_ends
from plansmith.corpus.values import Style
from plansmith.corpus.words import name_terms

_SPACED = re.compile(r"[A-Z] [A-Z]\b(?<!\w[A-Z] [A-Z])")
_DOTTED = re.compile(r"\.(?<=\b[^\W\d]\.) ?[^\W\d]\b")
_PREFIXED = re.compile(r"([A-Z](?<!\w[A-Z])[A-Z]?)([1-9][0-9]*)\b")
_MANY_NUMBERS = 5
_INVERT = bytes.maketrans(b"\0\1", b"\1\0")


Slot = tuple[str, str]
"""A type, and what an entity is in it: a field's "value", or a triple's "subject" or "object"."""


class Mentionable:
    """A record's entities, each with its spelling and its place among the facts."""

    __slots__ = (
        *("holders", "linked", "number", "pairs", "record"),
        *("resources", "senses", "slots", "spelt", "table"),
    )

    def __init__(self, table: Facts, number: int) -> None:
        """`number` is the record's place in its corpus."""
        self.table, self.record, self.number = table, table.record, number
        self.pairs = [(fact.subject, fact.object) for fact in table.facts]
        resource = EntityKind.RESOURCE
        self.resources = [kind == resource for kind in table.structure.kinds]
        self.linked = any(self.resources)
        """Whether the record has triples."""
        self.slots: list[Slot] = [("", "")] * len(table.values)
        self.holders: list[list[int]] = [[] for _ in table.values]
        """For each entity, the facts that give its value."""
        for number, fact in enumerate(table.facts):
            if not self.resources[fact.object]:
                self.slots[fact.object] = fact.type, "value"
                self.holders[fact.object].append(number)
                continue
            for name, entity in (("subject", fact.subject), ("object", fact.object)):
                # An entity of several triples is spelt and introduced as the object that it is.
                if not self.holders[entity] or self.slots[entity][1] == "subject":
                    self.slots[entity] = fact.type, name
                self.holders[entity].append(number)
        self.spelt = [value.text if value else "" for value in table.values]
        self.senses: list[str | bool] = [
            value.key if value and isinstance(value.key, bool) else spelt
            for value, spelt in zip(table.values, self.spelt, strict=True)
        ]
        """For each entity, its spelling, or the answer that it gives to a yes-or-no question."""

    def is_named(self, entity: int) -> bool:
        """Whether an entity is a thing that a text may name again and again, rather than a value."""
        if not entity or self.resources[entity] or entity in self.table.structure.links:
            return True
        return bool(self.table.facts[self.holders[entity][0]].field) and not self.owner(entity)

    def owner(self, entity: int) -> int:
        """The item that an entity is a member of, or else the record."""
        subject = self.pairs[self.holders[entity][0]][0] if entity else RECORD
        return subject if subject in self.table.structure.links else RECORD

    def field(self, entity: int) -> str:
        """The record's own name for what an entity is the value of, whatever role that has."""
        holders = self.holders[entity]
        return (holders and self.table.facts[holders[0]].field) or self.slots[entity][0]

    def message(self, entity: int) -> int:
        """The message that gives an entity's value. The members of an object share theirs."""
        return self.table.facts[self.holders[entity][0]].message


class Match(NamedTuple):
    """Tokens that spell the value of each of `entities`, though they mention one at most."""

    start: int
    end: int
    entities: tuple[int, ...]
    cover: float = 1.0
    """The share of the value that is written, less a little for each misspelling."""
    style: Style | None = None
    core: tuple[int, int] | None = None
    """The tokens of the name proper, where a qualifier is written too: "Albany" in "Albany, Oregon"."""
    kind: Kind = Kind.LITERAL
    """DESCRIPTION if part of a name is left out, PARAPHRASE if part of a longer value is."""


def fold_tokens(tokens: Sequence[str], text: str) -> list[str]:
    """Tokens as they are compared. Dotted initials become one key and blanks: "F.C." is "fc", "", "", "."."""
    keys = list(map(fold, tokens))
    if _DOTTED.search(text):
        for i in range(len(keys) - 3, -1, -1):
            if keys[i + 1] == "." and _is_letter(tokens[i]) and _is_letter(tokens[i + 2]):
                # After a space, only its own stop tells an initial from the next word: "F.C. a".
                dotted = list(tokens[i + 3 : i + 4]) == ["."] and tokens[i + 2].isupper()
                if dotted or f"{tokens[i]}.{tokens[i + 2]}" in text:
                    keys[i : i + 3] = keys[i] + keys[i + 2], "", ""
    if _SPACED.search(text):
        for i in range(len(keys) - 2, -1, -1):
            if all(_is_letter(token) and token.isupper() for token in tokens[i : i + 2]):
                keys[i : i + 2] = keys[i] + keys[i + 1], ""
    return keys


def _is_letter(token: str) -> bool:
    return len(token) == 1 and token.isalpha()


def _split_scores(facts: Mentionable, tokens: list[str], starts: list[int]) -> None:
    """Make three tokens of "3:1" where two of the record's fields with like names hold its numbers."""
    for at, token in reversed([*enumerate(tokens)]):
        left, colon, right = token.partition(":")
        if left and colon and right.isdigit() and token not in facts.spelt:
            own = [facts.table.facts[number] for number in facts.table.structure.about.get(RECORD, ())]
            sides = [
                [fact.type for fact in own if facts.spelt[fact.object] == side] for side in (left, right)
            ]
            if any(a != b and set(name_terms(a)) & set(name_terms(b)) for a, b in product(*sides)):
                tokens[at : at + 1] = left, colon, right
                starts[at + 1 : at + 1] = starts[at] + len(left), starts[at] + len(left) + 1


def _prefixed(facts: Mentionable, text: str) -> list[re.Match[str]]:
    """The numbers that are joined to capitals, as in "J16", and are no part of a value."""
    found = () if facts.linked else _PREFIXED.finditer(text)
    return [one for one in found if not any(one[0] in spelt for spelt in facts.spelt)]


def find_prefixes(texts: Iterable[tuple[Mentionable, str]]) -> set[str]:
    """The capitals that go before many different numbers. Those of "CO2" belong to their word."""
    pairs = summed({one.groups() for facts, text in texts for one in _prefixed(facts, text)})
    return {
        prefix for prefix, count in Counter(prefix for prefix, _ in pairs).items() if count >= _MANY_NUMBERS
    }


class Draft:
    """One text. Its mentions count tokens from the start of the text, not of their sentence."""

    __slots__ = (
        *("ends", "facts", "figures", "foreign", "keys", "mentions", "paragraphs"),
        *("pinned", "starts", "taken", "text", "tokens"),
    )

    def __init__(self, facts: Mentionable, text: str, prefixes: Collection[str] = ()) -> None:
        self.facts = facts
        self.text = text
        cuts = [one.start(2) for one in _prefixed(facts, text) if one[1] in prefixes] if prefixes else ()
        tokens, self.starts = locate_tokens(text, cuts)
        if ":" in text:
            _split_scores(facts, tokens, self.starts)
        self.tokens = tuple(map(intern, tokens))
        self.keys = tuple(fold_tokens(tokens, text))
        self.figures = [at for at, key in enumerate(self.keys) if key[-1:].isdigit()]
        """The tokens that are numbers."""
        self.paragraphs = tuple(
            sorted({bisect_left(self.starts, end) for end in find_paragraphs(text)} - {0})
        )
        """The index after each paragraph."""
        self.ends: Sequence[int] = ()
        """The index after each sentence."""
        self.taken = bytearray(len(tokens))
        self.mentions: list[Mention] = []
        self.foreign: tuple[tuple[int, int], ...] = ()
        self.pinned: tuple[tuple[int, int], ...] = ()
        """(fact or -1, token) for each mention that the user has marked."""

    def packed(self) -> dict[str, Any]:
        """All but its record's facts, for another process that has those."""
        return {name: getattr(self, name) for name in self.__slots__ if name != "facts"}

    @classmethod
    def unpacked(cls, facts: Mentionable, packed: dict[str, Any]) -> Self:
        """A copy of the draft that was `packed`."""
        draft = cls.__new__(cls)
        for name, value in (packed | {"facts": facts}).items():
            setattr(draft, name, value)
        return draft

    def find(self, keys: Container[str]) -> list[int]:
        """The tokens that have one of these keys."""
        return list(compress(count(), map(keys.__contains__, self.keys)))

    def free(self) -> bytearray:
        """For each token, whether it is neither in a mention nor foreign."""
        return self.taken.translate(_INVERT)

    def is_free(self, start: int, end: int) -> bool:
        """Whether none of these tokens is in a mention or foreign."""
        return self.taken.find(1, start, end) < 0

    def claim(self, start: int, end: int) -> None:
        """Keep tokens from every later step."""
        self.taken[start:end] = b"\1" * (end - start)

    def mention(
        self, start: int, end: int, entity: int, kind: Kind, style: Style | None = None, expression: str = ""
    ) -> None:
        """Give free tokens to an entity, as far as their sentence goes."""
        if len(self.ends) > 1:
            end = min(end, self.sentence(start)[1])
        self.claim(start, end)
        self.mentions.append(make(Mention, (start, end, entity, kind, style, expression)))

    def accept(self, match: Match, entity: int) -> None:
        """Make a match a mention. Part of a long value says the fact, but must not be said for it again."""
        self.mention(match.start, match.end, entity, match.kind, match.style)
        if match.kind == Kind.PARAPHRASE:
            self.reject(match.start, match.end)

    def withdraw(self, mention: Mention) -> None:
        """Free the tokens of a mention."""
        self.taken[mention.start : mention.end] = bytes(mention.end - mention.start)
        self.mentions.remove(mention)

    def reject(self, start: int, end: int) -> None:
        """Mark tokens as foreign."""
        self.claim(start, end)
        self.foreign += ((start, end),)

    def unmentioned(self) -> list[int]:
        """The entities with a value that no mention stands for yet."""
        mentioned = {mention.entity for mention in self.mentions}
        return [entity for entity in range(1, len(self.facts.spelt)) if entity not in mentioned]

    def is_joined(self, token: int) -> bool:
        """Whether a token follows the one before it with no space."""
        return 0 < token < len(self.tokens) and not self.text[self.starts[token] - 1].isspace()

    def source(self, start: int, end: int) -> str:
        """The characters of a run of tokens."""
        return self.text[self.starts[start] : self.starts[end - 1] + len(self.tokens[end - 1])]

    def sentence(self, token: int) -> tuple[int, int]:
        """The tokens of the sentence around a token."""
        number = bisect_right(self.ends, token)
        return self.ends[number - 1] if number else 0, self.ends[number]

    def split(self, language: Language) -> None:
        """Find the sentences, once the names that may hold stops are known."""
        ends: list[int] = []
        for begin, end in pairwise((0, *self.paragraphs)):
            found = sentence_ends(self.tokens[begin:end], self.starts[begin:end], language)
            ends += [begin + i for i in found[:-1]]
        if any(self.taken[end - 1] for end in ends):
            closed = {mention.end for mention in self.mentions} | {end for _, end in self.foreign}
            ends = [
                i for i in ends if not self.taken[i - 1] or (i in closed and not self.tokens[i].islower())
            ]
        self.ends = tuple(sorted([*ends, *self.paragraphs]))
        for mention in [m for m in self.mentions if self.tokens[m.end - 1] == "."]:
            # The stop of "F.C." is also the sentence's own, and must outlive the name.
            if mention.end in self.ends and mention.end - mention.start > 1:
                self.withdraw(mention)
                self.mention(mention.start, mention.end - 1, *mention[2:5])
