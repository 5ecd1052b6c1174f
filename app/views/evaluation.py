"""An evaluation as tables for the terminal."""

from rich.console import Group
from rich.table import Table

from plansmith.analysis.evaluation import Evaluation, Scores
from plansmith.analysis.metrics import RESAMPLES

_COLUMNS = {
    "bleu": ("BLEU", 1),
    "chrf": ("chrF", 1),
    "alignment": ("F_A", 1),
    "coverage": ("coverage", 3),
    "violations": ("violations", 2),
}
"""Each score's heading and its number of decimals."""


def render(evaluation: Evaluation) -> Group:
    notes = [
        f"In brackets: 95% intervals from {RESAMPLES:,} resamples of the records.",
        "F_A is in bits. Unlike the F_A that `learn` shows, it has no reward for a writer's exact order.",
        "Violations are per text; coverage is the share of the messages said.",
        *(f"{_COLUMNS[name][0]}: {signature}" for name, signature in evaluation.signatures.items()),
    ]
    heading = f"{evaluation.records:,} records with {evaluation.texts:,} texts"
    if evaluation.seen_in_training:
        heading += f"; training saw {evaluation.seen_in_training:,} of the records, which flatters the scores"
    scores = _table("planner", {"this plan": evaluation.plan} | evaluation.baselines, "")
    return Group(heading, "", scores, "", _table("gain over", evaluation.gains, "+"), "", *notes)


def _table(title: str, rows: dict[str, Scores], sign: str) -> Table:
    table = Table(title, box=None, pad_edge=False)
    for heading, _ in _COLUMNS.values():
        table.add_column(heading, justify="right")
    for name, scores in rows.items():
        cells = (
            "{value:{0}} [{low:{0}}, {high:{0}}]".format(f"{sign}.{_COLUMNS[key][1]}f", **estimate)
            for key, estimate in scores.model_dump().items()
        )
        table.add_row(name, *cells)
    return table
