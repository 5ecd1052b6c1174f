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
    "Change",
    "Entry",
    "HeldBack",
    "Job",
    "JobStatus",
    "Jobs",
    "Model",
    "PlansmithError",
    "Progress",
    "Review",
    "Stopped",
    "Text",
    "Trial",
    "diff",
    "distance",
    "evaluate",
    "inspect",
    "learn",
    "load",
    "realize",
    "report",
    "resume",
    "review",
    "serve",
    "trials",
    "web_app",
    "wordings",
]

if TYPE_CHECKING:
    from plansmith.analysis.comparing import distance
    from plansmith.analysis.evaluation import evaluate
    from plansmith.analysis.inspection import inspect
    from plansmith.analysis.realizing import realize
    from plansmith.corpus.errors import PlansmithError
    from plansmith.editing.differences import Change, diff
    from plansmith.editing.holding import HeldBack
    from plansmith.editing.listing import Entry, wordings
    from plansmith.editing.reviewing import Review, review
    from plansmith.jobs.client import Jobs, JobStatus
    from plansmith.model import Model, load
    from plansmith.realizer.text import Text
    from plansmith.reports.page import report
    from plansmith.server import serve, web_app
    from plansmith.settings import Job
    from plansmith.training.learning import learn, resume
    from plansmith.training.overview import trials
    from plansmith.training.progress import Progress, Stopped, Trial
else:
    # A name's module is imported at its first use, so that generating does not pay for searching.
    _MODULES = {
        "Change": "editing.differences",
        "Entry": "editing.listing",
        "HeldBack": "editing.holding",
        "Job": "settings",
        "JobStatus": "jobs.client",
        "Jobs": "jobs.client",
        "Model": "model",
        "PlansmithError": "corpus.errors",
        "Progress": "training.progress",
        "Review": "editing.reviewing",
        "Stopped": "training.progress",
        "Text": "realizer.text",
        "Trial": "training.progress",
        "diff": "editing.differences",
        "distance": "analysis.comparing",
        "evaluate": "analysis.evaluation",
        "inspect": "analysis.inspection",
        "learn": "training.learning",
        "load": "model",
        "realize": "analysis.realizing",
        "report": "reports.page",
        "resume": "training.learning",
        "review": "editing.reviewing",
        "serve": "server",
        "trials": "training.overview",
        "web_app": "server",
        "wordings": "editing.listing",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'plansmith' has no attribute {name!r}")
        return getattr(import_module(f"plansmith.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
