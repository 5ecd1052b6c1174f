"""How long a run has taken, how fast it goes, and how long it may still need."""

import json
import statistics
import time
from collections import deque
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from plansmith.runs import layout
from plansmith.runs.store import Store

_LAPS_KEPT = 5


class Timing(NamedTuple):
    """The fields of `Progress` that differ between two equal runs."""

    seconds: float | None = None
    remaining: float | None = None
    rate: float = 0.0
    workers: int = 0

    @classmethod
    def load(cls, store: Store) -> "Timing":
        try:
            return TypeAdapter(cls).validate_json(store.read_if_there(layout.TIMING) or b"{}")
        except ValidationError:  # Nothing depends on it, so damage is no reason to stop.
            return cls()

    def save(self, store: Store) -> None:
        store.write(layout.TIMING, json.dumps(self._asdict()).encode() + b"\n")


class Stopwatch:
    """Goes on from the time that the run's earlier drivers have spent."""

    def __init__(self, store: Store) -> None:
        self._zero = time.monotonic() - (Timing.load(store).seconds or 0.0)
        self._laps: deque[float] = deque(maxlen=_LAPS_KEPT)
        self._rate = 0.0

    def lap(self, seconds: float, planners: int) -> None:
        """Note a generation."""
        self._laps.append(seconds)
        self._rate = planners / max(seconds, 1e-6)

    def read(self, generations_left: int, workers: int) -> Timing:
        spent = round(time.monotonic() - self._zero, 2)
        if not (workers and self._laps):
            return Timing(spent, workers=workers)
        # The median, since the first generation also starts workers and fills their caches.
        remaining = round(generations_left * statistics.median_low(self._laps), 2)
        return Timing(spent, remaining, self._rate, workers)
