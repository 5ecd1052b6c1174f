"""The simulated cases of ../shared/cases, each of which shows one kind of fault.

A case is a folder with train.jsonl and expect.jsonl. A line of the second has a `record`, patterns that its
text must hold (`says`) and patterns that it must not (`never`).
"""

import json
import re
from pathlib import Path

import pytest

import plansmith

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "cases"
CASES = sorted(file.parent.relative_to(FOLDER).as_posix() for file in FOLDER.rglob("expect.jsonl"))


@pytest.mark.skipif(not CASES, reason="the cases are not in ../shared/cases")
@pytest.mark.parametrize("case", CASES)
def test_the_case_holds(case, tmp_path):
    model = plansmith.learn(FOLDER / case / "train.jsonl", tmp_path / "run", workers=1)
    faults = []
    for line in (FOLDER / case / "expect.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        text = model.generate(row["record"]).text
        faults += [f"lacks /{p}/: {text}" for p in row.get("says", []) if not re.search(p, text, re.I)]
        faults += [f"holds /{p}/: {text}" for p in row.get("never", []) if re.search(p, text, re.I)]
    assert not faults, "\n".join(faults)
