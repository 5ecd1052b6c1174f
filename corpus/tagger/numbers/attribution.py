"""Gives each written number to the field that it comes from. One that cannot be attributed is left alone."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from plansmith.corpus.annotations import Kind
from plansmith.corpus.languages import Language
from plansmith.corpus.numbering import Indices, Numbering, distinct
from plansmith.corpus.shards.teams import summed
from plansmith.corpus.tagger.draft import Draft, Match, Mentionable
from plansmith.corpus.tagger.formulas.descriptions import said_as_extremes
from plansmith.corpus.tagger.matchers.quantities import read_written
from plansmith.corpus.tagger.mixture import Context, Mixture
from plansmith.corpus.tagger.numbers.blocks import map_blocks
from plansmith.corpus.tagger.numbers.choosing import choose
from plansmith.corpus.tagger.numbers.habits import NO_ACCIDENT, Habits, Observed
from plansmith.corpus.tagger.numbers.options import (
    NEARBY,
    NOTHING,
    Options,
    Text,
    WrittenNumbers,
    find_numbers,
)
from plansmith.corpus.tagger.numbers.sites import Site
from plansmith.corpus.tagger.numbers.sources import EXACT, NEAR, ManyReadings, Reading
from plansmith.corpus.tagger.numbers.views import view
from plansmith.corpus.tagger.parties import Parties

T = TypeVar("T")

_LIKELY, _SURE = 0.3, 0.7
"""The probabilities from which a reading counts towards a habit, and from which it is taken."""

_Sourced = tuple[int, int, int, str, str]
"""Where a number begins and ends; its entity, its field and its expression."""


class _Outcome(NamedTuple):
    """What becomes of one text's numbers."""

    sourced: list[_Sourced]
    slots: list[tuple[int, int]]
    """Those that stand where some field does as a rule."""


def tag_numbers(
    drafts: Sequence[Draft],
    matches: Sequence[Sequence[Match]],
    records: Callable[[int], Mentionable],
    parties: Parties,
    language: Language,
) -> None:
    """Add the mentions of numbers to texts whose names are tagged. `matches` are their exact spellings."""
    texts = [text for text in map(_open_text, drafts, matches) if text[1] or text[2]]
    outcomes = map_blocks(partial(_outcomes, parties, language), texts, records)
    _record([(text, one) for text, own in zip(texts, outcomes, strict=True) for one in own.sourced], language)
    for (draft, _, _), own in zip(texts, outcomes, strict=True):
        for start, end in own.slots:
            if draft.is_free(start, end):
                draft.reject(start, end)


def _outcomes(parties: Parties, language: Language, texts: list[Text]) -> list[_Outcome]:
    chosen, slots = _attribute(texts, parties, language)
    outcomes = {draft: _Outcome([], []) for draft, _, _ in texts}
    for (draft, start, end, _, _), reading in chosen:
        outcomes[draft].sourced.append((start, end, reading.entity, reading.field, reading.expression))
    for draft, start, end, _, _ in slots:
        outcomes[draft].slots.append((start, end))
    return list(outcomes.values())


def _attribute(
    open_texts: list[Text], parties: Parties, language: Language
) -> tuple[list[tuple[Site, Reading]], list[Site]]:
    """The numbers that have a source, and those that stand where some field does as a rule."""
    numbers = find_numbers(open_texts, parties, language)
    sites, contexts = numbers.sites, [numbers.contexts[place] for place in numbers.places.tolist()]
    records = Numbering[int]().of(id(draft.facts) for draft, _, _ in open_texts)[numbers.texts]
    mixture = Mixture(numbers.contexts, numbers.places, records)
    habits = _learn_habits(numbers, contexts, _choose(numbers, numbers.options, mixture, _LIKELY))
    allowed = _allowed(numbers, habits)
    rows = _choose(numbers, allowed, mixture, _SURE)
    chosen = dict(zip(allowed.readings.sites[rows].tolist(), numbers.readings(allowed, rows), strict=True))
    rows = _unrivalled(allowed.readings, np.flatnonzero(~np.isin(allowed.readings.sites, list(chosen))))
    for number, reading in zip(
        allowed.readings.sites[rows].tolist(), numbers.readings(allowed, rows), strict=True
    ):
        if number not in chosen and habits.expects(contexts[number], reading):
            chosen[number] = reading
    is_slot = list(map(habits.is_slot, numbers.contexts))
    slots = [site for site, place in zip(sites, numbers.places.tolist(), strict=True) if is_slot[place]]
    return list(_as_usual(sites, contexts, chosen, habits)), slots


def _learn_habits(numbers: WrittenNumbers, contexts: list[Context], rows: Indices) -> Habits:
    """What a first fit, with every reading allowed, shows. It has chosen the options in `rows`."""
    own, names, count = numbers.options.readings, numbers.names, len(numbers.sites)
    chosen = dict(zip(own.sites[rows].tolist(), numbers.readings(numbers.options, rows), strict=True))
    said, source = np.full((2, count), -1)
    said[own.sites[rows]], source[own.sites[rows]] = own.entities[rows], own.fields[rows]
    fitting = np.flatnonzero((own.expressions > NEARBY) & (own.entities == said[own.sites]))
    near = np.flatnonzero((own.expressions == NEARBY) & (own.fields != source[own.sites]))
    fits = _by_site(
        own.sites[fitting],
        own.expressions[fitting],
        count,
        lambda found: tuple(dict.fromkeys(names[n] for n in found)),
    )
    close = _by_site(
        own.sites[near], own.fields[near], count, lambda found: frozenset(names[n] for n in found)
    )
    observed = [
        Observed(
            contexts[at], site.amount, numbers.fields[text], best, _is_exact(site, best), fits[at], close[at]
        )
        for at, (site, text) in enumerate(zip(numbers.sites, numbers.texts.tolist(), strict=True))
        for best in [chosen.get(at)]
    ]
    return Habits(observed, len(distinct(own.fields, own.expressions)[0]))


def _by_site(sites: Indices, values: Indices, count: int, collect: Callable[[tuple[int, ...]], T]) -> list[T]:
    """The values at each site, of which equal ones are collected once."""
    flat, bounds = tuple(values.tolist()), np.searchsorted(sites, np.arange(count + 1)).tolist()
    return list(map(cache(collect), [flat[start:end] for start, end in pairwise(bounds)]))


def _allowed(numbers: WrittenNumbers, habits: Habits) -> Options:
    """The options that agree with the habits."""
    options, own = numbers.options, numbers.options.readings
    places, hinted = numbers.places[own.sites], np.maximum(options.before, options.after) > 1
    striking = (own.expressions == NOTHING) & (own.ratios >= NO_ACCIDENT)
    rows, which = distinct(places, distinct(own.fields, own.expressions, hinted, striking)[1])
    contexts = [numbers.contexts[place] for place in places[rows].tolist()]
    allowed = map(habits.allows, contexts, numbers.readings(options, rows), hinted[rows].tolist())
    return options.among(np.fromiter(allowed, np.bool_)[which])


def _unrivalled(readings: ManyReadings, rows: Indices) -> Indices:
    """Of some rows, those whose source is that of one entity only at their site."""
    _, cases = distinct(readings.sites[rows], readings.fields[rows])
    firsts, _ = distinct(cases, readings.entities[rows])
    return rows.compress(np.bincount(cases[firsts])[cases] == 1)


def _open_text(draft: Draft, found: Sequence[Match]) -> Text:
    facts = draft.facts.table
    entities = [e for e in draft.unmentioned() if (value := facts.values[e]) and (value.number or value.day)]
    if facts.structure.behind and (hidden := said_as_extremes(facts, {one.entity for one in draft.mentions})):
        found = [one._replace(entities=tuple(e for e in one.entities if e not in hidden)) for one in found]
        return draft, [one for one in found if one.entities], [e for e in entities if e not in hidden]
    return draft, found, entities


def _choose(numbers: WrittenNumbers, options: Options, mixture: Mixture, least: float) -> Indices:
    """The best option of each number that has a sure one."""
    own = options.readings
    return choose(
        own.sites, own.entities, mixture.odds(options.proposals()) * own.ratios, numbers.texts, least
    )


def _is_exact(site: Site, reading: Reading | None) -> bool:
    return bool(site.match and reading and reading.entity in site.match.entities)


def _as_usual(
    sites: list[Site], contexts: list[Context], chosen: dict[int, Reading], habits: Habits
) -> Iterator[tuple[Site, Reading]]:
    """Each reading with the expression that is usual in its context, so that its wordings agree."""
    times = Counter([(id(sites[number].draft), reading.entity) for number, reading in chosen.items()])
    for number, reading in sorted(chosen.items()):
        site, habit = sites[number], habits.at(contexts[number]).get(reading.field)
        exact, value = _is_exact(site, reading), site.draft.facts.table.values[reading.entity]
        usual = habit.expression if habit else NEAR
        if reading.expression not in (EXACT, NEAR):
            yield site, reading
        elif exact:
            alike = value and (view(value, usual) or "") == site.amount
            yield site, reading._replace(expression=usual if alike else EXACT)
        elif times[id(site.draft), reading.entity] == 1:
            # Beside the value itself, a number that is only close to it is something else.
            yield site, reading._replace(expression=usual)


def _record(chosen: Iterable[tuple[Text, _Sourced]], language: Language) -> None:
    computed: defaultdict[tuple[str, str], list[tuple[Draft, int, int]]] = defaultdict(list)
    layouts: defaultdict[tuple[str, str], set[tuple[str, int]]] = defaultdict(set)
    for (draft, matches, _), (start, end, entity, field, expression) in chosen:
        if expression == EXACT:
            draft.accept(matches[bisect_left(matches, (start,))], entity)
        else:
            digits = next((i for i in range(start, end) if draft.keys[i][-1:].isalnum()), start)
            computed[field, expression].append((draft, digits, entity))
            if written := read_written(draft.keys[digits], language.decimal):
                layouts[field, expression].add((written[1], written[3]))
    layouts = summed(layouts)
    for (field, expression), places in computed.items():
        layout = "," * any(group for group, _ in layouts[field, expression])
        decimals = {places for _, places in layouts[field, expression]}
        if len(decimals) == 1 and 0 not in decimals and expression != NEAR:
            layout += f".{decimals.pop()}f"
        slot = f"{expression}:{layout}" if layout else expression
        for draft, at, entity in places:
            draft.mention(at, at + 1, entity, Kind.COMPUTED, None, slot)
