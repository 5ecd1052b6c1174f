"""Writing a plan as the YAML that a person reads and edits."""

import re
import sys
from collections.abc import Iterator, Sequence

import yaml

from plansmith.planner.cases import Condition
from plansmith.planner.editing import renumbered
from plansmith.planner.plan import Plan
from plansmith.planner.tree import JOINED, LAST, LATER, LINK, NOW, Node, table, to_roots

OTHER = "(other types)"
"""Without quotes, the leaf of all types that a tree does not list."""
LINK_NAMES = {
    when + joined: name + ending
    for when, name in ((NOW, "now"), (LATER, "later"), (LAST, "last"))
    for joined, ending in ((0, ""), (JOINED, ", same sentence"))
}
_WIDTH = 100
_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[A-Za-z_][A-Za-z0-9_.()/ -]*(?<! )")

_NOTES = {
    "paragraphs": "Whether each top-level item of a tree is a paragraph.",
    "plan": "Message types in the order of saying. Neighbours in one list share a sentence where the\n"
    f"grammar has one for them. {OTHER} stands for every type that is not listed.",
    "follow": "When a fact's object has facts of its own, they are said now; later, after the\n"
    "present entity's other facts; or last, with the fact itself moved to the end.\n"
    f"Types that are not listed do as {OTHER}.",
    "cases": "An entity that passes a test uses the first such tree in place of the one above.",
    "unsaid": "Types that are never said. To have one said, move it into the plan.",
    "patterns": 'Your own sentence for a type, such as  weight: "It weighs {value}."',
    "priority": "A shorter text keeps types in this order.",
}


def _scalar(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).rstrip("\n")


def _flow(lead: str, items: Sequence[str]) -> Iterator[str]:
    """A list in brackets, broken between its items."""
    line = lead + "["
    for at, item in enumerate(items):
        if at and len(line) + len(item) > _WIDTH:
            yield line + ","
            line = " " * (len(lead) + 1) + item
        else:
            line += ", " * (at > 0) + item
    yield line + "]"


def _types(lead: str, types: Sequence[str]) -> Iterator[str]:
    return _flow(lead, [_scalar(kind) for kind in types])


def _entry(indent: str, key: str, value: str) -> str:
    # YAML allows a key of over 1,024 characters only after a question mark.
    return f"{indent}{key}: {value}" if len(key) < 250 else f"{indent}? {key}\n{indent}: {value}"


def _children(node: Node, names: Sequence[str], indent: str, label: str) -> Iterator[str]:
    for child in node:
        if not isinstance(child, list):
            yield f"{indent}- {names[child]}"
        elif any(isinstance(item, list) for item in child):
            yield f"{indent}- {label}:"
            yield from _children(child, names, indent + "    ", "topic")
        else:
            yield from _flow(f"{indent}- ", [names[leaf] for leaf in child if isinstance(leaf, int)])


def _condition(when: Condition, indent: str) -> Iterator[str]:
    for key, types in (("has", when.has), ("lacks", when.lacks), ("object of", when.object_of)):
        if types:
            yield from _types(f"{indent}{key}: ", types)
    if when.only_listed:
        yield f"{indent}only listed types: true"
    if when.values:
        yield f"{indent}values:"
        yield from (_entry(indent + "  ", _scalar(kind), _scalar(value)) for kind, value in when.values)


def dump_plan(plan: Plan) -> str:
    """The text of `plan.yaml`."""
    names = [name for case in plan.cases for name in (*map(_scalar, case.types), OTHER)]
    links = table(plan.row)[:, LINK].tolist()
    roots = to_roots(plan.row)

    def tree(number: int, indent: str) -> list[str]:
        label = "paragraph" if plan.paragraphs else "topic"
        root = roots[number]
        if plan.cases[number].when.only_listed:
            root = renumbered(root, {leaf: [leaf] for leaf in plan.leaves[number].values()})
        return [f"{indent}plan:", *_children(root, names, indent + "  ", label)]

    def follow(number: int, indent: str) -> list[str]:
        first, other = plan.starts[number], plan.starts[number + 1] - 1
        if not any(links[first : other + 1]):
            return []
        special = sorted(
            (leaf for leaf in range(first, other) if links[leaf] != links[other]), key=names.__getitem__
        )
        entries = [_entry(indent + "  ", names[leaf], LINK_NAMES[links[leaf]]) for leaf in (other, *special)]
        return [f"{indent}follow:", *entries]

    cases = []
    for number, case in enumerate(plan.cases[1:], 1):
        cases += [
            "  - when:",
            *_condition(case.when, "      "),
            *tree(number, "    "),
            *follow(number, "    "),
        ]
    patterns = [_entry("  ", _scalar(kind), _scalar(text)) for kind, text in plan.patterns.items()]
    sections = {
        "paragraphs": [f"paragraphs: {str(plan.paragraphs).lower()}"],
        "plan": ["# An entity that passes a test under `cases` does not use this tree."] * bool(cases)
        + tree(0, ""),
        "follow": follow(0, ""),
        "cases": ["cases:", *cases] if cases else [],
        "unsaid": list(_types("unsaid: ", plan.unsaid)),
        "patterns": ["patterns:", *patterns],
        "priority": list(_types("priority: ", plan.priority)),
    }
    blocks = (
        [*(f"# {line}" for line in _NOTES[key].splitlines()), *lines]
        for key, lines in sections.items()
        if lines
    )
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
