"""A review, a phrasebook's entries and a text's changes, in plain words."""

import shlex
from collections.abc import Iterator, Sequence

from plansmith.editing.differences import Change
from plansmith.editing.listing import Entry
from plansmith.editing.reviewing import Review
from plansmith.runs import layout
from plansmith.runs.store import Store

_MOST_NAMED = 8


def _some(items: Sequence[str], separator: str = ", ") -> str:
    more = f" and {len(items) - _MOST_NAMED:,} more" * (len(items) > _MOST_NAMED)
    return separator.join(items[:_MOST_NAMED]) + more


def _share(part: int, whole: int) -> str:
    """Only all is 100%, and only none is 0%."""
    return f"{min(max(round(100 * part / max(whole, 1)), part > 0), 100 - (part < whole))}%"


def verdict(review: Review, store: Store) -> Iterator[str]:
    """What a run will write and leave out, and what to do next."""
    run, plan = shlex.quote(str(store)), store.place(layout.PLAN)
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
    if review.idle:
        yield f"No wording has these of `reject`: {_some(review.idle)}."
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
    notes = [note for note in ("REJECTED" * entry.rejected, *notes) if note]
    return f"{entry.id}  {support:>14}  {entry.text}" + f"  ({'; '.join(notes)})" * bool(notes)


def change_lines(change: Change) -> Iterator[str]:
    yield f"@ {change.after.id}"
    yield from (f"- {sentence.text}" for sentence in change.removed)
    yield from (f"+ {sentence.text}" for sentence in change.added)
