"""A phrase in the grammar's symbols, written in the phrasebook's notation."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from plansmith.corpus.expressions.syntax import OBJECT, SUBJECT, VALUE, conjunction, quote, renamed
from plansmith.realizer.grammar import symbols
from plansmith.realizer.grammar.extraction import Node, Unit, mentioned, units_of
from plansmith.realizer.grammar.lexicon import SLOT_WORD, TIGHT, join
from plansmith.realizer.phrasebook.notation import Marker, Piece, Placeholder, Says, read_text, spell_label
from plansmith.realizer.phrasebook.wording import PREDICATES, Phrase, Wording

_OPENING = symbols.pack(symbols.OPEN, 0)


class Meaning(NamedTuple):
    """What a tag in a phrase stands for."""

    type: str
    tests: tuple[str, ...] = ()
    """In terms of `value` and `subject`."""
    many: bool = False
    triple: bool = False


def _names(units: Sequence[Unit], meanings: Sequence[Meaning]) -> tuple[dict[int, str], list[Says]]:
    """The name of each variable, and the facts in those names."""
    types = [meaning.type for meaning in meanings]
    star = len({unit.subject for unit in units}) == 1 and len(set(types)) == len(types)
    if len(units) == 1 and meanings[0].triple:
        return {units[0].subject: SUBJECT, units[0].object: OBJECT}, [Says(types[0], SUBJECT, types[0])]
    if star and not any(meaning.triple for meaning in meanings):
        names = {unit.object: kind for unit, kind in zip(units, types, strict=True)}
        names[units[0].subject] = SUBJECT
    else:
        variables = dict.fromkeys(variable for unit in units for variable in unit[1:])
        letters = [SUBJECT, "x", "y", "z", *[f"x{number}" for number in range(4, len(variables))]]
        names = dict(zip(variables, letters, strict=False))
    return names, [Says(t, names[u.subject], names[u.object]) for t, u in zip(types, units, strict=True)]


def viewed(name: str, view: str, many: bool = False) -> Placeholder:
    """The slot for a name, or for an expression of it that is written in terms of `value`."""
    if not view:
        return Placeholder(quote(name), many=many)
    (slot,) = read_text(f"{{{view}}}")
    assert isinstance(slot, Placeholder)
    return slot._replace(expression=renamed(slot.expression, {VALUE: name}), many=many)


def to_wording(
    phrase: Node, meanings: Sequence[Meaning], words: Sequence[str], view: Callable[[int], str] = lambda _: ""
) -> Wording:
    """`meanings` are those of the phrase's tags, in order. `view` gives the expression of a value's slot."""
    units = units_of(phrase.children)
    names, facts = _names(units, meanings)
    lists = {unit.object for unit, meaning in zip(units, meanings, strict=True) if meaning.many}
    subject = [symbols.pack(symbols.MENTION, phrase.head)] * (phrase.label in PREDICATES)
    items: list[Piece] = []
    opened = -1
    for leaf in (*subject, *phrase.children):
        if leaf == _OPENING:
            opened = len(items)
        elif isinstance(leaf, Unit):
            inside = items[opened:] if opened >= 0 else []
            if inside and all(isinstance(item, str) and SLOT_WORD not in item for item in inside):
                slot = Placeholder(quote(names[leaf.object]), words=join(map(str, inside)))
                tight = [[TIGHT * 2] * (end == TIGHT) for end in (str(inside[0])[0], str(inside[-1])[-1])]
                items[opened:] = [*tight[0], slot, *tight[1]]
            elif inside and leaf.object in lists:
                items[opened:] = [Marker.EACH, *inside, Marker.END]
            opened = -1
        elif isinstance(leaf, int) and leaf >= 0:
            items.append(words[leaf])
        elif isinstance(leaf, int) and (variable := mentioned(leaf)) >= 0:
            items.append(viewed(names[variable], view(symbols.unpack(leaf)[2]), variable in lists))
        else:
            items.append(Marker.LABEL)
    tests = [
        renamed(test, {VALUE: names[unit.object], SUBJECT: names[unit.subject]})
        for unit, meaning in zip(units, meanings, strict=True)
        for test in meaning.tests
    ]
    return Wording(spell_label(facts), _spell(items), conjunction(tests), Phrase(phrase.label))


def by_name_wording(phrase: Node, label: str, words: Sequence[str]) -> Wording:
    """A phrase that says any type by its name."""
    return to_wording(phrase, [Meaning(VALUE)], words)._replace(label=label)


def _spell(items: Sequence[Piece]) -> str:
    def spelt(item: Piece) -> str:
        if isinstance(item, Marker):
            return {Marker.EACH: "{@each}\b", Marker.END: "\b{@end}"}.get(item, f"{{{item.value}}}")
        if isinstance(item, Placeholder):
            return str(item)
        if SLOT_WORD in item:
            return "{" + item.removeprefix(SLOT_WORD) + "}"
        return item.replace("{", "{{").replace("}", "}}")

    return join(map(spelt, items))
