"""The demo: learn from simulated briefings about cardiac surgery, and write one for a new record."""

import json
from itertools import count
from pathlib import Path
from textwrap import fill

from plansmith.demo.briefings import BRIEFINGS, gold_plan, simulate_rows
from plansmith.planner.distance import plan_distance
from plansmith.training.learning import learn
from plansmith.views.terminal import say, watching

NEW_RECORD = "new-record.jsonl"


def run_demo(out: str | None) -> None:
    """Learn into `out`, or else into the first free folder of runs/demo, runs/demo-2 and so on."""
    names = ("runs/demo" if number == 1 else f"runs/demo-{number}" for number in count(1))
    out = out or next(name for name in names if not Path(name).exists())
    *briefings, new = simulate_rows(n=BRIEFINGS + 1)
    del new["texts"]
    say(f"Learning from {BRIEFINGS} simulated briefings about cardiac surgery. No patient is real.")
    with watching() as listeners:
        model = learn(briefings, out, **listeners)
    store = model.run.store
    store.write(NEW_RECORD, json.dumps(new).encode() + b"\n")
    paragraphs = model.generate(new).text.split("\n\n")

    print(f"== The learned plan\n\n{model.plan_yaml}")
    print(f"Its distance from the simulator's own plan is {plan_distance(model.plan, gold_plan()):.2f}.\n")
    print(f"== A briefing for a new simulated record ({store.place(NEW_RECORD)})\n")
    print("\n\n".join(fill(text, 100, break_on_hyphens=False) for text in paragraphs), flush=True)
    say(f"\nNext: plansmith report {out}, or edit {store.place('plan.yaml')} and")
    say(f"      plansmith generate {out} {store.place(NEW_RECORD)}")
