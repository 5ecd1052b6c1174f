"""Writing a plan as the YAML that a person reads and edits."""

from collections.abc import Iterator, Mapping, Sequence

from plansmith.corpus.yaml_files import entry, expression, scalar
from plansmith.planner.cases import Condition
from plansmith.planner.editing import renumbered
from plansmith.planner.plan import Plan
from plansmith.planner.tree import JOINED, LAST, LATER, LINK, NOW, Node, table, to_roots
from plansmith.realizer.phrasebook.patterns import UserPattern

OTHER = "(other types)"
"""Without quotes, the leaf of all types that a tree does not list."""
LINK_NAMES = {
    when + joined: name + ending
    for when, name in ((NOW, "now"), (LATER, "later"), (LAST, "last"))
    for joined, ending in ((0, ""), (JOINED, ", same sentence"))
}
_WIDTH = 100

_NOTES = {
    "paragraphs": "Whether each top-level item of a tree is a paragraph.",
    "plan": "Message types in the order of saying. Neighbours in one list share a sentence where the\n"
    f"grammar has one for them. {OTHER} stands for every type that is not listed.",
    "follow": "When a fact's object has facts of its own, they are said now; later, after the\n"
    "present entity's other facts; or last, with the fact itself moved to the end.\n"
    f"Types that are not listed do as {OTHER}.",
    "cases": "An entity that passes a test uses the first such tree in place of the one above.",
    "unsaid": "Types that are never said. To have one said, move it into the plan.",
    "other fields": "Whether a field that this file does not name is said or unsaid.",
    "derive": "Computed facts, for conditions and patterns, such as  surplus: inflow - outflow",
    "say": "Types that are said only where a condition holds, such as  gust: gust >= 20",
    "words": "Your own words for a value, such as  direction: {NW: northwest}",
    "patterns": 'Your own wording for a type, such as  weight: "It weighs {value}."',
    "reject": "Words, and ids from the phrasebook, that are never used.",
    "prefer": "Wordings of the phrasebook, under their first type, that go before the other true ones.",
    "priority": "A shorter text keeps types in this order.",
}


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
    return _flow(lead, [scalar(kind) for kind in types])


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
        yield from (entry(indent + "  ", scalar(kind), scalar(value)) for kind, value in when.values)


def _mapping(texts: Mapping[str, str], indent: str) -> Iterator[str]:
    return (entry(indent, scalar(key), expression(text)) for key, text in texts.items())


def _patterns(label: str, patterns: Sequence[UserPattern]) -> Iterator[str]:
    if len(patterns) == 1 and not patterns[0].when:
        yield entry("  ", scalar(label), scalar(patterns[0].text))
        return
    yield entry("  ", scalar(label), "").rstrip()
    for text, when in patterns:
        yield f"    - text: {scalar(text)}"
        yield from [f"      when: {expression(when)}"] if when else ()


def dump_plan(plan: Plan) -> str:
    """The text of `plan.yaml`."""
    names = [name for case in plan.cases for name in (*map(scalar, case.types), OTHER)]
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
        entries = [entry(indent + "  ", names[leaf], LINK_NAMES[links[leaf]]) for leaf in (other, *special)]
        return [f"{indent}follow:", *entries]

    cases = []
    for number, case in enumerate(plan.cases[1:], 1):
        cases += [
            "  - when:",
            *_condition(case.when, "      "),
            *tree(number, "    "),
            *follow(number, "    "),
        ]
    rules = plan.rules
    sections = {
        "paragraphs": [f"paragraphs: {str(plan.paragraphs).lower()}"],
        "plan": ["# An entity that passes a test under `cases` does not use this tree."] * bool(cases)
        + tree(0, ""),
        "follow": follow(0, ""),
        "cases": ["cases:", *cases] if cases else [],
        "unsaid": list(_types("unsaid: ", plan.unsaid)),
        "other fields": [f"other fields: {'said' if plan.open_fields else 'unsaid'}"],
        "derive": ["derive:", *_mapping({**rules.formulas, **rules.derive}, "  ")],
        "say": ["say:", *_mapping(rules.say, "  ")],
        "words": [
            "words:",
            *(
                line
                for kind, own in rules.words.items()
                for line in (entry("  ", scalar(kind), "").rstrip(), *_mapping(own, "    "))
            ),
        ],
        "patterns": [
            "patterns:",
            *(line for label, own in rules.patterns.items() for line in _patterns(label, own)),
        ],
        "reject": list(_types("reject: ", rules.reject)),
        "prefer": [
            *["prefer:"] * bool(rules.prefer),
            *(line for kind, own in rules.prefer.items() for line in _patterns(kind, own)),
        ],
        "priority": list(_types("priority: ", plan.priority)),
    }
    blocks = (
        [*(f"# {line}" for line in _NOTES[key].splitlines()), *lines]
        for key, lines in sections.items()
        if lines
    )
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
