"""The first code to run on a node: it makes `import plansmith` give the sender's Plansmith.

The node may have another version, or none. So this file needs only what Ray needs, also on an older
Python, and travels by value: as a job's script, and as the class of every actor.
"""

from __future__ import annotations

import hashlib
import importlib
import importlib.metadata
import io
import json
import os
import pickle
import platform
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

CODE_FILE = "plansmith.zip"
NEEDS_FILE = "plansmith_needs.json"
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


def misfits(needs: dict[str, str]) -> list[str]:
    """Which of Python and the packages are here in a version outside their range, in words."""
    from packaging.specifiers import SpecifierSet

    found = []
    for name, wanted in needs.items():
        with suppress(importlib.metadata.PackageNotFoundError):  # A job may do without it.
            version = platform.python_version() if name == "Python" else importlib.metadata.version(name)
            if not SpecifierSet(wanted).contains(version, prereleases=True):
                found.append(f"{name} {version} (needed: {wanted})")
    return found


def note_interpreter() -> None:
    """Ray runs this before a job's command, for the node's `python` may not be the one that has Ray."""
    os.environ[INTERPRETER_VARIABLE] = sys.executable


class PlansmithWorker:
    """The Ray actor: a shell around a worker, which cannot be imported before the code is here."""

    def greet(self) -> None:
        """Answers as soon as the actor has a process."""

    def start(self, archive: bytes, contents: bytes, home: str | None) -> None:
        if home is not None:
            os.environ["HOME"] = home  # A private Ray hides it, but a user's realizer may need it.
        use_plansmith(archive)
        self._worker = pickle.loads(contents)()

    def call(self, method: str, *arguments: Any) -> Any:
        return getattr(self._worker, method)(*arguments)


if __name__ == "__main__":
    if unfit := misfits(json.loads(Path(NEEDS_FILE).read_bytes())):
        sys.exit(f"error: the cluster has {', '.join(unfit)}. Upgrade the nodes, or use --runtime-env.")
    use_plansmith(Path(CODE_FILE).read_bytes())
    try:
        sys.exit(importlib.import_module(sys.argv[1]).main())
    except ModuleNotFoundError as error:
        sys.exit(f"error: {error} on the cluster. Install it on the nodes, or name it in --runtime-env.")
