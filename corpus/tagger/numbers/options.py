"""Every reading of every written number, with its prior, as arrays. Long texts have millions."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.languages import Language
from plansmith.corpus.numbering import Indices, Numbering, distinct, once_each
from plansmith.corpus.shards import map_shards
from plansmith.corpus.tagger.draft import Draft, Match
from plansmith.corpus.tagger.matchers.spelling import names_slot
from plansmith.corpus.tagger.mixture import Context, Proposals, Reals
from plansmith.corpus.tagger.numbers.sites import NEXT, Focus, Site, find_contexts, find_sites
from plansmith.corpus.tagger.numbers.sources import EXACT, NEAR, ManyReadings, Reading, Sources
from plansmith.corpus.tagger.numbers.views import Amount
from plansmith.corpus.tagger.parties import Parties

_PRIOR = 4.0
"""The odds that a number is some value of its record, before anything is counted."""
_UNUSUAL = 0.05
"""What multiplies a prior for a number that is computed or inexact, or that stands before its owner."""
_FIXED_PLACE = 5.0
"""What multiplies a prior for a party's number that has its place by its side, whoever was named last."""
_NAME_HINTS = (30.0, 8.0, 3.0)
"""What multiplies a prior where the first, second or third word from the number is in the field's name."""
_TEXTS_A_SHARD = 50

Text = tuple[Draft, Sequence[Match], list[int]]
"""With the exact spellings of its numbers, and the entities that are numbers and still unmentioned."""


class Options(NamedTuple):
    """Readings, each with the source that it proposes: a field under an expression, in a relation."""

    readings: ManyReadings
    proposed: Indices
    """The name of the field that is proposed: the reading's, or that of one side."""
    relations: Indices
    priors: Reals
    before: Reals
    after: Reals
    """The hints on either side."""

    def among(self, kept: Indices | NDArray[np.bool_]) -> "Options":
        """Some of them."""
        rows = np.flatnonzero(kept) if kept.dtype == np.bool_ else kept
        readings = ManyReadings._make(column.take(rows) for column in self.readings)
        return Options._make([readings, *[column.take(rows) for column in self[1:]]])

    def proposals(self) -> Proposals:
        """As the mixture takes them."""
        own = self.readings
        _, ways = distinct(own.expressions, own.widths, self.relations)
        sources = distinct(self.proposed, ways)[1]
        return Proposals(own.sites, sources, own.ratios, self.priors, (self.before, self.after))


class WrittenNumbers(NamedTuple):
    """The written numbers of a corpus."""

    sites: list[Site]
    texts: Indices
    """For each site, its text."""
    fields: list[frozenset[str]]
    """For each text, the fields that its numbers may be of."""
    contexts: list[Context]
    places: Indices
    """For each site, its context among those."""
    names: list[str]
    """The fields, expressions and relations, by number."""
    options: Options

    def readings(self, options: Options, rows: Indices) -> list[Reading]:
        """Some options, one by one."""
        own, names = options.readings, self.names
        columns = [c[rows].tolist() for c in (own.entities, own.fields, own.expressions, own.ratios)]
        return [Reading(e, names[f], names[x], ratio) for e, f, x, ratio in zip(*columns, strict=True)]


class _Shard(NamedTuple):
    """Its sites, contexts and names have numbers of its own."""

    sites: list[list[tuple[int, int, Amount | None, int]]]
    """For each text. The last number is a place in the text's matches, or -1."""
    fields: list[frozenset[str]]
    contexts: list[Context]
    places: Indices
    names: list[str]
    options: Options


def find_numbers(texts: Sequence[Text], parties: Parties, language: Language) -> WrittenNumbers:
    """There must be a text."""
    sources = Sources({id(draft.facts): draft.facts for draft, _, _ in texts}.values(), parties)
    shards = map_shards(partial(_read_shard, sources, parties, language), texts, _TEXTS_A_SHARD)
    found = [own for shard in shards for own in shard.sites]
    sites = [
        Site(draft, start, end, amount, matches[match] if match >= 0 else None)
        for (draft, matches, _), own in zip(texts, found, strict=True)
        for start, end, amount, match in own
    ]
    contexts, names = Numbering[Context](), _names()
    places, parts, count = [], [], 0
    for shard in shards:
        places.append(contexts.of(shard.contexts)[shard.places])
        named, (own, proposed, relations, *odds) = names.of(shard.names), shard.options
        own.sites[:] += count
        for column in (own.fields, own.expressions, proposed, relations):
            column[:] = named[column]
        parts.append((*own, proposed, relations, *odds))
        count += len(shard.places)
    fields = [own for shard in shards for own in shard.fields]
    shards.clear()
    columns, width = list(map(np.concatenate, zip(*parts, strict=True))), len(ManyReadings._fields)
    return WrittenNumbers(
        sites,
        np.repeat(np.arange(len(texts)), list(map(len, found))),
        fields,
        list(contexts),
        np.concatenate(places),
        list(names),
        Options(ManyReadings(*columns[:width]), *columns[width:]),
    )


NOTHING, NEARBY = range(2)
"""The numbers of the names `EXACT`, which also stands for no relation, and `NEAR`."""


def _names() -> Numbering[str]:
    return Numbering({EXACT: NOTHING, NEAR: NEARBY})


def _read_shard(sources: Sources, parties: Parties, language: Language, texts: Sequence[Text]) -> _Shard:
    found = [find_sites(draft, matches, language) for draft, matches, _ in texts]
    alike: dict[frozenset[str], frozenset[str]] = {}
    fields = [frozenset([sources.field(draft.facts, e) for e in entities]) for draft, _, entities in texts]
    contexts, names = Numbering[Context](), _names()
    places = contexts.of(context for own in found if own for context in find_contexts(own, parties))
    readings = sources.readings(
        [(own, text[2]) for own, text in zip(found, texts, strict=True) if own], names
    )
    owners = np.repeat(np.arange(len(texts)), list(map(len, found)))
    priors = np.array([_PRIOR / max(1, len(own)) for own in fields])[owners]
    known, around, hints = list(names), list(contexts), []
    for side in (0, 1):
        nearest = Numbering[tuple[str, ...]]()
        which = nearest.of([context[side][: len(_NAME_HINTS)] for context in around])[places[readings.sites]]
        hints.append(
            once_each(partial(_hint_at, list(nearest), known, language), np.float32, which, readings.fields)
        )
    relations = _relations(readings, [site for own in found for site in own], owners, parties, names)
    unusual = np.where(readings.expressions != NOTHING, _UNUSUAL, 1)
    odds = priors[readings.sites] * unusual * np.where(relations == names[NEXT], _UNUSUAL, 1)
    # Of views that always agree, the one that is shorter to write wins.
    odds /= np.array([1, 1, *map(len, known[NEARBY + 1 :])])[readings.expressions]
    idle = (readings.expressions == NOTHING) & (readings.ratios <= 1) & (np.maximum(*hints) == 1)
    options = Options(readings, readings.fields, relations, odds, *hints).among((relations >= 0) & ~idle)
    options = _with_sides(options, [draft for draft, _, _ in texts], owners, names)
    sites = [
        [(start, end, amount, text[1].index(match) if match else -1) for _, start, end, amount, match in own]
        for own, text in zip(found, texts, strict=True)
    ]
    return _Shard(sites, [alike.setdefault(f, f) for f in fields], around, places, list(names), options)


def _relations(
    readings: ManyReadings, sites: Sequence[Site], texts: Indices, parties: Parties, names: Numbering[str]
) -> Indices:
    """How each value's owner stands to the number; -1 if the text is speaking of another item."""
    focuses: dict[int, Focus] = {}

    def relation(number: int, entity: int) -> int:
        draft, start, *_ = sites[number]
        focus = focuses.get(id(draft)) or focuses.setdefault(id(draft), Focus(draft, parties))
        found = focus.relation(entity, start)
        return -1 if found is None else names[found]

    def is_owned(number: int, entity: int) -> bool:
        facts = sites[number].draft.facts
        return bool(facts.owner(entity) or (parties.names and parties.split(facts.field(entity))[0]))

    relations = np.full_like(readings.sites, NOTHING)
    numbers, entities = readings.sites, readings.entities
    firsts, which = distinct(texts[numbers], entities)
    owned = np.fromiter(map(is_owned, numbers[firsts].tolist(), entities[firsts].tolist()), np.bool_)[which]
    relations[owned] = once_each(relation, np.intp, numbers[owned], entities[owned])
    return relations


def _with_sides(options: Options, drafts: Sequence[Draft], texts: Indices, names: Numbering[str]) -> Options:
    """A party's number may also have its place by its side. That option follows the one by its relation."""

    def side(text: int, entity: int) -> int:
        facts = drafts[text].facts
        return -1 if facts.owner(entity) else names[facts.slots[entity][0]]

    own = options.readings
    rows = np.flatnonzero(np.array([name.startswith("*") for name in names])[own.fields])
    sides = once_each(side, np.intp, texts[own.sites[rows]], own.entities[rows])
    rows, sides = rows[sides >= 0], sides[sides >= 0]
    if not len(rows):
        return options
    both = options.among(np.sort(np.r_[np.arange(len(own.sites)), rows]))
    added = rows + np.arange(len(rows)) + 1
    both.proposed[added], both.relations[added] = sides, NOTHING
    both.priors[added] *= _FIXED_PLACE
    return both


def _hint_at(
    words: Sequence[tuple[str, ...]], names: Sequence[str], language: Language, at: int, field: int
) -> float:
    return _hint(words[at], names[field], language)


@lru_cache(maxsize=1 << 16)
def _hint(words: tuple[str, ...], field: str, language: Language) -> float:
    for word, hint in zip(words, _NAME_HINTS, strict=False):
        if word in ("#", ","):
            break
        if word.isalpha() and names_slot(word, (field, "value"), language):
            return hint
    return 1.0
