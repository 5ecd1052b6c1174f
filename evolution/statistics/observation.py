"""What the tagged texts show about order and grouping, as arrays."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.planner.cases import EntityTraits, describe_entities

Ints = NDArray[np.int64]

_WINDOW = 128
"""Messages further apart than this in a text are not compared."""
_MOST_PAIRS = 3_000_000


class Sayings(NamedTuple):
    """One entry for each time that a text first says a type of an entity, in the order of the texts."""

    record: Ints
    text: Ints
    entity: Ints
    """An index into `Observations.entities`."""
    type: Ints
    target: Ints
    """The entity that the message leads to, or -1."""
    sentence: Ints
    paragraph: Ints
    fresh: Ints
    """1 where the text has not said this type of any entity before."""


class Observations(NamedTuple):
    """The sayings of a corpus, and each two of them that one text has, as indices into `said`."""

    types: tuple[str, ...]
    entities: list[EntityTraits]
    said: Sayings
    first: Ints
    second: Ints

    def siblings(self) -> tuple[Ints, Ints]:
        """The pairs that are about one entity."""
        same = self.said.entity[self.first] == self.said.entity[self.second]
        return self.first[same], self.second[same]

    def precedence_counts(self) -> Ints:
        """How many texts first say each type before each other."""
        said, size = self.said, len(self.types)
        fresh = (said.fresh[self.first] & said.fresh[self.second]) == 1
        cells = said.type[self.first[fresh]] * size + said.type[self.second[fresh]]
        return np.bincount(cells, minlength=size * size).reshape(size, size)


def observe(corpus: TaggedCorpus, types: tuple[str, ...], unsaid: Container[str]) -> Observations:
    """Collect the sayings of `types`, from an even sample of the records where they are very many."""
    records = corpus.records
    numbers = {kind: number for number, kind in enumerate(types)}
    sizes = [(len(tagged.texts), len(tagged.record.messages)) for tagged in records]
    share = _MOST_PAIRS / max(sum(texts * size * min(size // 2, _WINDOW) for texts, size in sizes), 1)
    entities: list[EntityTraits] = []
    lines: list[int] = []
    text_number = 0
    for number, (record, texts) in enumerate(records):
        if not texts or (number and int(number * share) == int((number - 1) * share)):
            continue
        table = corpus.domain.facts(record)
        described = describe_entities(table, unsaid)
        index = {entity: len(entities) + i for i, entity in enumerate(described)}
        entities += described.values()
        facts = [
            (index[f.subject], numbers.get(f.type, -1), index.get(f.object, -1) if f.object else -1)
            for f in table.facts
        ]
        for text in texts:
            pairs, kinds = set(), set()
            for at, sentence in enumerate(text):
                for said in sentence.said:
                    entity, kind, target = facts[said.fact]
                    if kind >= 0 and (entity, kind) not in pairs:
                        pairs.add((entity, kind))
                        lines += (
                            number,
                            text_number,
                            entity,
                            kind,
                            target,
                            at,
                            sentence.paragraph,
                            kind not in kinds,
                        )
                        kinds.add(kind)
            text_number += 1
    sayings = Sayings(*np.array(lines, np.int64).reshape(-1, len(Sayings._fields)).T.copy())
    firsts, seconds = [], []
    at_first = np.arange(len(sayings.text))
    for distance in range(1, _WINDOW + 1):
        at_first = at_first[at_first + distance < len(sayings.text)]
        at_first = at_first[sayings.text[at_first] == sayings.text[at_first + distance]]
        firsts.append(at_first)
        seconds.append(at_first + distance)
    return Observations(types, entities, sayings, np.concatenate(firsts), np.concatenate(seconds))
