"""The demos: learn from a simulated corpus, show what was learned, and write for new records."""

import json
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from textwrap import fill
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from plansmith.demo.briefings import BRIEFINGS, gold_plan, simulate_rows
from plansmith.demo.shops import HIDDEN_RULES, REPORTS, simulate_shops
from plansmith.model import Model
from plansmith.planner.distance import plan_distance
from plansmith.reports.wordings import Catalogue, catalogue
from plansmith.training.learning import learn
from plansmith.views.terminal import display, say, watching

NEW_RECORD = "new-record.jsonl"
_NEW_SHOPS = 4


def run_demo(name: str, out: str | None) -> None:
    """Learn into `out`, or else into the first free folder of runs/demo, runs/demo-2 and so on."""
    folders = ("runs/demo" if number == 1 else f"runs/demo-{number}" for number in count(1))
    out = out or next(folder for folder in folders if not Path(folder).exists())
    store = {"briefings": _briefings, "shops": _shops}[name](out).run.store
    say(f"\nNext: plansmith report {out}, or edit {store.place('plan.yaml')} and")
    say(f"      plansmith generate {out} {store.place(NEW_RECORD)}")


def _briefings(out: str) -> Model:
    *briefings, new = simulate_rows(n=BRIEFINGS + 1)
    del new["texts"]
    say(f"Learning from {BRIEFINGS} simulated briefings about cardiac surgery. No patient is real.")
    model = _learn(briefings, out)
    print(f"== The learned plan\n\n{model.plan_yaml}")
    print(f"Its distance from the simulator's own plan is {plan_distance(model.plan, gold_plan()):.2f}.\n")
    _write(model, "A briefing for a new simulated record", [new])
    return model


def _shops(out: str) -> Model:
    rows = simulate_shops(REPORTS + _NEW_SHOPS)
    for row in rows[REPORTS:]:
        del row["text"]
    say(f"Learning from {REPORTS} simulated weekly reports on shops, whose writers keep hidden rules.")
    model = _learn(rows[:REPORTS], out)
    wordings = catalogue(model, model.run.tagged())
    table = Table("Field", "Hidden rules", "Found", box=box.HORIZONTALS, show_lines=True, show_edge=False)
    for field, hidden in HIDDEN_RULES.items():
        table.add_row(field, Text("\n".join(hidden)), Text("\n".join(_found(model, wordings, field))))
    print("== The writers' rules, and those found in plan.yaml and phrasebook.yaml\n", flush=True)
    display(table)
    print()
    _write(model, "Reports for new simulated records", rows[REPORTS:])
    return model


def _found(model: Model, wordings: Catalogue, name: str) -> Iterator[str]:
    """When a field is said, and each of its wordings that does not merely continue another."""
    if name in model.plan.unsaid:
        yield "never said"
    if name in model.plan.rules.say:
        yield f"said only if {model.plan.rules.say[name]}"
    own = [field for field in wordings.fields if field.name.partition(".")[0] == name]
    for shown in {one.wording.id: one for field in own for one in field.wordings}.values():
        if not shown.wording.after:
            when = " or ".join(shown.conditions) if all(shown.conditions) else ""
            yield f'"{shown.wording.text}"' + f" if {when}" * bool(when)


def _learn(rows: Sequence[dict[str, Any]], out: str) -> Model:
    with watching() as listeners:
        return learn(rows, out, **listeners)


def _write(model: Model, title: str, records: Sequence[dict[str, Any]]) -> None:
    """Print the records' texts, and keep the records in the run for the user's own trials."""
    store = model.run.store
    store.write(NEW_RECORD, "".join(json.dumps(record) + "\n" for record in records).encode())
    paragraphs = [text for record in records for text in model.generate(record).text.split("\n\n")]
    print(f"== {title} ({store.place(NEW_RECORD)})\n")
    print("\n\n".join(fill(text, 100, break_on_hyphens=False) for text in paragraphs), flush=True)
