"""The fitness of the planners that need no search, measured as the search measures its own."""

from contextlib import closing
from itertools import groupby

import numpy as np

from plansmith.corpus.annotations import TaggedCorpus
from plansmith.fitness.backend import ThreadBackend
from plansmith.fitness.problem import Part, build_problem
from plansmith.fitness.stages import Stages
from plansmith.runs import layout
from plansmith.runs.run import Run


def baseline_fitness(run: Run, corpus: TaggedCorpus) -> dict[str, dict[str, float]]:
    """Each baseline's F_A on the "training" records and on any "held_back". `corpus` is `run.tagged()`.

    A run with a plug-in has none: the built-in realizer's figures would not compare with its history.
    """
    if run.job.plugin:
        return {}
    baselines, held_back, background = run.baselines(), run.held_back(), run.optional_text(layout.BACKGROUND)
    folds = run.folds(next(iter(baselines.values())))
    parts: tuple[Part, ...] = ("training", "held_back") if held_back else ("training",)
    fitness: dict[str, dict[str, float]] = {}
    for _, same in groupby(baselines.items(), lambda item: (item[1].types, item[1].paragraphs)):
        names, plans = zip(*same, strict=True)
        problem = build_problem(corpus, plans[0], (), folds, run.job.scoring, held_back, background)
        with closing(ThreadBackend(problem)) as backend:
            for part in parts:
                scores = Stages(problem, backend)(np.array([plan.row for plan in plans]), part).alignment
                for name, score in zip(names, scores.tolist(), strict=True):
                    fitness.setdefault(name, {})[part] = score
    return fitness
