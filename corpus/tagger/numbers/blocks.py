"""Divides texts into the blocks whose numbers are fitted together, each by one member of the team."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, TypeVar

from plansmith.corpus.shards.teams import dealt, seat, span_of
from plansmith.corpus.tagger.draft import Draft, Match, Mentionable
from plansmith.corpus.tagger.numbers.options import Text

R = TypeVar("R")

MOST_NUMBERS = 40_000
"""So many written numbers are fitted together. Each has dozens of readings."""


def map_blocks(
    fit: Callable[[list[Text]], list[R]], texts: Sequence[Text], records: Callable[[int], Mentionable]
) -> list[R]:
    """What `fit` gives for each of the caller's texts. The blocks depend on the corpus alone."""
    (rank, size, _), (blocks, count) = seat(), _blocks(texts)
    # A block goes to the member whose share it is likely to be in, so few texts travel.
    parcels: list[list[tuple[int, int, Any]]] = [[] for _ in range(size)]
    for at, (block, (draft, *rest)) in enumerate(zip(blocks, texts, strict=True)):
        to = (2 * block + 1) * size // (2 * count)
        parcels[to].append((block, draft.facts.number, at if to == rank else (draft.packed(), *rest)))
    gathered = defaultdict[int, list[tuple[int, Text]]](list)
    for sender, parcel in enumerate(dealt(parcels)):
        for block, record, text in parcel:
            own = texts[text] if sender == rank else _arrived(records(record), *text)
            gathered[block].append((sender, own))
    results: list[list[R]] = [[] for _ in range(size)]
    for found in gathered.values():
        for (sender, _), result in zip(found, fit([text for _, text in found]), strict=True):
            results[sender].append(result)
    return [result for parcel in dealt(results) for result in parcel]


def _arrived(
    facts: Mentionable, packed: dict[str, Any], matches: Sequence[Match], entities: list[int]
) -> Text:
    return Draft.unpacked(facts, packed), matches, entities


def _blocks(texts: Sequence[Text]) -> tuple[list[int], int]:
    """Each text's block, and how many there are: a power of two, as the number of cores mostly is."""
    before, total = span_of(sum(len(draft.figures) for draft, _, _ in texts))
    count, blocks = 1 << (total // MOST_NUMBERS).bit_length(), list[int]()
    for _, same in groupby(texts, lambda text: text[0].facts):
        sizes = [len(draft.figures) for draft, _, _ in same]
        blocks += [before * count // (total + 1)] * len(sizes)
        before += sum(sizes)
    return blocks, count
