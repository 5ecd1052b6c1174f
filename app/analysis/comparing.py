"""The distance between two plans, each given as a file or as a run."""

from pathlib import Path

from plansmith.files import Location, read_text
from plansmith.planner.distance import plan_distance
from plansmith.planner.loading import load_plan
from plansmith.planner.plan import Plan
from plansmith.runs.run import Run


def distance(first: Location, second: Location) -> float:
    """Duboue and McKeown's distance: how far, on average, two types' counts of common ancestors differ.

    >>> distance("runs/towns", "runs/towns/learned.yaml")
    0.0
    """
    return plan_distance(_plan(first), _plan(second))


def _plan(location: Location) -> Plan:
    if "://" in str(location) or Path(location).is_dir():
        return Run(location).plan()
    return load_plan(read_text(location), str(location))
