"""`evaluate`: a plan's texts against human ones, beside the planners that need no search."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from plansmith.analysis.metrics import bootstrap, overlap_statistics, ratio_statistics
from plansmith.corpus.facts.table import Facts
from plansmith.corpus.readers.reading import Source, read_corpus
from plansmith.corpus.records import Record
from plansmith.corpus.shards import map_items, seldom_collected, shared_among
from plansmith.corpus.shards.forking import local_workers
from plansmith.corpus.tokens import words
from plansmith.files import Location
from plansmith.fitness.constraints.violations import Constraint, constraint_table, count_violations
from plansmith.fitness.scores import score_texts
from plansmith.model import Model, load
from plansmith.planner.execution import execute, workspace
from plansmith.planner.plan import Plan, encode_records
from plansmith.realizer.text import Text

if TYPE_CHECKING:
    from rich.console import RenderableType


class Estimate(BaseModel, frozen=True):
    """A figure with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


class Scores(BaseModel, frozen=True):
    """How good one planner's texts are."""

    bleu: Estimate
    chrf: Estimate
    alignment: Estimate
    """F_A: the mean alignment score, in bits, without the search's `same_order`."""
    coverage: Estimate
    """The share of the messages that are said."""
    violations: Estimate
    """The mean number of order constraints violated in a text."""


class Evaluation(BaseModel, frozen=True):
    """What `evaluate` found. Print it with Rich, or read its attributes."""

    records: int
    texts: int
    seen_in_training: int
    """How many of the records the run learned from. They flatter every score."""
    plan: Scores
    baselines: dict[str, Scores]
    gains: dict[str, Scores]
    """The plan's scores minus each baseline's, on the same resamples."""
    signatures: dict[str, str]
    """sacreBLEU's, with which BLEU and chrF can be repeated."""

    def __rich__(self) -> "RenderableType":
        from plansmith.views.evaluation import render  # Importing Rich draws on the caller's `random`.

        return render(self)


def evaluate(
    run: Location, corpus: Source, *, plan: Location | None = None, plugin: str | None = None, **reading: Any
) -> Evaluation:
    """Write a text for each record of a corpus, and score it against the record's own texts.

    >>> row = {"town": "Ely", "county": "Cambridgeshire", "text": "Ely is a town in Cambridgeshire."}
    >>> scores = evaluate("runs/towns", [row]).plan
    >>> round(scores.bleu.value), scores.coverage.value
    (100, 1.0)
    """
    model = load(run, plan, plugin)
    records = read_corpus(corpus, model.run.reading(**reading), model.run.schema)
    with seldom_collected(), shared_among(local_workers()):
        return _evaluate(model, records, plugin is not None)


def _evaluate(model: Model, records: Sequence[Record], plugged_in: bool) -> Evaluation:
    baselines = model.run.baselines()
    plans = [model.plan, *baselines.values()]
    # A user's realizer may keep connections or state, so it is not run in copies of this process.
    with shared_among(None) if plugged_in else nullcontext():
        written = list(zip(*map_items(partial(_write, model, plans), records), strict=True))
    systems = [[text for text, _, _ in own] for own in written]
    references = [record.texts for record in records]

    language, facts = model.realizer.language, list(map(model.realizer.domain.facts, records))
    training, constraints = model.run.tagged(), model.run.constraints()
    information = model.run.information(training)
    human = [[words(text, language) for text in own] for own in references]
    alignments = [score_texts([tokens for _, tokens, _ in own], human, information) for own in written]
    violations = [_violations(planner, constraints, facts) for planner in plans]
    metrics = {"bleu": BLEU(force=True), "chrf": CHRF()}
    statistics = {name: overlap_statistics(metric, systems, references) for name, metric in metrics.items()}
    statistics |= {
        "alignment": ratio_statistics(alignments, [1] * len(records)),
        "coverage": ratio_statistics(
            [[said for _, _, said in own] for own in written],
            [sum(len(m.slots) - m.linked for m in record.messages) for record in records],
        ),
        "violations": ratio_statistics(violations, [1] * len(records)),
    }
    samples = np.stack([bootstrap(*statistics[name]) for name in Scores.model_fields], axis=1)
    known = {frozenset(record.messages) for record, _ in training.records}
    return Evaluation(
        records=len(records),
        texts=sum(map(len, references)),
        seen_in_training=sum(frozenset(record.messages) in known for record in records),
        plan=_scores(samples[0]),
        baselines=dict(zip(baselines, map(_scores, samples[1:]), strict=True)),
        gains=dict(zip(baselines, map(_scores, samples[0] - samples[1:]), strict=True)),
        signatures={name: str(metric.get_signature()) for name, metric in metrics.items()},
    )


def _write(model: Model, plans: Sequence[Plan], record: Record) -> list[tuple[str, list[str], int]]:
    """Each plan's text, its words, and how many facts it says."""
    texts = [model.write(record, plan=plan) for plan in plans]
    return [(text.text, words(text.text, model.realizer.language), _said(text)) for text in texts]


def _said(text: Text) -> int:
    return sum(len(m.slots) - m.linked for sentence in text.sentences for m, _ in sentence.messages)


def _violations(plan: Plan, constraints: Sequence[Constraint], records: Sequence[Facts]) -> list[int]:
    encoded = encode_records(plan, ((facts, plan.select(facts).kept) for facts in records))
    table = constraint_table(plan, constraints)
    work = workspace(encoded)
    return [
        count_violations(table, encoded, work, execute(plan.row, encoded, r, work))
        for r in range(len(records))
    ]


def _scores(samples: NDArray[np.float64]) -> Scores:
    """From one row of `bootstrap` for each score."""
    estimates = {}
    for name, row in zip(Scores.model_fields, samples, strict=True):
        low, high = np.percentile(row[1:], [2.5, 97.5])
        estimates[name] = Estimate(value=row[0], low=low, high=high)
    return Scores(**estimates)
