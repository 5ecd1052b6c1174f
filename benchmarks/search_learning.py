"""A corpus that is tagged and given its realizer once, and then searched as `learn` would, many times."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from plansmith.corpus.conditions.tables import Tables
from plansmith.corpus.records import Record
from plansmith.corpus.tagger.pipeline import tag_corpus
from plansmith.evolution.search import Search
from plansmith.evolution.start import prepare, with_choices
from plansmith.fitness.backend import ThreadBackend
from plansmith.fitness.problem import build_problem
from plansmith.fitness.stages import Stages
from plansmith.settings import Job
from tests.realizer.corpora import realizers


class Learner:
    """What does not depend on the search's settings or seed."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.corpus = tag_corpus(records)
        self.realizer, self._folds = realizers(self.corpus)

    def searches(self, job: Job, seeds: Sequence[int]) -> Iterator[Search]:
        """Each seed's finished search. They share caches, which change no result."""
        start = prepare(self.corpus, job.search)
        if job.search.choices:
            tables = Tables(facts for facts, _ in self.corpus.with_facts())
            start = with_choices(start, self.corpus, tables, self.realizer, self.realizer.learned.phrasebook)
        given = self.corpus, start.plan, start.constraints, self._folds, job.scoring, start.held_back
        problem = build_problem(*given, choices=start.choices)
        with closing(ThreadBackend(problem)) as backend:
            for seed in seeds:
                search = Search(start, job.search, seed)
                search.run(Stages(problem, backend))
                yield search
