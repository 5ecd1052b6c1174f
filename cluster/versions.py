"""The versions of Python, Ray and the libraries that a cluster must have, as the package states them."""

from importlib.metadata import metadata

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from plansmith.corpus.errors import PlansmithError

# As in the `cluster` extra. A job's driver runs from shipped code, which has no metadata to ask.
SUPPORTED_RAY = ">=2.52,<3"


def needs() -> dict[str, str]:
    """The range of versions for Python and for each library that is no extra."""
    package = metadata("plansmith")
    libraries = map(Requirement, package.get_all("Requires-Dist") or ())
    ranges = {library.name: str(library.specifier) for library in libraries if library.marker is None}
    return {"Python": package["Requires-Python"], **ranges}


def require_supported_ray(version: str, where: str) -> None:
    if not SpecifierSet(SUPPORTED_RAY).contains(version, prereleases=True):
        raise PlansmithError(f"{where} has Ray {version}, and Plansmith needs Ray {SUPPORTED_RAY}.")
