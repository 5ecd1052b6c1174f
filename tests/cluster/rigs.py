"""Real Ray clusters and a real S3 server on loopback, for tests and benchmarks. They contact nothing."""

import http.client
import http.server
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import yaml

from plansmith.cluster.jobs_api import Head
from plansmith.cluster.session import private_environment, short_temp_folder
from plansmith.corpus.errors import PlansmithError

# Long enough for a loaded machine to compile every kernel.
DEADLINE = 400
FAKE_HEAD_ID = "f" * 51 + "0" * 5

# Where Ray keeps to loopback, `ray start` adds no nodes. Ray's own test clusters add them like this.
_NODE = """
import signal, sys
from ray._private.node import Node
from ray._private.parameter import RayParams

ports = dict(min_worker_port=0, max_worker_port=0, node_manager_port=0, dashboard_agent_listen_port=None)
sizes = dict(num_cpus=1, num_gpus=0, object_store_memory=200_000_000)
node = Node(RayParams(gcs_address=sys.argv[1], include_log_monitor=False, **ports, **sizes))
signal.pause()
"""


def wait_for(condition, what, seconds=DEADLINE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def plain_environment():
    """Without anything that could point a client at a real cluster, cloud or proxy."""
    foreign = ("RAY_", "AWS_", "FSSPEC_", "XDG_")
    return {k: v for k, v in os.environ.items() if not k.startswith(foreign) and "proxy" not in k.lower()}


def kill_tree(process):
    """SIGKILL a process that we started, and its descendants. Stopped first, none can start another."""
    found = set()
    with suppress(psutil.NoSuchProcess):
        if process.poll() is None:
            root = psutil.Process(process.pid)
            while new := {root, *root.children(recursive=True)} - found:
                found |= new
                for each in new:
                    with suppress(psutil.NoSuchProcess):
                        each.suspend()
    for each in found:
        with suppress(psutil.NoSuchProcess):
            each.kill()
    process.wait()


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def descendants(process, title):
    """The live descendants whose command line has `title` in it."""
    found = []
    for each in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):
            if title in " ".join(each.cmdline()):
                found.append(each)
    return found


class S3:
    """moto's server, with one bucket named `runs`."""

    def __init__(self):
        (port,) = free_ports(1)
        self.environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "NO_PROXY": "127.0.0.1",
        }
        self.process = subprocess.Popen(
            [sys.executable, "-m", "moto.server", "--host=127.0.0.1", f"--port={port}"],
            env=plain_environment() | self.environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            wait_for(lambda: listening(port), "the S3 server")
            connection = http.client.HTTPConnection("127.0.0.1", port)
            connection.request("PUT", "/runs")
            assert connection.getresponse().status == 200
            connection.close()
        except BaseException:
            self.close()
            raise

    def close(self):
        kill_tree(self.process)


class ScriptedS3(http.server.HTTPServer):
    """One object. Each of `answers` is the status of a PUT, with what the object holds afterwards."""

    CODES = {
        403: "AccessDenied",
        404: "NoSuchKey",
        409: "ConditionalRequestConflict",
        412: "PreconditionFailed",
    }

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"  # Clients wait for its "100 Continue".

        def do_PUT(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            status, self.server.held = self.server.answers.pop(0)
            self.answer(status)

        def do_GET(self):
            self.answer(200 if self.server.held else 404, self.server.held)

        do_HEAD = do_GET

        def answer(self, status, body=None):
            code = self.server.CODES.get(status, "InternalError")
            error = f"<Error><Code>{code}</Code><Message>{code}</Message></Error>".encode()
            body = (body or b"") if status == 200 else error
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

        def log_message(self, *_):
            pass

    def __init__(self, answers):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.answers, self.held = list(answers), None
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class Cluster:
    """A head with a token, and the nodes added to it. `autoscale` is the most nodes that Ray may add."""

    def __init__(self, cpus=0, environment=None, autoscale=0):
        self._folder = short_temp_folder()
        self.home = Path(self._folder.name)
        self.environment = plain_environment() | private_environment(self.home) | (environment or {})
        self.token = self.environment["RAY_AUTH_TOKEN"]
        self.nodes = []
        port, api_port, client_port, agent_port = free_ports(4)
        self.address, self.api = f"127.0.0.1:{port}", f"http://127.0.0.1:{api_port}"
        self.head = Head(self.api, self.token)
        options = [
            *(f"--num-cpus={cpus}", "--num-gpus=0", "--object-store-memory=200000000"),
            *("--min-worker-port=0", "--max-worker-port=0"),
            *("--head", f"--port={port}", f"--dashboard-port={api_port}", f"--temp-dir={self.home}"),
            *(f"--ray-client-server-port={client_port}", f"--dashboard-agent-listen-port={agent_port}"),
        ]
        variables = {}
        if autoscale:
            options.append(f"--autoscaling-config={self._autoscaling_file(autoscale)}")
            variables = {
                "RAY_FAKE_CLUSTER": "1",
                "RAY_enable_autoscaler_v2": "1",
                "AUTOSCALER_UPDATE_INTERVAL_S": "1",
                "RAY_CLOUD_INSTANCE_ID": FAKE_HEAD_ID,
                "RAY_OVERRIDE_NODE_ID_FOR_TESTING": FAKE_HEAD_ID,
            }
        head = self._start(["-m", "ray.scripts.scripts", "start", "--block", *options], variables)
        try:
            wait_for(
                lambda: head.poll() is not None or (listening(agent_port) and self._answers()), "the head"
            )
            assert head.poll() is None, (self.home / "nodes.log").read_text()
        except BaseException:
            self.close()
            raise

    def add_node(self):
        """Another node, with one CPU."""
        return self._start(["-c", _NODE, self.address], {})

    def actors(self, node=None):
        """The processes of Plansmith's workers."""
        nodes = [node] if node else [node for node in self.nodes if node.poll() is None]
        return [actor for node in nodes for actor in descendants(node, "ray::PlansmithWorker")]

    def close(self):
        for node in reversed(self.nodes):
            kill_tree(node)
        self._folder.cleanup()

    def _start(self, arguments, variables):
        with (self.home / "nodes.log").open("a") as log:
            node = subprocess.Popen(
                [sys.executable, *arguments],
                env=self.environment | variables,
                cwd=self.home,
                stdout=log,
                stderr=log,
            )
        self.nodes.append(node)
        return node

    def _answers(self):
        with suppress(PlansmithError):
            return self.head.jobs() == []

    def _autoscaling_file(self, most):
        provider = {
            "type": "external",
            "module": "ray.autoscaler._private.fake_multi_node.node_provider.FakeMultiNodeProvider",
            "gcs_address": self.address,
            "head_node_id": FAKE_HEAD_ID,
            "use_node_id_as_ip": True,
            "disable_node_updaters": True,
            "disable_launch_config_check": True,
            "launch_multiple": True,
        }
        node_types = {
            "ray.head.default": {"resources": {"CPU": 0}, "node_config": {}, "max_workers": 0},
            "worker": {
                "resources": {"CPU": 1, "object_store_memory": 200_000_000},
                "node_config": {},
                "min_workers": 0,
                "max_workers": most,
            },
        }
        config = {
            "cluster_name": "fake",
            "max_workers": most,
            "upscaling_speed": most,
            "idle_timeout_minutes": 0.1,
            "provider": provider,
            "available_node_types": node_types,
            "head_node_type": "ray.head.default",
            "auth": {},
            "docker": {},
            "file_mounts": {},
            "cluster_synced_files": [],
            "initialization_commands": [],
            "setup_commands": [],
            "head_setup_commands": [],
            "worker_setup_commands": [],
            "head_start_ray_commands": [],
            "worker_start_ray_commands": [],
        }
        path = self.home / "autoscaling.yaml"
        path.write_text(yaml.safe_dump(config))
        return path
