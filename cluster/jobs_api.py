"""A client of Ray's Jobs REST API.

Ray's own client waits for ever on a silent head, and lets RAY_ADDRESS overrule the address that it
is given. This one also needs no Ray on the user's machine.
"""

import hashlib
import http.client
import json
import os
import urllib.error
import urllib.request
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from plansmith.cluster import arrival
from plansmith.cluster.shipping import pack, plansmith_archive
from plansmith.cluster.versions import needs, require_supported_ray
from plansmith.corpus.errors import PlansmithError

DEFAULT_ADDRESS = "http://127.0.0.1:8265"
LARGEST_UPLOAD = 100 * 2**20
_TIMEOUT = 60
# Ray's own allowance between SIGTERM and SIGKILL, 3 s, is too short to write a checkpoint.
_STOP_SECONDS = 30
_TOKEN_PLACES = "RAY_AUTH_TOKEN, the file named by RAY_AUTH_TOKEN_PATH, or ~/.ray/auth_token"
_UPLOADED = "gcs://"


class _NotFoundError(PlansmithError):
    """The head has answered 404."""


class Package(NamedTuple):
    """An archive or a wheel for the head to keep. Nodes cache it by its name."""

    name: str
    data: bytes

    @classmethod
    def of(cls, files: Mapping[str, bytes]) -> "Package":
        data = pack(files, compressed=True)
        return cls(f"_ray_pkg_{hashlib.sha256(data).hexdigest()[:40]}.zip", data)


class Head:
    def __init__(self, address: str | None = None, token: str | None = None) -> None:
        self.address = _checked(address or _default_address())
        self._token = (_default_token() if token is None else token).strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise PlansmithError(f"The token must be one line of plain ASCII. Check {_TOKEN_PLACES}.")
        # A tunnel's end is on this machine; a proxy could not reach it, and would see the token.
        direct = urlsplit(self.address).hostname in ("127.0.0.1", "localhost", "::1")
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if direct else None))

    def submit(
        self,
        job: str,
        module: str,
        files: Mapping[str, bytes],
        metadata: Mapping[str, str],
        runtime_env: Mapping[str, Any],
    ) -> None:
        """Run `main()` of a module of this very Plansmith, in a folder that holds `files`.

        A `Package` among the environment's `py_modules` is uploaded too.
        """
        require_supported_ray(self._request("GET", "version")["ray_version"], self.address)
        script = "plansmith_arrival"
        code = {
            f"{script}.py": Path(arrival.__file__).read_bytes(),
            arrival.CODE_FILE: plansmith_archive(),
            arrival.NEEDS_FILE: json.dumps(needs()).encode(),
        }
        environment = {**runtime_env, "working_dir": self._upload(Package.of({**files, **code}))}
        if modules := environment.pop("py_modules", None):  # Ray fails on an empty list.
            environment["py_modules"] = [self._upload(m) if isinstance(m, Package) else m for m in modules]
        variables = {"RAY_JOB_STOP_WAIT_TIME_S": str(_STOP_SECONDS), **runtime_env.get("env_vars", {})}
        # The documented `worker_process_setup_hook` does not reach the process that runs the command.
        variables["__RAY_WORKER_PROCESS_SETUP_HOOK_ENV_VAR"] = f"{script}.note_interpreter"
        request = {
            "submission_id": job,
            # A shell runs this, so nothing of the user's is in it.
            "entrypoint": f'exec "${{{arrival.INTERPRETER_VARIABLE}:-python}}" {script}.py {module}',
            "metadata": dict(metadata),
            "runtime_env": {**environment, "env_vars": variables},
        }
        self._request("POST", "jobs/", json.dumps(request).encode())

    def has_lost(self, module: str) -> bool:
        """Whether this is the URI of an upload that Ray has dropped, as it does when its last job ends."""
        if not module.startswith(_UPLOADED):
            return False
        with suppress(_NotFoundError):
            self._request("GET", f"packages/gcs/{quote(module.removeprefix(_UPLOADED))}")
            return False
        return True

    def jobs(self) -> list[dict[str, Any]]:
        return list(self._request("GET", "jobs/"))

    def job(self, job: str) -> dict[str, Any]:
        return dict(self._about(job, "GET"))

    def logs(self, job: str) -> str:
        return str(self._about(job, "GET", "/logs")["logs"])

    def stop(self, job: str) -> None:
        self._about(job, "POST", "/stop")

    def delete(self, job: str) -> None:
        self._about(job, "DELETE")

    def _upload(self, package: Package) -> str:
        if len(package.data) > LARGEST_UPLOAD:
            raise PlansmithError(
                f"The job's files come to {len(package.data) >> 20} MB compressed, and Ray takes "
                f"{LARGEST_UPLOAD >> 20} MB. Copy them to the head and run `plansmith learn --cluster auto`."
            )
        self._request("PUT", f"packages/gcs/{quote(package.name)}", package.data)
        return _UPLOADED + package.name

    def _about(self, job: str, method: str, action: str = "") -> Any:
        return self._request(method, f"jobs/{quote(job, safe='') or '-'}{action}", job=job)

    def _request(self, method: str, path: str, data: bytes | None = None, job: str | None = None) -> Any:
        request = urllib.request.Request(f"{self.address}/api/{path}", data, method=method)
        if self._token:
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with self._opener.open(request, timeout=_TIMEOUT) as response:
                return json.loads(response.read() or "null")
        except urllib.error.HTTPError as error:
            raise self._refusal(error, job) from None
        except (http.client.HTTPException, ValueError):
            raise PlansmithError(
                f"{self.address} does not answer as Ray's Jobs API does. Its port is usually 8265."
            ) from None
        except OSError as error:
            reason = getattr(error, "reason", error)
            raise PlansmithError(
                f"Cannot reach a Ray head at {self.address}: {getattr(reason, 'strerror', None) or reason}. "
                "Check --address, and that the head and any tunnel to it are up."
            ) from None

    def _refusal(self, error: urllib.error.HTTPError, job: str | None) -> PlansmithError:
        if error.code in (401, 403) and not self._token:
            return PlansmithError(f"{self.address} needs the cluster's token. Put it in {_TOKEN_PLACES}.")
        if error.code in (401, 403):
            advice = " If the cluster has none, set RAY_AUTH_MODE=disabled." if error.code == 401 else ""
            return PlansmithError(f"{self.address} refused the token. Check {_TOKEN_PLACES}.{advice}")
        if error.code == 404 and job is not None:
            return PlansmithError(
                f"{self.address} has no job {job!r}. `plansmith job list` shows those it has; "
                "a new head forgets the jobs of the one before."
            )
        last_line = error.read().decode(errors="replace").strip().rpartition("\n")[2]
        kind = _NotFoundError if error.code == 404 else PlansmithError
        return kind(f"{self.address} answered {error.code}: {last_line[:300] or error.reason}")


def _default_address() -> str:
    # RAY_ADDRESS may name the head's other port, which is no use here.
    ray_address = os.environ.get("RAY_ADDRESS", "")
    fallback = ray_address if ray_address.startswith(("http://", "https://")) else DEFAULT_ADDRESS
    return os.environ.get("RAY_API_SERVER_ADDRESS") or fallback


def _checked(address: str) -> str:
    url = (address if "://" in address else f"http://{address}").rstrip("/")
    try:
        parts = urlsplit(url)
        if "@" in parts.netloc or parts.query:
            raise PlansmithError(f"--address must not hold a password or token. Put it in {_TOKEN_PLACES}.")
        if parts.scheme in ("http", "https") and parts.hostname and (parts.port or "://" in address):
            return url
    except ValueError:
        pass
    raise PlansmithError(f"--address {address}: expected the head's Jobs API, such as {DEFAULT_ADDRESS}")


def _default_token() -> str:
    if os.environ.get("RAY_AUTH_MODE", "").lower() == "disabled":
        return ""
    if token := os.environ.get("RAY_AUTH_TOKEN"):
        return token
    named = os.environ.get("RAY_AUTH_TOKEN_PATH")
    path = Path(os.path.expanduser(named or "~/.ray/auth_token"))  # noqa: PTH111
    try:
        return path.read_text(encoding="latin-1") if named or path.exists() else ""
    except OSError as error:
        raise PlansmithError(f"{path}: cannot read the token: {error.strerror}") from error
