"""What was so wherever a tag, a word or a computed slot was used, and what it may therefore take for granted.

No text speaks against these tests, so no count can show that they matter. But the corpus is silent about a
record that fails one, and such a record gets a plainer wording.
"""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache

import numpy as np

from plansmith.corpus.conditions.columns import Column, Rows, Scale
from plansmith.corpus.conditions.search import FIRM, best_split, excludes
from plansmith.corpus.conditions.table import Table
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.syntax import VALUE, literal, quote, renamed
from plansmith.corpus.tagger.numbers.rounding import ROUNDINGS
from plansmith.corpus.tagger.numbers.views import LARGEST
from plansmith.realizer.induction.truth import ranges, regions, surroundings
from plansmith.realizer.induction.truth.positions import Claim
from plansmith.realizer.induction.truth.ranges import ENOUGH_ROWS, ROWS_A_VALUE, same_side
from plansmith.realizer.induction.truth.reasons import Reasons
from plansmith.realizer.induction.truth.word_counts import WordCounts
from plansmith.realizer.induction.values.value_classes import ValueClasses

_DIVIDED = re.compile(r"/ (1000+)\b")
_FEW_STATES = 4
_LOOSELY = 3
"""How many times greater or smaller than any seen a number may be, beside a comment."""


class Precedents:
    """Finds each one's tests once."""

    def __init__(
        self, counts: WordCounts, classes: ValueClasses, reasons: Reasons, genders: Container[object]
    ) -> None:
        self._genders = genders
        self._counts, self._classes, self._reasons = counts, classes, reasons
        self._printed = {classes.signature(tag).type for tag, places in counts.places.items() if places}
        self.of_tag, self.of_word = cache(self._of_tag), cache(self._of_word)
        self.of_paraphrase, self.of_comment = cache(self._of_paraphrase), cache(self._of_comment)
        self.of_remainder, self.of_place = cache(self._of_remainder), cache(self._of_place)
        self._singled_out, self.of_change = cache(self._find_singled_out), cache(self._of_change)
        self.of_limits = cache(self._of_limits)
        self.of_class = cache(lambda tag: list(surroundings.same_kinds(reasons.table(tag))))
        self._pairs = cache(self._find_pairs)
        self._unsaid = cache(lambda table: list(surroundings.like_the_unsaid(table, self._printed)))
        self._states, self.of_pairs = cache(self._find_states), cache(self._of_pairs)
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
        if len(rows) >= ENOUGH_ROWS:
            found += (
                regions.beside_thresholds(table, own, rows, near) if own and own.scale is Scale.AMOUNT else ()
            )
            for column in table.differences:
                if signature.type == column.fields[0] and column.fields[1] in near:
                    found += same_side(column, rows)
            for twin in map(quote, table.twins(signature.type)):
                found.append(f"not has({twin}) or {twin} == {quote(signature.type)}")
            for column in table.samenesses:
                codes = set(column.codes[rows].tolist())
                if signature.type in column.fields and len(codes) == 1 and -1 not in codes:
                    found.append(column.equals(list(codes)))
        if own and own.scale is Scale.CATEGORY and self._is_a_state(table, signature.type):
            found += ranges.same_categories(own, rows) if len(set(own.codes[rows].tolist())) == 1 else ()
        found += regions.none_empty(table, signature.type)
        return (*found, *self._of_unsaid_members(tag))

    def _is_a_state(self, table: Table, name: str) -> bool:
        """Whether a field has a few plain words, one of which goes without saying: "intact"."""
        column, tags = table.fields[name], self._printing(name)
        said = column.codes[
            self._rows_of(
                tag for tag in tags if self._counts.places[tag] and self._reasons.table(tag) is table
            )
        ]
        few = len(set(said.tolist())) < len(column.keys) <= _FEW_STATES
        return (
            few
            and len(column.keys) > 1
            and all(one.text.islower() and one.answer is None for one in table.values[name].values())
        )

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
        rows, said = self._rows_of(alike), {f"{table.kind}.{member}" for member, _ in signature.members}
        for name, column in table.fields.items() if len(rows) >= ROWS_A_VALUE else ():
            if name.startswith(f"{table.kind}.") and name not in said:
                # Of items that are named jointly, only the first one's row is known.
                joint = any(self._classes.members[own][0].many for own in alike)
                rest = self._rows_of(self._printing(name)) if joint else np.arange(table.size)
                yield from ranges.set_apart(column, rows, np.setdiff1d(rest, rows))

    def _rows_of(self, tags: Iterable[int]) -> Rows:
        return np.unique(np.concatenate([np.empty(0, np.int64), *map(self._rows, tags)]))

    def _printing(self, name: str) -> Iterator[int]:
        """The tags that say a member, by itself or with its item."""
        for tag in list(self._counts.places):
            own = self._classes.signature(tag)
            if name == own.type or any(name == f"{own.type}.{member}" for member, _ in own.members):
                yield tag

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
        if own is None or len(rows) < ENOUGH_ROWS:
            return []
        holders = np.isin(own.codes, own.codes[rows])
        found = list(regions.same_answers(table, rows)) if own in table.switches else []
        return [*found, *regions.no_new_figures(table, found)] + [
            column.equals([code])
            for column in table.fields.values()
            if column is not own and column.scale is Scale.CATEGORY and len(column.keys) > 1
            if (code := int(column.codes[rows[0]])) >= 0 and np.array_equal(column.codes == code, holders)
        ]

    def _of_comment(self, tag: int, claim: Claim) -> list[str]:
        """The region of a tag's records, for a word that nothing explains and that may be true of just those.

        A corpus may have been chosen by what it says: teenagers, morning trains, or parcels that arrived.
        """
        table, rows, kind = self._reasons.table(tag), self._rows(tag), self._classes.signature(tag).type
        found = list(surroundings.unchanged(table, self._printed, kind)) if claim >= Claim.EVENT else []
        own = table.own(kind)
        if own is None or own.codes[rows].min() < 0 or claim is Claim.EVENT:
            return found
        if own.scale is Scale.CATEGORY:
            return (
                [*found, *ranges.same_categories(own, rows)]
                if claim is Claim.SORT and kind != table.kind
                else found
            )
        if own.scale is Scale.DATE:
            return [*found, *ranges.same_calendar(table, own, rows)] if claim >= Claim.COMMENT else found
        if all(value.is_year for value in table.values[kind].values()):
            return [*found, *ranges.same_centuries(own, rows)] if claim >= Claim.QUALITY else found
        enough = len(rows) >= ENOUGH_ROWS
        if enough and ranges.is_narrow(own, rows) and (own.scale is Scale.AMOUNT or claim >= Claim.COMMENT):
            found += ranges.close_to(own, rows)
        if claim >= Claim.COMMENT:
            found += regions.same_total(table, self._reasons.near(tag), rows)
        if own.scale is Scale.CLOCK or claim < Claim.DEGREE:
            return found
        near = set(self._reasons.near(tag))
        pairs = [one for one in table.differences if one.fields[0] == kind and near.issuperset(one.fields)]
        for column in (own, *pairs * (claim >= Claim.QUALITY)):
            closely = enough and claim >= Claim.VERDICT
            found += ranges.close_to(column, rows) if closely else ranges.of_a_size(column, rows, _LOOSELY)
        if enough:
            found += [own.signed(">")] * int(own.signs[own.codes[rows]].min() > 0)
            if regions.has_few_pairs(table):
                found += regions.beside_neighbours(table, own, rows, self._printed - near)
        return found

    def of_the_unsaid(self, tag: int, outcome: bool) -> list[str]:
        """The region of the fields that writers never give; for an `outcome`, also the known states."""
        table = self._reasons.table(tag)
        return [*self._unsaid(table), *(self._states(table) if outcome else ())]

    def _find_states(self, table: Table) -> list[str]:
        """A new state may undo what all the texts say: a parcel that is "lost" was not delivered."""
        return [
            f"not has({column.text}) or {test}"
            for name, column in table.fields.items()
            if column.scale is Scale.CATEGORY and self._is_a_state(table, name)
            if not all(key in self._genders for key in column.keys)
            for test in ranges.same_categories(column, np.flatnonzero(column.codes >= 0))
        ]

    def _of_change(self, tag: int, other: int | None) -> list[str]:
        """A verb may be one for a large share ("soared"), or a wide lead over the `other` ("thrashed")."""
        kind = self._classes.signature(tag).type
        own = self._reasons.table(tag).fields.get(kind)
        column = own if other is None else self._pairs(tag).get(self._classes.signature(other).type)
        return list(ranges.clear_of_zero(column, self._rows(tag))) if column else []

    def _of_limits(self, word: int, tag: int) -> list[str]:
        """A word may compare its number with an unsaid one: "sold for" is never said below the reserve."""
        table, kind = self._reasons.table(tag), self._classes.signature(tag).type
        rows = self._rows(tag, self._counts.sayings.get((tag, word), ()))
        return list(surroundings.beside_the_unsaid(table, self._printed, rows, kind))

    def _of_pairs(self, word: int, tag: int) -> list[str]:
        """Any word may compare two numbers of its sentence: "complies with", "most"."""
        table, rows = self._reasons.table(tag), self._rows(tag, self._counts.sayings.get((tag, word), ()))
        return [
            surroundings.if_known((name,), test)
            for name, pair in (self._pairs(tag).items() if len(rows) >= ENOUGH_ROWS else ())
            for test in (*same_side(pair, rows), *ranges.same_share(table.ratios.get(pair.fields), rows))
        ]

    def _find_pairs(self, tag: int) -> dict[str, Column]:
        """The difference of a tag's number from each like one in its sentences, or that they name."""
        kind = self._classes.signature(tag).type
        near, named = self._reasons.near(tag), self._reasons.counted_in(tag)
        return regions.pairs_with(self._reasons.table(tag), kind, near, named, self._reasons.units)

    def _of_place(self, word: int, tag: int) -> list[str]:
        """The ranks that all of a word's items had, though no other item has its tag to show a contrast."""
        table, rows = self._reasons.table(tag), self._rows(tag, self._counts.sayings.get((tag, word), ()))
        # Of a whole list, only the first item's row is known.
        places = (
            []
            if self._classes.members[tag][0].many
            else regions.same_ranks(table, rows, self._reasons.near(tag))
        )
        return [test for column, own in places for test in (own, *self._of_rank(column, table, rows, tag))]

    def _find_singled_out(self, tag: int) -> list[str]:
        """Where writers name just one item of each list, a word may say which: "the eldest"."""
        table = self._reasons.table(tag)
        tags = [own for own, places in self._counts.places.items() if places and places[0].table is table]
        if any(self._classes.members[own][0].many for own in tags):
            return []
        said = {place.row for own in tags for place in self._counts.places[own]}
        named = [len(said.intersection(rows)) for _, rows in table.lists if len(rows) > 1]
        if sum(named) < ENOUGH_ROWS or max(named) > 1:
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
        tested = [column for column in reason.columns if column.scale not in (Scale.CATEGORY, Scale.PRESENCE)]
        found = list(regions.of_tested(table, tested, rows, describes))
        for column in tested:
            if column.scale is Scale.RANK:
                found += self._of_rank(column, table, rows, tag)
            elif column.scale in (Scale.AMOUNT, Scale.DIFFERENCE) and not reason.named:
                found += ranges.same_size(column, rows, np.setdiff1d(self._rows(tag), rows))
                if column.fields == (kind,) and not {*map(column.signed, "<>")}.isdisjoint(reason.tests):
                    found += ranges.of_a_size(column, self._rows(tag), ranges.MAGNITUDE)
        found += self._singled_out(tag) if describes and table.kind else ()
        if reason.named:
            return found
        found += regions.same_thresholds(table, tested, near)
        for name in sorted(near - {kind}):
            found += regions.same_order(table.fields.get(kind), table.fields.get(name), rows)
        for column in table.differences:
            if near.issuperset(column.fields):
                found += regions.of_tested(table, [column], rows, describes)
        found += self.of_pairs(word, tag)
        if describes:
            found += regions.same_relations(table, {kind}, rows)
            found += (sides := list(regions.same_sides(table, {kind}, rows, self._reasons.units)))
            found += regions.same_members(table, kind, rows)
            fixed = regions.same_sides(table, {kind}, np.arange(table.size), self._reasons.units)
            found += regions.no_new_figures(table, [*reason.tests, *set(sides).difference(fixed)])
        return found

    def of_values(self, word: int, tag: int) -> list[str]:
        """A word that writers leave out beside some of a field's values is not known to hold of new ones."""
        classes, column = (
            self._classes,
            self._reasons.table(tag).fields.get(self._classes.signature(tag).type),
        )
        lacking = any(
            classes.types[other] == classes.types[tag] and (other, word) not in self._counts.sayings
            for other, places in list(self._counts.places.items())
            if len(places) >= ROWS_A_VALUE and classes.members[other][0].value is not None
        )
        return list(ranges.same_categories(column, self._rows(tag))) if column and lacking else []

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
        table = self._reasons.table(tag)
        found = [*regions.same_answers(table, rows), *regions.same_relations(table, set(column.fields), rows)]
        found += surroundings.unchanged(table, self._printed, column.fields[0])
        return [column.between(int(codes.min()), int(codes.max())), *found]

    def _of_slot(self, tag: int, expression: str, hedges: Sequence[int], led: bool) -> list[str]:
        """The way that a rounding always went.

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
        if len(names) != 1:
            return []
        (name,) = names
        rounding = ROUNDINGS.get(expression if name == VALUE else renamed(expression, {name: VALUE}))
        values = table.values.get(kind if name == VALUE else f"{kind}.{name}", {})
        amounts = [values[row].amount for row in rows.tolist() if row in values]
        scale = _DIVIDED.search(expression)
        known = [amount for amount in amounts if amount is not None and abs(amount) <= LARGEST]
        hedged = bool(hedges) or (led and rounding is not None and rounding.function in ("floor", "ceiling"))
        tests = [*ranges.of_rounding(rounding, known, hedged)] if rounding and known else []
        if scale and known:
            # Writers' one decimal would leave nothing of it: "0.0 million".
            tests.append(f"abs(value) >= {literal(min(Decimal(scale[1]) / 10, *map(abs, known)))}")
        return [renamed(test, {VALUE: kind if name == VALUE else name}) for test in tests]
