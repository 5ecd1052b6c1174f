"""The parts of a plan that are written as expressions and wordings, such as `say` and `patterns`."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import NamedTuple

import yaml

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.expressions.evaluation import parse_expression
from plansmith.corpus.expressions.syntax import OBJECT, SUBJECT, VALUE, Source, quote, renamed
from plansmith.corpus.facts.domain import Domain
from plansmith.corpus.facts.pools import RELATIVE_NAMES
from plansmith.corpus.facts.ranges import Seen
from plansmith.corpus.facts.roles import Role, member_of, role_type
from plansmith.corpus.facts.typed import Sort, parse_value
from plansmith.corpus.languages import Language
from plansmith.corpus.readers.field_names import name_key
from plansmith.corpus.values import truth
from plansmith.corpus.yaml_files import NodeReader, suggestion
from plansmith.realizer.learned import Edits
from plansmith.realizer.phrasebook.notation import Placeholder, read_text
from plansmith.realizer.phrasebook.patterns import (
    UserPattern,
    check_says,
    expanded,
    expressions_in,
    in_full,
    names_in,
    pattern_wordings,
    resolved,
    says_itself,
)
from plansmith.realizer.surface.spelling import format_sorts, word_key

RULE_SECTIONS = ("derive", "say", "words", "patterns", "reject", "prefer")
_ROLE = re.compile(r"(max|min)\((.+), *by *= *(.+)\)")


class Vocabulary(NamedTuple):
    """What a plan for one run can name."""

    types: tuple[str, ...]
    domain: Domain = Domain()
    seen: Mapping[str, Seen] = {}

    def never(self, kind: str, *sorts: Sort) -> bool:
        """Whether the corpus has values of a type, and none of these sorts."""
        return kind in self.seen and set(sorts).isdisjoint(self.seen[kind].sorts)

    def pooled(self) -> dict[str, str]:
        """The record's own name for each member of a party's items, with the type that both lists share."""
        domain = self.domain
        lists = [
            kind for kind in domain.items for side in domain.parties if member_of(side, kind) in domain.pools
        ]
        return {
            field: member
            for field in domain.answers
            if any(field.startswith(f"{kind}.") for kind in lists)
            for side in domain.parties
            if (member := member_of(side, field)) in self.types and member
        }

    def names(self) -> tuple[str, ...]:
        """The types, and the other names by which expressions and patterns know some of them."""
        return (*self.types, *self.pooled())

    def required(self) -> list[str]:
        """The types that need a place. Those of a role or a formula are there only if the plan derives it."""
        roles = [role.name for role in self.domain.roles]
        computed = [formula.type for formula in self.domain.formulas]
        return [kind for kind in self.types if kind.partition(".")[0] not in roles and kind not in computed]


class Rules(NamedTuple):
    """Every name in them is a field's own, and every expression has been checked."""

    derive: Mapping[str, str] = {}
    say: Mapping[str, str] = {}
    words: Mapping[str, Mapping[str, str]] = {}
    patterns: Mapping[str, tuple[UserPattern, ...]] = {}
    reject: tuple[str, ...] = ()
    prefer: Mapping[str, tuple[UserPattern, ...]] = {}
    """A type -> wordings of the phrasebook that begin with it, each with where it goes before the others."""
    formulas: Mapping[str, str] = {}
    """What the plan has under `derive` for the run's computed types. These are said as fields are."""

    def derived(self) -> dict[str, str]:
        """Those of `derive` that are values, and no roles."""
        return {name: text for name, text in self.derive.items() if not read_role(name, text)}

    def _own_patterns(self, label: str) -> list[UserPattern]:
        """Under the name of a computed fact, that name and `value` mean its expression."""
        text = self.derived().get(label)
        names = dict.fromkeys((VALUE, label), text) if text else {}
        return [expanded(one, names) for one in self.patterns[label]]

    def free_labels(self, types: Collection[str]) -> list[str]:
        """The labels that name no field, object or role."""
        taken = {*types, *[name for name, text in self.derive.items() if read_role(name, text)]}
        taken |= {kind.rpartition(".")[0] for kind in types}
        return [
            label
            for label in self.patterns
            if label not in taken and not says_itself(label, self._own_patterns(label))
        ]

    def placeless(self, vocabulary: Vocabulary, unsaid: Collection[str]) -> list[str]:
        """The labels of the patterns that can stand in no fact's place: fixed text, totals, unsaid fields."""
        found = []
        for label in self.free_labels(vocabulary.types):
            patterns = self._own_patterns(label)
            for _ in self.derived():
                patterns = [expanded(one, self.derived()) for one in patterns]
            slots = expressions_in(patterns)
            names = [name for slot in slots if slot.local for name in slot.names]
            of_items = any(
                name.partition(".")[0] in {*vocabulary.domain.items, *vocabulary.domain.pools}
                for name in names
            )
            if not of_items and (set(names) <= set(unsaid) or not all(slot.local for slot in slots)):
                found.append(label)
        return found

    def edits(self, types: Collection[str], language: Language, placed: Collection[str] = ()) -> Edits:
        """What these rules ask of a realizer whose run has these types. The plan may have `placed` more."""
        roles = tuple(filter(None, (read_role(name, text) for name, text in self.derive.items())))
        known = sorted({*types, *_role_types(roles, types), *placed})
        say = {kind: _from_anywhere(kind, test, known) for kind, test in self.say.items()}
        remarks = [label for label in self.free_labels(types) if label in placed]
        wordings = [
            one
            for label in self.patterns
            for one in pattern_wordings(
                label, self._own_patterns(label), known, language, say, label in remarks
            )
        ]
        words = {kind: _keyed(own) for kind, own in self.words.items()}
        prefer = {
            (kind, text): " or ".join(one.when or "true" for one in own if one.text == text)
            for kind, own in self.prefer.items()
            for text, _ in own
        }
        return Edits(
            tuple(wordings), self.reject, words, self.derived(), roles, tuple(remarks), prefer, self.formulas
        )


def _from_anywhere(kind: str, test: str, types: Collection[str]) -> str:
    """The `say` condition of a type, in names that mean the same when seen from another fact."""
    members = {name: f"{kind.rpartition('.')[0]}.{name}" for name in parse_expression(test).names}
    full = {name: member for name, member in members.items() if member in types}
    return renamed(test, full | {VALUE: kind, OBJECT: kind})


def _keyed(words: Mapping[str, str]) -> dict[str, str]:
    keyed = {word_key(parse_value(value, False, truth(value))): text for value, text in words.items()}
    return keyed | {word_key(parse_value(value, True)): text for value, text in words.items()}


def read_role(name: str, text: str) -> Role | None:
    """The role that `max(home, away, by=points)` is; None for any other expression."""
    found = _ROLE.fullmatch(text.strip())
    if found is None or "rank(" in text or "top(" in text:
        return None
    parties, by = Source(f"[{found[2]}]").names, Source(found[3]).names
    if len(parties) < 2 or len(by) != 1:
        raise PlansmithError("a role is written as max(home, away, by=points)")
    return Role(name, tuple(parties), by[0], found[1] == "max")


def spell_role(role: Role) -> str:
    """The text that `read_role` reads."""
    return f"{'max' if role.highest else 'min'}({', '.join(map(quote, role.parties))}, by={quote(role.by)})"


def _role_types(roles: Collection[Role], types: Collection[str]) -> list[str]:
    members = [(role, member_of(party, kind)) for role in roles for party in role.parties for kind in types]
    return [role_type(role.name, member) for role, member in members if member is not None]


class _Names:
    """Finds the field that a name means. Without a vocabulary, any name will do."""

    def __init__(self, vocabulary: Vocabulary | None, placed: Collection[str]) -> None:
        self._vocabulary, self._known = vocabulary, dict[str, str]()
        self._placed, self._pooled = placed, dict[str, str]()
        if vocabulary:
            domain = vocabulary.domain
            self.add([*vocabulary.types, *placed, *filter(None, [domain.topic])])
            self._known |= {name_key(f"{kind}.{member}"): kind for kind, member in domain.items.items()}
            self._add_pools(vocabulary)

    def _add_pools(self, vocabulary: Vocabulary) -> None:
        domain, self._pooled = vocabulary.domain, vocabulary.pooled()
        for side, kind in product(domain.parties, [*domain.answers, *domain.items]):
            member = member_of(side, kind) or ""
            if kind in self._pooled:
                self._pooled |= {role_type(role.name, member): member for role in domain.roles}
            elif member in domain.pools:
                self._known[name_key(f"{member}.{domain.items[kind]}")] = SUBJECT
                lists = [role_type(role.name, member) for role in domain.roles]
                self._known |= {name_key(f"{own}.{domain.items[kind]}"): own for own in lists}
            elif member and kind in vocabulary.types:
                self.add([prefix + member for prefix in RELATIVE_NAMES])
        self.add(vocabulary.pooled())

    def check_own_type(self, name: str) -> None:
        """Refuse a rule for one party's share of a pooled type, which nothing would obey."""
        if name in self._pooled:
            raise PlansmithError(
                f"both parties' items share the type {self._pooled[name]!r}; name that, "
                "and tell them apart by role(subject)"
            )

    def add(self, names: Collection[str]) -> None:
        self._known |= {name_key(name): name for name in names}

    def is_object(self, name: str) -> bool:
        return any(key.startswith(f"{name_key(name)}.") for key in self._known)

    def knows(self, name: str) -> bool:
        return name_key(name) in self._known

    def resolve(self, label: str, name: str) -> str:
        """Under a label, a member of the same object needs no more than its own name."""
        if self._vocabulary is None:
            return name
        if (name in self._vocabulary.types or name in self._placed) and not self.knows(f"{label}.{name}"):
            return name
        for full in (f"{label}.{name}", f"{label.rpartition('.')[0]}.{name}", name):
            if self.knows(full):
                return self._known[name_key(full)]
        own = [kind.removeprefix(f"{label}.") for kind in self._known.values()]
        advice = suggestion(name, [*own, "value", "subject"]) or "; if it is a value, put it in quotes"
        raise PlansmithError(f"unknown field {name!r}{advice}")

    def test(self, label: str, text: str) -> str:
        """A condition with each field's own name. One that could never hold is refused."""
        full = in_full(text, partial(self.resolve, label))
        test = parse_expression(full)
        constant = not test.names and full not in ("true", "false") and test.local
        if not test.is_test or constant or (test.bare and self._never(label, test.names[0], Sort.BOOLEAN)):
            raise PlansmithError(f"{text!r} is no condition; compare it with something, as in x >= 20")
        return full

    def check_formats(self, label: str, text: str) -> None:
        """Refuse a format that suits none of a field's values."""
        for slot in read_text(text):
            if isinstance(slot, Placeholder) and slot.format:
                expression, sorts = parse_expression(slot.expression), format_sorts(slot.format)
                if expression.bare and self._never(label, expression.names[0], *sorts):
                    raise PlansmithError(f"the format in {slot} is for a {sorts[0]}, which this field is not")

    def _never(self, label: str, name: str, *sorts: Sort) -> bool:
        kind = label if name in (VALUE, OBJECT) else name
        return self._vocabulary is not None and self._vocabulary.never(kind, *sorts)

    def label(self, name: str) -> str:
        """The type, or the object, that a rule is for."""
        self.check_own_type(name)
        return name if self.is_object(name) else self.resolve("", name)


def _read_derive(
    reader: NodeReader, node: yaml.Node | None, names: _Names, vocabulary: Vocabulary | None
) -> tuple[dict[str, str], dict[str, str]]:
    """The user's computed facts and the roles; and the formulas of the run's own types."""
    pairs = [(reader.text(key), value, reader.text(value)) for key, value in reader.pairs(node)]
    types, roles, formulas = vocabulary.names() if vocabulary else (), {}, {}
    learned = {formula.type for formula in vocabulary.domain.formulas} if vocabulary else set()
    for name, value, text in [pair for pair in pairs if pair[0] in learned]:
        with reader.at(value):
            formulas[name] = in_full(text, partial(names.resolve, name))
            if not learned.isdisjoint(parse_expression(formulas[name]).names):
                raise PlansmithError(f"{name!r} can be computed only from the record's own fields")
    pairs = [pair for pair in pairs if pair[0] not in learned]
    for name, value, text in pairs:
        with reader.at(value):
            if role := read_role(name, text):
                for party in role.parties if types else ():
                    if role.by not in [member_of(party, kind) for kind in types]:
                        raise PlansmithError(f"{party!r} has no field {role.by!r} to compare by")
                roles[name] = role
            elif names.knows(name):
                raise PlansmithError(f"{name!r} is a field already; give the computed fact another name")
    names.add([*_role_types(roles.values(), types), *[name for name, _, _ in pairs if name not in roles]])
    derive, order = {}, TopologicalSorter[str]()
    for name, value, text in pairs:
        with reader.at(value):
            derive[name] = text if name in roles else in_full(text, partial(names.resolve, ""))
            order.add(name, *() if name in roles else parse_expression(derive[name]).names)
    try:
        order.prepare()
    except CycleError as error:
        value = next(value for name, value, _ in pairs if name == error.args[1][0])
        raise reader.error(value, f"{error.args[1][0]!r} is computed from itself") from None
    return derive, formulas


def _conditional_texts(
    reader: NodeReader, label: str, node: yaml.Node, names: _Names
) -> Iterator[tuple[UserPattern, yaml.Node]]:
    """Each text as it is written, with its checked condition; and the text's node."""
    for item in [node] if isinstance(node, yaml.MappingNode) else reader.items(node):
        if (
            isinstance(item, yaml.MappingNode)
            and item.flow_style
            and not {"text", "when"} >= {k.value for k, _ in item.value}
        ):
            raise reader.error(item, "put a text that begins with { in quotes")
        parts = (
            reader.sections(item, ("text", "when")) if isinstance(item, yaml.MappingNode) else {"text": item}
        )
        if "text" not in parts or not reader.text(parts["text"]).strip():
            raise reader.error(item, "`text` is missing")
        text, when = (reader.text(parts[key]) if key in parts else "" for key in ("text", "when"))
        with reader.at(parts.get("when", item)):
            when = when and names.test(label, when)
        yield UserPattern(text, when), parts["text"]


def _read_patterns(
    reader: NodeReader, label: str, node: yaml.Node, names: _Names, vocabulary: Vocabulary | None
) -> tuple[UserPattern, ...]:
    patterns: list[UserPattern] = []
    for (text, when), place in _conditional_texts(reader, label, node, names):
        with reader.at(place):
            pattern = resolved(UserPattern(text), partial(names.resolve, label))._replace(when=when)
            names.check_formats(label, pattern.text)
            if vocabulary:
                _check_label(label, pattern, any(one.when for one in (*patterns, pattern)), names, vocabulary)
        patterns.append(pattern)
    return tuple(patterns)


def _check_label(
    label: str, pattern: UserPattern, conditional: bool, names: _Names, vocabulary: Vocabulary
) -> None:
    own, domain = set(names_in(pattern.text)), vocabulary.domain
    names.check_own_type(label)
    if label in vocabulary.types:
        triple = label not in domain.answers and label not in domain.items and OBJECT in own
        check_says(label, pattern, triple, conditional)
    elif own <= {SUBJECT} or not own.isdisjoint((VALUE, OBJECT)):
        if names.is_object(label):
            raise PlansmithError(f"{label!r} is an object; name its members in the slots")
        if not names.knows(label) and (close := suggestion(label, vocabulary.types, cutoff=0.8)):
            raise PlansmithError(f"unknown message type {label!r}{close}")


def read_rules(
    reader: NodeReader,
    sections: Mapping[str, yaml.Node],
    vocabulary: Vocabulary | None,
    placed: Collection[str] = (),
) -> Rules:
    """Read and check the rules of a plan, which has `placed` the run's types and perhaps others."""
    computed = {reader.text(key) for key, _ in reader.pairs(sections.get("derive"))}
    names = _Names(vocabulary, [kind for kind in placed if kind not in computed])
    derive, formulas = _read_derive(reader, sections.get("derive"), names, vocabulary)
    say, words = {}, {}
    for key, value in reader.pairs(sections.get("say")):
        text, test = reader.text(key), reader.text(value)
        with reader.at(value):
            label = names.label(text)
            names.test(label, test)
        say[label] = test
    for key, value in reader.pairs(sections.get("words")):
        text = reader.text(key)
        with reader.at(key):
            names.check_own_type(kind := names.resolve("", text))
        words[kind] = {reader.text(own): reader.text(said) for own, said in reader.pairs(value)}
    patterns = {
        reader.text(key): _read_patterns(reader, reader.text(key), value, names, vocabulary)
        for key, value in reader.pairs(sections.get("patterns"))
    }
    prefer: dict[str, tuple[UserPattern, ...]] = {}
    for key, value in reader.pairs(sections.get("prefer")):
        text = reader.text(key)
        with reader.at(key):
            names.check_own_type(kind := names.resolve("", text))
        for one, place in _conditional_texts(reader, kind, value, names):
            with reader.at(place):
                read_text(one.text)
            prefer[kind] = (*prefer.get(kind, ()), one)
    reject = tuple(map(reader.text, reader.items(sections.get("reject"))))
    return Rules(derive, say, words, patterns, reject, prefer, formulas)
