"""How the jobs on one cluster divide its workers."""

from collections.abc import Mapping
from typing import NamedTuple


class Demand(NamedTuple):
    least: int
    most: int
    ready: int


def allowance(job: str, demands: Mapping[str, Demand], cpus: int) -> int:
    """How many workers `job` should have or ask for.

    It asks for its maximum, which is what makes an autoscaler add nodes, unless another job has less
    than a fair share. Then it keeps to its own share until the other has caught up.
    """
    shares = _fair_shares(demands, cpus)
    if any(demand.ready < shares[other] for other, demand in demands.items() if other != job):
        return max(shares[job], demands[job].least)
    return demands[job].most


def _fair_shares(demands: Mapping[str, Demand], cpus: int) -> dict[str, int]:
    """Deal out the CPUs: minimums first, then evenly. Ties go to who has the worker now."""
    shares = {job: min(demand.least, demand.ready) for job, demand in demands.items()}

    def need(job: str) -> tuple[bool, int, int, str]:
        return shares[job] >= demands[job].least, shares[job], -demands[job].ready, job

    for _ in range(cpus - sum(shares.values())):
        if wanting := [job for job in demands if shares[job] < demands[job].most]:
            shares[min(wanting, key=need)] += 1
    return shares
