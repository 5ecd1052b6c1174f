"""Installs the last commit as a user would, and runs the demo. It needs the network: `make test-install`."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.cluster.conftest import *  # noqa: F403 (the S3 server)
from tests.corpus.files import workbook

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


def install(folder, *arguments):
    """The programs of a new environment of the oldest Python."""
    run(interpreter("3.11"), "-m", "venv", folder / "venv")
    run(folder / "venv/bin/pip", "install", *arguments)
    return folder / "venv/bin"


def test_the_lowest_versions_work(wheel, tmp_path, s3_url):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    wanted = [*project["dependencies"], *extras["cluster"], *extras["s3"], *extras["gcs"]]
    assert all(">=" in requirement for requirement in wanted)
    programs = install(tmp_path, wheel, *(r.split(",")[0].replace(">=", "==") for r in wanted))

    def plansmith(*arguments):
        return run(programs / "plansmith", *arguments, cwd=tmp_path).stdout

    assert "A briefing for a new simulated record" in plansmith("demo")
    corpus = "runs/demo/inputs/corpus.jsonl"
    assert "--text-column" in plansmith("learn", "--help")
    assert "BLEU" in plansmith("evaluate", "runs/demo", corpus)
    assert (tmp_path / plansmith("report", "runs/demo").strip()).is_file()
    assert "41" in plansmith("generate", "runs/demo", workbook(tmp_path, [["id", "age"], ["a", 41]]))
    misuse = subprocess.run([programs / "plansmith", "generate"], capture_output=True, text=True)
    assert misuse.returncode == 2 and "Traceback" not in misuse.stderr
    claims = f"print([Store({s3_url!r}).claim('a', data) for data in (b'first', b'second')])"
    done = run(programs / "python", "-c", f"from plansmith.runs.store import Store; {claims}")
    assert done.stdout == "[True, False]\n"
    run(programs / "python", "-c", "import gcsfs, plansmith.cluster.backend")


def test_an_upgraded_install_that_cannot_be_written_runs_its_new_code(wheel, tmp_path):
    programs = install(tmp_path, wheel)
    (package,) = tmp_path.glob("venv/lib/*/site-packages/plansmith")
    # Root may write anywhere, but nobody can make a folder inside a file.
    homeless = os.environ | {"HOME": os.devnull, "XDG_CACHE_HOME": os.devnull}

    def demo(name):
        return run(programs / "plansmith", "demo", "--out", tmp_path / name, env=homeless)

    first = demo("first")
    assert "compiles" in first.stderr and "compiles" not in demo("second").stderr
    kernels = package / "corpus/__pycache__/kernels"
    before = set(kernels.iterdir())
    sweep = package / "fitness/alignment/sweep.py"
    sweep.write_text(sweep.read_text().replace("TILE = 4", "TILE = 2"))
    demo("upgraded")
    assert 0 < len(set(kernels.iterdir()) - before) < len(before)
    shutil.rmtree(kernels)
    kernels.touch()
    assert demo("locked").stdout.replace("locked", "first") == first.stdout
