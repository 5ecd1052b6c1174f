"""Slow checks against other people's servers, each started here on loopback. `make test-deploy` runs them."""

import json
import secrets
import ssl
import subprocess
import sys
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import boto3
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from ray.autoscaler._private.aws import config as aws_config
from ray.autoscaler._private.aws.node_provider import AWSNodeProvider
from ray.autoscaler._private.util import prepare_config

import plansmith
from plansmith.runs.lease import LeaseError, lease
from plansmith.runs.store import Store, StoreError
from tests.app import towns
from tests.cluster.rigs import free_ports, kill_tree, listening, plain_environment, wait_for
from tests.cluster.searches import outcome
from tests.cluster.test_deploy import TOP, read

RACERS = 6


@pytest.fixture
def serve(tmp_path):
    """Starts a program, which ends with the test."""
    with ExitStack() as stack:

        def start(*command, port):
            log = stack.enter_context((tmp_path / f"{command[0]}.log").open("w"))
            server = subprocess.Popen(command, cwd=tmp_path, env=plain_environment(), stdout=log, stderr=log)
            stack.callback(kill_tree, server)
            wait_for(lambda: server.poll() is not None or listening(port), command[0])
            assert server.poll() is None, Path(log.name).read_text()

        yield start


@pytest.fixture
def seaweed_url(serve, s3_url, tmp_path, monkeypatch):
    parts = ("master", "volume", "filer", "s3")
    ports = dict(zip((f"{p}.port{g}" for p in parts for g in ("", ".grpc")), free_ports(8), strict=True))
    keys = {"accessKey": "dummy", "secretKey": "dummy"}
    identity = {"name": "test", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
    (tmp_path / "s3.json").write_text(json.dumps({"identities": [identity]}))
    options = [
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-dir=.",
        "-master.volumeSizeLimitMB=64",
        "-volume.max=50",
    ]
    options += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.telemetry=false"]
    serve("weed", "server", *options, *(f"-{k}={v}" for k, v in ports.items()), port=ports["s3.port"])
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{ports['s3.port']}")
    boto3.Session().client("s3").create_bucket(Bucket="runs")

    def writable():
        with suppress(StoreError):
            return Store("s3://runs/probe").write("a", b"a") is None

    wait_for(writable, "a volume")
    return s3_url


def test_on_seaweedfs_one_driver_wins_each_race_and_the_others_are_told_so(seaweed_url):
    def race(place, start, end):
        start.wait()
        with ExitStack() as held:
            try:
                held.enter_context(lease(Store(place)))
            except LeaseError:
                return False
            finally:
                end.wait()
            return True

    with ThreadPoolExecutor(RACERS) as pool:
        for number in range(10):
            arguments = f"{seaweed_url}/{number}", threading.Barrier(RACERS), threading.Barrier(RACERS)
            racers = [pool.submit(race, *arguments) for _ in range(RACERS)]
            assert sum(racer.result() for racer in racers) == 1


def test_on_seaweedfs_a_sweep_is_learned_and_extended_as_in_a_folder(seaweed_url, tmp_path):
    options = {"sweep": {"seed": [1, 2]}, "population": 12}
    plansmith.learn(towns.rows(), seaweed_url, generations=1, **options)
    plansmith.resume(seaweed_url, generations=3)
    plansmith.learn(towns.rows(), tmp_path / "here", generations=3, **options)
    assert outcome(seaweed_url) == outcome(tmp_path / "here")


def test_rays_aws_provider_starts_both_kinds_of_node_with_their_roles(s3_url, tmp_path, monkeypatch):
    template = TOP / "deploy/aws-roles.yaml"
    subprocess.run([Path(sys.executable).with_name("cfn-lint"), template], check=True)
    monkeypatch.setenv("HOME", str(tmp_path))
    config = prepare_config(read("aws.yaml"))
    aws = boto3.Session(region_name=config["provider"]["region"])
    aws.client("cloudformation").create_stack(
        StackName="plansmith",
        TemplateBody=template.read_text(),
        Parameters=[{"ParameterKey": "Bucket", "ParameterValue": "runs"}],
        Capabilities=["CAPABILITY_NAMED_IAM"],
    )
    config = aws_config.bootstrap_aws(config)
    provider = AWSNodeProvider(config["provider"], config["cluster_name"])
    profiles = []
    for node in config["available_node_types"].values():
        (instance,) = provider.create_node(node["node_config"], {}, 1).values()
        instance.reload()
        profiles.append(instance.iam_instance_profile["Arn"].rpartition("/")[2])
    assert profiles == ["plansmith-head", "plansmith-worker"]


def test_kubernetes_admits_the_rayjobs_pods_and_keeps_their_short_tolerations(serve, tmp_path):
    clients, peers, port = free_ports(3)
    etcd, peer, token = f"http://127.0.0.1:{clients}", f"http://127.0.0.1:{peers}", secrets.token_hex()
    serve(
        *("etcd", f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}"),
        *(f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}"),
        f"--initial-cluster=default={peer}",
        port=clients,
    )
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    (tmp_path / "key").write_bytes(rsa.generate_private_key(65537, 2048).private_bytes(*form))
    (tmp_path / "tokens").write_text(f"{token},admin,admin,system:masters\n")
    serve(
        *("kube-apiserver", f"--etcd-servers={etcd}", f"--secure-port={port}", "--cert-dir=."),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
        *("--token-auth-file=tokens", "--disable-admission-plugins=ServiceAccount"),
        *("--service-account-key-file=key", "--service-account-signing-key-file=key"),
        "--service-account-issuer=test",
        port=port,
    )
    trust = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=tmp_path / "apiserver.crt"))
    opener = urllib.request.build_opener(trust, urllib.request.ProxyHandler({}))

    def create(path, body):
        url = f"https://127.0.0.1:{port}/api/v1/{path}?fieldValidation=Strict"
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        with opener.open(urllib.request.Request(url, json.dumps(body).encode(), headers)) as response:
            return json.load(response)

    def namespace():
        with suppress(OSError):
            labels = {"pod-security.kubernetes.io/enforce": "baseline"}
            return create("namespaces", {"metadata": {"name": "test", "labels": labels}})

    wait_for(namespace, "the API server")
    cluster = read("rayjob.yaml")["spec"]["rayClusterSpec"]
    head, worker = (
        create("namespaces/test/pods", {"metadata": {"generateName": "node-"}, **group["template"]})["spec"]
        for group in (cluster["headGroupSpec"], *cluster["workerGroupSpecs"])
    )
    assert {toleration["tolerationSeconds"] for toleration in head["tolerations"]} == {60}
    assert {toleration["tolerationSeconds"] for toleration in worker["tolerations"]} == {300}
