"""Times each command as a whole process, and one call of the Python API.

python -m benchmarks.commands [PART...] [--keep FOLDER] [--other PYTHON]
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import cycle, islice, product
from pathlib import Path
from random import Random
from typing import Any

import plansmith
from benchmarks import public
from plansmith.corpus.readers.reading import to_row
from plansmith.demo.briefings import simulate_rows
from tests.cluster.rigs import Cluster

Figures = dict[str, Any]

# A child's peak memory counts the process that it was forked from, so a small one in between starts it.
_STOPWATCH = """
import resource, subprocess, sys, time
begun = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - begun, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def timed(*arguments: object, repeats: int = 1, **environment: str) -> Figures:
    """The median seconds of a command, and the peak memory of its largest process."""
    command = [sys.executable, "-c", _STOPWATCH, sys.executable, "-m", "plansmith", *map(str, arguments)]
    samples = []
    for _ in range(repeats):
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
        if done.returncode:
            sys.exit(done.stderr)
        samples.append([float(figure) for figure in done.stdout.split()])
    seconds, memory = map(statistics.median, zip(*samples, strict=True))
    return {"s": round(seconds, 2), "mb": round(memory / 2 ** (20 if sys.platform == "darwin" else 10))}


def until_first_population(python: str, corpus: Path, workers: int) -> float:
    """The seconds from the start of `learn` until it reports generation 0."""
    with tempfile.TemporaryDirectory() as scratch:
        flags = "--out", "run", "--generations", "0", "--workers", str(workers)
        command = [python, "-m", "plansmith", "learn", str(corpus.absolute()), *flags]
        begun, lines = time.perf_counter(), []
        with subprocess.Popen(
            command, cwd=scratch, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as learning:
            for line in learning.stderr or ():
                lines.append(line)
                if line.startswith("Generation 0"):
                    learning.kill()
                    return time.perf_counter() - begun
    sys.exit("".join(lines))


def write_rows(file: Path, rows: Iterable[Mapping[str, Any]]) -> Path:
    with file.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return file


def webnlg_like(count: int, all_new: bool = True) -> Iterator[dict[str, Any]]:
    """The triples of the dev and training records over and over, each time about other entities.

    Without `all_new`, what is only an object keeps its name, as a country or a language would.
    """
    records = public.webnlg("dev") + public.webnlg("train")
    Random(0).shuffle(records)
    for number, record in enumerate(islice(cycle(records), count)):
        ends = [(m.slots[0][1], m.type, m.slots[1][1]) for m in record.messages]
        subjects = {subject for subject, _, _ in ends}
        triples = [
            [
                _renamed(subject, number),
                kind,
                _renamed(value, number) if all_new or value in subjects else value,
            ]
            for subject, kind, value in ends
        ]
        yield {"id": number, "triples": triples}


def _renamed(value: object, number: int) -> str:
    name = str(value)
    return f"{number + 1}{name}" if name[0].isdigit() else f"{name}_{number}"


def synthetic(records: int, types: int, facts: int) -> Iterator[dict[str, Any]]:
    """Simulated records of `facts` fields out of `types`, said in order, two to a sentence."""
    random = Random(0)
    syllables = [consonant + vowel for consonant in "bdgkmpt" for vowel in "aiou"]
    names = random.sample(["".join(word) for word in product(syllables, repeat=3)], types)
    for number in range(records):
        data = {names[at]: random.randrange(100, 10**6) for at in sorted(random.sample(range(types), facts))}
        clauses = [f"its {name} {random.choice(('is', 'was'))} {value}" for name, value in data.items()]
        sentences = [" and ".join(clauses[at : at + 2]).capitalize() + "." for at in range(0, facts, 2)]
        yield {"id": number, "data": data, "texts": [" ".join(sentences)]}


class Bench:
    """The parts of the benchmark. They share one folder of corpora and runs, made when first needed."""

    def __init__(self, folder: Path, other: str | None = None) -> None:
        self.folder, self._other = folder, other
        self._learned: dict[str, Figures] = {}

    def corpus(self, name: str, split: str) -> Path:
        file = self.folder / f"{name}-{split}.jsonl"
        if file.exists():
            return file
        if name in ("weather", "basketball", "shirts"):
            return public.data_folder() / name / f"{split}.jsonl"
        if name == "long-briefings":
            return write_rows(file, simulate_rows(0, 3000))
        if name == "long-figures":
            return write_rows(file, synthetic(3000, 120, 40))
        if name == "briefings":
            return write_rows(file, simulate_rows(seed=int(split == "dev")))
        return write_rows(file, map(to_row, getattr(public, name)(split)))

    def run(self, name: str) -> Path:
        run = self.folder / name
        if not run.exists():
            self._learned[name] = timed("learn", self.corpus(name, "train"), "--out", run)
        return run

    def learn(self) -> Figures:
        """With default settings. A run that `--keep` has already is not timed again."""
        for name in ("weather", "basketball", "shirts", "webnlg", "e2e"):
            self.run(name)
        return self._learned

    def prepare(self) -> Figures:
        """Up to the first population, on 3,000 forecasts and on 3,000 simulated long texts of two kinds."""
        ways = {"one_core": (sys.executable, 1), "two_cores": (sys.executable, 2)}
        ways |= {"other_two_cores": (self._other, 2)} if self._other else {}
        few, figures = write_rows(self.folder / "few.jsonl", simulate_rows(0, 100)), {}
        for python in {python for python, _ in ways.values()}:
            until_first_population(python, few, 2)  # So that neither pays for compilation.
        for name in ("weather", "long-figures", "long-briefings"):
            corpus = self.corpus(name, "train")
            seconds = {way: until_first_population(python, corpus, n) for way, (python, n) in ways.items()}
            figures[name] = {f"s_{way}": round(s, 2) for way, s in seconds.items()} | {
                f"speedup_over_{way}": round(s / seconds["two_cores"], 2)
                for way, s in seconds.items()
                if way != "two_cores"
            }
        return figures

    def memory(self) -> Figures:
        """Learning from 100,000 simulated records of six numbers that seldom repeat, for one generation."""
        with tempfile.TemporaryDirectory() as scratch:
            corpus = write_rows(Path(scratch, "corpus.jsonl"), synthetic(100_000, 60, 6))
            return timed("learn", corpus, "--out", Path(scratch, "run"), "--generations", 1)

    def startup(self) -> Figures:
        rows = list(webnlg_like(2001))
        one = write_rows(self.folder / "one.jsonl", rows[:1])
        model = plansmith.load(self.run("webnlg"))
        model.generate(rows.pop())
        calls = []
        for row in rows:
            begun = time.perf_counter()
            model.generate(row)
            calls.append(1000 * (time.perf_counter() - begun))
        percentiles = statistics.quantiles(calls, n=100)
        return {
            "help": timed("--help", repeats=5),
            "generate_one": timed("generate", self.run("webnlg"), one, repeats=5),
            "api_call_ms": {"median": round(percentiles[49], 3), "p99": round(percentiles[98], 3)},
        }

    def generate(self) -> Figures:
        """Twice the records show whether memory stays flat."""
        figures = {}
        for count in (100_000, 200_000):
            file = self.folder / f"like-{count}.jsonl"
            if not file.exists():
                write_rows(file, webnlg_like(count))
            measured = timed("generate", self.run("webnlg"), file, "--json")
            figures[str(count)] = measured | {"per_s": round(count / measured["s"])}
        return figures

    def others(self) -> Figures:
        """On the 23 simulated briefings and on all of WebNLG. `resume` adds one generation."""
        figures = {}
        for name in ("briefings", "webnlg"):
            run = self.run(name)
            with tempfile.TemporaryDirectory() as scratch:
                copy = shutil.copytree(run, Path(scratch, "run"))
                generations = len(plansmith.load(run).run.history())
                figures[name] = {
                    "inspect": timed("inspect", self.corpus(name, "train")),
                    "evaluate": timed("evaluate", run, self.corpus(name, "dev")),
                    "report": timed("report", copy),
                    "show": timed("show", run),
                    "resume": timed("resume", copy, "--generations", generations),
                }
        return figures

    def submit(self) -> Figures:
        """Until `job submit` returns, on a private head that has no CPU to search with."""
        figures = {}
        with tempfile.TemporaryDirectory() as scratch, closing(Cluster()) as cluster:
            for name in ("briefings", "webnlg"):
                options = "--out", Path(scratch, name), "--shared", "--address", cluster.api
                figures[name] = timed(
                    "job", "submit", self.corpus(name, "train"), *options, RAY_AUTH_TOKEN=cluster.token
                )
        return figures

    def demo(self) -> Figures:
        """The first demo compiles every kernel, as after installing."""
        with tempfile.TemporaryDirectory() as scratch:
            cache = str(Path(scratch, "kernels"))
            return {
                name: timed("demo", "--out", Path(scratch, name), NUMBA_CACHE_DIR=cache)
                for name in ("first", "second")
            }

    def growth(self) -> Figures:
        """Five generations on simulated records. Ten times the text is a hundred times the alignment."""
        sizes = {
            "base": (400, 60, 6),
            "records": (4000, 60, 6),
            "types": (400, 600, 6),
            "length": (400, 60, 60),
        }
        figures = {}
        with tempfile.TemporaryDirectory() as scratch:
            for name, size in sizes.items():
                corpus = write_rows(Path(scratch, f"{name}.jsonl"), synthetic(*size))
                figures[name] = timed("learn", corpus, "--out", Path(scratch, name), "--generations", 5)
        return figures


PARTS = ("learn", "prepare", "startup", "generate", "others", "submit", "demo", "growth", "memory")


def main() -> None:
    parser = argparse.ArgumentParser(description="Times each command as a whole process.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep and reuse corpora and runs")
    parser.add_argument(
        "--other", metavar="PYTHON", help="of another installation, for `prepare` to time too"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts).difference(PARTS):
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.keep or Path(scratch), arguments.other)
        bench.folder.mkdir(parents=True, exist_ok=True)
        timed("demo", "--out", Path(scratch, "warm"))  # So that no part pays for compilation.
        for part in arguments.parts or PARTS:
            figures[part] = getattr(bench, part)()
            print(f"{part}: {json.dumps(figures[part])}", file=sys.stderr, flush=True)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
