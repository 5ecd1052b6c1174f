"""Installs the last commit as a user would, and runs the demo. It needs the network: `make test-install`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GIT_URL = f"git+{ROOT.as_uri()}"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def interpreter(version):
    """From the PATH, or else from pyenv, whose shims answer only for the selected versions."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for python in (shutil.which(f"python{version}"), *pyenv.glob(f"versions/{version}.*/bin/python")):
        if python and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return python
    return pytest.fail(f"Python {version} is neither on the PATH nor in pyenv")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, GIT_URL)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13"])
def test_the_demo_runs_beside_the_users_own_modules(version, source, wheel, tmp_path):
    run(interpreter(version), "-m", "venv", tmp_path / "venv")
    programs, folder = tmp_path / "venv" / "bin", tmp_path / "work"
    run(programs / "pip", "install", wheel if source == "wheel" else GIT_URL)
    folder.mkdir()
    for name in ("app", "cluster", "corpus", "evolution", "fitness", "planner", "realizer"):
        (folder / f"{name}.py").write_text("raise SystemExit('the user\\'s own module was imported')")

    demo = run(programs / "python", "-m", "plansmith", "demo", cwd=folder)
    assert "compiles" in demo.stderr and "A briefing for a new simulated record" in demo.stdout
    assert (folder / run(programs / "plansmith", "report", "runs/demo", cwd=folder).stdout.strip()).is_file()
    assert list((tmp_path / "venv").glob("lib/*/site-packages/plansmith/py.typed"))
    without_ray = [programs / "plansmith", "resume", "runs/demo", "--generations", "99", "--cluster", "local"]
    assert "needs Ray" in subprocess.run(without_ray, cwd=folder, capture_output=True, text=True).stderr
