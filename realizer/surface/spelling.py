"""The words for a value or a computed slot: the user's, the writers', or a format's."""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.expressions.evaluation import Expression, parse_expression
from plansmith.corpus.expressions.scope import Context, Scope, facts_named
from plansmith.corpus.expressions.syntax import VALUE, literal
from plansmith.corpus.facts.table import Facts, Structure
from plansmith.corpus.facts.typed import Sort, Typed, parse_value
from plansmith.corpus.languages import LANGUAGES, Language
from plansmith.corpus.values import Count, DateLayout, spell
from plansmith.realizer.grammar.lexicon import TIGHT
from plansmith.realizer.grammar.symbols import CONJUNCTION
from plansmith.realizer.phrasebook.notation import Placeholder
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.style.house_style import Position

_DIGITS = re.compile(r"[+ ]?(?:0\d\d?)?,?(?:\.\d\d?[f%]|[d%])?")
_IN_WORDS = {style.value: style for style in Count}
_DATE_FIELDS = {
    "%-d": "{d}",
    "%d": "{dd}",
    "%o": "{dth}",
    "%-m": "{m}",
    "%m": "{mm}",
    "%B": "{month}",
    "%b": "{mon}",
    "%Y": "{year}",
}
_DATE_FIELD = re.compile("%-?[A-Za-z]")


def check_format(spec: str) -> None:
    """Refuse what is no format for a number, a date or an answer."""
    fields = _DATE_FIELD.findall(spec)
    is_date = fields and set(fields) <= _DATE_FIELDS.keys()
    if not (is_date or spec in _IN_WORDS or spec.count("|") == 1 or _DIGITS.fullmatch(spec)):
        raise PlansmithError(
            f"{spec!r} is no format. Write one such as .2f , ,.0f .0% word ordinal for a number, "
            f"{' '.join(_DATE_FIELDS)} for a date, or 'if yes|if no' for an answer"
        )


def format_sorts(spec: str) -> tuple[Sort, ...]:
    """The sorts of value that a format is for."""
    if "|" in spec:
        return (Sort.BOOLEAN,)
    return (Sort.DATE,) if _DATE_FIELD.search(spec) else (Sort.NUMBER, Sort.MEASURE)


def word_key(value: Typed) -> str:
    """What a table of words is looked up by."""
    return value.key if isinstance(value.key, str) else literal(value.key) + value.unit.casefold()


def _formatted(value: Typed, spec: str, language: Language, decimal: str) -> str | None:
    """None where the format is for another sort of value."""
    if "|" in spec:
        return None if value.answer is None else spec.split("|")[not value.answer]
    if spec in _IN_WORDS:
        return spell(value.text, _IN_WORDS[spec], language.code)
    if _DATE_FIELD.search(spec):
        layout = _DATE_FIELD.sub(lambda found: _DATE_FIELDS[found[0]], spec)
        return spell(value.text, DateLayout(layout), language.code)
    if value.amount is None:
        return None
    with localcontext(rounding=ROUND_HALF_UP):
        digits = format(value.amount, spec.replace("d", ".0f") + "f" * (spec[-1] not in "df%"))
    digits = digits.translate(str.maketrans(".,", ",.")) if decimal == "," else digits
    if not value.number or not value.unit:
        return digits
    return value.number.frame.format(digits) if value.number.frame else f"{digits} {value.unit}"


class BoundSlot(NamedTuple):
    """A computed slot of a fact's wording, in one structure."""

    fact: int
    slot: Placeholder
    expression: Expression
    found: list[tuple[int, Position]]
    """The value of each fact that it names, and where that stands."""
    entities: list[int]
    """Those that its words stand for."""
    source: Position
    """Whose style a computed value gets."""


class Speller:
    """Spells the values of records for one realizer. Threads may share it."""

    def __init__(self, realizer: Realizer, context: Context) -> None:
        self._style, self._context = realizer.background.style, context
        self._language, self._conjunction = (
            LANGUAGES[realizer.language],
            realizer.words[CONJUNCTION].strip(TIGHT + ","),
        )
        self._decimal = self._style.decimal()
        self._own_words, self._learned_words = realizer.edits.words, realizer.learned_words
        self._value = lru_cache(maxsize=1 << 14)(self._spell_value)
        self._computed = lru_cache(maxsize=1 << 14, typed=True)(self._spell_computed)

    def rewords(self, kind: str) -> bool:
        """Whether the user has words for some values of a type."""
        return kind in self._own_words

    def own_words(self, value: Typed, kind: str) -> str | None:
        """The user's words for a value, which also take the place of a paraphrase."""
        return self._own_words[kind].get(word_key(value)) if kind in self._own_words else None

    def name(self, value: Typed, position: Position) -> tuple[str, str]:
        """A value in a slot of a type, with its article and without."""
        kind, slot = position
        if slot != "subject" and (kind in self._own_words or kind in self._learned_words):
            words = self.own_words(value, kind) or self._learned_words.get(kind, {}).get(word_key(value))
            if words:
                return words, words
        return self._style.write(value, position)

    @staticmethod
    def bind(structure: Structure, number: int, slot: Placeholder, whole_list: bool) -> BoundSlot:
        """With `whole_list`, the name of the fact's own type means all of its list."""
        expression = parse_expression(slot.expression)
        found = [one for name in expression.names for one in facts_named(structure, number, name)]
        if whole_list:
            found = [sibling for one in found for sibling in structure.siblings(one)]
        facts = [structure.facts[one] for one in dict.fromkeys(found)]
        return BoundSlot(
            number,
            slot,
            expression,
            [(f.object, Position(f.type, "object" if structure.is_triple(f) else "value")) for f in facts],
            [fact.object for fact in facts] if len(expression.names) == 1 else [],
            Position((facts[0] if facts else structure.facts[number]).type, VALUE),
        )

    def slot(self, facts: Facts, number: int, slot: Placeholder, whole_list: bool) -> tuple[str, list[int]]:
        """The words for a slot of one record, and the entities that they stand for."""
        bound = self.bind(facts.structure, number, slot, whole_list)
        return self.say(facts, bound), bound.entities

    def say(self, facts: Facts, bound: BoundSlot) -> str:
        """The words for a bound slot."""
        number, slot, expression, found, _, source = bound
        if slot.words is not None:
            value = facts.values[found[0][0]] if found else None
            return (value and self.own_words(value, source.type)) or slot.words
        if expression.bare and found:
            texts = [self._value(facts.values[entity], position, slot.format) for entity, position in found]
        else:
            result = expression.evaluate(Scope(facts, number, self._context))
            keys = result if isinstance(result, tuple) else () if result is None else (result,)
            texts = [self._computed(_as_value(key), source, slot.format) for key in keys]
        if len(texts) == 1:
            return texts[0]
        joints = self._language.list_joints(texts, conjunction=self._conjunction)
        return "".join(chain.from_iterable(zip(texts, [*joints, ""], strict=False)))

    def _spell_value(self, value: Typed, position: Position, spec: str) -> str:
        formatted = _formatted(value, spec, self._language, self._decimal) if spec else None
        return self.name(value, position)[1] if formatted is None else formatted

    def _spell_computed(self, result: str | bool, source: Position, spec: str) -> str:
        value = parse_value(result)
        if spec and (formatted := _formatted(value, spec, self._language, self._decimal)) is not None:
            return formatted
        return value.text if value.sort is Sort.TEXT else self._style.write(value, source)[1]


def _as_value(key: Decimal | str | bool) -> str | bool:
    if not isinstance(key, Decimal):
        return key
    # A quotient may go on for ever.
    return format(round(key, 6).normalize() if int(key.as_tuple().exponent) < -6 else key, "f")
