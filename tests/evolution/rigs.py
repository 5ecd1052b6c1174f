"""Small corpora whose writers follow known habits, and a fitness that needs no realizer."""

from random import Random

import numpy as np

from plansmith.corpus.annotations import Said, TaggedCorpus, TaggedRecord, TaggedSentence
from plansmith.corpus.facts.domain import find_domain
from plansmith.corpus.records import Message, Record
from plansmith.evolution.search import Search
from plansmith.fitness.stages import Fitnesses
from plansmith.planner.tree import GROUP, RANK, table
from tests.planner.naive import arranged


def tagged(record, *outlines, words=()):
    """A record with a text for each outline of types, such as "a b. c / d"; types it lacks are skipped.

    Each sentence has the `words`, which nothing accounts for.
    """
    texts = []
    for outline in outlines:
        sentences = []
        for paragraph, part in enumerate(outline.split("/")):
            for kinds in map(str.split, part.split(".")):
                said = [
                    Said(m, ()) for kind in kinds for m, one in enumerate(record.messages) if one.type == kind
                ]
                if said:
                    foreign = ((0, len(words)),) * bool(words)
                    sentences.append(
                        TaggedSentence("", tuple(words), (), (), tuple(said), foreign, paragraph)
                    )
        texts.append(tuple(sentences))
    return TaggedRecord(record, tuple(texts))


def corpus_of(records, topic=None):
    records = tuple(records)
    return TaggedCorpus(records, find_domain([record for record, _ in records], topic), "en")


def some_fields(kinds, random, share=0.8, **fixed):
    data = {kind: random.randrange(10**6) for kind in kinds if random.random() < share} | fixed
    return Record(
        "r", tuple(Message(kind, (("value", data[kind]),)) for kind in random.sample(list(data), len(data)))
    )


def habitual(outline, count=40, seed=0):
    """A corpus in which every text follows one outline."""
    random = Random(seed)
    kinds = outline.replace(".", " ").replace("/", " ").split()
    return corpus_of(tagged(some_fields(kinds, random), outline) for _ in range(count))


def said_types(plan, record):
    paragraphs, _ = arranged(plan, record)
    return [record.messages[m].type for groups in paragraphs for group in groups for m in group]


def likeness(target, held_back_target=None):
    """A fitness: on how many pairs of leaves a planner agrees with a target row, in order and grouping."""

    def relations(rows):
        ranks, groups = table(rows)[..., RANK], table(rows)[..., GROUP]
        return np.stack(
            [ranks[..., None] < ranks[..., None, :], groups[..., None] == groups[..., None, :]], -1
        )

    def evaluate(rows, part):
        wanted = held_back_target if part == "held_back" and held_back_target is not None else target
        wrong = (relations(rows) != relations(wanted)).sum(axis=(1, 2, 3))
        return Fitnesses(np.zeros(len(rows), np.int64), -wrong.astype(float), len(rows), 0)

    return evaluate


def finished(start, settings, evaluate, seed=0, state=None):
    search = Search(start, settings, seed, state)
    search.run(evaluate)
    return search
