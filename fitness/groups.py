"""Cutting executed plans into the groups of messages that a realizer is asked to say."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel, subroutine
from plansmith.fitness.alignment.batches import Texts
from plansmith.fitness.executions import BREAK_BITS
from plansmith.fitness.memo import Keys, digest
from plansmith.fitness.sites import BIT, CHOICE, COLUMN, Sites, holds
from plansmith.planner.choices import NEVER
from plansmith.planner.execution import NEW_PARAGRAPH, SAME_GROUP
from plansmith.planner.tree import Rows
from plansmith.realizer.grammar.arrays import Flags, Ints
from plansmith.realizer.surface.word_numbers import Requests

_BREAK_MASK = (1 << BREAK_BITS) - 1


class Members(NamedTuple):
    """The records of a shard."""

    messages: Texts
    """For each record, the message on each line of its profile."""
    entities: Ints
    """What each of those messages is about."""
    sites: Sites


class Asked(NamedTuple):
    """Texts to be written. Those of one record stand together."""

    records: Ints
    executions: Ints
    genomes: Ints


class Groups(NamedTuple):
    """Some texts, as runs of groups."""

    starts: NDArray[np.int64]
    """The first group of each text, and then the number of groups."""
    keys: Keys
    """A digest of each group's record, focus, messages and preferred wordings."""
    opens: Ints
    """1 for a group that follows the end of a paragraph."""
    spans: Ints
    """For each group: its record, its focus, its genome, its first place in `lines` and its length."""
    lines: Ints


def cut_groups(steps: Texts, genes: Rows, asked: Asked, members: Members) -> Groups:
    """The groups of some texts, without the messages that their genomes leave unsaid."""
    most = int(np.diff(steps.starts)[asked.executions].sum())
    groups = Groups(
        np.zeros(len(asked.records) + 1, np.int64),
        np.empty(most, np.uint64),
        np.empty(most, np.int32),
        np.empty((most, 5), np.int32),
        np.empty(most, np.int32),
    )
    sites, usual = members.sites, np.empty(len(members.entities), np.uint64)
    # Genomes differ in few genes, so a line is mostly to them what it is to the first.
    genomes, choices = np.nonzero((genes != genes[0]).any(axis=2))
    differing = np.zeros((len(genes), len(sites.types)), np.bool_)
    differing[genomes, sites.types[choices]] = True
    _cut(steps, genes, asked, members, (usual, differing), groups)
    return groups._replace(keys=groups.keys[: groups.starts[-1]], opens=groups.opens[: groups.starts[-1]])


def to_requests(groups: Groups, chosen: Ints, genes: Rows, members: Members, width: int) -> Requests:
    """Spell out the messages of some groups. `width` is that of the realizer's input."""
    records, focus, genomes, first, sizes = np.ascontiguousarray(groups.spans[chosen].T)
    offsets = np.zeros(len(chosen) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    lines = groups.lines[np.repeat(first - offsets[:-1], sizes) + np.arange(offsets[-1])]
    preferences = np.zeros((len(lines), width), np.int32)
    _prefer(members.sites, genes, np.repeat(genomes, sizes), lines, preferences)
    return Requests(records, focus, offsets, members.messages.words[lines], preferences)


@subroutine
def _line_key(sites: Sites, line: int, genes: Rows) -> np.uint64:
    """A digest of a line and the wordings preferred there, or 0 if its own `say` rule fails."""
    key = digest(digest(np.uint64(0), line), 0)  # Twice, so that it cannot cancel that of a focus.
    for site in range(sites.starts[line], sites.starts[line + 1]):
        preference = sites.table[site, BIT] != 0
        if holds(sites, site, genes) == preference:
            if not preference:
                return np.uint64(0)
            key = digest(key, ~site)
    return key


@kernel
def _cut(
    steps: Texts, genes: Rows, asked: Asked, members: Members, first: tuple[Keys, Flags], out: Groups
) -> None:
    """`first` has room for the first genome's line keys, and the types at which each differs from it."""
    group = size = 0
    sites, (usual, differing) = members.sites, first
    types = np.empty(len(usual), np.int32)
    for line in range(len(usual)):
        usual[line], site = _line_key(sites, line, genes[0]), sites.starts[line]
        types[line] = sites.types[sites.table[site, CHOICE]] if site < sites.starts[line + 1] else -1
    for text in range(len(asked.records)):
        record, execution, genome = asked.records[text], asked.executions[text], asked.genomes[text]
        focus, level = -1, NEW_PARAGRAPH
        for at in range(steps.starts[execution], steps.starts[execution + 1]):
            line = members.messages.starts[record] + (steps.words[at] >> BREAK_BITS)
            level = max(level, steps.words[at] & _BREAK_MASK)
            # A line is said only if its item is.
            link, key, said = line, np.uint64(0), True
            while link >= 0 and said:
                differs = types[link] >= 0 and differing[genome, types[link]]
                own = _line_key(sites, link, genes[genome]) if differs else usual[link]
                key, said, link = own if link == line else key, own != 0, sites.links[link] + 0
            if not said:
                continue
            if level != SAME_GROUP:
                out.keys[group] = digest(np.uint64(0), focus)
                out.opens[group] = level == NEW_PARAGRAPH and focus >= 0
                out.spans[group, 0], out.spans[group, 1] = record, focus
                out.spans[group, 2], out.spans[group, 3], out.spans[group, 4] = genome, size, 0
                group += 1
            out.keys[group - 1], out.lines[size] = digest(out.keys[group - 1] ^ key, 0), line
            out.spans[group - 1, 4] += 1
            focus, level, size = members.entities[line] + 0, SAME_GROUP, size + 1
        out.starts[text + 1] = group


@kernel
def _prefer(sites: Sites, genes: Rows, genomes: Ints, lines: Ints, out: Ints) -> None:
    for at in range(len(lines)):
        own = genes[genomes[at]]
        for site in range(sites.starts[lines[at]], sites.starts[lines[at] + 1]):
            # Nearly every preference is off, which this tells sooner than a call.
            if (
                own[sites.table[site, CHOICE], 0] != NEVER
                and sites.table[site, BIT]
                and holds(sites, site, own)
            ):
                out[at, sites.table[site, COLUMN]] |= sites.table[site, BIT]
