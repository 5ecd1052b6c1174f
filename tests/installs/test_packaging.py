"""What can be checked about the package without building it."""

import fnmatch
import re
import tomllib
from pathlib import Path

import plansmith

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def test_every_source_file_would_be_in_the_wheel():
    setup = PROJECT["tool"]["setuptools"]
    for top, folder in setup["package-dir"].items():
        for path in (ROOT / folder).rglob("[!.]*.*"):
            if "__pycache__" not in path.parts:
                package = ".".join([top, *path.relative_to(ROOT / folder).parts[:-1]])
                patterns = ["*.py", *setup["package-data"].get(package, [])]
                assert package in setup["packages"]
                assert any(fnmatch.fnmatch(path.name, pattern) for pattern in patterns), path


def test_every_dependency_is_pinned_without_a_url():
    pins = (ROOT / "constraints.txt").read_text().lower().replace("_", "-").split()
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", pin) for pin in pins)
    needed = PROJECT["project"]["dependencies"] + PROJECT["project"]["optional-dependencies"]["dev"]
    names = {re.match(r"[\w-]+", requirement)[0].lower() for requirement in needed} - {"plansmith"}
    assert names <= {pin.partition("==")[0] for pin in pins}


def test_the_version_is_in_the_changelog():
    assert f"## {plansmith.__version__}\n" in (ROOT / "CHANGELOG.md").read_text()
