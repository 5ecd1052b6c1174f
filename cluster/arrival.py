"""The first code to run on a node: it makes `import plansmith` give the sender's Plansmith.

The node may have another version, or none. So this file imports only the standard library, and
travels by value: as a job's script, and as the class of every actor.
"""

import hashlib
import importlib
import io
import os
import pickle
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

CODE_FILE = "plansmith.zip"
INTERPRETER_VARIABLE = "PLANSMITH_PYTHON"


def use_plansmith(archive: bytes) -> None:
    """Prefer an installed copy of the very same code, whose kernels may be compiled already."""
    with suppress(ImportError):
        if importlib.import_module("plansmith.cluster.shipping").plansmith_archive() == archive:
            return
    for name in [name for name in sys.modules if name.partition(".")[0] == "plansmith"]:
        del sys.modules[name]
    sys.path.insert(0, str(unpack(archive)))


def unpack(archive: bytes) -> Path:
    """A folder named by the content, so that Numba's cache in it serves every later actor and job."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "plansmith"
    folder = cache / hashlib.sha256(archive).hexdigest()[:20]
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            zipfile.ZipFile(io.BytesIO(archive)).extractall(Path(scratch, "whole"))
            try:
                Path(scratch, "whole").rename(folder)
            except OSError:
                if not folder.exists():  # Otherwise another actor was quicker.
                    raise
    return folder


def note_interpreter() -> None:
    """Ray runs this before a job's command, for the node's `python` may not be the one that has Ray."""
    os.environ[INTERPRETER_VARIABLE] = sys.executable


class PlansmithWorker:
    """The Ray actor: a shell around `worker.Worker`, which cannot be imported before the code is here."""

    def start(self, archive: bytes, contents: bytes, home: str | None) -> None:
        if home is not None:
            os.environ["HOME"] = home  # A private Ray hides it, but a user's realizer may need it.
        use_plansmith(archive)
        self._worker = importlib.import_module("plansmith.cluster.worker").Worker(*pickle.loads(contents))

    def call(self, method: str, *arguments: Any) -> Any:
        return getattr(self._worker, method)(*arguments)


if __name__ == "__main__":
    use_plansmith(Path(CODE_FILE).read_bytes())
    try:
        sys.exit(importlib.import_module(sys.argv[1]).main())
    except ModuleNotFoundError as error:
        sys.exit(f"error: {error} on the cluster. Install it on the nodes, or name it in --runtime-env.")
