"""Which types writers mention: those to leave unsaid, and those that a shorter text keeps."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from plansmith.corpus.annotations import TaggedRecord
from plansmith.corpus.values import truth
from plansmith.corpus.words import name_terms
from plansmith.planner.cases import value_of

_ENOUGH_RECORDS = 8
_PRACTICALLY_NEVER = 0.02


def mention_rates(records: Sequence[TaggedRecord]) -> dict[str, tuple[int, int]]:
    """For each type, how many texts say it and how many could have."""
    said: Counter[str] = Counter()
    could: Counter[str] = Counter()
    for record, texts in records:
        kinds = [message.type for message in record.messages]
        could.update(dict.fromkeys(kinds, len(texts)))
        for text in texts:
            said.update({kinds[one.message] for sentence in text for one in sentence.said})
    return {kind: (said[kind], chances) for kind, chances in could.items()}


def by_priority(types: Sequence[str], rates: dict[str, tuple[int, int]]) -> tuple[str, ...]:
    """The types, from the one that writers are surest to mention. Little evidence counts as even odds."""
    return tuple(sorted(types, key=lambda kind: -(rates[kind][0] + 1) / (rates[kind][1] + 2)))


def _would_be_quoted(values: list[str]) -> bool:
    """Whether writers could only say these values in so many words, which the tagger does not miss."""
    distinct = set(values)
    if any(truth(value) is not None for value in distinct):
        return False
    codes = all(len(value) > 3 and re.search(r"\d", value) and not value.isdigit() for value in distinct)
    return (
        len(distinct) == 1
        or len(distinct) >= 0.8 * len(values)
        or (codes and not any(map(_is_number, distinct)))
    )


def _is_number(value: str) -> bool:
    return re.fullmatch(r"\W?[\d.,]+(\W*[\d.,]+|\s*\D+)?", value) is not None


def _is_named(kind: str, records: list[TaggedRecord]) -> bool:
    """Whether the texts have the type's name, a sign that they have its value in a form that was missed."""
    name = set(filter(str.isalpha, name_terms(kind.rpartition(".")[2])))
    texts = [text for tagged in records for text in tagged.texts]
    naming = sum(name <= {token.lower() for sentence in text for token in sentence.tokens} for text in texts)
    return bool(name) and naming > 0.1 * len(texts)


def unsaid_types(records: Sequence[TaggedRecord], rates: dict[str, tuple[int, int]]) -> set[str]:
    """The types, such as ids and timestamps, that writers practically never mention.

    That no mention was found is not enough: a rare type, a yes or no, or a category may have been said in
    other words, and leaving it out would lose a fact.
    """
    silent = {kind for kind, (said, could) in rates.items() if said <= _PRACTICALLY_NEVER * could}
    holders = defaultdict(list)
    values = defaultdict(list)
    for tagged in records:
        found = (
            {m.type: value_of(m) for m in tagged.record.messages if m.type in silent} if tagged.texts else {}
        )
        for kind, value in found.items():
            holders[kind].append(tagged)
            values[kind].append(value)
    return {
        kind
        for kind, held in holders.items()
        if len(held) >= _ENOUGH_RECORDS and _would_be_quoted(values[kind]) and not _is_named(kind, held)
    }
