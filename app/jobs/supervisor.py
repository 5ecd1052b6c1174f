"""The program that a job runs on the head: it starts the driver, and again when that is killed."""

import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from plansmith.jobs.log import RESTARTED
from plansmith.views.terminal import say

RESTARTS = 3
AGAIN = "--again"
"""Tells a driver that the run may be there already."""
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def main() -> int:
    # The job's folder is Ray's. A node that shares the head's temporary folder deletes and remakes it.
    with tempfile.TemporaryDirectory(prefix="plansmith-job-") as scratch:
        folder = shutil.copytree(Path.cwd(), Path(scratch, "files"))
        return supervise([sys.executable, Path(sys.argv[0]).name, "plansmith.jobs.driver"], folder)


def supervise(command: list[str], folder: Path) -> int:
    """Run the command until it ends by itself, this process is told to stop, or it is killed too often."""
    stops: list[int] = []
    drivers: list[subprocess.Popen[bytes]] = []

    def stop(number: int, _: object) -> None:
        stops.append(number)
        for driver in drivers:
            driver.terminate()

    for stop_signal in _STOP_SIGNALS:
        signal.signal(stop_signal, stop)
    while True:
        drivers.append(subprocess.Popen([*command, AGAIN] if drivers else command, cwd=folder))
        if stops:
            drivers[-1].terminate()
        code = drivers[-1].wait()
        if stops:
            say("Stopped. `plansmith job resubmit` goes on from the last checkpoint.")
            return 128 + stops[0]
        if code >= 0 and code - 128 not in _STOP_SIGNALS:
            return code
        number = -code if code < 0 else code - 128
        cause = f"signal {number} ({signal.strsignal(number)})"
        if len(drivers) > RESTARTS:
            advice = " The head may be short of memory." if number == signal.SIGKILL else ""
            say(f"error: the driver was ended {len(drivers)} times, the last by {cause}.{advice}")
            return 1
        say(f"{RESTARTED} {cause}. Going on from the last checkpoint ({len(drivers)} of {RESTARTS} times).")
