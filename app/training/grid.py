"""The settings that a sweep varies, and the runs that they make."""

import itertools
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from plansmith.corpus.errors import PlansmithError
from plansmith.runs import layout
from plansmith.runs.store import Store
from plansmith.settings import Job, make_job, named_settings

Sweep = Mapping[str, Iterable[Any]]
"""The values to try for each setting. One of a table is named as `search.mutation`."""

MOST_TRIALS = 100
TRIALS = "trials"


@dataclass(frozen=True)
class Grid:
    """A sweep that has been checked, with each setting under its full name."""

    values: dict[str, list[Any]]

    @classmethod
    def of(cls, sweep: Sweep, job: Job) -> "Grid":
        values: dict[str, list[Any]] = {}
        for name, given in sweep.items():
            several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
            listed = list(itertools.islice(given, MOST_TRIALS + 1)) if several else []
            if not listed or any(value is None or isinstance(value, Mapping) for value in listed):
                raise PlansmithError(f"sweep of {name}: expected a list of values")
            checked = [_one_setting(name, value) for value in listed]
            full_name, tried = checked[0][0], [value for _, value in checked]
            if full_name in values or len(set(map(repr, tried))) < len(tried):
                raise PlansmithError(f"sweep of {name}: a setting or a value is given twice")
            values[full_name] = tried
        if math.prod(map(len, values.values())) > MOST_TRIALS:
            raise PlansmithError(f"the sweep has more than {MOST_TRIALS} runs, which is the most")
        grid = cls(values)
        for settings in grid.trials().values():
            varied(job, settings)
        return grid

    @classmethod
    def stored(cls, store: Store) -> "Grid | None":
        """The grid of the sweep in `store`, or None if that is no sweep."""
        if not store.exists(layout.SWEEP):
            return None
        data = store.read(layout.SWEEP)
        try:
            return cls.of(dict(json.loads(data)), Job())
        except (ValueError, TypeError, PlansmithError) as error:
            raise PlansmithError(f"{store.place(layout.SWEEP)}: the file is damaged: {error}") from error

    @classmethod
    def refuse_other(cls, store: Store, given: "Grid | None") -> None:
        """A sweep goes on with the settings that it began with. It may gain values."""
        stored = cls.stored(store)
        old, new = (grid.trials().keys() if grid else {""} for grid in (stored, given))
        if not old <= new:
            began = f"with the sweep {stored}" if stored else "without a sweep"
            raise PlansmithError(f"{store}: the run began {began}. Restore that, or learn into a new --out.")

    def __str__(self) -> str:
        return " ".join(f"{name}={','.join(map(_spelt, values))}" for name, values in self.values.items())

    def save(self, store: Store) -> None:
        store.write(layout.SWEEP, json.dumps(self.values).encode() + b"\n")

    def refuse_given(self, store: Store, given: Job) -> None:
        for name in named_settings(given).keys() & self.values.keys():
            raise PlansmithError(
                f"{store}: the sweep varies {name}. To change it, resume one of its {TRIALS}/."
            )

    def trials(self) -> dict[str, dict[str, Any]]:
        """Each run's name, with its own settings."""
        runs = [dict(zip(self.values, row, strict=True)) for row in itertools.product(*self.values.values())]
        return {
            ",".join(f"{name.rpartition('.')[2]}={_spelt(value)}" for name, value in own.items()): own
            for own in runs
        }


def varied(job: Job | None, settings: Mapping[str, Any]) -> Job:
    """The job with other values for some settings."""
    tables: dict[str, Any] = {}
    for name, value in settings.items():
        table, dot, key = name.partition(".")
        tables[table] = {**tables.get(table, {}), key: value} if dot else value
    return make_job(None, job, **tables)


def _one_setting(name: str, value: Any) -> tuple[str, Any]:
    """The full name, and the value as a job holds it."""
    named = named_settings(varied(None, {name: value}))
    full_name = next(iter(named), name)
    table = full_name.partition(".")[0]
    if len(named) != 1 or table not in ("seed", "search", "realizer") or full_name == "search.held_back":
        raise PlansmithError(
            f"{name} cannot be swept. Runs are compared on the same held-back records by the same score, "
            "so a sweep varies the seed, and settings of [search] and [realizer]."
        )
    return full_name, named[full_name]


def _spelt(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
