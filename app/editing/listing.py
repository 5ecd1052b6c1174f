"""`wordings`: a run's phrasebook, the least supported first."""

from typing import NamedTuple

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.syntax import conjunction, conjuncts
from plansmith.corpus.readers.field_names import name_key
from plansmith.corpus.yaml_files import suggestion
from plansmith.files import Location
from plansmith.realizer.compiling import is_rejected
from plansmith.realizer.grammar.tagset import PATTERN_TAGS
from plansmith.realizer.phrasebook.notation import read_label
from plansmith.realizer.phrasebook.patterns import names_in
from plansmith.realizer.phrasebook.wording import Phrase, Wording
from plansmith.runs.run import Run


class Entry(NamedTuple):
    """A wording of the phrasebook."""

    id: str
    fields: tuple[str, ...]
    """The types that it says; none for a fallback, which says any type by its name."""
    text: str
    when: str
    support: tuple[int, int]
    """How many sentences have it, of those that could."""
    source: str
    """The id of a record whose text has it."""
    rejected: bool = False
    preferred: bool = False
    """Whether the plan puts it before the others, everywhere or under a condition."""


def entry_of(wording: Wording, rejected: bool = False) -> Entry:
    """That a field is of its usual sort goes without saying, so the entry's condition leaves it out."""
    fields = () if wording.label in PATTERN_TAGS else tuple(fact.type for fact in read_label(wording.label))
    tests = [test for test in conjuncts(wording.when) if not _is_sort_test(test)]
    return Entry(
        wording.id, fields, wording.text, conjunction(tests), wording.support, wording.source, rejected
    )


def _is_sort_test(test: str) -> bool:
    return test.startswith("is_") and test.endswith(")") and len(parse_expression(test).names) == 1


def wordings(run: Location, field: str | None = None, plan: Location | None = None) -> list[Entry]:
    """The learned wordings of a run, or of one field or object: the least supported first, fallbacks last.

    >>> [entry.text for entry in wordings("runs/towns", "county")][-1]
    '{subject} is a town in {county}'
    """
    opened = Run(run)
    rules = opened.plan(plan).rules
    book = [one for one in opened.phrasebook().wordings if one.phrase != Phrase.IMPLIED]
    entries = list(dict.fromkeys(entry_of(one, is_rejected(one, rules.reject)) for one in book))
    preferred = {(kind, one.text) for kind, own in rules.prefer.items() for one in own}
    entries = [one._replace(preferred=(*one.fields[:1], one.text) in preferred) for one in entries]
    if field is not None:
        types = opened.vocabulary.types
        meant = {kind for kind in types if f"{name_key(kind)}.".startswith(f"{name_key(field)}.")}
        if not meant:
            raise PlansmithError(f"{opened.store}: the run has no type {field!r}{suggestion(field, types)}")
        entries = [one for one in entries if one.fields and meant & {*one.fields, *names_in(one.text)}]
    return sorted(entries, key=lambda one: (not one.fields, one.support[0], -one.support[1], one.fields))
