"""Words for a code that one field lacks, from a field with the same codes.

If `rain` has "showers" and "showers likely" for two codes, and `snow` has "snow" for the first, then it has
"snow likely" for the second.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from plansmith.corpus.expressions.syntax import conjunction, conjuncts
from plansmith.corpus.languages import Language
from plansmith.corpus.words import name_terms
from plansmith.realizer.grammar.arrays import Floats
from plansmith.realizer.grammar.rules import words_of
from plansmith.realizer.phrasebook.notation import Placeholder, read_text, spell_text
from plansmith.realizer.phrasebook.wording import Phrase, Wording

_BORROWED = 1.0
"""What it costs that no writer has used the words."""


class _Code(NamedTuple):
    """A sentence that is the paraphrase of one value, whatever the record's other fields are."""

    wording: Wording
    value: str
    """As the condition spells it."""
    words: list[str]
    guards: list[str]
    """Its tests on the members of its item."""


def _code(wording: Wording) -> _Code | None:
    if wording.phrase != Phrase.SENTENCE or not wording.when.startswith(opening := f'{wording.label} == "'):
        return None
    test, *guards = conjuncts(wording.when)
    slots = [piece for piece in read_text(wording.text) if not isinstance(piece, str)]
    phrased = len(slots) == 1 and isinstance(slots[0], Placeholder) and slots[0].words
    if not (phrased and all(guard.startswith(f"{wording.label}.") for guard in guards)):
        return None
    return _Code(wording, test[len(opening) - 1 :], words_of(wording).split(), guards)


def _claims_more(kind: str, codes: Sequence[_Code], words: Sequence[str], language: Language) -> bool:
    """Whether a word may belong to one value: the field's other values lack it, and so does its name."""
    terms = name_terms(kind)
    return not all(
        len({code.value for code in codes if word in code.words}) > 1
        or any(word.startswith(term) or language.related(word, term) for term in terms)
        for word in words
    )


def _swap(one: list[str], other: list[str]) -> tuple[list[str], list[str]]:
    """The words in which two paraphrases differ; with one more, where the first would have none."""
    start = len(commonprefix([one, other]))
    end = min(len(commonprefix([one[::-1], other[::-1]])), len(one) - start, len(other) - start)
    if start + end == len(one):
        start, end = (start, end - 1) if end else (max(0, start - 1), end)
    return one[start : len(one) - end], other[start : len(other) - end]


def _borrowed(
    model: _Code, own: _Code, old: list[str], new: list[str], language: Language
) -> Iterator[Wording]:
    places = [at for at in range(len(model.words)) if model.words[at : at + len(old)] == old]
    if len(places) == 1:
        kind, words = (
            own.wording.label,
            [*model.words[: places[0]], *new, *model.words[places[0] + len(old) :]],
        )
        # Outside the slot, an article agrees with what follows.
        article = f"{words.pop(0)} " if words[0] in language.articles else ""
        text = spell_text([article, Placeholder(kind, words=" ".join(words))])
        when = conjunction([f"{kind} == {model.value}", *own.guards])
        yield Wording(kind, text, when, cost=_BORROWED)


def _from_field(
    models: Sequence[_Code], codes: Sequence[_Code], language: Language
) -> Iterator[tuple[str, Wording]]:
    """Each value of the `models` that the `codes` lack, with a wording."""
    known = {code.value for code in codes}
    for like, own in product(models, codes):
        old, new = _swap(like.words, own.words)
        if (
            like.value == own.value
            and old
            and new
            and not _claims_more(own.wording.label, codes, new, language)
        ):
            for model in [model for model in models if model.value not in known]:
                yield from ((model.value, one) for one in _borrowed(model, own, old, new, language))


def _by_analogy(wordings: Sequence[Wording], language: Language) -> list[Wording]:
    """For each field and code that have no sentence, the shortest that another field suggests."""
    codes = defaultdict[str, list[_Code]](list)
    for code in filter(None, map(_code, wordings)):
        codes[code.wording.label].append(code)
    found = defaultdict[tuple[str, str], list[Wording]](list)
    for kind, other in permutations(codes, 2):
        for value, wording in _from_field(codes[other], codes[kind], language):
            found[kind, value].append(wording)
    return [min(own, key=lambda one: (len(one.text), one.text)) for own in found.values()]


def with_analogies(
    wordings: Sequence[Wording], costs: Floats, language: Language
) -> tuple[list[Wording], Floats]:
    """Wordings and their costs in each fold, with those that analogy gives after their field's own."""
    merged, ends = list(wordings), {wording.label: at + 1 for at, wording in enumerate(wordings)}
    added = sorted(_by_analogy(wordings, language), key=lambda one: ends[one.label])
    for wording in reversed(added):
        merged.insert(ends[wording.label], wording)
    return merged, np.insert(costs, np.array([ends[one.label] for one in added], np.int64), _BORROWED, axis=1)
