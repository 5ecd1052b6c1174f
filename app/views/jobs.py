"""Jobs and sweeps as tables of text."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from plansmith.training.progress import Trial, best_trial

if TYPE_CHECKING:
    from plansmith.jobs.client import JobStatus


def job_list(jobs: Sequence[JobStatus]) -> str:
    head = ("job", "state", "submitted", "name", "score", "spent", "left", "run", "settings")
    rows = [
        (
            *(job.id, job.state, _submitted(job), job.name),
            *(_number(job.score), _duration(job.seconds), _left(job), job.run, _settings(job.settings)),
        )
        for job in jobs
    ]
    return _columns([head, *rows])


def job_status(job: JobStatus) -> str:
    rows = [("job", job.id), ("name", job.name), ("state", job.state), ("run", job.run)]
    rows.append(("settings", _settings(job.settings)))
    if at := job.progress:
        last = "" if at.generations is None else f" of {at.generations}"
        held_back = "" if at.held_back is None else f", {at.held_back:.2f} on held-back records"
        best = f"{at.violations:,} violations" if at.best is None else f"F_A {at.best:.2f} in the population"
        rows += [
            ("trial", at.trial or ""),
            ("generation", f"{at.generation}{last}"),
            ("plan", "" if at.training is None else f"F_A {at.training:.2f}{held_back}"),
            ("best", best),
            ("rate", f"{at.rate:,.0f} planners/s"),
            ("workers", str(at.workers)),
            ("checkpoint", "none yet" if at.checkpoint is None else f"generation {at.checkpoint}"),
        ]
    rows += [("spent", _duration(job.seconds)), ("left", _left(job)), ("last said", job.message)]
    table = _columns([row for row in rows if row[1] not in ("", "-")])
    return f"{table}\n\n{sweep_table(job.trials)}" if job.trials else table


def sweep_table(trials: Sequence[Trial]) -> str:
    rows: list[tuple[str, ...]] = [("trial", "held back", "training", "generation", "spent", "")]
    best = best_trial(trials)
    for trial in trials:
        reached = "-" if trial.generation is None else str(trial.generation)
        scores = map(_number, (trial.held_back, trial.training))
        remark = "best" if trial is best else "" if trial.finished else "unfinished"
        rows.append((trial.name, *scores, reached, _duration(trial.seconds), remark))
    if best is None or not all(trial.finished for trial in trials):
        return _columns(rows)
    return f"{_columns(rows)}\nThe best run is {best.run}"


def _columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _settings(settings: Mapping[str, Any]) -> str:
    def spelt(value: Any) -> str:
        if isinstance(value, list) and not any(isinstance(item, list) for item in value):
            return ",".join(map(spelt, value))
        return value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)

    return " ".join(f"{name}={spelt(value)}" for name, value in settings.items()) or "-"


def _submitted(job: JobStatus) -> str:
    return f"{job.submitted.astimezone():%Y-%m-%d %H:%M}" if job.submitted else "-"


def _left(job: JobStatus) -> str:
    if job.progress is None or job.remaining is None:
        return "-"
    return f"{'up to' if job.progress.generations is None else 'about'} {_duration(job.remaining)}"


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
