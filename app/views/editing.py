"""A review, a phrasebook's entries and a text's changes, in plain words."""

import shlex
from collections.abc import Iterator, Sequence

from plansmith.editing.differences import Change
from plansmith.editing.listing import Entry, entry_of
from plansmith.editing.reviewing import Review
from plansmith.runs import layout
from plansmith.runs.kept import Revision
from plansmith.runs.store import Store

_MOST_NAMED, _MOST_LINES = 8, 20


def _some(items: Sequence[str], separator: str = ", ") -> str:
    more = f" and {len(items) - _MOST_NAMED:,} more" * (len(items) > _MOST_NAMED)
    return separator.join(items[:_MOST_NAMED]) + more


def _share(part: int, whole: int) -> str:
    """Only all is 100%, and only none is 0%."""
    return f"{min(max(round(100 * part / max(whole, 1)), min(part, 1)), 100 - (part < whole))}%"


def _revision(revision: Revision) -> Iterator[str]:
    yield from (f"new type {kind}" for kind in revision.types)
    for wording, uses, chances, narrowed in revision.refuted:
        tests = " or ".join(entry_of(wording._replace(when=when)).when for when in narrowed)
        fate = f"it is now used only when {tests}; elsewhere" if narrowed else "it is gone:"
        yield f"refuted {wording.id} {wording.text!r}: {fate} {uses:,} of {chances:,} texts have it"
    for entry in map(entry_of, revision.added):
        yield f"added {entry.id} {entry.text!r}" + f" when {entry.when}" * bool(entry.when)
    for kind, words in revision.words.items():
        changes = [f"{value} is {said!r}" if said else f"{value} is refuted" for value, said in words.items()]
        yield f"words of {kind}: {', '.join(changes)}"
    for cause, ids in revision.changed.items():
        yield f"texts changed by {cause}: {len(ids):,} ({_some([str(one) for one in ids])})"


def _kept(revision: Revision, run: str, whole: bool) -> Iterator[str]:
    changed = len({one for ids in revision.changed.values() for one in ids})
    yield (
        f"Kept the earlier run. Wordings added: {len(revision.added):,}; refuted: {len(revision.refuted):,}. "
        f"The texts of {changed:,} of the {revision.records:,} training records change."
    )
    lines = [f"  {line}" for line in _revision(revision)]
    if whole or len(lines) <= _MOST_LINES:
        yield from lines
    else:
        yield from (*lines[:_MOST_LINES], f"  and {len(lines) - _MOST_LINES:,} more: `plansmith show {run}`")


def verdict(review: Review, store: Store, whole: bool = False) -> Iterator[str]:
    """What a run will write and leave out, and what to do next. `whole` lists all that `keep` changed."""
    run, plan = shlex.quote(str(store)), store.place(layout.PLAN)
    if review.revision:
        yield from _kept(review.revision, run, whole)
    yield (
        f"For {review.records:,} of the training records, {_share(review.learned, review.sentences)} "
        "of the sentences are wholly in your writers' wording."
    )
    if review.fallbacks:
        counts = [f"{kind} ({count:,})" for kind, count in review.fallbacks.items()]
        yield (
            f"{_share(review.by_name, review.sentences)} say a field by its name, lacking a true wording. "
            f"The fields, each with its number of records: {_some(counts)}."
        )
    if review.unsaid:
        yield f"Never said (`unsaid`): {_some(review.unsaid)}."
    if review.say:
        tests = [f"{kind}, where {test[:80]}{'...' * (len(test) > 80)}" for kind, test in review.say.items()]
        yield f"Said only sometimes (`say`): {_some(tests, '; ')}."
    if review.unworded:
        yield f"Left out where no wording is true of the record: {_some(review.unworded)}."
    if review.unused:
        yield f"None of these records uses the patterns for: {_some(review.unused)}."
    if review.idle:
        yield f"No wording has these of `reject` and `prefer`: {_some(review.idle)}."
    if 2 * review.by_name > review.sentences:
        yield (
            "Do not ship this yet. See with `plansmith inspect` whether the values are found in the texts. "
            f"Then add texts, or write patterns in {plan}."
        )
    elif review.fallbacks:
        yield f"Next: read `plansmith wordings {run}`, and give those fields a pattern in {plan}."
    else:
        yield f"Next: read `plansmith wordings {run}` and some texts, and correct them in {plan}."


def entry_line(entry: Entry) -> str:
    """The id, the support and the text; then the condition and the source."""
    support = (
        "{:,} of {:,}".format(*entry.support) if any(entry.support) else "-" if entry.fields else "fallback"
    )
    notes = [f"when {entry.when}" * bool(entry.when), f"from {entry.source}" * bool(entry.source)]
    notes = [note for note in ("REJECTED" * entry.rejected, "preferred" * entry.preferred, *notes) if note]
    return f"{entry.id}  {support:>14}  {entry.text}" + f"  ({'; '.join(notes)})" * bool(notes)


def change_lines(change: Change) -> Iterator[str]:
    yield f"@ {change.after.id}"
    yield from (f"- {sentence.text}" for sentence in change.removed)
    yield from (f"+ {sentence.text}" for sentence in change.added)
