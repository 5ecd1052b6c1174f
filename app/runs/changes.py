"""Refusing, by name, what has changed since a run began: its search could not go on exactly."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from plansmith.corpus.errors import PlansmithError
from plansmith.runs.inputs import NAMES
from plansmith.runs.run import Run
from plansmith.settings import PATH_SETTINGS, differences

STOPPING = ("generations", "patience", "most_generations")
"""The search settings that only say when to stop, which a resume may change."""
_READ_OTHERWISE = (
    " If it is unchanged, this Plansmith reads some of its values otherwise than the one that began the run: "
    "`plansmith resume` goes on with the run's own copy."
)


def refuse_other_inputs(run: Run, old: Mapping[str, str], new: Mapping[str, str], where: str) -> None:
    """Both give the digest of each input file."""
    for name, what in NAMES.items():
        if old.get(name) != new.get(name):
            raise PlansmithError(
                f"{run.store}: {what} {where.format(name)} is not the one that the run began with. "
                "Restore it, or learn into a new --out." + _READ_OTHERWISE * ("fields" not in run.manifest)
            )


def refuse_other_settings(run: Run, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    if old["plugin"] and not new["plugin"]:
        raise PlansmithError(
            f"{run.store}: the run uses the plug-in {old['plugin']}, which is loaded only when you name it: "
            "add --plugin"
        )
    refuse_differences(run, differences(_decisive(old), _decisive(new)))


def refuse_differences(run: Run, changed: list[str]) -> None:
    if changed:
        raise PlansmithError(
            f"{run.store}: the run began with other settings: {'; '.join(changed)}. "
            "Restore them, or learn into a new --out."
        )


def _decisive(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that decide a search. Files count by their contents, wherever they are now."""
    kept = {name: value for name, value in settings.items() if name not in (*PATH_SETTINGS, "reading")}
    search = {name: value for name, value in settings["search"].items() if name not in STOPPING}
    plugin = settings["plugin"] and Path(settings["plugin"]).name.replace(".py:", ":")
    return kept | {"search": search, "plugin": plugin}
