"""The parts of a job that need no cluster: its environment, its versions and its supervisor."""

import io
import json
import signal
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import ray

import plansmith
from plansmith import PlansmithError
from plansmith.cluster import arrival
from plansmith.cluster.jobs_api import Head
from plansmith.cluster.versions import SUPPORTED_RAY, needs
from plansmith.jobs.environment import resolved
from plansmith.jobs.supervisor import RESTARTS
from tests.app import towns
from tests.cluster.rigs import DEADLINE, free_ports

SUPERVISE = """
import sys
from plansmith.jobs.supervisor import supervise
sys.exit(supervise([sys.executable, "-c", sys.argv[1]], "."))
"""


def test_local_files_in_a_runtime_environment_are_read_as_rays_client_reads_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("requirements.txt").write_text("# Tools\r\nbabel==2.17 \\\r\n  --hash=sha256:00\r\n\r\ninflect\r\n")
    Path("conda.yml").write_text("dependencies: [pip]")
    Path("lib").mkdir()
    for name in ("lib/words.py", "lib/.env", "one.py", "house-1-py3-none-any.whl"):
        Path(name).write_text(name)
    lines = ["babel==2.17  --hash=sha256:00", "inflect"]
    assert resolved({"pip": "requirements.txt"}) == {"pip": lines}
    assert resolved({"uv": {"packages": "requirements.txt"}}) == {"uv": {"packages": lines}}
    assert resolved({"conda": "conda.yml"}) == {"conda": {"dependencies": ["pip"]}}
    assert resolved({"conda": "named", "pip": ["a"]}) == {"conda": "named", "pip": ["a"]}
    modules = ["./lib", Path("one.py"), "house-1-py3-none-any.whl", "s3://code/more.zip"]
    folder, file, wheel, url = resolved({"py_modules": modules})["py_modules"]
    assert [zipfile.ZipFile(io.BytesIO(p.data)).namelist() for p in (folder, file)] == [
        ["lib/words.py"],
        ["one.py"],
    ]
    assert (wheel.name, url) == tuple(modules[2:])


@pytest.mark.parametrize("line", ["-r base.txt", "--constraint=pins.txt", "-e .", "../wheels/a.whl"])
def test_a_requirement_that_only_this_machine_has_is_refused_with_its_line(tmp_path, line):
    (tmp_path / "all.txt").write_text(f"-e git+ssh://git@host/a.git\n-r /etc/pins.txt\n{line}\n")
    with pytest.raises(PlansmithError, match="all.txt:3: the nodes do not have"):
        resolved({"pip": tmp_path / "all.txt"})


def test_the_extra_installs_the_range_of_ray_that_is_checked():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert project["optional-dependencies"]["cluster"] == [f"ray[default]{SUPPORTED_RAY}"]


def test_an_old_ray_is_refused_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setattr(ray, "__version__", "2.51.2")
    with pytest.raises(PlansmithError, match="has Ray 2.51.2, and Plansmith needs Ray >=2.52"):
        plansmith.learn(towns.rows(), tmp_path / "run", cluster="local")
    assert not (tmp_path / "run").exists()
    asked = []
    monkeypatch.setattr(Head, "_request", lambda _, *call: asked.append(call) or {"ray_version": "2.51.2"})
    with pytest.raises(PlansmithError, match="has Ray 2.51.2"):
        Head(f"127.0.0.1:{free_ports(1)[0]}", "").submit("job", "module", {}, {}, {})
    assert asked == [("GET", "version")]


def test_a_head_with_unfit_versions_says_which_before_it_loads_any_code(tmp_path):
    assert arrival.misfits(needs()) == []
    wanted = needs() | {"Python": ">=9", "numpy": "<1", "absent": ">=1"}
    (tmp_path / arrival.NEEDS_FILE).write_text(json.dumps(wanted))
    done = subprocess.run([sys.executable, arrival.__file__], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("error: the cluster has Python 3.")
    assert "(needed: <1)" in done.stderr and "absent" not in done.stderr


@pytest.mark.parametrize(
    ("driver", "starts", "code", "last_line"),
    [
        (
            "os.kill(os.getpid(), 9)",
            RESTARTS + 1,
            1,
            "error: the driver was ended 4 times, the last by signal 9",
        ),
        ("sys.exit(0 if '--again' in sys.argv else 143)", 2, 0, "The driver was ended by signal 15"),
        ("sys.exit('error: bad input')", 1, 1, "error: bad input"),
        ("os.kill(os.getppid(), 15); signal.pause()", 1, 128 + signal.SIGTERM, "Stopped."),
    ],
)
def test_only_a_killed_driver_is_started_again_and_only_a_few_times(driver, starts, code, last_line):
    program = f"import os, signal, sys; print('start', flush=True); {driver}"
    command = [sys.executable, "-c", SUPERVISE, program]
    done = subprocess.run(command, capture_output=True, text=True, timeout=DEADLINE)
    assert (done.stdout.count("start"), done.returncode) == (starts, code)
    assert done.stderr.splitlines()[-1].startswith(last_line)
