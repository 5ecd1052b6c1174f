"""`generate` for an input of any size: in input order, in flat memory and on every core."""

import os
import select
import stat
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from typing import IO, Any, NamedTuple

from plansmith.cli.unseen_types import Unseen
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.readers.rows import RecordParser, Row
from plansmith.corpus.readers.sources import parts
from plansmith.corpus.readers.typed.fitting import Doubt
from plansmith.model import Model
from plansmith.views.output_formats import Format, encoder, json_line, lines_writer

# Enough records to pay for sending them to other processes, and few enough to stay small when they are wide.
BATCH = 1000
_BATCHES_AHEAD = 4
_FEW = 10
_WORTH_FORKING = 0.5
"""The seconds of work in a short input that pay for other processes. The first records are the slowest."""
# One process reads the input, and cannot feed more.
_MOST_WORKERS = 12

_Batch = list[tuple[int, Row]]
"""Rows, each with its number in the whole input."""
_Remark = tuple[bytes | PlansmithError, str, list[tuple[str, bool]], list[Doubt]]
"""A row's line or what is wrong with it; its place; its unseen types; its values unlike those of training."""
_Result = bytes | _Remark
"""Only the line, for a row of which there is nothing more to tell."""
_Written = list[_Result]


class Output(NamedTuple):
    """Where texts go, and who hears of each bad record and of each unseen type."""

    stream: IO[bytes]
    format: Format
    complain: Callable[[PlansmithError], None]
    notify: Callable[[str], None]


def write_all(
    model: Model,
    source: str,
    options: ReadOptions,
    output: Output,
    max_messages: int | None = None,
    workers: int | None = None,
    everything: bool = False,
    vary: bool = False,
    strict: bool = False,
) -> int:
    """Write a text for each record of a file, a folder or "-". Returns the number of bad records."""
    parser = RecordParser(model.run.schema, options)
    unseen = Unseen(model, everything)
    encode = encoder(output.format, output.stream.isatty())

    def task(batch: _Batch) -> _Written:
        written: _Written = []
        for number, (place, row) in batch:
            doubts: list[Doubt] = []
            try:
                record = parser.record(row, place, number, doubts=doubts)
                line = encode(model.write(record, max_messages, None, everything, vary=vary, strict=strict))
            except PlansmithError as error:
                written.append((error, place, [], []))
            else:
                new = unseen.find(record)
                written.append((line, place, new, doubts) if new or doubts else line)
        return written

    rows = (row for _, found in parts(source, options) for row in found)
    write = lines_writer(output.stream, output.format)
    # Forked workers inherit the loaded model and its compiled kernels. Only Linux forks safely.
    workers = workers or min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if sys.platform == "linux" else 1
    # A program that has sent a record waits for a line.
    answering = source == "-" and output.format == "json"
    failures = count = 0
    with closing(_in_order(task, _batches(rows, _waits(source)), workers)) as results:
        for written in results:
            count += len(written)
            lines = []
            for result in written:
                if isinstance(result, bytes):
                    lines.append(result)
                    continue
                line, place, new, doubts = result
                for note in unseen.notes(place, new, doubts):
                    output.notify(note)
                if isinstance(line, bytes):
                    lines.append(line)
                else:
                    output.complain(line)
                    failures += 1
                    lines += [json_line(line)] * answering
            write(lines)
            output.stream.flush()
    if not count:
        output.notify(f"note: {'standard input' if source == '-' else source}: there are no records")
    return failures


def _waits(source: str) -> Callable[[float], bool]:
    """A test of whether nothing comes for some seconds: the sender may be waiting for its text."""
    if source != "-" or stat.S_ISREG(os.fstat(0).st_mode):
        return lambda _: False
    return lambda seconds: os.name == "nt" or not select.select([0], [], [], seconds)[0]


def _batches(rows: Iterable[Row], waits: Callable[[float], bool]) -> Iterator[_Batch]:
    """A batch that is not full, even an empty one, means that all before it must be written now."""
    batch: _Batch = []
    unbroken = 0
    try:
        for row in enumerate(rows, 1):
            batch.append(row)
            if len(batch) == BATCH:
                yield batch
                batch = []
            unbroken += 1
            # A program that sends rows in bulk gets a moment to catch up; one that converses gets none.
            if waits(0.05 if unbroken > 20 else 0):
                yield batch
                batch, unbroken = [], 0
    except PlansmithError:
        yield batch
        raise
    yield batch


def _in_order(
    task: Callable[[_Batch], _Written], batches: Iterable[_Batch], workers: int
) -> Generator[_Written, None, None]:
    pending: deque[Iterator[_Result]] = deque()
    forks = None
    with ExitStack() as stack:
        for batch in batches:
            full = len(batch) == BATCH
            if forks is None and workers > 1 and len(batch) > 3 * _FEW:
                # The first few load the kernels for the workers; the next show what the rest will cost.
                yield task(batch[:_FEW])
                begun, written = time.perf_counter(), task(batch[_FEW : 2 * _FEW])
                seconds, batch = (time.perf_counter() - begun) * len(batch) / _FEW, batch[2 * _FEW :]
                yield written
                if full or seconds > _WORTH_FORKING:
                    from plansmith.cli.forks import Forks

                    forks = stack.enter_context(closing(Forks(task, workers)))
            if forks and len(batch) > _FEW:
                shares, owners = _divide(batch, workers)
                pending.append(_merged([forks.submit(*share).result for share in enumerate(shares)], owners))
                batch = []
            while len(pending) > _BATCHES_AHEAD * full:
                yield list(pending.popleft())
            if batch:
                yield task(batch)


def _divide(batch: _Batch, workers: int) -> tuple[list[_Batch], list[int]]:
    """Each worker's rows, and each row's worker.

    A new shape of record costs many times what a known one does, so rows with the same types go to the
    same worker, as long as it does not get much more than its share.
    """
    shares: list[_Batch] = [[] for _ in range(workers)]
    owners = []
    most = len(batch) * 1.1 / workers
    for item in batch:
        worker = _types_hash(item[1][1]) % workers
        while len(shares[worker]) > most:
            worker = (worker + 1) % workers
        shares[worker].append(item)
        owners.append(worker)
    return shares, owners


def _types_hash(row: Any) -> int:
    """A hash of the types of a row that has not been checked yet."""
    try:
        if "triples" in row:
            return hash(tuple([triple[1] for triple in row["triples"]]))
        return hash(tuple(row.get("data") or row))
    except (TypeError, LookupError, AttributeError):
        return 0


def _merged(results: list[Callable[[], _Written]], owners: list[int]) -> Iterator[_Result]:
    shares = [iter(result()) for result in results]
    yield from [next(shares[worker]) for worker in owners]
