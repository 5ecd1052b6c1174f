"""The user's part of a job's runtime environment, with the local files that it names read in."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from plansmith.cluster.jobs_api import Package
from plansmith.cluster.shipping import files_under
from plansmith.corpus.errors import PlansmithError
from plansmith.files import Location, read_text

_OWN_KEYS = ("working_dir", "worker_process_setup_hook")
# A line that has pip open a file or folder by a relative path, which means nothing on a node.
_LOCAL_REQUIREMENT = re.compile(r"\.|(-[rce]|--(requirement|constraint|editable)=?)\s*(?!\S*://)[\w.]")


def resolved(given: Mapping[str, Any] | Location) -> dict[str, Any]:
    """Check Ray's runtime environment, or a YAML file of it. Its paths start in the working folder."""
    place, environment = ("runtime_env", dict(given)) if isinstance(given, Mapping) else (given, _yaml(given))
    variables = environment.get("env_vars", {}) if isinstance(environment, dict) else None
    if not isinstance(variables, dict) or not all(isinstance(value, str) for value in variables.values()):
        raise PlansmithError(
            f"{place}: expected keys such as `pip` (a list) and `env_vars` (names to strings)"
        )
    if taken := [key for key in _OWN_KEYS if key in environment]:
        raise PlansmithError(f"{place}: Plansmith uses {taken[0]} itself. To add files, use --ship.")
    readers = {"pip": _packages, "uv": _packages, "conda": _conda, "py_modules": _modules}
    for key, read in readers.items():
        if environment.get(key) is not None:
            try:
                environment[key] = read(environment[key])
            except PlansmithError as error:
                raise PlansmithError(f"{place}: {key}: {error}") from None
    uploads = [module for module in environment.get("py_modules") or () if isinstance(module, Package)]
    if uploads and environment.get("excludes"):
        raise PlansmithError(f"{place}: excludes is not applied. Only hidden files and caches stay behind.")
    return dict(environment)


def _yaml(file: Location) -> Any:
    try:
        return yaml.safe_load(read_text(file))
    except yaml.YAMLError as error:
        # Not the line itself, which may hold a secret.
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", "it holds a control character")
        raise PlansmithError(f"{file}:{mark.line + 1 if mark else 1}: not valid YAML: {cause}") from None


def _packages(given: Any) -> Any:
    if isinstance(given, Mapping) and "packages" in given:
        return {**given, "packages": _packages(given["packages"])}
    if isinstance(given, str | os.PathLike):
        lines = [line.strip() for line in read_text(given).splitlines()]
        for number, line in enumerate(lines, 1):
            if _LOCAL_REQUIREMENT.match(line):
                raise PlansmithError(
                    f"{given}:{number}: the nodes do not have this file. "
                    "List its packages here, or put your own code in py_modules."
                )
        # Ray drops repeated lines, so a requirement that goes on over several must become one.
        whole = re.sub(r"\\\n", " ", "\n".join(lines)).split("\n")
        return [line for line in whole if line and not line.startswith("#")]
    if not isinstance(given, list) or not all(isinstance(line, str) for line in given):
        raise PlansmithError("expected a list of packages, a requirements file, or a table with `packages`")
    return given


def _conda(given: Any) -> Any:
    is_file = isinstance(given, str | os.PathLike) and Path(given).suffix in (".yaml", ".yml")
    return _yaml(given) if is_file else given


def _modules(given: Any) -> list[str | Package]:
    if not isinstance(given, list) or not all(isinstance(entry, str | os.PathLike) for entry in given):
        raise PlansmithError("expected a list of folders, .py files, wheels or URLs")
    return [entry if "://" in str(entry) else _module(Path(entry)) for entry in given]


def _module(path: Path) -> Package:
    if not path.exists():
        raise PlansmithError(f"{path}: no such file or folder")
    if path.suffix == ".whl":
        return Package(path.name, path.read_bytes())
    if not path.is_dir() and path.suffix != ".py":
        raise PlansmithError(f"{path}: expected a folder, a .py file or a wheel")
    return Package.of(files_under(path, Path(os.path.abspath(path)).name))  # noqa: PTH100 (keeps a link's name)
