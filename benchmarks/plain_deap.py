"""Times the paper's search beside a plain DEAP loop with list trees, Biopython and the same cached realizer.

The job is 2,000 planners for 20 generations on the 23 simulated briefings, and every planner gets F_A.
Both sides begin with empty caches and compiled kernels. Ours uses every core; the plain loop, like DEAP's
own examples, one. It runs for fewer generations, and its time for the rest is projected.
"""

import argparse
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from random import Random
from typing import Any

import numpy as np
from deap import base, creator, tools

from benchmarks.alignment_peers import Batch, biopython_aligner
from plansmith.corpus.shards.forking import usable_cores
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.demo.briefings import TOPIC, simulate
from plansmith.evolution.search import Search
from plansmith.evolution.settings import SearchSettings
from plansmith.evolution.start import Start, prepare
from plansmith.fitness.alignment.batches import join
from plansmith.fitness.backend import ThreadBackend
from plansmith.fitness.information import Information
from plansmith.fitness.problem import Problem, build_problem, corpus_information
from plansmith.fitness.scores import PARAGRAPH
from plansmith.fitness.settings import UNIT, Scoring
from plansmith.fitness.stages import Stages
from plansmith.planner.execution import LEAF_OF, MESSAGE
from plansmith.planner.tree import Node, to_row
from plansmith.realizer.microplanning.inputs import Stage
from plansmith.realizer.realizer import Realizer
from plansmith.realizer.surface.word_numbers import Speaker
from plansmith.settings import Job
from tests.realizer.corpora import realizers

PAPER = Job(preset="paper").search
Group = tuple[int, int, tuple[int, ...]]
"""A record, the entity in focus, and messages."""


def nodes(tree: Node) -> Iterator[Node]:
    yield tree
    for child in tree:
        if isinstance(child, list):
            yield from nodes(child)


def leaves(tree: Node) -> list[int]:
    return [leaf for child in tree for leaf in (leaves(child) if isinstance(child, list) else [child])]


def without(tree: Node, taken: set[int]) -> Node:
    children = [without(child, taken) if isinstance(child, list) else child for child in tree]
    return [child for child in children if (child if isinstance(child, list) else child not in taken)]


def insert(random: Random, tree: Node) -> None:
    node = random.choice(list(nodes(tree)))
    start, end = sorted(random.sample(range(len(node) + 1), 2))
    node[start:end] = [node[start:end]]


def delete(random: Random, tree: Node) -> None:
    inner = [
        (node, at, child) for node in nodes(tree) for at, child in enumerate(node) if isinstance(child, list)
    ]
    if inner:
        node, at, child = random.choice(inner)
        node[at : at + 1] = child


def shuffle(random: Random, tree: Node) -> None:
    random.shuffle(random.choice(list(nodes(tree))))


def random_tree(random: Random, size: int) -> Node:
    tree: Node = [*random.sample(range(size), size)]
    for step in range(PAPER.first_mutations):
        (insert, shuffle)[step % 2](random, tree)
    return tree


def mutate(random: Random, parent: Node) -> Node:
    child = deepcopy(list(parent))
    (shuffle if random.random() < PAPER.shuffle else random.choice([insert, delete]))(random, child)
    return child


def cross(random: Random, giver: Node, other: Node) -> Node:
    """The parents take turns to give their leftmost subtree of some depth, until they are empty."""
    child: Node = []
    while giver:
        subtree = giver[0]
        while isinstance(subtree, list) and random.random() < 0.5:
            subtree = subtree[0]
        child.append(deepcopy(subtree))
        taken = set(leaves([subtree]))
        giver, other = without(other, taken), without(giver, taken)
    return child


def runs(tree: Node) -> Iterator[Node]:
    """The runs of sibling leaves."""
    for inner, children in groupby(tree, lambda child: isinstance(child, list)):
        run = list(children)
        yield from (r for child in run if isinstance(child, list) for r in runs(child)) if inner else [run]


class PlainFitness:
    """F_A by walking the tree, looking each group up, and aligning one pair at a time."""

    def __init__(self, problem: Problem, information: Information) -> None:
        numbers, references = problem.word_numbers, problem.references
        match = np.array([information.match(word) for word in numbers])
        costs = information.mismatch, information.gap_open, information.gap_extend
        self._aligner = biopython_aligner(Batch(references.texts, references.texts, match, *costs))
        self._references = [references.texts.words[a:b] for a, b in pairwise(references.texts.starts)]
        self._tolls = np.array([information.toll(word) for word in numbers])
        records = list(zip(map(problem.domain.facts, problem.records), problem.covers, strict=True))
        self._facts = [facts.facts for facts, _ in records]
        # For each record, the facts of each entity at each leaf.
        self._messages: list[dict[int, dict[Any, list[int]]]] = [{} for _ in records]
        lines = (problem.encoded.messages[a:b].tolist() for a, b in pairwise(problem.encoded.starts))
        for facts, about, own in zip(self._facts, self._messages, lines, strict=True):
            for line in own:
                leaves = about.setdefault(facts[line[MESSAGE]].subject, {})
                leaves.setdefault(line[LEAF_OF], []).append(line[MESSAGE])
        folds = [record % len(problem.folds) for record in range(len(problem.records))]
        stage = Stage(problem.folds[0])
        speaker = Speaker(stage, [stage.scene(*record) for record in records], folds, problem.word_number)
        self._speak = partial(speaker.say, problem.folds)
        self._said: dict[Group, list[int]] = {}

    def __call__(self, tree: Node) -> tuple[float]:
        sections = [
            list(runs([child]))
            for inner, children in groupby(tree, lambda child: isinstance(child, list))
            for child in (children if inner else [list(children)])
        ]
        plans = [self._execute(sections, record) for record in range(len(self._references))]
        self._say([group for plan in plans for group in plan if group and group not in self._said])
        total = 0.0
        for plan, reference in zip(plans, self._references, strict=True):
            text = np.array(
                [w for group in plan for w in (self._said[group] if group else [PARAGRAPH])], np.int32
            )
            total += self._aligner.score(reference, text) - self._tolls[text].sum()
        return (total / len(plans) * UNIT,)

    def _execute(self, sections: list[list[Node]], record: int) -> list[Group | None]:
        """None stands between paragraphs."""
        facts, about = self._facts[record], self._messages[record]
        everywhere = [run for section in sections for run in section]

        def describe(entity: int, among: list[Node]) -> Iterator[tuple[int, ...]]:
            """An item's own facts follow the one that lists it."""
            for run in among:
                group: tuple[int, ...] = ()
                for number in (m for leaf in run for m in about[entity].get(leaf, ())):
                    group += (number,)
                    if facts[number].object in about:
                        yield group
                        yield from describe(facts[number].object, everywhere)
                        group = ()
                yield group

        plan: list[Group | None] = []
        focus = -1
        for section in sections:
            groups = list(filter(None, describe(0, section)))
            if plan and groups:
                plan.append(None)
            for group in groups:
                plan.append((record, focus, group))
                focus = facts[group[-1]].subject
        return plan

    def _say(self, groups: Sequence[Group]) -> None:
        if groups:
            records, focus, messages = zip(*groups, strict=True)
            said = join(messages)
            words, starts, _ = self._speak(
                np.array(records, np.int32), np.array(focus, np.int32), said.starts, said.words
            )
            self._said.update(zip(groups, (words[a:b].tolist() for a, b in pairwise(starts)), strict=True))


def plain_search(
    problem: Problem, information: Information, start: Start, size: int, generations: int
) -> list[float]:
    """The seconds that each generation takes, the first population's first."""
    creator.create("FitnessMax", base.Fitness, weights=(1.0,))
    creator.create("Tree", list, fitness=creator.FitnessMax)
    random, toolbox = Random(0), base.Toolbox()
    toolbox.register("evaluate", PlainFitness(problem, information))
    population: list[Any] = []

    def parent() -> Any:
        return max(random.choices(population, k=PAPER.tournament), key=lambda tree: tree.fitness)

    def child() -> Node:
        if not population:
            return random_tree(random, start.plan.starts[-1])
        return (
            mutate(random, parent())
            if random.random() < PAPER.mutation
            else cross(random, parent(), parent())
        )

    seconds = []
    for _ in range(generations + 1):
        begun = time.perf_counter()
        population = tools.selBest(population, round(size * (1 - PAPER.replaced)))
        children = [creator.Tree(child()) for _ in range(size - len(population))]
        for tree, values in zip(children, toolbox.map(toolbox.evaluate, children), strict=True):
            tree.fitness.values = values
        population += children
        seconds.append(time.perf_counter() - begun)

    with closing(ThreadBackend(problem)) as backend:
        ours = Stages(problem, backend)(np.array([to_row([tree]) for tree in population]))
    if not np.allclose(ours.alignment, [tree.fitness.values[0] for tree in population]):
        raise SystemExit("The plain loop and Plansmith disagree on a fitness.")
    return seconds


def our_search(problem: Problem, start: Start, settings: SearchSettings) -> tuple[float, int]:
    """The seconds that it takes, and the number of texts that it scores."""
    begun = time.perf_counter()
    with closing(ThreadBackend(problem)) as backend:
        search, stages = Search(start, settings, 0), Stages(problem, backend)
        search.run(stages)
    return time.perf_counter() - begun, search.history[-1]["regenerations"]


def afresh(problem: Problem) -> Problem:
    """The problem with realizers that remember nothing."""
    return replace(problem, folds=tuple(Realizer.from_bytes(fold.to_bytes()) for fold in problem.folds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plain-population", type=int, default=PAPER.population)
    parser.add_argument("--plain-generations", type=int, default=1)
    options = parser.parse_args()
    corpus, scoring = tag_corpus(simulate(), TOPIC), Scoring(align_violators=True, same_order=0, fallback=0)
    start = prepare(corpus, PAPER)
    problem = build_problem(corpus, start.plan, start.constraints, realizers(corpus)[1], scoring)

    our_search(afresh(problem), start, PAPER.model_copy(update={"population": 40, "generations": 2}))
    seconds, regenerations = min(our_search(afresh(problem), start, PAPER) for _ in range(3))
    print(f"Plansmith: {seconds:.2f} s on {usable_cores()} cores, the best of three", flush=True)
    information = corpus_information(corpus, scoring)
    first, *later = plain_search(
        afresh(problem), information, start, options.plain_population, options.plain_generations
    )
    projected = (
        (first + (PAPER.generations or 0) * sum(later) / len(later))
        * PAPER.population
        / options.plain_population
    )
    print(f"plain DEAP: {first + sum(later):.1f} s measured, {projected:.0f} s projected for the whole job")
    figures = {
        "search_seconds": round(seconds, 2),
        "regenerations": regenerations,
        "plain_seconds_projected": round(projected, 1),
        "speedup": round(projected / seconds, 1),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
