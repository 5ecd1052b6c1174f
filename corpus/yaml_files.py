"""YAML that people edit: read as nodes, so that each mistake has a line; written so that text stays text."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

import yaml

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.values import truth

DEEPEST = 32
_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[A-Za-z_][A-Za-z0-9_.()/ -]*(?<! )")


def suggestion(name: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """The end of a message about a name that is not known."""
    close = get_close_matches(name, list(known), n=1, cutoff=cutoff)
    return f"; did you mean {close[0]!r}?" if close else ""


def scalar(text: str) -> str:
    """A text that reads back as it is, also inside brackets."""
    if _PLAIN.fullmatch(text):
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).rstrip("\n")


def expression(text: str) -> str:
    """A text that reads back as it is on a line of its own, without quotes if it needs none."""
    bare = re.fullmatch(r"[A-Za-z][ -~]*(?<![ :])", text) and ": " not in text and " #" not in text
    return text if bare and (" " in text or "(" in text) else scalar(text)


def entry(indent: str, key: str, value: str) -> str:
    """A line of a mapping."""
    # YAML allows a key of over 1,024 characters only after a question mark.
    return f"{indent}{key}: {value}" if len(key) < 250 else f"{indent}? {key}\n{indent}: {value}"


def is_empty(node: yaml.Node | None) -> bool:
    """Whether nothing was written at all."""
    return node is None or (isinstance(node, yaml.ScalarNode) and not node.value and not node.style)


class NodeReader:
    """Reads YAML nodes, not values: nodes know their lines, and `no` or `0171` stays a name."""

    def __init__(self, place: str) -> None:
        self.place = place

    @contextmanager
    def at(self, node: yaml.Node) -> Iterator[None]:
        """Give a node's line to a mistake that is found in its text."""
        try:
            yield
        except PlansmithError as error:
            raise self.error(node, str(error)) from None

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
        if node is None or is_empty(node):
            return []
        if isinstance(node, yaml.MappingNode):
            raise self.error(node, "expected a list here")
        return list(node.value) if isinstance(node, yaml.SequenceNode) else [node]

    def pairs(self, node: yaml.Node | None) -> Iterator[tuple[yaml.Node, yaml.Node]]:
        # A program that has loaded and saved the file spells an empty section as null.
        if node is None or is_empty(node) or node.value in ("null", "~"):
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
        return self.text(node)


def compose(text: str, place: str, what: str) -> yaml.Node:
    """The nodes of a file, which is a `what`."""
    try:
        depth = 0
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        # Some versions of the C parser overflow their stack on absurd nesting, so count it first.
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > 3 * DEEPEST:
                raise PlansmithError(f"{place}: the {what} is nested more than {DEEPEST} deep")
        document: yaml.Node | None = yaml.compose(text, loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        opened = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        raise PlansmithError(f"{place}:{line}: not valid YAML: {error.problem}{opened}") from None
    except yaml.YAMLError as error:
        raise PlansmithError(f"{place}: not valid YAML: {str(error).splitlines()[0]}") from None
    if document is None:
        raise PlansmithError(f"{place}:1: the {what} is empty")
    return document
