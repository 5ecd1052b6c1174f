"""The rows of a table that are no records: units under the header, totals, and notes at the foot."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from numbers import Number
from typing import Any, NamedTuple

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.field_names import PROSE
from plansmith.corpus.readers.typed import spellings

Cells = list[Any]
"""A row's cells, of which the empty ones are ""."""

_TOTAL = re.compile(
    r"(?:\S+ ){0,2}(?:(?:sub-?)?total(?:s|es)?|sum|suma|somme|(?:gesamt|zwischen)?summe"
    r"|(?:ins)?gesamt(?:ergebnis)?|Σ)(?: g[eé]n[eé]ral| \(.*\))?:?"
    r"|(?P<everyday>all|average|mean|promedio|moyenne|durchschnitt|mittelwert):?",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[(\[].*[)\]]|units?|einheit(?:en)?|unidad(?:es)?|unités?|text|string", re.IGNORECASE)
_NOTE = re.compile(r"[*†©].*|[^\W\d]+: .*")
_SAMPLE = 200


class _Sum(NamedTuple):
    total: Decimal = Decimal()
    terms: int = 0


_Sums = dict[int, _Sum]
"""By column."""


def _amount(cell: Any) -> Decimal | None:
    """A cell's number. Where a separator may be either, it is read in the same way in every row."""
    parts = spellings.figure(str(cell)) if isinstance(cell, str | Number) else None
    readings = spellings.digit_readings(parts.digits) if parts else {}
    return Decimal(parts.sign + (readings.get("point") or readings["comma"])) if parts and readings else None


def _is_blank(cell: Any) -> bool:
    return type(cell) is str and (not cell or cell in spellings.BLANKS)


def _words(row: Cells) -> list[Any]:
    return [cell for cell in row if not _is_blank(cell) and _amount(cell) is None]


def _is_labelled(row: Cells) -> bool:
    """Whether one of the row's first cells calls it a total, and it has little else but numbers."""
    for cell in row[:3]:
        if type(cell) is str and len(cell) < 50 and (label := _TOTAL.fullmatch(cell)):
            words = _words(row)
            most = 1 if label["everyday"] else 2  # Beside a name, Average is a rating.
            return len(words) <= most and all(len(str(word).split()) <= PROSE for word in words)
    return False


class Margins:
    """Finds them in two passes, and holds only the rows that may be one."""

    def __init__(self) -> None:
        self._top: list[tuple[int, Cells]] = []
        self._labelled: set[int] = set()
        self._notes: list[int] = []
        self._last: tuple[int, Cells] = (0, [])
        self._previous = 0

    def watch(self, rows: Iterable[tuple[int, Cells]]) -> Iterator[Cells]:
        """The first pass."""
        for number, row in rows:
            if len(self._top) < _SAMPLE:
                self._top.append((number, row))
            if _is_labelled(row):
                self._labelled.add(number)
            if self._is_note(number, row):
                self._notes.append(number)
            else:
                self._notes.clear()
                self._last = number, row
            self._previous = number
            yield row

    def _is_note(self, number: int, row: Cells) -> bool:
        """One cell of words, which a gap, a total or its own look sets apart from rows of several."""
        if row.count("") != len(row) - 1 or len(self._last[1]) - self._last[1].count("") < 2:
            return False
        words = _words(row)
        apart = self._notes or number > self._previous + 1 or self._previous in self._labelled
        return bool(words and (apart or _NOTE.fullmatch(str(words[0]))))

    def sift(self, rows: Iterable[tuple[int, Cells | PlansmithError]]) -> Iterator[tuple[int, Any]]:
        """The second pass. A row is left out if it is sure to be no record, and is an error if in doubt."""
        verdicts = self._units()
        problem = "looks like a note under the table; remove it, or fill another cell if it is a record"
        verdicts |= dict.fromkeys(self._notes, PlansmithError(f"this row {problem}"))
        last = self._last[0] if len(_words(self._last[1])) <= 1 else 0
        whole: _Sums = {}
        group: _Sums = {}
        above: Cells = []
        for number, row in rows:
            if number in verdicts:
                if verdicts[number]:
                    yield number, verdicts[number]
                continue
            if isinstance(row, list) and (last or self._labelled):
                amounts = {i: amount for i, cell in enumerate(row) if (amount := _amount(cell)) is not None}
                if amounts and (number in self._labelled or number == last):
                    verdict = self._total(number, row, above, amounts, (whole, group))
                    if verdict is not False:
                        group = {}
                        if isinstance(verdict, PlansmithError):
                            yield number, verdict
                        continue
                for sums in (whole, group) if self._labelled else (whole,):
                    for index, amount in amounts.items():
                        total, terms = sums.get(index, _Sum())
                        sums[index] = _Sum(total + amount, terms + 1)
                above = row
            yield number, row

    def _total(
        self, number: int, row: Cells, above: Cells, amounts: dict[int, Decimal], sums: Sequence[_Sums]
    ) -> bool | PlansmithError:
        """Whether a row is one of totals. Total is also a company, and 1, 2 and 3 may be three records."""
        labelled, words = number in self._labelled, len(_words(row))
        sparse = any(_is_blank(cell) and _words([other]) for cell, other in zip(row, above, strict=False))
        summed = [
            amount
            for index, amount in amounts.items()
            if any(_agrees(amount, part[index], labelled and words == 1) for part in sums if index in part)
        ]
        # Small and round numbers add up by chance.
        sure = sum(len(amount.normalize().as_tuple().digits) - 1 for amount in summed) >= 2
        if labelled:
            if sure or (words == 1 and 2 * len(summed) >= len(amounts)):
                return True
            at_edge = len(self._top) > 1 and number in (self._top[0][0], self._last[0])
            doubtful = bool(summed) or (words == 1 and (sparse or at_edge))
        else:
            doubtful = len(summed) == len(amounts) and any(summed) and (sure or sparse)
            if doubtful and sparse and not words:
                return True
        fix = "remove it or, if it is a record, put it between two others"
        return doubtful and PlansmithError(f"this row looks like the totals of the table; {fix}")

    def _units(self) -> dict[int, PlansmithError | None]:
        """The first row, if it has no number and has words where the others have numbers."""
        if len(self._top) < 2:
            return {}
        (number, row), *others = self._top
        if any(type(cell) is not str or _amount(cell) is not None for cell in row):
            return {}
        over_numbers: list[str] = []
        rest: list[str] = []
        for index, cell in enumerate(row):
            below = [r[index] for n, r in others if index < len(r) and not _is_blank(r[index])]
            numeric = 2 * sum(_amount(one) is not None for one in below) > len(below)
            if below:
                (over_numbers if numeric else rest).append("" if _is_blank(cell) else cell)
        units = {cell for cell in over_numbers if cell and cell not in spellings.ERRORS}
        if not units or any(len(unit.split()) > PROSE for unit in units):
            return {}
        looks = [unit for unit in units if _UNIT.fullmatch(unit) or not any(map(str.isalnum, unit))]
        if (rest or looks) and all(not cell or _UNIT.fullmatch(cell) for cell in rest):
            return {number: None}
        problem = (
            "looks like units, or a second line of the header; remove it, or move it down if it is a record"
        )
        return (
            {number: PlansmithError(f"this row {problem}")}
            if looks or len(units) > 1 or rest[:1] == [""]
            else {}
        )


def _agrees(amount: Decimal, above: _Sum, loosely: bool) -> bool:
    """Whether a number is the sum of the rounded numbers above or, `loosely`, their mean."""
    step = Decimal(1).scaleb(int(amount.as_tuple().exponent))
    slack = step * Decimal(above.terms).sqrt() if step < 1 else 0
    if loosely and abs(above.total / above.terms - amount) <= step / 2:
        return True
    return above.terms > 1 and abs(above.total - amount) <= slack
