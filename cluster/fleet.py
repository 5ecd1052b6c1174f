"""The dispatcher's workers as Ray actors, one CPU each."""

import json
import pickle
import time
import uuid
from collections import Counter
from collections.abc import Callable
from typing import Any

import ray
from ray.experimental import internal_kv

from plansmith.cluster import arrival
from plansmith.cluster.dispatcher import Event
from plansmith.cluster.sharing import Demand, allowance
from plansmith.cluster.shipping import plansmith_archive
from plansmith.corpus.errors import PlansmithError

_DEMANDS = b"plansmith-demands"
_LOOK_EVERY = 1.0
# A job that has not stated its demand for this many seconds is taken to be gone.
_DEMAND_LASTS = 20.0


class RayFleet:
    """Actors that wait for a CPU are the autoscaler's demand. They end with the driver, and so does it."""

    def __init__(self, make: Callable[[], object], least: int, most: int | None, home: str | None) -> None:
        """`make` makes the worker in each actor. Without `most`, ask for every CPU there is."""
        ray.cloudpickle.register_pickle_by_value(arrival)  # type: ignore[no-untyped-call]
        self._class: Any = ray.remote(num_cpus=1)(arrival.PlansmithWorker)
        # What is put travels once to each node. Pickled by Ray, `make` would be opened before its
        # code has arrived, and its arrays made read-only, for which every kernel would be compiled again.
        self._start_arguments = (ray.put(plansmith_archive()), ray.put(pickle.dumps(make)), home)
        self._least, self._most = least, most
        self._name = uuid.uuid4().hex
        self._actors: dict[int, Any] = {}
        self._awaited: dict[Any, int] = {}
        # How many of its calls each actor has answered: the first two are those that start it.
        self._answered: Counter[int] = Counter()
        self._wanted, self._cpus, self._looked = least, 0, float("-inf")

    @property
    def capacity(self) -> int:
        """How many workers the job can have on the nodes that there are."""
        return max(1, min(self._wanted, self._cpus))

    def share(self, value: object) -> object:
        """A stand-in for an argument of many calls, which then travels once to each node."""
        return ray.put(value)

    def start(self, worker: int) -> None:
        actor = self._actors[worker] = self._class.remote()
        self._awaited[actor.greet.remote()] = worker

    def stop(self, worker: int) -> None:
        ray.kill(self._actors.pop(worker))
        del self._answered[worker]
        self._awaited = {answer: other for answer, other in self._awaited.items() if other != worker}

    def send(self, worker: int, request: tuple[Any, ...]) -> None:
        self._awaited[self._actors[worker].call.remote(*request)] = worker

    def events(self, timeout: float) -> list[Event]:
        answers = list(self._awaited)
        if not answers:
            time.sleep(timeout)
            return []
        come, rest = ray.wait(answers, timeout=timeout)
        if come and rest:
            come += ray.wait(rest, num_returns=len(rest), timeout=0)[0]
        return [self._event(self._awaited.pop(answer), answer) for answer in come]

    def wanted(self, ready: int) -> int:
        if time.monotonic() - self._looked > _LOOK_EVERY:
            self._looked = time.monotonic()
            self._cpus = int(ray.cluster_resources().get("CPU", 0))
            demand = Demand(self._least, self._most or max(self._least, self._cpus), ready)
            self._wanted = allowance(self._name, self._exchange(demand), self._cpus)
        return self._wanted

    def shortage(self) -> str:
        asked = f"{self._wanted} asked for, each needing 1 CPU"
        if not self._cpus:
            return f"{asked}, and no node has a CPU. Add a node, or wait for the autoscaler to."
        return f"{asked}; the cluster's {self._cpus} CPUs are in use, or workers are still starting on them."

    def close(self) -> None:
        for worker in list(self._actors):
            self.stop(worker)
        internal_kv._internal_kv_del(self._name, namespace=_DEMANDS)

    def _exchange(self, demand: Demand) -> dict[str, Demand]:
        """State this job's demand in the head's key-value store, and read every job's."""
        internal_kv._internal_kv_put(self._name, json.dumps([time.time(), *demand]), namespace=_DEMANDS)
        demands = {self._name: demand}
        for key in internal_kv._internal_kv_list("", namespace=_DEMANDS):
            if key.decode() != self._name and (
                entry := internal_kv._internal_kv_get(key, namespace=_DEMANDS)
            ):
                stated, *numbers = json.loads(entry)
                if time.time() - stated < _DEMAND_LASTS:
                    demands[key.decode()] = Demand(*numbers)
                else:
                    internal_kv._internal_kv_del(key, namespace=_DEMANDS)
        return demands

    def _event(self, worker: int, answer: Any) -> Event:
        try:
            value = ray.get(answer)
        except ray.exceptions.RayTaskError as error:
            cause = error.cause
            words = str(cause) if isinstance(cause, PlansmithError) else f"{type(cause).__name__}: {cause}"
            return Event(worker, "raised", words)
        except ray.exceptions.RayError as error:
            return Event(worker, "preempted" if getattr(error, "preempted", False) else "died", _death(error))
        self._answered[worker] += 1
        if self._answered[worker] == 1:
            self._awaited[self._actors[worker].start.remote(*self._start_arguments)] = worker
            return Event(worker, "placed")
        return Event(worker, "ready") if self._answered[worker] == 2 else Event(worker, "done", value)


def _death(error: Exception) -> str:
    """The line of Ray's long report that has the cause."""
    if isinstance(error, ray.exceptions.ActorUnavailableError):
        return "its process crashed, was killed or can no longer be reached"
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    line = next((line for line in reversed(lines) if "because" in line or "due to" in line), lines[-1])
    if "connection error" in line:
        return "its process crashed, was killed or ran out of memory"
    return line[:300]
