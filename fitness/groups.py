"""Cutting executed plans into the groups of messages that a realizer is asked to say."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.compiled import kernel
from plansmith.fitness.alignment.batches import Texts
from plansmith.fitness.executions import BREAK_BITS, Executions
from plansmith.fitness.memo import Keys, digest
from plansmith.planner.execution import NEW_PARAGRAPH, SAME_GROUP

_BREAK_MASK = (1 << BREAK_BITS) - 1


class Members(NamedTuple):
    """The records behind some profiles."""

    first: NDArray[np.int64]
    """Profile `s` stands for the records from `first[s]` to `first[s + 1]`."""
    messages: Texts
    """For each record, the message on each line of its profile."""
    entities: NDArray[np.int32]
    """What each of those messages is about."""


class Groups(NamedTuple):
    """The texts that some executions lead to, one for each record of the profile, as runs of groups."""

    records: NDArray[np.int32]
    """The record of each text."""
    executions: NDArray[np.int32]
    """For each text, the place of its execution among those that were asked for."""
    starts: NDArray[np.int64]
    """The first group of each text, and then the number of groups."""
    keys: Keys
    """A digest of each group's record, focus and messages."""
    opens: NDArray[np.int32]
    """1 for a group that follows the end of a paragraph."""
    spans: NDArray[np.int32]
    """For each group: its record, its focus, its first step and the number of its steps."""


class Requests(NamedTuple):
    """Groups in the form that `Speaker.say` takes."""

    records: NDArray[np.int32]
    focus: NDArray[np.int32]
    offsets: NDArray[np.int64]
    messages: NDArray[np.int32]


def cut_groups(executions: Executions, asked: NDArray[np.int32], members: Members) -> Groups:
    """The groups of the executions numbered in `asked`, which ascends."""
    profiles = executions.profiles[asked]
    records = np.diff(members.first)[profiles]
    texts = int(records.sum())
    most = int(records @ np.diff(executions.steps.starts)[asked])
    groups = Groups(
        np.empty(texts, np.int32),
        np.empty(texts, np.int32),
        np.zeros(texts + 1, np.int64),
        np.empty(most, np.uint64),
        np.empty(most, np.int32),
        np.empty((most, 4), np.int32),
    )
    _cut(executions.steps, asked, profiles, members, groups)
    return groups._replace(keys=groups.keys[: groups.starts[-1]], opens=groups.opens[: groups.starts[-1]])


def to_requests(
    executions: Executions, groups: Groups, chosen: NDArray[np.int32], members: Members
) -> Requests:
    """Spell out the messages of some groups."""
    records, focus, first, sizes = np.ascontiguousarray(groups.spans[chosen].T)
    offsets = np.zeros(len(chosen) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    steps = executions.steps.words[np.repeat(first - offsets[:-1], sizes) + np.arange(offsets[-1])]
    lines = np.repeat(members.messages.starts[records], sizes) + (steps >> BREAK_BITS)
    return Requests(records, focus, offsets, members.messages.words[lines])


@kernel
def _cut(
    steps: Texts, asked: NDArray[np.int32], profiles: NDArray[np.int32], members: Members, out: Groups
) -> None:
    text = group = begin = 0
    for end in range(1, len(asked) + 1):
        if end < len(asked) and profiles[end] == profiles[begin]:
            continue
        for record in range(members.first[profiles[begin]], members.first[profiles[begin] + 1]):
            base = members.messages.starts[record]
            for place in range(begin, end):
                focus = -1
                for at in range(steps.starts[asked[place]], steps.starts[asked[place] + 1]):
                    line, level = steps.words[at] >> BREAK_BITS, steps.words[at] & _BREAK_MASK
                    if level != SAME_GROUP:
                        out.keys[group] = digest(np.uint64(0), (record << 32) + focus)
                        out.opens[group] = level == NEW_PARAGRAPH and focus >= 0
                        out.spans[group, 0], out.spans[group, 1] = record, focus
                        out.spans[group, 2], out.spans[group, 3] = at, 0
                        group += 1
                    out.keys[group - 1] = digest(out.keys[group - 1], line)
                    out.spans[group - 1, 3] += 1
                    focus = members.entities[base + line]
                out.records[text], out.executions[text] = record, place
                text += 1
                out.starts[text] = group
        begin = end
