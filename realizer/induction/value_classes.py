"""Learn a `Tagset`: the kinds of subject, and the classes of values that are worded alike."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from plansmith.corpus.annotations import Kind, TaggedCorpus
from plansmith.corpus.answers import find_answers
from plansmith.corpus.values import plain
from plansmith.realizer.grammar.tagset import ANY_KIND, BOOLEANS, LIST, Tagset, is_linked, signature
from plansmith.realizer.style.house_style import shape_of

K = TypeVar("K")

_OWN_CLASS = 12
"""How often a value must be said before its wording can be told from that of others."""
_SAME_KIND, _SAME_WORDING, _SAME_CONTEXT = 0.45, 0.85, 0.55
"""The cosines from which subjects, triples' wordings and values' contexts count as alike."""


class Key(NamedTuple):
    """A message as finely as it could be told apart: a signature, and a key as `tagset` makes them."""

    signature: str
    key: str


class Closed(NamedTuple):
    """The values that may have wording of their own."""

    frequent: frozenset[Key]
    phrased: frozenset[Key]
    """Those that writers hardly ever spell out, so that their words belong to the rule."""


def _cluster(vectors: Mapping[K, Mapping[Hashable, float]], alike: float) -> list[list[K]]:
    """Put each vector, in the order given, with the nearest cluster if that is `alike` enough."""
    members: list[list[K]] = []
    squares: list[float] = []
    centres: dict[Hashable, dict[int, float]] = defaultdict(dict)
    for key, vector in vectors.items():
        dots: dict[int, float] = defaultdict(float)
        for feature, weight in vector.items():
            for cluster, theirs in centres[feature].items():
                dots[cluster] += weight * theirs
        square = sum(weight * weight for weight in vector.values())
        best = max(dots, key=lambda cluster: dots[cluster] / math.sqrt(squares[cluster]), default=-1)
        if best < 0 or dots[best] < alike * math.sqrt(square * squares[best]):
            best = len(members)
            members.append([])
            squares.append(0.0)
        members[best].append(key)
        squares[best] += square + 2 * dots[best]
        for feature, weight in vector.items():
            centres[feature][best] = centres[feature].get(best, 0.0) + weight
    return members


def learn_kinds(corpus: TaggedCorpus) -> Tagset:
    """A tagset with no tags yet, whose kinds group the subjects that have the same predicates."""
    types: dict[str, dict[str, None]] = defaultdict(dict)
    for record, _ in corpus.records:
        for message in record.messages:
            if message.linked:
                types[str(message.slots[0][1])][message.type] = None
    subjects = Counter(name for names in types.values() for name in names)
    vectors: dict[str, dict[Hashable, float]] = {
        subject: {name: math.log(1 + len(types) / subjects[name]) for name in types[subject]}
        for subject in sorted(types, key=lambda subject: -len(types[subject]))
    }
    records = [record for record, _ in corpus.records]
    answering = {name for name, _ in find_answers(records)}
    fields = {
        message.type: message.type in answering
        for record in records
        for message in record.messages
        if not message.linked
    }
    tagset = Tagset(answers=fields)
    for kind, members in enumerate(_cluster(vectors, _SAME_KIND)):
        tagset.kinds |= dict.fromkeys(members, str(kind))
        for name in dict.fromkeys(name for subject in members for name in types[subject]):
            tagset.kinds_by_type.setdefault(name, []).append(str(kind))
    return tagset


def closed_values(corpus: TaggedCorpus, tagset: Tagset) -> Closed:
    """Find the fields' frequent values, and those that have no literal form."""
    counts: dict[Key, list[int]] = defaultdict(lambda: [0, 0])
    for record, texts in corpus.records:
        keys = {}
        for at, message in enumerate(record.messages):
            if not message.linked and len(message.slots) == 1:
                value = message.slots[0][1]
                text = plain(value, False)
                if shape_of(text) == "text" or text in ("0", "1"):
                    keys[at] = Key(signature(message), tagset.own_key(message))
        for sentence in (sentence for text in texts for sentence in text):
            for said in sentence.said:
                if said.message in keys and said.mentions[-1] >= 0:
                    counts[keys[said.message]][sentence.mentions[said.mentions[-1]].kind != Kind.LITERAL] += 1
    return Closed(
        frozenset(
            key for key, (literal, _) in counts.items() if literal >= _OWN_CLASS and not key.key[1:].isdigit()
        ),
        frozenset(
            key
            for key, (literal, phrased) in counts.items()
            if phrased > max(1, 4 * literal) or key.key in BOOLEANS
        ),
    )


def learn_classes(tagset: Tagset, contexts: Mapping[Key, Counter[Hashable]], closed: Closed) -> None:
    """Give the same tag to the keys of a type that are said in the same words."""
    by_signature: dict[str, dict[str, Counter[Hashable]]] = defaultdict(dict)
    for (name, key), counts in sorted(contexts.items(), key=lambda item: -item[1].total()):
        by_signature[name][key] = counts

    for number, (name, keys) in enumerate(by_signature.items()):
        linked = is_linked(name)
        families: dict[str, dict[str, Counter[Hashable]]] = defaultdict(dict)
        for key, counts in keys.items():
            apart = key in (LIST, "#one") or Key(name, key) in closed.phrased
            families[key if apart else key[key.find("#") :] if key.endswith(("#date", "#number")) else ""][
                key
            ] = counts
        alike = _SAME_WORDING if linked else _SAME_CONTEXT
        groups = [group for family in families.values() for group in _cluster(family, alike)]
        if LIST not in keys:
            groups.append([LIST])
        if linked:
            _serve_any_kind(groups)
        elif "#text" not in keys:
            literal = [group for group in groups if Key(name, group[0]) in closed.frequent - closed.phrased]
            max(literal, key=len, default=[]).append("#text")
        if "#one" in keys and "#number" not in keys:
            groups.append(["#number"])
        tagset.classes[name] = {
            key: len(tagset.types) + at for at, group in enumerate(groups) for key in group
        }
        tagset.types += [number] * len(groups)


def _serve_any_kind(groups: list[list[str]]) -> None:
    """A subject of unknown kind gets a predicate's only class or, if there are several, one of its own."""
    for shape in ("#text", "#number", "#measure", "#date"):
        holders: Sequence[list[str]] = [
            group for group in groups if any(key.endswith(shape) for key in group)
        ]
        if len(holders) == 1:
            holders[0].append(ANY_KIND + shape)
        elif holders:
            groups.append([ANY_KIND + shape])
