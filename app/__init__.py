"""Plansmith learns to write faithful, traceable reports from records and example texts.

>>> import plansmith
>>> model = plansmith.load("runs/towns")
>>> model.generate({"town": "Ely", "county": "Cambridgeshire"}).text
'Ely is a town in Cambridgeshire.'
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = [
    "Job",
    "JobStatus",
    "Jobs",
    "Model",
    "PlansmithError",
    "Progress",
    "Stopped",
    "Text",
    "distance",
    "evaluate",
    "inspect",
    "learn",
    "load",
    "realize",
    "report",
    "resume",
]

if TYPE_CHECKING:
    from plansmith.comparing import distance
    from plansmith.corpus.errors import PlansmithError
    from plansmith.evaluation import evaluate
    from plansmith.inspection import inspect
    from plansmith.jobs import Jobs, JobStatus
    from plansmith.learning import learn, resume
    from plansmith.model import Model, load
    from plansmith.progress import Progress, Stopped
    from plansmith.realizer.text import Text
    from plansmith.realizing import realize
    from plansmith.reporting import report
    from plansmith.settings import Job
else:
    # A name's module is imported at its first use, so that generating does not pay for searching.
    _MODULES = {
        "Job": "settings",
        "JobStatus": "jobs",
        "Jobs": "jobs",
        "Model": "model",
        "PlansmithError": "corpus.errors",
        "Progress": "progress",
        "Stopped": "progress",
        "Text": "realizer.text",
        "distance": "comparing",
        "evaluate": "evaluation",
        "inspect": "inspection",
        "learn": "learning",
        "load": "model",
        "realize": "realizing",
        "report": "reporting",
        "resume": "learning",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'plansmith' has no attribute {name!r}")
        return getattr(import_module(f"plansmith.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
