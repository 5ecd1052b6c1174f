"""What was so wherever a tag, a word or a computed slot was used, and what it may therefore take for granted.

No text speaks against these tests, so no count can show that they matter. But the corpus is silent about a
record that fails one, and such a record gets a plainer wording.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache

import numpy as np

from plansmith.corpus.conditions.columns import Column, Rows, Scale, Table
from plansmith.corpus.conditions.search import FIRM, best_split, excludes
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.syntax import VALUE, literal, quote, renamed
from plansmith.corpus.tagger.numbers.rounding import ROUNDINGS
from plansmith.corpus.tagger.numbers.views import LARGEST
from plansmith.realizer.induction.truth.reasons import CERTAIN, Reasons
from plansmith.realizer.induction.truth.regularities import (
    ROWS_A_VALUE,
    amounts_in,
    are_comparable,
    beside_thresholds,
    credible,
    of_all_items,
    of_rounding,
    same_order,
    same_side,
    same_size,
    same_thresholds,
    same_values,
    set_apart,
    within,
)
from plansmith.realizer.induction.truth.word_counts import WordCounts
from plansmith.realizer.induction.values.value_classes import ValueClasses

_ENOUGH_ROWS = 8
"""From so many rows on, it is no accident that one field is always the greater."""
_FEW_VALUES = 3
"""A word that keeps to so few values may be a name for just those."""
_FEW_PAIRS = 15
"""Among more pairs of like fields, a word is not taken to compare its own with one of another sentence."""
_FEW_DAYS = 2
"""Of the week."""
_PART_OF_A_DAY = 360
"""In minutes."""


class Precedents:
    """Finds each one's tests once."""

    def __init__(self, counts: WordCounts, classes: ValueClasses, reasons: Reasons) -> None:
        self._counts, self._classes, self._reasons = counts, classes, reasons
        self.of_tag, self.of_word = cache(self._of_tag), cache(self._of_word)
        self.of_paraphrase, self.of_comment = cache(self._of_paraphrase), cache(self._of_comment)
        self.of_degree, self.of_name = cache(self._of_degree), cache(self._of_name)
        self.of_remainder = cache(self._of_remainder)
        self._singled_out = cache(self._find_singled_out)
        self.of_slot, self.band = cache(self._of_slot), cache(self._band)

    def _rows(self, tag: int, sayings: Iterable[int] | None = None) -> Rows:
        """Those of some of a tag's sayings, or of all."""
        places = self._counts.places[tag]
        sayings = range(len(places)) if sayings is None else sayings
        return np.unique(np.array([places[at].row for at in sayings], np.int64))

    def _of_tag(self, tag: int) -> tuple[str, ...]:
        """The sign of its number, and which is greater of two like fields in its sentences."""
        signature, times = self._classes.signature(tag), len(self._counts.places[tag])
        if signature.triple:
            return ()
        if not times:
            return tuple(self._of_unsaid_members(tag))
        table, rows = self._reasons.table(tag), self._rows(tag)
        own, near = table.fields.get(signature.type), self._reasons.near(tag)
        found = list(same_side(own, rows)) if own and own.scale is Scale.AMOUNT else []
        found += self._left_to_words(tag, own, rows) if own and own.scale is Scale.AMOUNT else ()
        if len(rows) >= _ENOUGH_ROWS:
            found += beside_thresholds(table, own, rows, near) if own and own.scale is Scale.AMOUNT else ()
            for column in table.differences:
                if signature.type == column.fields[0] and column.fields[1] in near:
                    found += same_side(column, rows)
            for twin in map(quote, table.twins(signature.type)):
                found.append(f"not has({twin}) or {twin} == {quote(signature.type)}")
            for column in table.samenesses:
                codes = set(column.codes[rows].tolist())
                if signature.type in column.fields and len(codes) == 1 and -1 not in codes:
                    found.append(column.equals(list(codes)))
        return (*found, *self._of_unsaid_members(tag))

    def _of_unsaid_members(self, tag: int) -> Iterator[str]:
        """Where writers name an item without a member, their words may stand for it: "was clear"."""
        signature = self._classes.signature(tag)
        alike = [
            own
            for own, places in self._counts.places.items()
            if places and self._classes.signature(own) == signature
        ]
        if not alike or (table := self._reasons.table(alike[0])).kind != signature.type:
            return
        # Of a list, only the first item's row is known, and its order may go by a member.
        singles = [self._rows(own) for own in alike if not self._classes.members[own][0].many]
        rows = np.unique(np.concatenate(singles)) if singles else np.empty(0, np.int64)
        said = {f"{table.kind}.{member}" for member, _ in signature.members}
        for name, column in table.fields.items() if len(rows) >= ROWS_A_VALUE else ():
            if name.startswith(f"{table.kind}.") and name not in said:
                yield from set_apart(column, rows)

    def _of_remainder(self, tag: int) -> list[str]:
        """What its neighbours' tags take for granted about it: "[86%,] above the minimum of 80%"."""
        kind, near = (
            self._classes.signature(tag).type,
            self._reasons.near(tag) if self._counts.places.get(tag) else (),
        )
        others = [own for own in list(self._counts.places) if self._classes.signature(own).type in near]
        tests = [
            test for own in others if self._classes.signature(own).type != kind for test in self.of_tag(own)
        ]
        return [test for test in tests if kind in parse_expression(test).names and re.search("[<>]", test)]

    def _left_to_words(self, tag: int, own: Column, rows: Rows) -> Iterator[str]:
        """The one number that writers never spell, as they have words for it: "sold out"."""
        classes = self._classes
        for other in list(self._counts.places) if not classes.members[tag][0].phrased else ():
            if classes.types[other] == classes.types[tag] and classes.members[other][0].phrased:
                codes = np.unique(own.codes[self._rows(other)]).tolist()
                if len(codes) == 1 and codes[0] >= 0 and codes[0] not in own.codes[rows]:
                    yield f"{own.text} != {literal(own.keys[codes[0]])}"

    def _of_paraphrase(self, tag: int) -> list[str]:
        """The other categories that always came with a value, and only with it: its words may be theirs."""
        table, rows = self._reasons.table(tag), self._rows(tag)
        own = table.fields.get(self._classes.signature(tag).type)
        if own is None or len(rows) < _ENOUGH_ROWS:
            return []
        holders = np.isin(own.codes, own.codes[rows])
        return [
            column.equals([code])
            for column in table.fields.values()
            if column is not own and column.scale is Scale.CATEGORY and len(column.keys) > 1
            if (code := int(column.codes[rows[0]])) >= 0 and np.array_equal(column.codes == code, holders)
        ]

    def _of_comment(self, tag: int) -> list[str]:
        """What a word that neither names a value nor leads up to it may be saying of all the records alike.

        A corpus may have been chosen by just that: teenagers, morning trains, or parcels that arrived.
        """
        table, rows, kind = self._reasons.table(tag), self._rows(tag), self._classes.signature(tag).type
        found = [
            f"not has({c.text}) or " * (not c.fields[0].startswith(f"{kind}.")) + c.equals([0])
            for c in table.states
            if c.fields != (kind,)
        ]
        found += of_all_items(table)
        own = table.own(kind)
        if own is None or len(rows) < _ENOUGH_ROWS or (codes := own.codes[rows]).min() < 0:
            return found
        low, high = own.keys[codes.min()], own.keys[codes.max()]
        values = [table.values[kind][row] for row in rows.tolist()]
        if own.scale is Scale.DATE:
            days = sorted({value.day.isoweekday() for value in values if value.day})
            found += [f"weekday({own.text}) in {days}"] * (
                len(days) <= _FEW_DAYS <= len(set(codes)) / ROWS_A_VALUE
            )
        elif isinstance(low, Decimal) and isinstance(high, Decimal) and low > 0:
            narrow = high - low <= (_PART_OF_A_DAY if own.scale is Scale.CLOCK else low)
            if narrow and not all(value.is_year for value in values):
                found.append(within(own, low, high))
            elif own.scale is Scale.AMOUNT:
                found.append(own.signed(">"))
        return found

    def _of_degree(self, tag: int) -> list[str]:
        """A modifier may be a "slightly" or a "narrowly", and so is not used far outside the sizes seen."""
        table, rows, kind = self._reasons.table(tag), self._rows(tag), self._classes.signature(tag).type
        own, near = table.fields.get(kind), set(self._reasons.near(tag))
        if own is None or own.scale is not Scale.AMOUNT:
            return []
        pairs = [one for one in table.differences if one.fields[0] == kind and near.issuperset(one.fields)]
        return [test for column in (own, *pairs) for test in credible(column, rows)]

    def _of_name(self, tag: int) -> list[str]:
        """A name may belong to the few values that it was seen with: "in Lyon, France"."""
        column, rows = self._reasons.table(tag).fields.get(self._classes.signature(tag).type), self._rows(tag)
        if column is None or column.scale is not Scale.CATEGORY:
            return []
        codes, times = np.unique(column.codes[rows], return_counts=True)
        return [column.equals(codes.tolist())] if codes[0] >= 0 and times.min() > 1 else []

    def of_era(self, tag: int) -> list[str]:
        """A modifier may tell the age of a thing, so it keeps to the centuries seen: "a Victorian house"."""
        table, kind = self._reasons.table(tag), self._classes.signature(tag).type
        own = table.fields.get(kind)
        if own is None or not all(value.is_year for value in table.values[kind].values()):
            return []
        centuries = [year // 100 * 100 for year in amounts_in(own, self._rows(tag))]
        return [within(own, centuries[0], centuries[-1] + 99)] if centuries else []

    def _find_singled_out(self, tag: int) -> list[str]:
        """Where writers name just one item of each list, a word may say which: "the eldest"."""
        table = self._reasons.table(tag)
        tags = [own for own, places in self._counts.places.items() if places and places[0].table is table]
        if any(self._classes.members[own][0].many for own in tags):
            return []
        said = {place.row for own in tags for place in self._counts.places[own]}
        named = [len(said.intersection(rows)) for _, rows in table.lists if len(rows) > 1]
        if sum(named) < _ENOUGH_ROWS or max(named) > 1:
            return []
        rows = np.array([row for _, own in table.lists if not said.isdisjoint(own) for row in own], np.int64)
        chosen = np.isin(rows, list(said))
        split = best_split(table, rows, chosen.astype(np.float64), excludes, FIRM)
        if split is None:
            return [f"count({quote(table.kind)}) == 1"]
        ranked = (
            self._of_rank(split.column, table, rows[chosen], tag) if split.column.scale is Scale.RANK else ()
        )
        return [split.text(rows[chosen], closed=False), *ranked]

    def _of_word(self, word: int, tag: int, describes: bool, unless: int = -1) -> list[str]:
        """The few values that a word was seen with, in the sentences that lack the word `unless`.

        One that `describes` may also be a comparison with a field of another sentence, as "late" is.
        """
        sayings = self._counts.sayings
        rows = self._rows(tag, set(sayings.get((tag, word), ())).difference(sayings.get((tag, unless), ())))
        if len(rows) < 2:
            return []
        table, reason = self._reasons.table(tag), self._reasons.of(word, tag)
        kind, near = self._classes.signature(tag).type, set(self._reasons.near(tag))
        most, found = _FEW_VALUES if describes else 1, list[str]()
        tested = [column for column in reason.columns if column.scale not in (Scale.CATEGORY, Scale.PRESENCE)]
        for column in tested:
            found += same_values(column, rows, 1 if column.scale is Scale.RATIO else most)
            if column.scale is Scale.RANK:
                found += self._of_rank(column, table, rows, tag)
            elif column.scale in (Scale.AMOUNT, Scale.DIFFERENCE) and not reason.named:
                found += same_size(column, rows, np.setdiff1d(self._rows(tag), rows))
        found += same_thresholds(table, tested, near) if not reason.named else ()
        found += self._singled_out(tag) if describes and table.kind else ()
        for name in sorted(near - {kind}) if not reason.named else ():
            found += same_order(table.fields.get(kind), table.fields.get(name), rows)
        for column in table.differences if not reason.named else ():
            if near.issuperset(column.fields) or any(column.fields == other.fields for other in tested):
                found += same_values(column, rows, most)
                found += same_values(ratio, rows, 1) if (ratio := table.ratios.get(column.fields)) else ()
            compares = describes and kind in column.fields and len(rows) >= _ENOUGH_ROWS
            few = len(table.differences) <= _FEW_PAIRS
            if compares and (
                column.scale is Scale.ORDER
                or (few and are_comparable(table, column, self._units(column.fields)))
            ):
                found += same_side(column, rows)
        return found

    def _units(self, types: Sequence[str]) -> set[int]:
        """The words that nearly always follow these types' numbers."""
        return {
            word
            for tag, places in list(self._counts.places.items())
            if self._classes.signature(tag).type in types
            for word, times in self._counts.after[tag].most_common(1)
            if times >= CERTAIN * len(places) and word not in self._counts.small
        }

    def _of_rank(self, column: Column, table: Table, rows: Rows, tag: int) -> Iterator[str]:
        """A word for a place is not shared, unless writers share it. And the last of three is also third."""
        used = set(rows.tolist())
        places = [(column.codes[own].tolist(), own) for _, own in table.lists]
        if not any(
            codes.count(codes[at]) > 1 for codes, own in places for at, row in enumerate(own) if row in used
        ):
            yield column.untied()
        said = column.codes[self._rows(tag)]
        if table.one_length and said.max() == len(column.keys) - 1:
            yield table.one_length

    def _band(self, word: int, tag: int) -> list[str]:
        """The values for which a word has stood in a number's place."""
        column = self._reasons.table(tag).fields.get(self._classes.signature(tag).type)
        rows = self._rows(tag, self._counts.sayings.get((tag, word), ()))
        if column is None or not len(rows) or (codes := column.codes[rows]).min() < 0:
            return []
        # "No casualties" may be about the dead as much as the injured.
        zeros = [
            other.equals([0])
            for other in self._reasons.table(tag).fields.values()
            if other.scale is Scale.AMOUNT and other.keys[0] == 0 and not other.codes[rows].any()
        ]
        return [column.between(int(codes.min()), int(codes.max())), *zeros * (len(rows) >= ROWS_A_VALUE)]

    def _of_slot(self, tag: int, expression: str, hedges: Sequence[int], led: bool) -> list[str]:
        """The way that a rounding always went, or the sign that a difference always had.

        A slot is `led` by words that may make it a bound, as "more than" does.
        """
        sayings = set(self._counts.computed.get((tag, expression), ()))
        for word in hedges:
            sayings = sayings.intersection(self._counts.sayings.get((tag, word), ())) or sayings
        if not sayings:
            return []
        table, rows, kind = (
            self._reasons.table(tag),
            self._rows(tag, sayings),
            self._classes.signature(tag).type,
        )
        names = parse_expression(expression).names
        if len(names) == 2:
            one, other = map(table.fields.get, names)
            if one and other and one.scale is other.scale is Scale.AMOUNT:
                return list(same_side(table.difference(one, other), rows))
            return []
        if len(names) != 1:
            return []
        (name,) = names
        rounding = ROUNDINGS.get(expression if name == VALUE else renamed(expression, {name: VALUE}))
        values = table.values.get(kind if name == VALUE else f"{kind}.{name}", {})
        amounts = [values[row].amount for row in rows.tolist() if row in values]
        known = [amount for amount in amounts if amount is not None and abs(amount) <= LARGEST]
        hedged = bool(hedges) or (led and rounding is not None and rounding.function in ("floor", "ceiling"))
        tests = of_rounding(rounding, known, hedged) if rounding and known else ()
        return [renamed(test, {VALUE: kind if name == VALUE else name}) for test in tests]
