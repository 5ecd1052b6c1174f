"""Code packed for nodes that may not have it: Plansmith itself, and a user's realizer."""

import importlib.util
import io
import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

_PACKAGES = ("", ".cluster", ".corpus", ".evolution", ".fitness", ".planner", ".realizer")


def pack(files: Mapping[str, bytes], compressed: bool = False) -> bytes:
    """A zip archive whose bytes depend on the names and contents alone."""
    buffer = io.BytesIO()
    method = zipfile.ZIP_DEFLATED if compressed else zipfile.ZIP_STORED
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], method)
    return buffer.getvalue()


@cache
def plansmith_archive() -> bytes:
    """This Plansmith as it would be installed, also when it runs from a checkout's separate folders."""
    files: dict[str, bytes] = {}
    for package in _PACKAGES:
        spec = importlib.util.find_spec(f"plansmith{package}")
        assert spec is not None and spec.origin is not None
        files |= files_under(Path(spec.origin).parent, spec.name.replace(".", "/"))
    return pack(files)


def files_under(path: Path, name: str) -> dict[str, bytes]:
    """A file, or the files of a folder, as `name`. Caches and hidden files (.env, .git) stay behind."""
    if not path.is_dir():
        return {name: path.read_bytes()}
    files: dict[str, bytes] = {}
    for child in path.iterdir():
        if child.name != "__pycache__" and not child.name.startswith(".") and child.exists():
            files |= files_under(child, f"{name}/{child.name}")
    return files
