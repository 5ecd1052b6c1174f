"""What `show` prints: a run's plan, constraints and progress."""

from collections.abc import Iterator, Mapping
from typing import Any

from plansmith.editing.reviewing import review
from plansmith.files import Location
from plansmith.model import Model
from plansmith.runs import layout
from plansmith.runs.run import Run
from plansmith.training.overview import trials
from plansmith.views.editing import verdict
from plansmith.views.jobs import sweep_table
from plansmith.views.terminal import say

_CONSTRAINTS_SHOWN = 25
_GENERATIONS_SHOWN = 12


def summary(location: Location) -> str:
    run = Run(location)
    words = ["== Wording\n", *_verdict(Model(run, run.plan()), True)]
    parts = (_plan(run), *[words] * (len(words) > 1), _constraints(run), _progress(run))
    return "\n\n".join("\n".join(part) for part in parts)


def conclude(model: Model) -> None:
    """End `learn` or `resume` with its result, and then with what that means."""
    print(outcome(model.run), flush=True)
    for line in _verdict(model):
        say(line)


def _verdict(model: Model, whole: bool = False) -> Iterator[str]:
    if not model.run.settings["plugin"] and model.run.store.exists(layout.CORPUS):
        yield from verdict(review(model), model.run.store, whole)


def outcome(run: Run) -> str:
    """The result of a search: a sweep's table, then the file that holds the plan, and its fitness."""
    table = f"{sweep_table(trials(run.store.location))}\n" if run.store.exists(layout.SWEEP) else ""
    last = run.history()[-1]
    fitness = (
        f"F_A {last['training']:.2f}" if last["stage"] == "F_A" else f"{last['violations']:,} violations"
    )
    held_back = "" if last["held_back"] is None else f", {last['held_back']:.2f} on held-back records"
    scored = run.store.place(layout.LEARNED if _edited(run) else layout.PLAN)
    return f"{table}{scored}: generation {last['generation']}, {fitness}{held_back}"


def _edited(run: Run) -> bool:
    return run.store.exists(layout.LEARNED) and run.store.read(layout.PLAN) != run.store.read(layout.LEARNED)


def _plan(run: Run) -> Iterator[str]:
    note = f", edited; the search's own is {layout.LEARNED}" if _edited(run) else ""
    yield f"== Plan ({run.store.place(layout.PLAN)}{note})\n"
    yield run.text(layout.PLAN).rstrip()


def _constraints(run: Run) -> Iterator[str]:
    constraints, hard = run.constraints(), run.settings["constraints"]
    pairs = sum(len(first) * len(then) for first, then in constraints)
    yield f"== Constraints ({pairs:,} ordered pairs of types)\n"
    yield from (f"yours, {kind}: {stated}" for kind, stated in hard.items() if stated)
    yield from map(str, constraints[:_CONSTRAINTS_SHOWN])
    if len(constraints) > _CONSTRAINTS_SHOWN:
        yield f"and {len(constraints) - _CONSTRAINTS_SHOWN:,} more in {run.store.place(layout.CONSTRAINTS)}"
    if not constraints:
        yield "The texts keep no order firmly enough for a constraint."


def _progress(run: Run) -> Iterator[str]:
    history, status = run.history(), run.status()
    state = "finished" if status["finished"] else "running, or stopped before its end"
    yield f"== Progress ({state})\n"
    if not history:
        yield "No generation is complete yet."
        return
    yield _row("generation", "violations", "best", "mean", "held back", "")
    stride = -(-len(history) // _GENERATIONS_SHOWN)
    yield from map(_generation, [*history[:-1:stride], history[-1]])
    last = history[-1]
    yield (
        f"\n{last['evaluated']:,} planners scored with {last['regenerations']:,} regenerations; "
        f"F_C saved {last['saved']:,} more."
    )


def _generation(entry: Mapping[str, Any]) -> str:
    scores = (_number(entry[name]) for name in ("best", "mean", "held_back"))
    return _row(entry["generation"], entry["violations"], *scores, entry["stage"])


def _row(*cells: object) -> str:
    return "{:>13} {:>11} {:>10} {:>10} {:>10}  {}".format(*cells).rstrip()


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
