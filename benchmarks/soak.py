"""Kills a driver again and again, and has Ray's autoscaler grow a cluster from nothing and shrink it back."""

import argparse
import json
import random
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from plansmith import Jobs
from plansmith.runs import checkpoints
from plansmith.runs.layout import MARKER, REALIZER
from plansmith.runs.store import Store
from plansmith.training.driver import note
from tests.cluster.rigs import Cluster, descendants, plain_environment, wait_for
from tests.cluster.searches import PLANSMITH, POPULATION, outcome, unbroken, write_corpus


def reached(run: Path) -> int:
    """The generation that a resume would go on from. A damaged checkpoint is an error here."""
    damage: list[str] = []
    state = checkpoints.load(Store(run), damage.append)
    assert not damage, damage
    return int(note(state, "generation")) if state else -1


def phase(run: Path, begun: float) -> str:
    """What the driver that began then was doing when it was killed."""
    written = [path for path in run.rglob("*") if path.is_file() and path.stat().st_mtime >= begun]
    if any(path.suffix == ".part" for path in written):
        return "writing a file"
    if not (run / MARKER).exists() or not written:
        return "starting"
    return "searching" if (run / REALIZER).exists() else "learning the realizer"


def kill_drivers(folder: Path, at_random: int, in_writes: int, generations: int) -> dict[str, object]:
    """Each run is killed until it has finished, and then compared with one that never was."""
    corpus = write_corpus(folder / "corpus.jsonl")
    expected = unbroken(corpus, folder / "unbroken", generations)
    flags = ["--resume", f"--generations={generations}", f"--population={POPULATION}"]

    def start(run: Path) -> subprocess.Popen[bytes]:
        command = [*PLANSMITH, "learn", str(corpus), "--out", str(run), *flags]
        quiet = subprocess.DEVNULL
        return subprocess.Popen(command, env=plain_environment(), stdout=quiet, stderr=quiet)

    begun = time.time()
    assert start(folder / "timed").wait() == 0
    lifetime = time.time() - begun

    chance = random.Random(0)
    aims = chance.sample([False] * at_random + [True] * in_writes, at_random + in_writes)
    phases: Counter[str] = Counter()
    runs = changed = lost = 0
    while aims:
        runs += 1
        run, generation = folder / f"run{runs}", -1
        while True:
            begun, driver = time.time(), start(run)
            if aims:
                time.sleep(chance.uniform(0, 0.7 * lifetime))
                while aims[-1] and driver.poll() is None and not is_writing(run, begun):
                    pass
                driver.kill()
            if driver.wait() >= 0:
                break
            aims.pop()
            phases[phase(run, begun)] += 1
            before, generation = generation, reached(run)
            lost += generation < before
        lost += driver.returncode != 0
        changed += driver.returncode == 0 and outcome(run) != expected
    return {"kills": phases.total(), "while": dict(phases), "runs": runs, "lost": lost, "changed": changed}


def is_writing(run: Path, begun: float) -> bool:
    try:
        return any(path.stat().st_mtime >= begun for path in run.rglob(".*.part"))
    except FileNotFoundError:
        return False


def autoscale(folder: Path, nodes: int) -> dict[str, object]:
    """The provider is Ray's fake one: its nodes are processes on this machine."""
    corpus = write_corpus(folder / "corpus.jsonl")
    unbroken(corpus, folder / "compiled", 1)
    with closing(Cluster(cpus=0, autoscale=nodes)) as cluster:
        jobs, run, counts = Jobs(cluster.api, cluster.token), folder / "scaled", [0]

        def count_nodes() -> int:
            count = len(descendants(cluster.nodes[0], "--raylet_socket_name")) - 1
            counts.extend([count] * (count != counts[-1]))
            return count

        def all_at_work() -> bool:
            status = jobs.status(job)
            assert status.active, status.message
            return count_nodes() == nodes and status.progress is not None and status.progress.workers == nodes

        assert count_nodes() == 0
        begun = time.monotonic()
        job = jobs.submit(corpus, run, shared=True, generations=10**6, population=POPULATION, workers=nodes)
        wait_for(all_at_work, "the autoscaler to add nodes")
        grown = time.monotonic()
        jobs.stop(job)
        wait_for(lambda: count_nodes() == 0, "the autoscaler to remove the nodes")
        shrunk = time.monotonic()
    return {
        "nodes": counts,
        "seconds_up": round(grown - begun, 1),
        "seconds_down": round(shrunk - grown, 1),
        "changed": int(outcome(run) != unbroken(corpus, folder / "unscaled", reached(run))),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="SIGKILLs at random moments")
    parser.add_argument("--write-kills", type=int, default=20, help="further ones, aimed at a file's write")
    parser.add_argument("--generations", type=int, default=150, help="the length of each run")
    parser.add_argument("--nodes", type=int, default=3, help="the most nodes; 0 leaves out the autoscaler")
    options = parser.parse_args()
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        if options.kills + options.write_kills:
            sizes = options.kills, options.write_kills, options.generations
            results["driver"] = kill_drivers(Path(folder), *sizes)
        if options.nodes:
            results["autoscaler"] = autoscale(Path(folder), options.nodes)
    print(json.dumps(results))
    if any(result["changed"] or result.get("lost") for result in results.values()):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
