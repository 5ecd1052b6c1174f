"""Finds numbers and dates in a text, with the style in which each is spelt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import permutations

from plansmith.corpus.digits import OTHER_MARK, is_plain_whole, read_digits
from plansmith.corpus.languages import Language, month_number
from plansmith.corpus.shards.teams import summed
from plansmith.corpus.tagger.draft import Draft, Match, Slot
from plansmith.corpus.tokens import fold, tokenize
from plansmith.corpus.values import Count, DateLayout, Digits, Number, Style, UnitPlace, shape_of, spell

_DATE_PIECE = re.compile(r"\d+|[^\W\d]+")
_GROUP = re.compile(r"\d{3}(?!\d)")
_DATE_MARKS = frozenset(",.-/")
_DATE_REACH = 7
_RIVAL_STYLES = 8

_digits = lru_cache(maxsize=1 << 10)(Digits)
"""Equal styles are one object, which is sooner made, compared and copied."""

_Case = tuple[str, str, Style]
"""A value, how it was written, and the style that was read from that."""


def amount(number: Number) -> str:
    """A key that is the same for every spelling of a number."""
    return f"{number.sign.strip('+')}{number.whole}.{number.decimals.rstrip('0')}"


@lru_cache(maxsize=1 << 16)
def read_written(key: str, point: str) -> tuple[str, str, str, int] | None:
    """The amount, group separator, decimal point and number of decimals of a written number.

    "1,533" is read by the language's `point`; what can be read in only one way is read so.
    """
    if is_plain_whole(key):
        return amount(Number("", key, "")), "", point, 0
    digits = key.removeprefix("-")
    for mark in (point, OTHER_MARK[point]):
        for groups in (OTHER_MARK[mark], " "):
            if figures := read_digits(digits, mark, groups):
                number = Number("-" * (digits != key), figures.whole, figures.decimals)
                return amount(number), figures.group, mark, len(figures.decimals)
    return None


def match_number(
    draft: Draft, at: int, numbers: dict[str, list[tuple[int, Number]]], language: Language
) -> Iterator[Match]:
    """The numbers of a record that the digits at a token spell."""
    keys = draft.keys
    end = at + 1
    while end < len(keys) and _GROUP.match(keys[end]) and keys[end - 1].lstrip("-").isdigit():
        end += 1
    for stop in {end, at + 1}:
        written = " ".join(keys[at:stop])
        reading = read_written(written, language.decimal)
        if reading and reading[0] not in numbers and reading[3] == 3:
            # A value may be copied into the text with its own decimal point, or grouped abroad.
            reading = read_written(written, OTHER_MARK[language.decimal])
        elif reading and reading[0] not in numbers and reading[1] == ".":
            reading = read_written(written, ".")
        if reading is None:
            continue
        total, group, point, places = reading
        for entity, number in numbers.get(total, ()):
            ending = keys[stop] if draft.is_joined(stop) else ""
            if ending.isalpha() and ending in language.ordinal_endings:
                yield Match(at, stop + 1, (entity,), style=Count.ORDINAL)
                continue
            if number.unit and number.frame.startswith(number.unit) and keys[max(0, at - 1)] == number.unit:
                first, last, unit = at - 1, stop, UnitPlace.BESIDE
            else:
                first, (last, unit) = at, _unit(draft, stop, number, language)
            group = draft.source(at, stop)[-4 - places - bool(places)] if group else ""
            style = _digits(group, point, places, unit, number.unit * (unit is UnitPlace.IN_WORDING))
            yield Match(first, last, (entity,), style=style)


def _unit(draft: Draft, at: int, number: Number, language: Language) -> tuple[int, UnitPlace]:
    """Where a value's unit ends after its number, and how it is written."""
    unit = number.unit
    if not unit:
        return at, UnitPlace.NONE
    if number.frame.startswith(unit):
        return at, UnitPlace.IN_WORDING
    own = [fold(token) for token in tokenize(unit)]
    bracket = draft.keys[at : at + 1] == ("(",)
    written = draft.keys[at + bracket : at + bracket + len(own)]
    if len(written) == len(own) and all(
        a == b or language.related(a, b) or sorted(a) == sorted(b) for a, b in zip(written, own, strict=True)
    ):
        end = at + bracket + len(own)
        if not bracket:
            return end, UnitPlace.BESIDE
        if draft.keys[end : end + 1] == (")",):
            return end + 1, UnitPlace.BRACKETS
    return at, UnitPlace.IN_WORDING


def number_words(number: Number, language: Language) -> Iterator[tuple[str, Count]]:
    """The keys that spell a small whole number in words, with their styles."""
    if not (number.sign or number.unit or number.decimals.strip("0")) and len(number.whole) < 3:
        count = int(number.whole)
        if count < len(language.numbers):
            yield fold(language.numbers[count]), Count.WORD
        if 0 < count <= len(language.ordinals):
            yield fold(language.ordinals[count - 1]), Count.ORDINAL_WORD


def match_date(draft: Draft, at: int, day: date, entity: int, language: Language) -> Match | None:
    """The day written around the token that holds its year."""
    keys = draft.keys

    def is_filler(key: str) -> bool:
        return key in _DATE_MARKS or key in language.date_words or key in language.ordinal_endings

    before = [i for i in range(at - 1, max(-1, at - _DATE_REACH), -1) if not is_filler(keys[i])][:2]
    after = [i for i in range(at + 1, min(len(keys), at + _DATE_REACH)) if not is_filler(keys[i])][:2]
    spans = [(at, at + 1), *[(i, at + 1) for i in before], *[(at, i + 1) for i in after[1:]]]
    for start, end in spans:
        if layout := _layout(draft.source(start, end), day, language):
            return Match(start, end, (entity,), style=DateLayout(layout))
    return None


def _layout(written: str, day: date, language: Language) -> str | None:
    pieces = list(_DATE_PIECE.finditer(written))
    parts = [piece for piece in pieces if piece[0].isdigit() or month_number(piece[0])]
    if len(parts) != 3 or "{" in written or "}" in written:
        return None
    orders = list(permutations(parts))
    month_first = language.month_first or len(parts[0][0]) == 4
    for year, month, number in orders if month_first else orders[::-1]:
        named = not month[0].isdigit()
        if year[0] != str(day.year) or number[0] not in (str(day.day), f"{day.day:02}"):
            continue
        if (month_number(month[0]) if named else int(month[0][:9])) != day.month:
            continue
        # Beside a month in digits, a number of two digits is most likely padded.
        padded = number[0][0] == "0" or not (named or len(month[0]) == 1 or len(number[0]) == 1)
        fields = {year.span(): "{year}", number.span(): "{dd}" if padded else "{d}"}
        for ending in pieces:
            if ending.start() == number.end() and ending[0].lower() in language.ordinal_endings:
                del fields[number.span()]
                fields[number.start(), ending.end()] = "{dth}"
        if named:
            whole = any(month[0].lower() == name.lower() for name in language.months)
            fields[month.span()] = "{month}" if whole else "{mon}"
        else:
            fields[month.span()] = "{mm}" if month[0][0] == "0" or (padded and len(month[0]) == 2) else "{m}"
        for (start, end), field in sorted(fields.items(), reverse=True):
            written = written[:start] + field + written[end:]
        return " ".join(written.split())
    return None


def unify_styles(drafts: Sequence[Draft], language: str) -> None:
    """Give each number and date the style that explains most of its slot's spellings and its own.

    "25" does not show whether its writer groups thousands, nor "12 May" whether days are padded.
    """
    written: defaultdict[Slot, Counter[_Case]] = defaultdict(Counter)
    places = []
    for draft in drafts:
        for i, (start, end, entity, _, style, _) in enumerate(draft.mentions):
            if style:
                slot, spelt = draft.facts.slots[entity], (draft.facts.spelt[entity], draft.source(start, end))
                case = *(shape_of(*spelt, style) or spelt), style
                written[slot][case] += 1
                places.append((draft, i, slot, case))
    best = {slot: _best_styles(cases, language) for slot, cases in summed(written).items()}
    for draft, i, slot, case in places:
        if (usual := best[slot][case]) != case[2]:
            draft.mentions[i] = draft.mentions[i]._replace(style=usual)


def _best_styles(cases: Counter[_Case], language: str) -> dict[_Case, Style]:
    seen: Counter[Style] = Counter()
    for (_, _, style), count in cases.items():
        seen[style] += count
    rivals = [style for style, _ in seen.most_common(_RIVAL_STYLES)]
    # A slot's grouping and its decimals may each show only in different numbers.
    digits = [style for style in rivals if isinstance(style, Digits)][:3]
    rivals += [a._replace(places=places) for a in digits for places in (0, *[b.places for b in digits])]
    fits = {
        case: [s for s in dict.fromkeys(rivals) if spell(case[0], s, language) == case[1]] for case in cases
    }
    explained: Counter[Style] = Counter()
    for case, styles in fits.items():
        for style in styles:
            explained[style] += cases[case]
    # Of equals, the style that pads least claims least.
    rank = {
        style: (count, isinstance(style, Digits) and style.places == 0) for style, count in explained.items()
    }
    return {case: max(styles, key=rank.__getitem__, default=case[2]) for case, styles in fits.items()}
