"""Code packed for nodes that may not have it: Plansmith itself, and a user's realizer."""

import ast
import importlib.util
import io
import sys
import zipfile
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from plansmith.realizer.plugin import plugin_file, reach_plugin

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


def plugin_files(spec: str) -> tuple[str, dict[str, bytes]]:
    """A plug-in with the user's own modules that it imports, and its name in a folder of those files."""
    source, _, function = spec.rpartition(":")
    path = plugin_file(spec)
    reach_plugin(spec)
    files = {path.name: path.read_bytes()} if path else {}
    wanted = list(_imports(files)) if path else [source.partition(".")[0]]
    for name in wanted:
        if found := _own_module(name):
            new = files_under(found, found.name)
            files |= new
            wanted += sorted(set(_imports(new)).difference(wanted))
    return f"{path.name}:{function}" if path else spec, files


def _imports(files: Mapping[str, bytes]) -> Iterator[str]:
    """The top-level names that the files import anywhere, found without running them."""
    for name, source in files.items():
        try:
            nodes = list(ast.walk(ast.parse(source))) if name.endswith(".py") else []
        except (SyntaxError, ValueError):
            continue  # If it is ever imported, that will say what is wrong with it.
        for node in nodes:
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


def _own_module(name: str) -> Path | None:
    """A module's file or folder, unless it is one that the nodes should have installed."""
    if name in ("plansmith", "__main__") or name in sys.stdlib_module_names:
        return None
    spec = importlib.util.find_spec(name)
    place = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
    if not place or {"site-packages", "dist-packages"}.intersection(Path(place).parts):
        return None
    return Path(place)
