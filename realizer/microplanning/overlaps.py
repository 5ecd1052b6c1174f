"""Triples of one subject that share a wording, or that another of them says already."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, permutations
from typing import NamedTuple

from plansmith.corpus.facts.table import Facts, Structure
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.languages.labels import Form, Label
from plansmith.corpus.memo import Recurring
from plansmith.corpus.records import make
from plansmith.realizer.grammar.tagset import BY_NAME, PATTERN_TAGS
from plansmith.realizer.microplanning.addresses import Addresses, Whereabouts
from plansmith.realizer.microplanning.covering import Cover
from plansmith.realizer.microplanning.variants import Variant
from plansmith.realizer.style.house_style import HouseStyle

_MOST_ALIKE = 6
"""A subject with more places is spread over them."""
_MOST_COMPARED = 50
"""Of a subject with more facts, none is compared with the others."""

_Variants = tuple[Variant | None, ...]


class Overlaps(NamedTuple):
    """The planned facts of a structure whose values may turn out to overlap."""

    aliases: tuple[tuple[int, int], ...]
    """A fact that gives its subject a name, and another that names the subject anyway."""
    parts: tuple[tuple[int, int], ...]
    """A fact, and another whose value may list its own."""
    places: tuple[tuple[int, ...], ...]
    """The sets that may make one address."""


class Merger:
    """Finds the overlaps of records. Threads may share it."""

    def __init__(self, style: HouseStyle, silent: Variant) -> None:
        """`silent` is the variant of a fact that needs no words."""
        language = self._language = LANGUAGES[style.language]
        self._addresses, self._silent = Addresses(style), silent
        self._may_place, self._gives_name, self._gist = (
            lru_cache(maxsize=1 << 12)(ask)
            for ask in (self._addresses.may_place, language.gives_name, language.gist)
        )
        self._may_list = lru_cache(maxsize=1 << 14)(self._includes)
        self._lists = Recurring(self._find_lists)
        self._hosting = lru_cache(maxsize=1 << 12)(self._make_host)

    def candidates(self, structure: Structure, cover: Cover) -> Overlaps | None:
        """None if no values could make any."""
        about: dict[int, dict[int, str]] = {}
        for number in cover.planned:
            fact = structure.facts[number]
            if number not in cover.tags and structure.is_triple(fact):
                about.setdefault(fact.subject, {})[number] = fact.type
        aliases: list[tuple[int, int]] = []
        parts: list[tuple[int, int]] = []
        places: list[tuple[int, ...]] = []
        for own in (own for own in about.values() if len(own) > 1):
            if others := [number for number, kind in own.items() if not self._gives_name(kind)]:
                aliases += [(number, others[0]) for number, kind in own.items() if self._gives_name(kind)]
            pairs = permutations(own, 2) if len(own) <= _MOST_COMPARED else ()
            parts += [(part, whole) for part, whole in pairs if self._may_list(own[whole], own[part])]
            alike: dict[str, list[int]] = {}
            for number, kind in own.items():
                alike.setdefault("" if self._may_place(kind) else kind, []).append(number)
            places += [tuple(numbers) for numbers in alike.values() if 1 < len(numbers) <= _MOST_ALIKE]
        return Overlaps(tuple(aliases), tuple(parts), tuple(places)) if aliases or parts or places else None

    def _includes(self, whole: str, part: str) -> bool:
        """Whether one type says at least what another does: `mainIngredients` and `ingredient`."""
        if whole == part:
            return False
        if self._may_place(whole) and self._may_place(part):
            return True
        words = self._language.type_words(whole)
        return (
            len(words) == 2
            and words[0] in self._language.foremost
            and self._gist(words[1]) == self._gist(part)
        )

    def _find_lists(self, whole: Whereabouts, part: Whereabouts) -> bool:
        """Whether a value has another as one of its items: "tomatoes and rice", but not "rice wine"."""
        language, text = self._language, whole.name.lower()
        if self._may_place(part.kind):
            # The end of a place's name is the business of an address.
            addressed = f", {whole.name}".endswith(f", {part.name}")
            if addressed or not (self._addresses.is_place(whole) and self._addresses.is_place(part)):
                return False
        if not language.negations.isdisjoint(text.split()):
            return False
        item = rf"\b{re.escape(part.name.lower())}(?:{'|'.join(language.endings)})?(?![\w-])"
        joints = language.locating | {language.conjunction, *language.adjuncts, *language.pointing, ""}
        return any(
            joints.issuperset((_last_word(text[: found.start()]), _first_word(text[found.end() :])))
            for found in re.finditer(item, text)
        )

    def merged(
        self, facts: Facts, overlaps: Overlaps, cast: _Variants, names: list[tuple[str, str]]
    ) -> _Variants:
        """The variants, where of facts that overlap only one has a wording. Shortens the `names` to suit."""
        table, text = facts.structure.facts, facts.text

        def place(number: int) -> Whereabouts:
            return make(Whereabouts, (table[number].type, text(table[number].object)))

        hosts: dict[int, int] = {}
        for alias, other in overlaps.aliases:
            if names[table[alias].subject][1] in (names[table[alias].object][1], text(table[alias].object)):
                hosts[alias] = other
        for part, whole in overlaps.parts:
            within = text(table[part].object).lower() in text(table[whole].object).lower()
            if within and whole not in hosts and part not in hosts and self._lists[place(whole), place(part)]:
                hosts[part] = whole
        runs: dict[int, tuple[tuple[int, ...], bool]] = {}
        for numbers in overlaps.places:
            own = [number for number in numbers if number not in hosts] if hosts else numbers
            if len(own) > 1 and len((address := self._addresses.of[tuple(map(place, own))]).run) > 1:
                run = [own[at] for at in address.run]
                runs[run[-1]] = tuple(run[:-1]), address.nested
                for number, container in pairwise(run):
                    hosts[number], entity = run[-1], table[number].object
                    names[entity] = self._addresses.inside(names[entity], text(table[container].object))
        if not hosts:
            return cast
        variants, guests = list(cast), dict[int, list[int]]()
        for number, host in hosts.items():
            while host in hosts:
                host = hosts[host]
            variants[number] = self._silent
            guests.setdefault(host, []).append(number)
        for host, own in guests.items():
            variants[host] = self._hosting(cast[host], tuple(own), *runs.get(host, ((), True)))
        return tuple(variants)

    def _make_host(
        self, variant: Variant, guests: tuple[int, ...], inner: tuple[int, ...], nested: bool
    ) -> Variant:
        """With an address, a type such as "country" no longer names its value, so it is not said by name."""
        variant = replace(variant, guests=guests, inner=inner, nested=nested)
        label, language = variant.label, self._language
        if not inner or label.form != Form.NOUN or (language.place_size(label.text) or 0) < 1:
            return variant
        named = PATTERN_TAGS[BY_NAME[Form.NOUN]], PATTERN_TAGS[BY_NAME[Form.NOUNS]]
        tags = tuple(PATTERN_TAGS[BY_NAME[Form.VERB]] if tag in named else tag for tag in variant.tags)
        verb = language.located if nested else language.originated
        return replace(variant, tags=tags, label=Label(Form.VERB, verb, verb))


def _last_word(text: str) -> str:
    """Nothing if a mark comes after it."""
    found = re.search(r"\w+(?=[ -]$)", text)
    return found[0] if found else ""


def _first_word(text: str) -> str:
    found = re.match(r" (\w+)", text)
    return found[1] if found else ""


def in_order_of_naming(
    groups: Sequence[Sequence[int]], structure: Structure, variants: Sequence[Variant | None]
) -> Sequence[Sequence[int]]:
    """The groups of a paragraph, where what is said of a guest's object waits until its host has named it."""
    hosts = {number: one for group in groups for number in group if (one := variants[number]) and one.guests}
    if not hosts:
        return groups
    facts, ordered = structure.facts, list[list[int]]()
    awaited = {facts[guest].object: host for host, one in hosts.items() for guest in one.guests}
    waiting: dict[int, dict[int, list[int]]] = {host: {} for host in hosts}
    for at, group in enumerate(groups):
        ordered.append([])
        released: list[list[int]] = []
        for number in group:
            fact, host = facts[number], awaited.get(facts[number].subject, -1)
            if host in waiting and fact.subject != facts[host].subject:
                waiting[host].setdefault(at, []).append(number)
                awaited.setdefault(fact.object, host)
                continue
            ordered[-1].append(number)
            if number in hosts:
                released += waiting.pop(number).values()
                # A clause about the last place would seem to be about the first too.
                inner = {facts[one].object for one in hosts[number].inner} - {fact.object}
                ordered += [[]] * (not inner.isdisjoint(structure.about))
        ordered += released
    return [*filter(None, ordered), *(group for rest in waiting.values() for group in rest.values())]
