"""How a job and its search speed up with Ray actors, on simulated briefings. Keys say what is projected."""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from numpy.typing import NDArray

from benchmarks import scaling_plugin
from plansmith import Jobs
from plansmith.cluster.backend import RayBackend
from plansmith.demo.briefings import simulate_rows
from plansmith.fitness.backend import ThreadBackend
from plansmith.planner.tree import Rows
from plansmith.runs import recording
from plansmith.runs.inputs import read_all
from plansmith.runs.layout import HISTORY
from plansmith.runs.run import Run
from plansmith.runs.store import Store
from plansmith.settings import Job, make_job
from plansmith.training.driver import Driver
from plansmith.training.preparation import Prepared, prepare_search
from plansmith.training.progress import Listeners, ignore
from plansmith.training.timing import Stopwatch
from tests.cluster.rigs import Cluster, descendants


class TimedBackend(RayBackend):
    """Notes how long the driver only waits for actors. All the rest of its time is serial."""

    waiting = 0.0

    def run(self, rows: Rows, shards: Sequence[int]) -> NDArray[np.int64]:
        begun, used = time.perf_counter(), time.thread_time()
        sums = super().run(rows, shards)
        self.waiting += (time.perf_counter() - begun) - (time.thread_time() - used)
        return sums


class Timing(NamedTuple):
    """Seconds. The search includes its first population and its checkpoints."""

    starting: float
    searching: float
    serial: float
    realizations: int
    history: bytes


@contextmanager
def briefings(records: int, job: Job) -> Iterator[tuple[Run, Prepared]]:
    with tempfile.TemporaryDirectory() as folder:
        inputs = read_all(simulate_rows(0, records), job)
        run = recording.create(Store(folder), job, inputs)
        yield run, prepare_search(run, job, inputs, ignore)


def measure(run: Run, prepared: Prepared, actors: int | None) -> Timing:
    """One search, on so many actors or else on two threads."""
    problem, begun = prepared.problem, time.perf_counter()
    backend = TimedBackend(problem, "local", actors, actors) if actors else ThreadBackend(problem, 2)
    with closing(backend):
        # Scoring one planner on a few shards lets all actors start, and load their kernels.
        shards, ready = problem.shards_of("training")[: actors or 2], False
        while not ready:
            time.sleep(0.2)
            ready = backend.workers >= (actors or 0)
            backend.run(prepared.start.choices.genomes(prepared.start.plan.row[None]), shards)
        known, waited = len(backend.realizations), getattr(backend, "waiting", 0.0)
        started = time.perf_counter()
        Driver(run, prepared, backend, None, Listeners(), Stopwatch(run.store)).run()
        searching = time.perf_counter() - started
        serial = searching - (getattr(backend, "waiting", 0.0) - waited)
        realizations = len(backend.realizations) - known
    return Timing(started - begun, searching, serial, realizations, run.store.read(HISTORY))


def warm_up() -> None:
    """Compile, or load, the kernels that the driver uses."""
    with briefings(14, make_job(population=16, generations=2)) as search:
        measure(*search, None)


def cpu_bound(records: int, population: int, generations: int) -> dict[str, object]:
    begun = time.perf_counter()
    with briefings(records, make_job(population=population, generations=generations)) as search:
        preparing = time.perf_counter() - begun
        # Threads go last, since they alone leave caches in this process.
        one, two, threads = (measure(*search, actors) for actors in (1, 2, None))
    assert threads.history == one.history == two.history
    share = one.serial / one.searching
    return {
        "seconds_one_actor": round(one.searching, 2),
        "seconds_two_actors": round(two.searching, 2),
        "seconds_two_threads": round(threads.searching, 2),
        "seconds_to_prepare": round(preparing, 2),
        "seconds_to_start_ray": round(two.starting, 2),
        "speedup_two_actors": round(one.searching / two.searching, 2),
        "serial_share": round(share, 4),
        # Amdahl's law. It leaves out the network, and that the driver makes more calls to more actors.
        "projected_speedup": {actors: round(1 / (share + (1 - share) / actors), 1) for actors in (20, 80)},
    }


class JobTiming(NamedTuple):
    """Seconds: from submission to result, and of CPU time."""

    whole: float
    driver: float
    actors: float
    history: bytes


def measure_job(cluster: Cluster, records: int, **settings: Any) -> JobTiming:
    """CPU times are read every second, so each process's last moment is missing."""
    jobs, rows = Jobs(cluster.api, cluster.token), simulate_rows(0, records)
    used: dict[str, dict[int, float]] = {"plansmith.jobs.driver": {}, "ray::PlansmithWorker": {}}
    with tempfile.TemporaryDirectory() as scratch:
        begun = time.perf_counter()
        job = jobs.submit(rows, Path(scratch, "run"), shared=True, **settings)
        while (status := jobs.status(job)).active:
            for title, seconds in used.items():
                for process in descendants(cluster.nodes[0], title):
                    with suppress(psutil.Error):
                        seconds[process.pid] = sum(process.cpu_times()[:2])
            time.sleep(1)
        whole = time.perf_counter() - begun
        assert status.state == "succeeded", "\n".join(jobs.logs(job))
        driver, actors = (sum(seconds.values()) for seconds in used.values())
        return JobTiming(whole, driver, actors, Path(scratch, "run", HISTORY).read_bytes())


def whole_job(records: int, population: int, generations: int) -> dict[str, object]:
    """Through the Jobs API of a head with two CPUs. All of the driver's CPU time counts as serial."""
    with closing(Cluster(cpus=2)) as cluster:
        measure_job(cluster, 14, population=16, generations=1)
        one, two = (
            measure_job(cluster, records, population=population, generations=generations, workers=actors)
            for actors in (1, 2)
        )
    assert one.history == two.history
    return {
        "seconds_one_actor": round(one.whole, 1),
        "seconds_two_actors": round(two.whole, 1),
        "cpu_minutes": round((one.driver + one.actors) / 60, 2),
        "cpu_seconds_of_driver": round(two.driver, 1),
        "cpu_seconds_of_two_actors": round(two.actors, 1),
        "speedup_two_actors": round(one.whole / two.whole, 2),
        "serial_share": round(two.driver / (two.driver + two.actors), 4),
    }


def waiting_plugin(actors: int, population: int, generations: int, wait: float) -> dict[str, object]:
    """The paper's 23 briefings. One actor would need at least the sum of the waits, each group once."""
    os.environ[scaling_plugin.WAIT_VARIABLE] = str(wait)
    job = make_job(population=population, generations=generations, plugin=f"{scaling_plugin.__file__}:say")
    with briefings(23, job) as search:
        timing = measure(*search, actors)
    return {
        "actors": actors,
        "seconds_a_group": wait,
        "realizations": timing.realizations,
        "seconds_of_waiting": round(timing.realizations * wait, 1),
        "seconds": round(timing.searching, 2),
        "seconds_to_start_ray": round(timing.starting, 2),
        "efficiency": round(timing.realizations * wait / actors / timing.searching, 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["cpu", "plugin", "job"])
    parser.add_argument("--records", type=int, default=1000, help="briefings in the CPU-bound job")
    parser.add_argument("--population", type=int, default=300)
    parser.add_argument("--generations", type=int, default=12)
    parser.add_argument("--actors", type=int, default=20, help="for the plug-in that waits")
    parser.add_argument("--wait", type=float, default=0.2, help="its seconds for each group")
    sizes = "RECORDS", "POPULATION", "GENERATIONS"
    parser.add_argument(
        "--job", type=int, nargs=3, default=(1000, 2000, 60), metavar=sizes, help="the whole job"
    )
    options = parser.parse_args()
    warm_up()
    results = {}
    if options.only in (None, "cpu"):
        results["cpu_bound"] = cpu_bound(options.records, options.population, options.generations)
    if options.only in (None, "plugin"):
        search = options.actors, options.population, options.generations
        results["waiting_plugin"] = waiting_plugin(*search, options.wait)
    if options.only in (None, "job"):
        results["whole_job"] = whole_job(*options.job)
    print(json.dumps(results))


if __name__ == "__main__":
    main()
