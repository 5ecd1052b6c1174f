"""`generate` for an input of any size: in input order, in flat memory and on every core."""

import io
import os
import select
import signal
import stat
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from typing import IO, TYPE_CHECKING, NamedTuple

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.options import ReadOptions
from plansmith.corpus.rows import RecordParser, Row
from plansmith.corpus.sources import parts
from plansmith.model import Model
from plansmith.realizer.text import Text
from plansmith.writing import Format, text_writer

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

# Enough records to pay for sending them to another process, and few enough to stay small when they are wide.
BATCH = 500
# One process reads the input, and cannot feed more.
_MOST_WORKERS = 12


class Output(NamedTuple):
    """Where texts go, and who hears of each bad record."""

    stream: IO[bytes]
    format: Format
    complain: Callable[[PlansmithError], None]


class _Batch(NamedTuple):
    first: int
    """The number of its first row in the whole input."""
    rows: list[Row]


class _Written(NamedTuple):
    lines: bytes
    """The texts as JSON Lines, which the process that wrote them encodes too."""
    texts: list[Text]
    """For the other formats."""
    errors: list[PlansmithError]


class _Task(NamedTuple):
    model: Model
    parser: RecordParser
    format: Format
    max_messages: int | None

    def __call__(self, batch: _Batch) -> _Written:
        lines, texts, errors = io.BytesIO(), [], []
        encode = text_writer(lines, "json")
        for number, (place, row) in enumerate(batch.rows, batch.first):
            try:
                text = self.model.write(self.parser.record(row, place, number), self.max_messages)
            except PlansmithError as error:
                errors.append(error)
            else:
                if self.format == "json":
                    encode(text)
                else:
                    texts.append(text._replace(sentences=()))
        return _Written(lines.getvalue(), texts, errors)


def write_all(
    model: Model,
    source: str,
    options: ReadOptions,
    output: Output,
    max_messages: int | None = None,
    workers: int | None = None,
) -> int:
    """Write a text for each record of a file, a folder or "-". Returns the number of bad records."""
    task = _Task(model, RecordParser(model.run.schema, options), output.format, max_messages)
    rows = (row for _, found in parts(source, options) for row in found)
    write = text_writer(output.stream, output.format)
    # Forked workers inherit the loaded model and its compiled kernels. Only Linux forks safely.
    workers = workers or min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if sys.platform == "linux" else 1
    failures = 0
    with closing(_in_order(task, _batches(rows, _waits(source)), workers)) as results:
        for written in results:
            output.stream.write(written.lines)
            for text in written.texts:
                write(text)
            output.stream.flush()
            for error in written.errors:
                output.complain(error)
            failures += len(written.errors)
    return failures


def _waits(source: str) -> Callable[[], bool]:
    """A test of whether reading on would block: the program at the other end may be waiting for its text."""
    if source != "-" or stat.S_ISREG(os.fstat(0).st_mode):
        return lambda: False
    return lambda: os.name == "nt" or not select.select([0], [], [], 0)[0]


def _batches(rows: Iterable[Row], waits: Callable[[], bool]) -> Iterator[_Batch]:
    """A batch that is not full, even an empty one, means that all before it must be written now."""
    batch = _Batch(1, [])
    try:
        for row in rows:
            batch.rows.append(row)
            if len(batch.rows) == BATCH:
                yield batch
                batch = _Batch(batch.first + BATCH, [])
            if waits():
                yield batch
                batch = _Batch(batch.first + len(batch.rows), [])
    except PlansmithError:
        yield batch
        raise
    yield batch


def _in_order(task: _Task, batches: Iterable[_Batch], workers: int) -> Generator[_Written, None, None]:
    pending: deque[Future[_Written]] = deque()
    pool = None
    with ExitStack() as stack:
        for batch in batches:
            # The first batch is written here, so that workers start with the kernels loaded.
            if workers > 1 and batch.first > 1 and len(batch.rows) == BATCH:
                pool = pool or _fork(task, workers, stack)
                pending.append(pool.submit(_work, batch))
                if len(pending) > 2 * workers:
                    yield pending.popleft().result()
            else:
                while pending:
                    yield pending.popleft().result()
                yield task(batch)


_inherited: list[_Task] = []
"""In a worker, its task."""


def _fork(task: _Task, workers: int, stack: ExitStack) -> "Executor":
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _begin, (task,))
    stack.callback(pool.shutdown, cancel_futures=True)
    return pool


def _begin(task: _Task) -> None:
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    _inherited.append(task)


def _work(batch: _Batch) -> _Written:
    return _inherited[0](batch)
