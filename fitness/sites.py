"""Where the choices of a genome act on the records of a shard: a site is one choice at one message."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel, subroutine
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.numbering import Numbering
from plansmith.fitness.alignment.batches import Texts
from plansmith.fitness.memo import Keys, digest
from plansmith.planner.choices import ALWAYS, NEVER, TESTS, Choices
from plansmith.planner.tree import Rows
from plansmith.realizer.grammar.arrays import CHOICES, MASK, TESTS_A_WORD, Ints, Longs
from plansmith.realizer.grammar.tagset import Tagset
from plansmith.realizer.microplanning.scenes import Scene
from plansmith.realizer.microplanning.variants import Variant

_REMEMBERED = 1 << 15
RECORD, CHOICE, ROW, COLUMN, BIT = range(5)
"""Columns of a site. ROW is in the bins. A preference sets BIT in COLUMN of the realizer's input; a `say`
rule has no bit."""


class Sites(NamedTuple):
    """The sites of some records, whose messages are numbered through them all as lines."""

    table: Ints
    starts: Longs
    """The first site of each line, and then the number of sites."""
    by_choice: Texts
    links: Ints
    """For each line, the line that lists its item, or -1."""
    types: Ints
    """For each choice, a number for its type."""
    tests: Texts
    """For each choice, four numbers for each of its tests: column, low, high and negated."""
    bins: NDArray[np.int8]


class SiteFinder:
    """Finds the sites of one problem's choices."""

    def __init__(self, choices: Choices, tagset: Tagset | None) -> None:
        """A plug-in has no tags."""
        self._choices, self._tagset = choices, tagset
        self._types = Numbering[str]().of(one.kind for one in choices.all).astype(np.int32)
        self._acting = lru_cache(_REMEMBERED)(self._find_acting)
        self._numbers = {(one.kind, one.wording): at for at, one in enumerate(choices.all)}
        numbers = [number for one in choices.all for test in one.tests for number in test[1:]]
        sizes = accumulate((4 * len(one.tests) for one in choices.all), initial=0)
        self._tests = Texts(np.array(numbers, np.int32), np.fromiter(sizes, np.int64))

    def _find_acting(self, kind: str, variant: Variant | None) -> list[tuple[int, int, int, frozenset[str]]]:
        """The choices that may act on a fact: each with its column, its bit and the types that it needs."""
        found = [("", 0, 0, frozenset[str]())]
        if self._tagset and variant:
            width = MASK + self._tagset.mask_words
            for half, mask in enumerate(variant.masks):
                for text, own in self._tagset.preferable.get(variant.tags[half * CHOICES], {}).items():
                    if (kind, text) in self._numbers and own.passes(mask):
                        word, bit = divmod(own.bit, TESTS_A_WORD)
                        found.append((text, half * width + MASK + word, 1 << bit, frozenset(own.others)))
        return [(self._numbers[kind, one[0]], *one[1:]) for one in found if (kind, one[0]) in self._numbers]

    def sites(self, records: Sequence[tuple[int, Facts, list[int]]], scenes: Sequence[Scene]) -> Sites:
        """Each record comes with its number in the corpus and its messages. A plug-in has no scenes."""
        found: list[int] = []
        starts, links = [0], list[int]()
        for at, (record, facts, messages) in enumerate(records):
            lines = {message: len(links) + line for line, message in enumerate(messages)}
            places = self._choices.places[record] if self._choices.places else {}
            own, listing = facts.facts, facts.structure.links
            types = {own[message].type for message in messages}
            for message in messages:
                fact, variant = own[message], scenes[at].variants[message] if scenes else None
                links.append(lines.get(listing.get(fact.subject, -1), -1))
                for choice, column, bit, others in self._acting(fact.type, variant):
                    if others <= types:
                        found += at, choice, places.get(message, 0), column, bit
                starts.append(len(found) // 5)
        table = np.array(found, np.int32).reshape(-1, 5)
        rows, table[:, ROW] = np.unique(table[:, ROW], return_inverse=True)
        order = np.argsort(table[:, CHOICE], kind="stable").astype(np.int32)
        firsts = np.searchsorted(table[order, CHOICE], np.arange(len(self._choices.all) + 1))
        return Sites(
            table,
            np.array(starts, np.int64),
            Texts(order, firsts.astype(np.int64)),
            np.array(links, np.int32),
            self._types,
            self._tests,
            self._choices.bins[rows],
        )


@subroutine
def holds(sites: Sites, site: int, genes: Rows) -> bool:
    """Whether a site's choice holds there, given one genome's genes by choice."""
    choice, tests = sites.table[site, CHOICE], sites.tests.words
    for place in range(TESTS):
        gene = genes[choice, place]
        if gene == NEVER:
            return False
        if gene != ALWAYS:
            test = sites.tests.starts[choice] + 4 * gene
            found = sites.bins[sites.table[site, ROW], tests[test]]
            if found < 0 or (tests[test + 1] <= found <= tests[test + 2]) == (tests[test + 3] != 0):
                return False
    return True


@kernel
def text_keys(sites: Sites, genes: Rows, executions: Keys, out: Keys) -> None:
    """For each record and genome, a digest of the record, its execution's key and the sites that hold.

    Genomes differ in few genes, so each is compared with the first.
    """
    out[:] = 0
    first = np.empty(len(sites.table), np.bool_)
    for site in range(len(first)):
        first[site] = holds(sites, site, genes[0])
    for row in range(1, len(genes)):
        for choice in range(genes.shape[1]):
            differs = False
            for place in range(TESTS):
                differs |= genes[row, choice, place] != genes[0, choice, place]
            for at in range(sites.by_choice.starts[choice], sites.by_choice.starts[choice + 1] * differs):
                site = sites.by_choice.words[at] + 0
                if holds(sites, site, genes[row]) != first[site]:
                    out[sites.table[site, RECORD], row] ^= digest(np.uint64(0), site)
    shared = np.zeros(len(out), np.uint64)
    for site in range(len(first)):
        if first[site]:
            shared[sites.table[site, RECORD]] ^= digest(np.uint64(0), site)
    for record in range(len(out)):
        for row in range(len(genes)):
            out[record, row] = digest(executions[record, row], record) ^ out[record, row] ^ shared[record]
