"""Reading a plan from YAML, naming the line of every mistake."""

from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches

import yaml

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.values import truth, value_key
from plansmith.planner.cases import Case, Condition
from plansmith.planner.dumping import LINK_NAMES, OTHER
from plansmith.planner.plan import Plan
from plansmith.planner.tree import MAX_DEPTH, MAX_LEAVES, NOW, Node, to_row

_SECTIONS = ("paragraphs", "plan", "follow", "cases", "unsaid", "patterns", "priority")
_LINKS = {name: link for link, name in LINK_NAMES.items()}
_SLIP = 0.8
_Named = list["str | None | _Named"]
"""A tree of types, in which None is the leaf of all other types."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a name that is not known."""
    close = get_close_matches(name, list(known), n=1)
    return f"; did you mean {close[0]!r}?" if close else ""


def _is_empty(node: yaml.Node | None) -> bool:
    return node is None or (isinstance(node, yaml.ScalarNode) and not node.value and not node.style)


class _Reader:
    """Reads YAML nodes, not values: nodes know their lines, and `no` or `0171` stays a name."""

    def __init__(self, place: str, types: Collection[str] | None) -> None:
        self.place = place
        self.known = None if types is None else dict.fromkeys(types)

    def error(self, node: yaml.Node, cause: str) -> PlansmithError:
        return PlansmithError(f"{self.place}:{node.start_mark.line + 1}: {cause}")

    def text(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self.error(
                node, "expected a single name or text here; put it in quotes if it has { } [ ] or :"
            )
        return str(node.value)

    def flag(self, parts: dict[str, yaml.Node], key: str) -> bool:
        answer = truth(self.text(parts[key])) if key in parts else False
        if answer is None:
            raise self.error(parts[key], f"`{key}` is either true or false")
        return answer

    def items(self, node: yaml.Node | None) -> list[yaml.Node]:
        if node is None or _is_empty(node):
            return []
        if isinstance(node, yaml.MappingNode):
            raise self.error(node, "expected a list here")
        return list(node.value) if isinstance(node, yaml.SequenceNode) else [node]

    def pairs(self, node: yaml.Node | None) -> Iterator[tuple[yaml.Node, yaml.Node]]:
        if node is None or _is_empty(node):
            return
        if not isinstance(node, yaml.MappingNode):
            raise self.error(node, "expected `name: value` lines here")
        seen: dict[str | None, yaml.Node] = {}
        for key, value in node.value:
            self.once(self.name(key), key, seen)
            yield key, value

    def sections(self, node: yaml.Node, allowed: tuple[str, ...]) -> dict[str, yaml.Node]:
        found = {}
        for key, value in self.pairs(node):
            if self.text(key) not in allowed:
                raise self.error(key, f"unknown key {key.value!r}; expected one of: {', '.join(allowed)}")
            found[key.value] = value
        return found

    def once(self, name: str | None, node: yaml.Node, seen: dict[str | None, yaml.Node]) -> None:
        if name in seen:
            line = seen[name].start_mark.line + 1
            raise self.error(node, f"{node.value!r} is repeated: it is also on line {line}")
        seen[name] = node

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

    def kinds(self, node: yaml.Node | None, seen: dict[str | None, yaml.Node]) -> tuple[str, ...]:
        for item in self.items(node):
            self.once(self.kind(item), item, seen)
        return tuple(item.value for item in self.items(node))

    def tree(self, node: yaml.Node, seen: dict[str | None, yaml.Node], depth: int = 1) -> _Named:
        if depth > MAX_DEPTH:
            raise self.error(node, f"the plan is nested more than {MAX_DEPTH} deep")
        children: _Named = []
        for item in self.items(node):
            if _is_empty(item):
                continue
            if isinstance(item, yaml.ScalarNode):
                name = None if self.name(item) is None else self.kind(item)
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

    def condition(self, node: yaml.Node) -> Condition:
        parts = self.sections(node, ("has", "lacks", "values", "object of", "only listed types"))
        values = tuple((self.kind(k), value_key(self.text(v))) for k, v in self.pairs(parts.get("values")))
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


def _compose(text: str, place: str) -> yaml.Node:
    try:
        depth = 0
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        # Some versions of the C parser overflow their stack on absurd nesting, so count it first.
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > 3 * MAX_DEPTH:
                raise PlansmithError(f"{place}: the plan is nested more than {MAX_DEPTH} deep")
        document: yaml.Node | None = yaml.compose(text, loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        opened = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        raise PlansmithError(f"{place}:{line}: not valid YAML: {error.problem}{opened}") from None
    except yaml.YAMLError as error:
        raise PlansmithError(f"{place}: not valid YAML: {str(error).splitlines()[0]}") from None
    if document is None:
        raise PlansmithError(f"{place}:1: the plan is empty")
    return document


def load_plan(text: str, place: str, types: Collection[str] | None = None) -> Plan:
    """Read a plan. It must name each of `types` once, and others only with a pattern or as unsaid."""
    reader = _Reader(place, types)
    document = _compose(text, place)
    top = reader.sections(document, _SECTIONS)
    patterns = {reader.admit(key): reader.text(value) for key, value in reader.pairs(top.get("patterns"))}
    for item in reader.items(top.get("unsaid")):
        reader.admit(item)
    main: dict[str | None, yaml.Node] = {}
    cases: list[Case] = []
    roots: list[Node] = []
    links: list[int] = []
    for node in (document, *reader.items(top.get("cases"))):
        parts = reader.sections(node, ("when", "plan", "follow")) if cases else top
        for key in ("plan", "when") if cases else ("plan",):
            if key not in parts:
                raise reader.error(node, f"`{key}` is missing")
        seen = {} if cases else main
        named = reader.tree(parts["plan"], seen)
        if None not in seen:
            named.append([None])
        listed = tuple(sorted(kind for kind in seen if kind is not None))
        if len(links) + len(listed) >= MAX_LEAVES:
            raise reader.error(node, f"the plan has more than {MAX_LEAVES} leaves")
        roots.append(_number(named, {kind: len(links) + i for i, kind in enumerate((*listed, None))}))
        links += reader.links(parts.get("follow"), listed)
        cases.append(Case(listed, reader.condition(parts["when"]) if cases else Condition()))
    unsaid = reader.kinds(top.get("unsaid"), main)
    if missing := [repr(kind) for kind in types or () if kind not in main]:
        cause = f"the plan lacks {', '.join(missing)}; put each type in `plan` or in `unsaid`"
        raise reader.error(top["plan"], cause)
    priority = reader.kinds(top.get("priority"), {})
    return Plan(
        tuple(cases), to_row(roots, links), reader.flag(top, "paragraphs"), unsaid, patterns, priority
    )
