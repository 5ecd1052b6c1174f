"""A stand-in for a slow realizer such as the paper's MAGIC. It does no work: it waits."""

import os
import time
from typing import Any

WAIT_VARIABLE = "PLANSMITH_BENCHMARK_WAIT"


def say(messages: list[dict[str, Any]]) -> str:
    time.sleep(float(os.environ[WAIT_VARIABLE]))
    return " and ".join(" ".join(map(str, [m["type"], *m["slots"].values()])) for m in messages) + "."
