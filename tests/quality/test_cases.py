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
NOT_HOLDING = {
    "content/converted-units",
    "content/items-are-entities",
    "content/member-nobody-says",
    "content/no-verb-no-topic",
    "content/winner-first",
    "truth/column-never-seen",
    "truth/comparison-price",
    "truth/comparison-score",
    "truth/constant-that-changes",
    "truth/narrower-word",
    "truth/number-from-another-text",
    "truth/range-words",
    "truth/remark-by-some",
    "truth/remark-tied-to-a-value",
    "truth/sign",
    "truth/tense",
    "truth/trailing-zero",
    "truth/unit-in-another-field",
    "truth/unit-in-the-value",
}
"""Strike a case off as soon as it holds: until then its passing fails the suite."""
_FAILS = pytest.mark.xfail(strict=True, raises=AssertionError, reason="listed in NOT_HOLDING")


@pytest.mark.skipif(not CASES, reason="the cases are not in ../shared/cases")
@pytest.mark.parametrize("case", [pytest.param(c, marks=[_FAILS] * (c in NOT_HOLDING)) for c in CASES])
def test_the_case_holds(case, tmp_path):
    model = plansmith.learn(FOLDER / case / "train.jsonl", tmp_path / "run", workers=1)
    faults = []
    for line in (FOLDER / case / "expect.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        text = model.generate(row["record"]).text
        faults += [f"lacks /{p}/: {text}" for p in row.get("says", []) if not re.search(p, text, re.I)]
        faults += [f"holds /{p}/: {text}" for p in row.get("never", []) if re.search(p, text, re.I)]
    assert not faults, "\n".join(faults)
