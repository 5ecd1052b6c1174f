"""The `plansmith` command: runs the command line, and turns the ways it can end into exit codes."""

import gc
import io
import os
import signal
import sys

from plansmith.corpus.errors import PlansmithError


def main() -> None:
    """Exit with 0, 1 for bad input, 2 for bad usage, or 128 plus the number of a signal."""
    # Nothing here multiplies matrices, and starting BLAS's threads slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Records and texts are trees of tuples without cycles, which the collector would scan over and over.
    gc.set_threshold(200_000, 20, 20)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        from plansmith.cli.commands import app  # Here, so that an early Ctrl-C is quiet too.

        try:
            app(prog_name="plansmith")
        finally:
            gc.freeze()  # Or Python takes a tenth of a second to collect Numba's objects as it ends.
            sys.stdout.flush()
    except (PlansmithError, OSError) as error:
        from plansmith.views.terminal import complain

        if isinstance(error, OSError):
            # Python flushes standard output once more as it ends, and would fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            complain(error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()
