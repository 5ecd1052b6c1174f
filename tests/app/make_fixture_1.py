"""Makes `run-format-1-estates` and the texts beside it. Run it with Plansmith 0.1.0: `python FILE`."""

import json
import os
import runpy
import shutil
import signal
from contextlib import suppress
from pathlib import Path

import plansmith

HERE = Path(__file__).parent
PLAN = """\
# An edited plan.
paragraphs: true
plan:
  - paragraph:
      - [organic]
      - [acres]
      - [manager]
  - paragraph:
      - [herds]
      - [crops]
      - [ponds]
      - [ponds.fish]
      - [river, mouth]
      - [(other types)]
cases:
  - when: {values: {organic: true}, has: [ponds]}
    plan:
      - paragraph:
          - [acres]
          - [organic]
          - [crops]
          - [herds]
          - [ponds]
          - [ponds.fish]
          - [manager]
unsaid: [inspected]
patterns:
  organic: "Spraying is {value:banned|allowed}."
  manager: "Since {since}, {name} has run the place."
  mouth: "{object} is where {subject} ends."
priority: [acres, herds]
"""


def _stop(progress):
    if progress.generation == 1:
        os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    rows, folder = runpy.run_path(str(HERE / "estates.py"))["rows"], HERE / "run-format-1-estates"
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(plansmith.Stopped):
        plansmith.learn(rows(32), folder, generations=3, population=10, progress=_stop)
    (folder / ".lease").unlink(missing_ok=True)
    (folder / "plan.yaml").write_text(PLAN)
    texts = {
        name: [text.text for text in plansmith.load(folder, folder / name).generate_all(rows(8, seed=1))]
        for name in ("plan.yaml", "learned.yaml")
    }
    folder.with_suffix(".json").write_text(json.dumps(texts, indent=1) + "\n")
