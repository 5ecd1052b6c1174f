"""A connection to Ray: to a private one that talks to nobody, or to a running cluster."""

import logging
import os
import secrets
import signal
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from plansmith.cluster.versions import require_supported_ray
from plansmith.corpus.errors import PlansmithError
from plansmith.corpus.shards.forking import usable_cores

LOCAL = "local"
_CONNECT_SECONDS = 10
# Ray's socket paths add 70 characters to its folder's, and must stay under 104.
_LONGEST_TEMP_FOLDER = 20
# The address that `connected` has joined. Ray has one connection a process, which inner calls share.
_joined: list[str] = []


def private_environment(home: Path) -> dict[str, str]:
    """Variables under which Ray's processes use loopback alone, with a token of their own."""
    # Where this file exists, Ray does not ask the clouds' metadata services where it is running.
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    return {
        "HOME": str(home),
        "PYTHONUSERBASE": site.getuserbase(),
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        # Otherwise Ray finds its address by way of a public DNS server, and listens there.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "disabled",
    }


def users_home(address: str) -> str | None:
    """The home folder that a private Ray hides from its actors."""
    return str(Path.home()) if address == LOCAL else None


def short_temp_folder() -> tempfile.TemporaryDirectory[str]:
    """A private folder whose path leaves room for Ray's sockets."""
    fits = os.name != "posix" or len(tempfile.gettempdir()) <= _LONGEST_TEMP_FOLDER
    return tempfile.TemporaryDirectory(prefix="ps", dir=None if fits else "/tmp", ignore_cleanup_errors=True)


@contextmanager
def connected(address: str, most: int | None = None, least: int | None = None) -> Iterator[None]:
    """Be connected to `address`. "local" starts a Ray with a CPU for each worker, and ends it afterwards."""
    # Under `uv run`, Ray would upload the working folder and build an environment for each worker.
    with _process_kept({"RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}):
        try:
            import ray
        except ImportError as error:
            raise PlansmithError("--cluster needs Ray: pip install 'plansmith[cluster]'") from error
    require_supported_ray(ray.__version__, "This Python")
    if ray.is_initialized():
        if address not in ("auto", *_joined):
            raise PlansmithError("This program is connected to Ray already. Use that with cluster='auto'.")
        yield
        return
    with ExitStack() as stack:
        if address == LOCAL:
            folder = stack.enter_context(short_temp_folder())
            stack.callback(_disconnect)
            _start_private(folder, most or max(least or 1, usable_cores()))
        else:
            _check_reachable(address)
            stack.callback(_disconnect)
            _init(address)
        _joined.append(address)
        stack.callback(_joined.clear)
        yield


def _start_private(folder: str, cpus: int) -> None:
    # `timeout` and the like signal the whole process group, and a driver whose Ray has died cannot stop
    # cleanly. Only Linux ends processes outside the group along with their parent.
    apart = partial(subprocess.Popen, start_new_session=True)
    with (
        _process_kept(private_environment(Path(folder))),
        # Ray reads this from the environment on import, which the caller's program may have done long ago.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.services.ConsolePopen", apart) if sys.platform == "linux" else nullcontext(),
    ):
        _init(LOCAL, num_cpus=cpus, num_gpus=0, include_dashboard=False, _temp_dir=folder)


def _init(address: str, **options: Any) -> None:
    import ray

    _forget_token()
    try:
        # No setting stops Ray from printing, on standard output, the deaths that the dispatcher handles.
        with patch("ray._private.worker.listen_error_messages"), _process_kept({}):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
    except SystemExit as ended:
        if ended.code == signal.SIGTERM:  # From Ray's own handler. The caller's is back in place now.
            signal.raise_signal(signal.SIGTERM)
        raise
    except ray.exceptions.AuthenticationError as error:
        raise PlansmithError(
            f"--cluster {address}: the cluster's token is missing or wrong. "
            "Put it in RAY_AUTH_TOKEN or ~/.ray/auth_token."
        ) from error
    except (OSError, RuntimeError, ValueError) as error:
        advice = "" if address == LOCAL else " From outside the cluster, use `plansmith job submit`."
        raise PlansmithError(f"--cluster {address}: {str(error).strip().rstrip('.')}.{advice}") from error


def _disconnect() -> None:
    import ray

    with _process_kept({}):
        ray.shutdown()
    _forget_token()


def _forget_token() -> None:
    """Ray reads its token once a process, but each private Ray has its own."""
    from ray._raylet import AuthenticationTokenLoader, Config  # type: ignore[attr-defined]

    AuthenticationTokenLoader.instance().reset_cache()
    Config.initialize("")


def _check_reachable(address: str) -> None:
    """Ray itself would keep trying for minutes."""
    if address == "auto":
        return
    try:
        parts = urlsplit(f"//{address}")
        if "/" in address or not parts.hostname or not parts.port:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
    except ValueError:
        raise PlansmithError(
            f"--cluster {address}: expected local, auto or HOST:PORT (the head's port, usually 6379)"
        ) from None
    except OSError as error:
        cause = error.strerror or error
        raise PlansmithError(f"--cluster {address}: cannot reach a Ray head there: {cause}") from error


@contextmanager
def _process_kept(variables: Mapping[str, str]) -> Iterator[None]:
    """Set variables for a while, then undo that and what Ray has done to the caller's process."""
    environment, excepthook, on_sigterm = dict(os.environ), sys.excepthook, signal.getsignal(signal.SIGTERM)
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)
        sys.excepthook = excepthook
        if on_sigterm is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_sigterm)
