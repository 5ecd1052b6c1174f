"""Grouping sparse vectors by their cosine, and with that the subjects of triples into kinds."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping
from typing import TypeVar

from plansmith.corpus.facts.kinds import Kinds
from plansmith.corpus.languages import Language
from plansmith.corpus.records import Record
from plansmith.corpus.values import plain

K = TypeVar("K")

_SAME_KIND = 0.45
"""The cosine from which two subjects' predicates count as alike."""


def cluster(
    vectors: Mapping[K, Mapping[Hashable, float]], alike: float, sure: Container[K] = ()
) -> list[list[K]]:
    """Put each vector, in the order given, with the nearest cluster if that is `alike` enough.

    One that rests on enough evidence to be `sure` must be halfway from that to equal.
    """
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
        least = (alike + 1) / 2 if key in sure else alike
        if best < 0 or dots[best] < least * math.sqrt(square * squares[best]):
            best = len(members)
            members.append([])
            squares.append(0.0)
        members[best].append(key)
        squares[best] += square + 2 * dots[best]
        for feature, weight in vector.items():
            centres[feature][best] = centres[feature].get(best, 0.0) + weight
    return members


def learn_kinds(records: Iterable[Record], language: Language) -> Kinds:
    """Group the subjects that have the same predicates."""
    types: dict[str, dict[str, None]] = defaultdict(dict)
    objects: dict[str, set[str]] = defaultdict(set)
    for record in records:
        for message in record.messages:
            if message.linked:
                types[str(message.slots[0][1])][message.type] = None
                objects[message.type].add(str(message.slots[1][1]))
    places = {one for name, own in objects.items() if language.gives_area(name) for one in own}
    # What tells a place from its namesakes is a place too: "Albany, Georgia".
    holders = {plain(one, True).partition(", ")[2].rpartition(", ")[2] for one in places | set(types)}
    places |= {one for one in types if plain(one, True).partition(" (")[0] in holders}
    areas = sorted(one for one in places if not language.names_site(plain(one, True)))
    subjects = Counter(name for names in types.values() for name in names)
    vectors: dict[str, dict[Hashable, float]] = {
        subject: {name: math.log(1 + len(types) / subjects[name]) for name in types[subject]}
        for subject in sorted(types, key=lambda subject: -len(types[subject]))
    }
    kinds, used = Kinds(language=language.code, areas=dict.fromkeys(areas, True)), Counter[str]()
    for members in cluster(vectors, _SAME_KIND):
        own = Counter(name for subject in members for name in types[subject])
        telling = max(own, key=lambda name: own[name] ** 2 / subjects[name]).casefold()
        used[telling] += 1
        kind = f"with {telling}" + f" {used[telling]}" * (used[telling] > 1)
        kinds.of_subject.update(dict.fromkeys(members, kind))
        for name in own:
            kinds.of_type.setdefault(name, []).append(kind)
    return kinds
