"""Finds numbers that writers have rounded or scaled: "1.2 million" for 1,234,000, "2.1 kg" for 2,060 g."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from plansmith.corpus.annotations import Kind
from plansmith.corpus.answers import Slot
from plansmith.corpus.languages import Language
from plansmith.corpus.tagger.draft import Draft
from plansmith.corpus.tagger.matchers.quantities import read_digits
from plansmith.corpus.values import read_date, read_number

_SCALES = (0, -2, 3, -3, 6, 9)
"""Powers of ten: as it is, per cent, thousands and so on."""
_TOLERANCE = Decimal("0.05")
_MOST_TRIED = 50


def tag_roundings(drafts: Sequence[Draft], language: Language) -> None:
    """Such a number shows where its fact is said, but is foreign too: no rule may round another value."""
    missing: Counter[Slot] = Counter()
    found = []
    for draft in drafts:
        unmentioned = draft.unmentioned()
        _tag_years(draft, unmentioned)
        numbers = [(e, number) for e in unmentioned if (number := read_number(draft.facts.spelt[e]))]
        if not numbers:
            continue
        free = [(i, key) for i, key in enumerate(draft.keys) if key[-1:].isdigit() and not draft.taken[i]]
        written = [
            (i, read[0]) for i, key in free[:_MOST_TRIED] if (read := read_digits(key, language.decimal))
        ]
        for entity, number in numbers:
            slot = draft.facts.slots[entity]
            missing[slot] += 1
            exact = Decimal(f"{number.sign}{number.whole}.{number.decimals}")
            for scale in _SCALES:
                places = [i for i, amount in written if _is_rounded(Decimal(amount), exact.scaleb(-scale))]
                if places:
                    found.append((draft, places[0], entity, (slot, scale)))
    habits = Counter([habit for *_, habit in found])
    for draft, i, entity, habit in found:
        usual = habits[habit] >= 2 and 3 * habits[habit] >= missing[habit[0]]
        if usual and not draft.taken[i] and entity in draft.unmentioned():
            draft.mention(i, i + 1, entity, Kind.PARAPHRASE)
            draft.reject(i, i + 1)


def _tag_years(draft: Draft, unmentioned: list[int]) -> None:
    """A date of which only the year, or the month and year, is written."""
    for entity in unmentioned:
        if (day := read_date(draft.facts.spelt[entity])) and str(day.year) in draft.keys:
            i = draft.keys.index(str(day.year))
            if not draft.taken[i]:
                draft.mention(i, i + 1, entity, Kind.PARAPHRASE)
                draft.reject(i, i + 1)


def _is_rounded(written: Decimal, exact: Decimal) -> bool:
    """Whether a number is near another, and equal to it as far as its own digits go."""
    last_digit = Decimal(1).scaleb(int(written.normalize().as_tuple().exponent))
    return abs(written - exact) < last_digit and abs(written - exact) <= _TOLERANCE * abs(exact)
