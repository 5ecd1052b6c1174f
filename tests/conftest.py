"""Settings and fixtures that all tests share."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import plansmith
from tests.app import forecasts, towns

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public corpora beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public corpora are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def towns_run(tmp_path_factory):
    """A finished run of three generations on the towns. Change only a copy of it."""
    run = tmp_path_factory.mktemp("towns") / "run"
    plansmith.learn(towns.rows(), run, generations=3, population=30)
    return run


@pytest.fixture(scope="session")
def forecasts_run(tmp_path_factory):
    """A finished run on 80 simulated forecasts. Change only a copy of it."""
    run = tmp_path_factory.mktemp("forecasts") / "run"
    plansmith.learn(forecasts.forecasts(80), run, generations=1, population=20)
    return run


@pytest.fixture
def run_copy(towns_run, tmp_path):
    """The towns run, to change at will."""
    return shutil.copytree(towns_run, tmp_path / "run")


@pytest.fixture
def cli(tmp_path):
    """Runs the command as a process of its own, in the test's temporary folder."""

    def run(*arguments, stdin=""):
        command = [sys.executable, "-m", "plansmith", *map(str, arguments)]
        return subprocess.run(command, input=stdin, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run
