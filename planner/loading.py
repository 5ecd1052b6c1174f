"""Reading a plan from YAML, naming the line of every mistake."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import takewhile

import yaml

from plansmith.corpus.facts.typed import parse_value
from plansmith.corpus.values import value_key
from plansmith.corpus.yaml_files import NodeReader, compose, is_empty, suggestion
from plansmith.planner.cases import Case, Condition
from plansmith.planner.dumping import LINK_NAMES, OTHER
from plansmith.planner.plan import Plan
from plansmith.planner.rules import RULE_SECTIONS, Vocabulary, read_rules
from plansmith.planner.tree import MAX_DEPTH, MAX_LEAVES, NOW, Node, to_row

_SECTIONS = ("paragraphs", "plan", "follow", "cases", "unsaid", "priority", "other fields", *RULE_SECTIONS)
_LINKS = {name: link for link, name in LINK_NAMES.items()}
_SLIP = 0.8
_Named = list["str | None | _Named"]
"""A tree of types, in which None is the leaf of all other types."""


class _Reader(NodeReader):
    def __init__(self, place: str, vocabulary: Vocabulary | None, document: yaml.Node) -> None:
        super().__init__(place)
        self.known = None if vocabulary is None else dict.fromkeys(vocabulary.types)
        self._seen = vocabulary.seen if vocabulary else {}
        self._written = set(
            _scalars([value for key, value in self.pairs(document) if key.value in ("plan", "unsaid")])
        )

    def members(self, node: yaml.Node, admit: bool = False) -> list[str]:
        """A type and, if it is an object or a list of them, the members that have no place of their own."""
        name = self.text(node)
        prefix = f"{name}."
        inside = [kind for kind in self.known or () if prefix in kind and kind.startswith(prefix)]
        nearer = [own for own in self._written if own.startswith(prefix)] if inside else []
        left = [kind for kind in inside if not any(f"{kind}.".startswith(f"{own}.") for own in nearer)]
        if inside and name not in (self.known or ()):
            return left
        return [self.admit(node) if admit else self.kind(node), *left]

    def name(self, node: yaml.Node) -> str | None:
        name = self.text(node)
        return None if name == OTHER and not getattr(node, "style", None) else name

    def kind(self, node: yaml.Node) -> str:
        name = self.text(node)
        if self.known is not None and name not in self.known:
            raise self.error(node, f"unknown message type {name!r}{suggestion(name, self.known)}")
        return name

    def admit(self, node: yaml.Node) -> str:
        """A type that training may have lacked, unless it looks like a slip for one that it had."""
        name = self.text(node)
        if (
            self.known is not None
            and name not in self.known
            and not get_close_matches(name, self.known, cutoff=_SLIP)
        ):
            self.known[name] = None
        return self.kind(node)

    def kinds(
        self, node: yaml.Node | None, seen: dict[str | None, yaml.Node], admit: bool = False
    ) -> tuple[str, ...]:
        found = [(kind, item) for item in self.items(node) for kind in self.members(item, admit)]
        for kind, item in found:
            self.once(kind, item, seen)
        return tuple(kind for kind, _ in found)

    def tree(self, node: yaml.Node, seen: dict[str | None, yaml.Node], depth: int = 1) -> _Named:
        if depth > MAX_DEPTH:
            raise self.error(node, f"the plan is nested more than {MAX_DEPTH} deep")
        children: _Named = []
        for item in self.items(node):
            if is_empty(item):
                continue
            if isinstance(item, yaml.ScalarNode):
                for name in [None] if self.name(item) is None else self.members(item, admit=True):
                    self.once(name, item, seen)
                    children.append(name)
                continue
            if isinstance(item, yaml.MappingNode):
                if len(item.value) != 1:
                    raise self.error(item, "a part of the plan has one label, as in `- paragraph:`")
                item = item.value[0][1]
            if child := self.tree(item, seen, depth + 1):
                children.append(child)
        return children

    def value(self, key: yaml.Node, node: yaml.Node) -> tuple[str, str]:
        kind, text = self.kind(key), self.text(node)
        if kind in self._seen and self._seen[kind].numeric and parse_value(text).amount is None:
            advice = "`values` tests for equality. Comparisons go under `say`, or in a pattern's `when`"
            raise self.error(node, f"{kind!r} is a number, and so never {text!r}: {advice}")
        return kind, value_key(text)

    def condition(self, node: yaml.Node) -> Condition:
        parts = self.sections(node, ("has", "lacks", "values", "object of", "only listed types"))
        values = tuple(self.value(*pair) for pair in self.pairs(parts.get("values")))
        has, lacks, object_of = (self.kinds(parts.get(key), {}) for key in ("has", "lacks", "object of"))
        when = Condition(has, lacks, values, object_of, self.flag(parts, "only listed types"))
        if when == Condition():
            raise self.error(node, "`when` needs a test: has, lacks, values, object of, or only listed types")
        return when

    def links(self, node: yaml.Node | None, types: tuple[str, ...]) -> list[int]:
        given: dict[str | None, int] = {}
        for key, value in self.pairs(node):
            if self.text(value) not in _LINKS:
                choices = "; ".join(_LINKS)
                raise self.error(value, f"{value.value!r} is no way to follow a link; expected: {choices}")
            given[None if self.name(key) is None else self.kind(key)] = _LINKS[value.value]
        return [given.get(kind, given.get(None, NOW)) for kind in (*types, None)]


def _number(node: _Named, leaves: dict[str | None, int]) -> Node:
    return [_number(child, leaves) if isinstance(child, list) else leaves[child] for child in node]


def _place_remarks(trees: list[_Named], remarks: list[str]) -> None:
    """A pattern that a tree does not list closes it, or opens it if it opens the main tree."""
    opening = list(takewhile(remarks.__contains__, _leaves(trees[0])))
    for tree in trees:
        listed = set(_leaves(tree))
        tree[:0] = [[label] for label in opening if label not in listed]
        tree += [[label] for label in remarks if label not in listed and label not in opening]


def _leaves(tree: _Named) -> Iterator[str | None]:
    for child in tree:
        yield from _leaves(child) if isinstance(child, list) else [child]


def _scalars(nodes: list[yaml.Node]) -> Iterator[str]:
    """Each node is visited once: an alias may stand inside what it names."""
    waiting, visited = list(nodes), set[yaml.Node]()
    while waiting:
        node = waiting.pop()
        if isinstance(node, yaml.ScalarNode):
            yield node.value
        elif node not in visited:
            visited.add(node)
            waiting += [item[1] if isinstance(item, tuple) else item for item in node.value]


def load_plan(text: str, place: str, vocabulary: Vocabulary | None = None) -> Plan:
    """Read a plan. It must give each of a run's types one place, in a tree or in `unsaid`."""
    document = compose(text, place, "plan")
    reader = _Reader(place, vocabulary, document)
    top = reader.sections(document, _SECTIONS)
    main: dict[str | None, yaml.Node] = {}
    nodes = [document, *reader.items(top.get("cases"))]
    sections = [top, *(reader.sections(node, ("when", "plan", "follow")) for node in nodes[1:])]
    trees: list[_Named] = []
    for node, parts in zip(nodes, sections, strict=True):
        for key in ("plan", "when") if trees else ("plan",):
            if key not in parts:
                raise reader.error(node, f"`{key}` is missing")
        seen = {} if trees else main
        trees.append(reader.tree(parts["plan"], seen))
        if None not in seen:
            trees[-1].append([None])
    unsaid = reader.kinds(top.get("unsaid"), main, admit=True)
    rules = read_rules(reader, top, vocabulary, tuple(reader.known or ()))
    if vocabulary:
        remarks = [label for label in rules.free_labels(vocabulary.types) if label in main]
        remarks += [label for label in rules.placeless(vocabulary, unsaid) if label not in main]
        _place_remarks(trees, [label for label in remarks if label not in unsaid])
    cases: list[Case] = []
    roots: list[Node] = []
    links: list[int] = []
    for node, parts, named in zip(nodes, sections, trees, strict=True):
        listed = tuple(sorted(kind for kind in _leaves(named) if kind is not None))
        if len(links) + len(listed) >= MAX_LEAVES:
            raise reader.error(node, f"the plan has more than {MAX_LEAVES} leaves")
        roots.append(_number(named, {kind: len(links) + i for i, kind in enumerate((*listed, None))}))
        links += reader.links(parts.get("follow"), listed)
        cases.append(Case(listed, reader.condition(parts["when"]) if cases else Condition()))
    if missing := [repr(kind) for kind in (vocabulary.required() if vocabulary else ()) if kind not in main]:
        cause = f"the plan lacks {', '.join(missing)}; put each type in `plan` or in `unsaid`"
        raise reader.error(top["plan"], cause)
    other = reader.text(top["other fields"]) if "other fields" in top else "unsaid"
    if other not in ("said", "unsaid"):
        raise reader.error(top["other fields"], "`other fields` is either said or unsaid")
    priority, paragraphs = reader.kinds(top.get("priority"), {}), reader.flag(top, "paragraphs")
    return Plan(tuple(cases), to_row(roots, links), paragraphs, unsaid, rules, priority, other == "said")
