"""A small search on simulated briefings, and ways to run it as users do."""

import json
import select
import subprocess
import sys

import plansmith
from plansmith.demo.briefings import simulate_rows
from plansmith.runs.store import Store
from tests.cluster.rigs import DEADLINE, kill_tree, wait_for

POPULATION = 40
PLANSMITH = (sys.executable, "-m", "plansmith")

# Stops after each generation until it reads a line, so that a fault comes at a known point.
_STEPPING = """
import json, sys, plansmith

def progress(state):
    print(json.dumps(state._asdict()), flush=True)
    sys.stdin.readline()

notify = lambda line: print(line, file=sys.stderr, flush=True)
plansmith.learn(*sys.argv[1:3], resume=True, progress=progress, notify=notify, **json.loads(sys.argv[3]))
"""


def write_corpus(path, records=14):
    """Enough briefings for order constraints and a held-back part."""
    path.write_text("".join(json.dumps(row) + "\n" for row in simulate_rows(0, records)), encoding="utf-8")
    return path


def outcome(run):
    store = Store(run)
    return store.read("plan.yaml").decode(), store.read("history.jsonl").decode()


def unbroken(corpus, out, generations, **settings):
    """The outcome in one process, with nothing going wrong."""
    plansmith.learn(corpus, out, **{"generations": generations, "population": POPULATION} | settings)
    return outcome(out)


class SteppedDriver:
    """`learn` in a process of its own, one generation at a time."""

    def __init__(self, corpus, out, environment, **settings):
        self.out = out
        self._log = out.with_suffix(".log")
        options = json.dumps({"population": POPULATION} | settings)
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _STEPPING, corpus, out, options],
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self._paused = False

    @property
    def log(self):
        return self._log.read_text()

    def go(self):
        """Let it begin the next generation."""
        if self._paused:
            self._paused = False
            print(file=self.process.stdin, flush=True)

    def step(self):
        """The progress after the next generation."""
        self.go()
        assert select.select([self.process.stdout], [], [], DEADLINE)[0], self.log
        line = self.process.stdout.readline()
        assert line, self.log
        self._paused = True
        return plansmith.Progress(**json.loads(line))

    def step_until(self, condition):
        return wait_for(lambda: condition(progress := self.step()) and progress, "a generation that fits")

    def finish(self):
        self.process.communicate("", DEADLINE)
        assert self.process.returncode == 0, self.log
        return outcome(self.out)

    def close(self):
        with self.process:
            kill_tree(self.process)
