"""Which fields answer yes or no. Elsewhere "No" is nobelium or Norway, and "Si" is silicon."""

from collections import Counter

from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.values import truth

_LETTERS = [pair for language in LANGUAGES.values() for pair in language.answer_letters]
_CODES = [{pair[0]: True, pair[1]: False} for pair in ("10", *_LETTERS)]
_LEAST_SHARE = 0.25
"""A field such as `parking` may answer "no" in some records and "garage" in others."""


def find_answers(counts: Counter[str]) -> dict[str, bool]:
    """What a field's values say, in lower case, given how often it has each; nothing if it is no answer."""
    lower = {text.lower() for text in counts}
    for code in _CODES:
        if code.keys() == lower:
            return code
    said = {text: answer for text in counts if (answer := truth(text)) is not None}
    coded = len(said) < len(counts) and all(text.isupper() for text in said)
    if coded or sum(counts[text] for text in said) < _LEAST_SHARE * counts.total():
        return {}
    return {text.lower(): answer for text, answer in said.items()}
