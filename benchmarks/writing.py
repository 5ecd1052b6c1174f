"""Times writing through each interface, beside another installation, a Jinja2 template and pyrealb.

python -m benchmarks.writing [--keep FOLDER] [--other PYTHON WEBNLG_RUN E2E_RUN] [--records N] [--reports]
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

import plansmith
from benchmarks import public, writing_peers
from benchmarks.commands import Bench, Figures, webnlg_like, write_rows
from plansmith.corpus.readers.reading import to_row

_REPORTS = {"weather": 12_000, "basketball": 300}
"""How many records of each are written."""
_API_RECORDS = 24_000

# It runs in either installation. The first third of the records meets most of the shapes.
_API = """
import itertools, json, plansmith, sys, time
model = plansmith.load(sys.argv[1])
rows = [json.loads(line) for line in itertools.islice(open(sys.argv[2], encoding="utf-8"), int(sys.argv[3]))]
model.generate(rows.pop())
third = len(rows) // 3
ways = {
    "first_us": lambda rows: map(model.generate, rows),
    "generate_us": lambda rows: map(model.generate, rows),
    "generate_all_us": model.generate_all,
}
figures = {}
for at, (name, way) in enumerate(ways.items()):
    begun = time.process_time()
    for text in way(rows[at * third : (at + 1) * third]):
        text.text
    figures[name] = round((time.process_time() - begun) / third * 1e6, 1)
print(json.dumps(figures))
"""


def e2e_like(count: int) -> Iterator[dict[str, Any]]:
    """The dev and training records over and over, each time with another name."""
    records = [to_row(record)["data"] for record in public.e2e("dev") + public.e2e("train")]
    Random(0).shuffle(records)
    for number, data in enumerate(islice(cycle(records), count)):
        yield {"id": number, "data": data | {"name": f"{data['name']} {number}"}}


def reports_like(corpus: Path, count: int) -> Iterator[dict[str, Any]]:
    """A corpus's records over and over, each time with every whole number moved a little."""
    random = Random(0)

    def moved(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: moved(member) for name, member in value.items()}
        if isinstance(value, list):
            return list(map(moved, value))
        return value + random.randrange(3) if type(value) is int else value

    records = [json.loads(line)["data"] for line in corpus.read_text(encoding="utf-8").splitlines()]
    for number, data in enumerate(islice(cycle(records), count)):
        yield {"id": number, "data": moved(data)}


def command(python: str, run: Path, *arguments: object, repeats: int = 1) -> Figures:
    """The median seconds of `generate`, by the clock and on the CPU with all its workers."""
    samples = []
    for _ in range(repeats):
        used, begun = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        line = [python, "-m", "plansmith", "generate", run, *map(str, arguments)]
        subprocess.run(line, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        samples.append(
            (time.perf_counter() - begun, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used)
        )
    seconds, cpu = map(statistics.median, zip(*samples, strict=True))
    return {"s": round(seconds, 2), "cpu_s": round(cpu, 2)}


def api(python: str, run: Path, file: Path) -> Figures:
    """Microseconds of CPU time for each record's text."""
    line = [python, "-c", _API, str(run), str(file), str(_API_RECORDS)]
    return dict(json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout))


def interfaces(python: str, run: Path, one: Path, dev: Path, many: Path) -> Figures:
    command(python, run, one)  # So that nothing timed pays for compilation.
    return {
        "one_record": command(python, run, one, repeats=3),
        "dev_json": command(python, run, dev, "--json"),
        "many_text": command(python, run, many),
        "many_json": command(python, run, many, "--json"),
        "api": api(python, run, many),
    }


def peers(run: Path, folder: Path) -> Figures:
    """Microseconds of CPU time for one text by hand, and the share of records on which all three agree."""
    (plan := folder / "by-hand.yaml").write_text(writing_peers.PLAN, encoding="utf-8")
    generate = plansmith.load(run, plan).generate
    writers: dict[str, writing_peers.Writer] = {
        "plansmith": lambda data: generate(data).text,
        "jinja2": writing_peers.with_jinja2(),
        "pyrealb": writing_peers.with_pyrealb(),
    }
    rows = [row["data"] | {"name": f"Venue {row['id']}"} for row in e2e_like(9000)]
    for data in rows[:6000]:
        generate(data)
    times: dict[str, list[float]] = {name: [] for name in writers}
    alike: list[bool] = []
    for start in range(6000, len(rows), 500):
        texts = []
        for name, write in writers.items():
            begun = time.process_time()
            texts.append(list(map(write, rows[start : start + 500])))
            times[name].append((time.process_time() - begun) / 500 * 1e6)
        alike += [len(set(own)) == 1 for own in zip(*texts, strict=True)]
    figures = {f"{name}_us": round(statistics.median(own), 1) for name, own in times.items()}
    return figures | {"alike": sum(alike) / len(alike)}


def measure(
    bench: Bench, other: list[str] | None, count: int, reports: bool
) -> Iterator[tuple[str, Figures]]:
    folder = bench.folder
    for at, (name, like) in enumerate({"webnlg": webnlg_like, "e2e": e2e_like}.items()):
        one = write_rows(folder / f"{name}-one.jsonl", like(1))
        files = one, bench.corpus(name, "dev"), write_rows(folder / f"{name}-many.jsonl", like(count))
        yield name, interfaces(sys.executable, bench.run(name), *files)
        if other:
            yield f"{name}_other", interfaces(other[0], Path(other[1 + at]), *files)
    subjects = write_rows(folder / "webnlg-subjects.jsonl", webnlg_like(_API_RECORDS, all_new=False))
    yield "webnlg_new_subjects", {"api": api(sys.executable, bench.run("webnlg"), subjects)}
    if other:
        yield "webnlg_new_subjects_other", {"api": api(other[0], Path(other[1]), subjects)}
    yield "same_text", peers(bench.run("e2e"), folder)
    for name, size in _REPORTS.items() if reports else ():
        corpus = public.data_folder() / name / "train.jsonl"
        if not (folder / name).exists():
            plansmith.learn(corpus, folder / name)
        many = write_rows(folder / f"{name}-many.jsonl", reports_like(corpus, size))
        yield name, {"api": api(sys.executable, folder / name, many)}


def main() -> None:
    parser = argparse.ArgumentParser(description="Times writing through each interface, beside its peers.")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep and reuse corpora and runs")
    parser.add_argument(
        "--other",
        nargs=3,
        metavar=("PYTHON", "WEBNLG_RUN", "E2E_RUN"),
        help="another installation, and its runs",
    )
    parser.add_argument("--records", type=int, default=100_000, help="how many the command line gets")
    parser.add_argument("--reports", action="store_true", help="also time the API on weather and basketball")
    arguments = parser.parse_args()
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        # Installed packages have bytecode; an editable one may be compiled anew at each start.
        os.environ.update(PYTHONPYCACHEPREFIX=f"{scratch}/bytecode", PYTHONDONTWRITEBYTECODE="")
        bench = Bench(arguments.keep or Path(scratch))
        bench.folder.mkdir(parents=True, exist_ok=True)
        for name, found in measure(bench, arguments.other, arguments.records, arguments.reports):
            figures[name] = found
            print(f"{name}: {json.dumps(found)}", file=sys.stderr, flush=True)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
