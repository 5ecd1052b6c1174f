"""Which slots answer yes or no. Elsewhere "No" is nobelium or Norway, and "Si" is silicon."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.records import Record
from plansmith.corpus.values import plain, truth

Slot = tuple[str, str]
"""A message type and the name of one of its slots."""

_LETTERS = [pair for language in LANGUAGES.values() for pair in language.answer_letters]
_CODES = [{pair[0]: True, pair[1]: False} for pair in ("10", *_LETTERS)]
_LEAST_SHARE = 0.25
"""A field such as `parking` may answer "no" in some records and "garage" in others."""


def find_answers(records: Iterable[Record]) -> dict[Slot, dict[str, bool]]:
    """For each slot that answers yes or no, what its values say; they are in lower case."""
    values: defaultdict[Slot, Counter[str]] = defaultdict(Counter)
    for record in records:
        for kind, slots, linked in record.messages:
            for name, value in () if linked else slots:
                values[kind, name][plain(value, False)] += 1
    found = {}
    for slot, counts in values.items():
        said = {text: answer for text in counts if (answer := truth(text)) is not None}
        lower = {text.lower() for text in counts}
        coded = len(said) < len(counts) and all(text.isupper() for text in said)
        if not coded and sum(counts[text] for text in said) >= _LEAST_SHARE * counts.total():
            found[slot] = {text.lower(): answer for text, answer in said.items()}
        for code in _CODES:
            if code.keys() == lower:
                found[slot] = code
    return found
