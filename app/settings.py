"""A job's settings: one model, read from TOML and overridden by flags."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.languages import LANGUAGES
from plansmith.corpus.readers.options import ReadOptions
from plansmith.corpus.yaml_files import suggestion
from plansmith.evolution.settings import PAPER, SearchSettings
from plansmith.files import Location, read_text
from plansmith.fitness.constraints.hard import HardConstraints
from plansmith.fitness.settings import Scoring
from plansmith.realizer.settings import RealizerSettings

PATH_SETTINGS = ("start_plan", "background", "textless", "keep")
"""Settings that name local files. A run keeps its own copy of each."""
MACHINE_SETTINGS = ("cluster", "workers", "min_workers")
"""Settings that say where a search runs. They cannot change its result, and a run does not keep them."""
PAPER_PRESET: dict[str, dict[str, Any]] = {
    "search": PAPER,
    "scoring": {"break_cost": 0.0, "same_order": 0.0, "fallback": 0.0},
}
"""The paper's search, with an F_A that is alignment alone."""
_SHORTCUTS = {"generations": "search", "population": "search"} | dict.fromkeys(
    ReadOptions.model_fields, "reading"
)


class Job(BaseModel):
    """Every setting of `learn`.

    >>> Job(preset="paper").search.population
    2000
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = Field(default=0, ge=0, lt=2**63)
    preset: Literal["default", "paper"] = "default"
    """Where the `search` and `scoring` settings that are not given come from."""
    language: str | None = None
    """The language of the texts. None: find out."""
    topic: str | None = None
    """The field that names what a record is about. None: find out. Empty: there is none."""
    plugin: str | None = None
    """The user's own realizer, as `module:function` or `file.py:function`."""
    start_plan: Path | None = None
    """A plan to start the search from."""
    keep: str | None = None
    """An earlier run, whose plan and wordings stay unless the corpus refutes them."""
    background: Path | None = None
    """A larger text from which the information content of words is taken."""
    textless: tuple[Path, ...] = ()
    """Files of records without texts, on which order constraints are checked too."""
    cluster: str | None = None
    """`local`, `auto` or HOST:PORT. None: this process."""
    workers: int | None = Field(default=None, ge=1, le=10_000)
    """The most threads or actors. None: one for each core."""
    min_workers: int | None = Field(default=None, ge=0, le=10_000)
    """The actors that a job keeps when others share the cluster."""
    reading: ReadOptions = ReadOptions()
    realizer: RealizerSettings = RealizerSettings()
    search: SearchSettings = SearchSettings()
    scoring: Scoring = Scoring()
    constraints: HardConstraints = HardConstraints()

    @model_validator(mode="before")
    @classmethod
    def _with_preset(cls, given: Any) -> Any:
        if not isinstance(given, Mapping) or given.get("preset") != "paper":
            return given
        tables = {}
        for name, preset in PAPER_PRESET.items():
            own = given.get(name, {})
            own = own.model_dump(exclude_unset=True) if isinstance(own, BaseModel) else own
            tables[name] = {**preset, **own} if isinstance(own, Mapping) else own
        return {**given, **tables}

    @field_validator("language")
    @classmethod
    def _known_language(cls, code: str | None) -> str | None:
        if code is None:
            return None
        language = re.split("[-_]", code.strip().lower())[0]  # As in EN, en-GB and de_DE.
        if language not in LANGUAGES:
            raise ValueError(f"{code!r} is not one of {', '.join(LANGUAGES)}")
        return language

    @field_validator("keep", mode="before")
    @classmethod
    def _location(cls, run: Any) -> Any:
        return os.fspath(run) if isinstance(run, os.PathLike) else run

    @field_validator("cluster")
    @classmethod
    def _address(cls, address: str | None) -> str | None:
        if address is not None and not re.fullmatch(r"local|auto|[^\s/]+:\d{1,5}", address):
            raise ValueError(f"{address!r} is not local, auto or HOST:PORT")
        return address

    @model_validator(mode="after")
    def _worker_range(self) -> Self:
        if self.min_workers and self.workers and self.min_workers > self.workers:
            raise ValueError(f"min_workers ({self.min_workers}) is more than workers ({self.workers})")
        return self


def make_job(job: Job | Location | None = None, base: Job | None = None, /, **overrides: Any) -> Job:
    """Check a job, or read one from a TOML file. Overrides that are not None have the last word.

    The settings of `reading`, and `generations` and `population`, may be given without their table.
    What neither gives comes from `base`, or else is the default.
    """
    text = ""
    if job is None or isinstance(job, Job):
        given = {} if job is None else job.model_dump(exclude_unset=True)
    else:
        text = read_text(job)
        given = _parse(text, Path(job))
    overridden = {
        (_SHORTCUTS[path[0]], *path) if path[0] in _SHORTCUTS else path: value
        for path, value in _leaves(overrides)
        if value is not None
    }
    inherited = dict(_leaves(base.model_dump())) if base else {}
    for path, value in (inherited | overridden).items():
        table = given if len(path) == 1 else given.setdefault(path[0], {})
        if isinstance(table, dict) and (path in overridden or path[-1] not in table):
            table[path[-1]] = value
    try:
        return Job.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
    path = tuple(str(part) for part in first["loc"][:2] if isinstance(part, str))
    line = None if path in overridden else _line_of(path, text)
    raise PlansmithError(f"{job}:{line}: {_explain(first, path)}" if line else _explain(first, path))


def differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    """The settings of `new` that `old` has otherwise, each with both values. Both are dumps of a Job."""
    before = dict(_leaves(old))
    return [
        f"{'.'.join(path)} (was {before[path]!r}, now {value!r})"
        for path, value in _leaves(new)
        if before.get(path, value) != value
    ]


def named_settings(job: Job, unlike: Job | None = None) -> dict[str, Any]:
    """By names such as `search.mutation`: the settings that were given, or those `unlike` another job's."""
    other = dict(_leaves(unlike.model_dump(mode="json"))) if unlike else {}
    own = _leaves(job.model_dump(mode="json", exclude_unset=unlike is None))
    return {".".join(path): value for path, value in own if path not in other or other[path] != value}


def _leaves(settings: Mapping[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for name, value in settings.items():
        if isinstance(value, BaseModel):
            value = value.model_dump(exclude_unset=True)
        if isinstance(value, Mapping):
            yield from (((name, inner), member) for inner, member in value.items())
        else:
            yield (name,), value


def _parse(text: str, file: Path) -> dict[str, Any]:
    """A job file's settings, with its paths taken from the file's own folder."""
    try:
        given = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).partition(" (at ")
        line = match[0] if (match := re.search(r"\d+", where)) else len(text.splitlines())
        raise PlansmithError(f"{file}:{line}: not valid TOML: {cause}") from None

    def beside(name: Any) -> Any:
        if isinstance(name, list):
            return [beside(item) for item in name]
        return os.fspath(file.parent / name) if isinstance(name, str) and "://" not in name else name

    given |= {name: beside(given[name]) for name in PATH_SETTINGS if name in given}
    if ".py:" in str(given.get("plugin")):
        given["plugin"] = beside(given["plugin"])
    return given


def _line_of(path: Sequence[str], text: str) -> int | None:
    """The line that sets a key. tomllib keeps no lines, so parse up to each line that has its name."""
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if path and path[-1] in line:
            for end in range(number, len(lines) + 1):
                try:
                    found: Any = tomllib.loads("\n".join([*lines[:end], ""]))
                except tomllib.TOMLDecodeError:
                    continue  # The value goes on in the next line.
                for name in path:
                    found = found.get(name) if isinstance(found, dict) else None
                if found is not None:
                    return number
                break
    return None


def _explain(error: ErrorDetails, path: Sequence[str]) -> str:
    name = ".".join(path)
    if error["type"] == "extra_forbidden":
        known = [".".join(leaf) for leaf, _ in _leaves(Job().model_dump())]
        misplaced = [other for other in known if other.rpartition(".")[2] == path[-1]]
        advice = suggestion(misplaced[0] if misplaced else name, [*known, *Job.model_fields])
        return f"unknown setting {name!r}{advice}"
    if error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    elif error["type"] == "model_type":
        cause = f"should be a table, as in [{name}]"
    else:
        cause = f"{error['msg'].removeprefix('Input ').replace('tuple', 'list')}, not {error['input']!r}"
    return f"{name}: {cause}" if name else cause
