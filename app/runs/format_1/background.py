"""The types of a format-1 run, in terms of facts.

An object was one message. It becomes an item, whether or not it is in a list, so that its type is still
that of one fact, which the run's plans and constraints can name.
"""

from collections.abc import Mapping, Sequence

from plansmith.corpus.facts.domain import Domain, is_owner, member_type
from plansmith.corpus.facts.kinds import Kinds
from plansmith.realizer.learned import Background
from plansmith.runs.format_1.archive import Archive
from plansmith.runs.format_1.style import read_style

Schema = Mapping[str, Sequence[str]]

_NAMES = ("name", "title", "label")
_ANSWERS = {"yes": True, "no": False}


def kind_name(number: str) -> str:
    """Kinds of subject were only numbered."""
    return f"kind {number}"


def _naming_member(kind: str, members: Sequence[str], schema: Schema, archive: Archive) -> str:
    """Best one that the wordings all have, and by which nested messages name their item."""
    worded = [own.slots for own in archive.kinds if own.type == kind]
    styles = archive.header["naming"]["styles"]

    def fitness(member: str) -> tuple[bool, int, bool, bool, bool]:
        owns = any(f"{kind}.{member}" in slots for slots in schema.values())
        is_text = not any(key.startswith(f"{kind}\t{member}\t") for key in styles)
        return member == "value", sum(member in own for own in worded), owns, member in _NAMES, is_text

    return max(members, key=fitness)


def _domain(archive: Archive, schema: Schema) -> tuple[Domain, tuple[str, ...]]:
    """With the types of the facts."""
    topic, answering = archive.header["topic"], archive.header["tagset"]["answers"]
    items: dict[str, str] = {}
    answers: dict[str, dict[str, bool]] = {}
    types = set[str]()
    for kind, slots in schema.items():
        members = [slot for slot in slots if not is_owner(kind, slot)]
        if kind not in answering and members == ["subject", "object"]:
            types.add(kind)
            continue
        if kind == topic and len(members) == 1:
            topic = member_type(kind, members[0])
        elif members != ["value"]:
            items[kind] = _naming_member(kind, members, schema, archive)
        for member in members:
            answers[member_type(kind, member)] = _ANSWERS if member == "value" and answering.get(kind) else {}
            types.add(kind if items.get(kind) == member else member_type(kind, member))
    return Domain(topic, items, answers), tuple(sorted(types - {topic}))


def read_background(archive: Archive, schema: Schema) -> Background:
    """`schema` is that of `run.json`."""
    domain, types = _domain(archive, schema)
    tagset = archive.header["tagset"]
    kinds = Kinds(
        {subject: kind_name(kind) for subject, kind in tagset["kinds"].items()},
        {name: list(map(kind_name, own)) for name, own in tagset["kinds_by_type"].items()},
    )
    return Background(domain, read_style(archive.header["naming"], domain), types, kinds)
