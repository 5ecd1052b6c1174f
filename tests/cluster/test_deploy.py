"""The files in deploy/, checked offline against their tools' schemas and against each other."""

import re
import shlex
import stat
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import botocore.session
import kubernetes_validate
import pytest
import yaml
from botocore.validate import validate_parameters
from ray.autoscaler._private.util import prepare_config, validate_config
from ray.scripts.scripts import start as ray_start
from typer.main import get_command

from plansmith.cli.commands import app
from tests.cluster.launcher import SimulatedVm

TOP = Path(__file__).parents[2]
CLOUDS = ("aws.yaml", "gcp.yaml")
IMAGE = f"plansmith:{version('plansmith')}"


def read(name):
    return yaml.safe_load((TOP / "deploy" / name).read_text())


def ray_options(command):
    """As Ray's own parser reads them, so a misspelt option fails."""
    return ray_start.make_context("start", shlex.split(command.partition("ray start")[2])).params


@pytest.mark.parametrize("name", CLOUDS)
def test_launcher_files_are_valid_private_and_scale_from_zero(name):
    config = prepare_config(read(name))
    validate_config(config)
    workers = config["available_node_types"]["spot_worker"]
    assert (workers["min_workers"], workers["max_workers"], config["max_workers"]) == (0, 20, 20)
    assert "spot" in str(workers["node_config"]).lower()
    assert config["auth_mode"] == "token"
    assert config["docker"]["image"].endswith(IMAGE)
    assert ray_options(config["head_start_ray_commands"][-1])["dashboard_host"] == "127.0.0.1"
    assert ray_options(config["worker_start_ray_commands"][-1])["address"]
    assert "pip install" not in str(config)


@pytest.mark.parametrize("role", ["head", "worker"])
@pytest.mark.parametrize("name", CLOUDS)
def test_the_launcher_pulls_a_private_image_and_its_user_can_read_the_token(name, role, tmp_path):
    dockerfile, token = (TOP / "deploy/Dockerfile").read_text(), tmp_path / "token"
    token.touch(0o600)
    vm = SimulatedVm(tmp_path / "vm", dockerfile)
    vm.start(prepare_config(read(name)), role, token)
    (run,) = (call for call in vm.docker_calls() if call[0] == "run")
    on_vm, in_container = run[run.index("-v") + 1].split(":")
    user = re.search(r"useradd --create-home --uid 1000 (\w+)", dockerfile)[1]
    assert in_container == f"/home/{user}/.ray/auth_token"
    # Any uid reads the mounted file, and on the VM only its owner can reach it.
    assert [stat.S_IMODE(path.stat().st_mode) for path in (Path(on_vm), Path(on_vm).parent)] == [0o644, 0o700]
    assert "ray start" in vm.docker_calls()[-1][-1]


def test_workers_have_an_identity_and_every_node_a_maintained_system():
    aws, gcp = ({k: v["node_config"] for k, v in read(n)["available_node_types"].items()} for n in CLOUDS)
    resources = read("aws-roles.yaml")["Resources"]
    profiles = [each["Properties"] for each in resources.values() if each["Type"].endswith("Profile")]
    roles = {each["InstanceProfileName"]: resources[each["Roles"][0]["Ref"]] for each in profiles}
    for node in aws.values():
        assert "ContainerRegistryReadOnly" in str(roles[node["IamInstanceProfile"]["Name"]])
        assert "ubuntu/server/24.04/stable/current" in node["ImageId"]
    assert "iam:PassRole" in str(roles[aws["head"]["IamInstanceProfile"]["Name"]])
    (account,) = gcp["spot_worker"]["serviceAccounts"]
    made = re.search(r"for name in (.*); do", (TOP / "deploy/gcp.yaml").read_text())[1].split()
    assert account["email"].partition("@")[0] in made
    assert all("family/ubuntu-2404-lts" in str(node["disks"]) for node in gcp.values())


def test_aws_nodes_are_requests_that_ec2_accepts():
    shape = (
        botocore.session.get_session().get_service_model("ec2").operation_model("RunInstances").input_shape
    )
    nodes = read("aws.yaml")["available_node_types"]
    for node in nodes.values():
        validate_parameters({**node["node_config"], "MinCount": 1, "MaxCount": 1}, shape)
        assert node["node_config"]["InstanceType"] in shape.members["InstanceType"].enum


def test_compose_file_is_valid_needs_a_token_and_publishes_on_loopback_only():
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    subprocess.run([*check, TOP / "deploy/compose.yaml"], check=True)
    services = read("compose.yaml")["services"]
    for service in services.values():
        assert service["image"] == IMAGE
        assert service["environment"]["RAY_AUTH_TOKEN"].startswith("${RAY_AUTH_TOKEN:?")
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
        assert ray_options(service["command"])["block"]
    assert not {"ports", "container_name"} & set(services["worker"]), "these would stop it from scaling"


def test_rayjob_has_valid_pods_and_a_command_that_resumes():
    job = read("rayjob.yaml")["spec"]
    cluster = job["rayClusterSpec"]
    (workers,) = cluster["workerGroupSpecs"]
    for group in (cluster["headGroupSpec"], workers):
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "node"}, **group["template"]}
        kubernetes_validate.validate(pod, kubernetes_validate.latest_version(), strict=True)
        assert pod["spec"]["containers"][0]["image"].endswith(IMAGE)
    assert (workers["minReplicas"], workers["maxReplicas"]) == (0, 20)
    assert cluster["authOptions"] == {"mode": "token"}
    assert cluster["headGroupSpec"]["serviceType"] == "ClusterIP"
    assert f"ray=={cluster['rayVersion']}" in (TOP / "constraints.txt").read_text().split()
    _, command, *arguments = shlex.split(job["entrypoint"])
    options = get_command(app).commands[command].make_context(command, arguments).params
    assert options["resume"]
    assert job["backoffLimit"] > 0
    # A lost head must be gone well within the 300 s after which KubeRay gives up for good.
    head = cluster["headGroupSpec"]["template"]["spec"]
    assert (job["submissionMode"], head["restartPolicy"]) == ("SidecarMode", "Never")
    assert [toleration["tolerationSeconds"] for toleration in head["tolerations"]] == [60, 60]


def test_image_is_pinned_and_its_context_has_every_package():
    dockerfile = (TOP / "deploy/Dockerfile").read_text()
    assert re.search(r"^FROM python:3\.\d+\.\d+-", dockerfile, re.MULTILINE)
    assert "-c /src/constraints.txt" in dockerfile
    assert "RAY_AUTH_MODE=token" in dockerfile
    kept = {line[1:] for line in (TOP / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    assert {path.parent.name for path in TOP.glob("*/__init__.py")} - {"benchmarks", "tests"} <= kept
    assert all((TOP / name).exists() for name in kept)
