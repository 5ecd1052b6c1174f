"""A user's patterns as wordings, which the chart then treats like any other."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.expressions.evaluation import Expression, parse_expression
from plansmith.corpus.expressions.syntax import OBJECT, SUBJECT, VALUE, conjunction, conjuncts, quote, renamed
from plansmith.corpus.languages import Language
from plansmith.corpus.tokens import STOPS, split_sentences
from plansmith.realizer.phrasebook.notation import Piece, Placeholder, alternatives, read_text, spell_text
from plansmith.realizer.phrasebook.wording import Phrase, Wording
from plansmith.realizer.surface.spelling import check_format

_LATER = 3.0
"""What a pattern costs for each that stands before it, so that the first true one is used."""


class UserPattern(NamedTuple):
    """A text in the phrasebook's notation, which may have optional parts, and its condition."""

    text: str
    when: str = ""


def in_full(expression: str, resolve: Callable[[str], str]) -> str:
    """An expression with each field's own name. `resolve` gives that, or raises."""
    names = parse_expression(expression).names
    return renamed(
        expression, {name: resolve(name) for name in names if name not in (SUBJECT, VALUE, OBJECT)}
    )


def resolved(pattern: UserPattern, resolve: Callable[[str], str]) -> UserPattern:
    """A pattern whose every name and format has been checked."""

    def checked(piece: Piece) -> Piece:
        if not isinstance(piece, Placeholder):
            return piece
        if piece.format:
            check_format(piece.format)
        # A name with spaces needs no backticks where it is all that the slot holds.
        alone = re.fullmatch(r"\w+(?: \w+)+", piece.expression) and not re.search(
            r"\b(and|or|not|in)\b", piece.expression
        )
        return piece._replace(
            expression=in_full(quote(piece.expression) if alone else piece.expression, resolve)
        )

    list(alternatives(pattern.text))
    text = spell_text(map(checked, read_text(" ".join(pattern.text.split()))))
    return UserPattern(text, in_full(pattern.when, resolve) if pattern.when else "")


def names_in(text: str) -> list[str]:
    """The names in a text's slots."""
    slots = [piece for piece in read_text(text) if isinstance(piece, Placeholder)]
    return list(dict.fromkeys(name for slot in slots for name in parse_expression(slot.expression).names))


def expressions_in(patterns: Collection[UserPattern]) -> list[Expression]:
    """Those of the slots, besides the subject."""
    slots = [piece for one in patterns for piece in read_text(one.text) if isinstance(piece, Placeholder)]
    return [own for slot in slots if (own := parse_expression(slot.expression)).names != (SUBJECT,)]


def says_itself(label: str, patterns: Collection[UserPattern]) -> bool:
    """Whether some patterns take their label for a field."""
    tests = [parse_expression(one.when) for one in patterns if one.when]
    return any(
        name in (VALUE, OBJECT, label) for own in (*expressions_in(patterns), *tests) for name in own.names
    )


def expanded(pattern: UserPattern, derived: Mapping[str, str]) -> UserPattern:
    """A pattern with each of these names replaced by its expression."""

    def spelt(expression: str) -> str:
        for name, text in derived.items():
            expression = renamed(expression, {name: "\1"}).replace(quote("\1"), f"({text})")
        return expression

    return UserPattern(_with_slots(pattern.text, spelt), pattern.when and spelt(pattern.when))


def _with_slots(text: str, change: Callable[[str], str]) -> str:
    return spell_text(
        one._replace(expression=change(one.expression)) if isinstance(one, Placeholder) else one
        for one in read_text(text)
    )


def check_says(label: str, pattern: UserPattern, triple: bool, conditional: bool) -> None:
    """Refuse a pattern for a type that would say the same whatever the value."""
    names = set(names_in(pattern.text))
    missing = ["{subject}"] * (triple and SUBJECT not in names)
    if not conditional and names <= {SUBJECT}:
        missing.append("{object}" if triple else "{value}")
    if missing:
        raise PlansmithError(f"the pattern for {label!r} leaves out {', '.join(missing)}: {pattern.text!r}")


def _as_phrase(text: str, language: Language) -> tuple[str, Phrase]:
    """A sentence as the phrase that lets it join others, if it plainly can."""
    bare = text.removesuffix(".")
    if not bare or bare[-1] in STOPS or len(split_sentences(bare, language.code)) > 1:
        return text, Phrase.SENTENCE
    first, second, *_ = *bare.split(" "), ""
    closed = "," in bare or f" {language.conjunction} " in bare
    if first == "{subject}" and second.isalpha() and second.islower():
        return bare, Phrase.CLOSED_PREDICATE if closed else Phrase.PREDICATE
    if first.lower() in language.pronouns and not language.capital_nouns:
        return first.lower() + bare[len(first) :], Phrase.CLOSED_CLAUSE
    return bare, Phrase.SENTENCE


def _for_one(text: str) -> str:
    """A pattern for a whole list, as it is for a list of one."""
    pieces = read_text(text)
    return spell_text(one._replace(many=False) if isinstance(one, Placeholder) else one for one in pieces)


def pattern_wordings(
    label: str,
    patterns: Collection[UserPattern],
    types: Collection[str],
    language: Language,
    say: Mapping[str, str] = {},
    remark: bool = False,
) -> Iterator[Wording]:
    """The wordings of the resolved patterns under one label. An optional part obeys its fields' `say`."""
    members = [kind for kind in types if kind.startswith(f"{label}.")]
    for place, (whole, condition) in enumerate(patterns):
        texts = list(alternatives(whole))
        optional = [name for name in names_in(texts[0]) if name not in names_in(texts[-1])]
        for text in filter(None, texts):
            tests = [say[name] for name in names_in(text) if name in optional and name in say]
            when = conjunction([part for test in (condition, *tests) for part in conjuncts(test)])
            names = [name for name in names_in(text) if name not in (SUBJECT, VALUE, OBJECT, label)]
            # A pattern belongs to its type unless it says other facts too. Then it names them all itself.
            alone = remark or all(name in members and label in types for name in names)
            own = quote(label) if alone else ""
            if not own:
                renames = dict.fromkeys((VALUE, OBJECT), label)
                text = _with_slots(text, partial(renamed, renames=renames))
                when = when and renamed(when, renames)
            skips = tuple(kind for kind in members if kind not in names and "." not in kind[len(label) + 1 :])
            text, phrase = _as_phrase(text, language)
            for form in dict.fromkeys([text, _for_one(text)]):
                yield Wording(own, form, when, phrase, cost=min(_LATER * place, 30), pinned=True, skips=skips)
