"""Ray's own cluster launcher at work on a simulated VM: a folder, and a shell in place of SSH."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from unittest.mock import patch

from ray.autoscaler._private import command_runner
from ray.autoscaler._private.auth_token import AUTH_TOKEN_REMOTE_PATH
from ray.autoscaler._private.updater import NodeUpdater
from ray.autoscaler.node_provider import NodeProvider

# A fresh Ubuntu: no Docker until it is installed, and no private image without a credential helper.
_STUBS = r"""
sudo() { echo "$*" >> "$HOME/sudo.log"; }
installed() { grep -q "apt-get.* install .*$1" "$HOME/sudo.log"; }
chown() { :; }; uptime() { :; }; cloud-init() { :; }
gcloud() { [ "$1 $2" = "auth configure-docker" ] && echo "$3" > "$HOME/gcloud-registry"; }
logged_in() {
  if [ -e "$HOME/gcloud-registry" ]; then [ "$(cat "$HOME/gcloud-registry")" = "${1%%/*}" ]
  else grep -q ecr-login "$HOME/.docker/config.json" && installed amazon-ecr-credential-helper; fi
}
docker() {
  installed docker.io || return 127
  printf '%q ' "$@" >> "$HOME/docker.log"; echo >> "$HOME/docker.log"
  case "$*" in
    pull*) logged_in "$2" ;;
    *Config.Env*) echo "$IMAGE_ENV" ;;
    *"printenv HOME") echo /home/ray ;;
  esac
}
"""


def image_environment(dockerfile):
    lines = re.findall(r"^ENV (.*)", dockerfile.replace("\\\n", " "), re.MULTILINE)
    return [variable for line in lines for variable in line.split()]


class SimulatedVm(NodeProvider):
    """The launcher's provider of one node, and the runner of its `ssh` and `rsync` commands."""

    def __init__(self, folder, dockerfile):
        super().__init__({}, "plansmith")
        self.home, self._tags = folder, {}
        # Besides the stubs, a command can reach only these programs.
        (folder / "bin").mkdir(parents=True)
        for program in ("cat", "chmod", "grep", "mkdir"):
            (folder / "bin" / program).symlink_to(shutil.which(program))
        image = json.dumps(image_environment(dockerfile))
        self._environment = {"HOME": str(folder), "PATH": str(folder / "bin"), "IMAGE_ENV": image}

    def start(self, config, role, token):
        """Set the node up as `ray up` does the head, or the autoscaler a worker."""
        updater = NodeUpdater(
            node_id="vm",
            provider_config={"type": "external"},
            provider=self,
            auth_config=config["auth"],
            cluster_name=config["cluster_name"],
            file_mounts={AUTH_TOKEN_REMOTE_PATH: str(token)},
            initialization_commands=config["initialization_commands"],
            setup_commands=config[f"{role}_setup_commands"],
            ray_start_commands=config[f"{role}_start_ray_commands"],
            runtime_hash="new",
            file_mounts_contents_hash=None,
            is_head_node=role == "head",
            process_runner=self,
            docker_config=config["docker"],
            auth_mode=config["auth_mode"],
        )
        with patch.object(command_runner.SSHCommandRunner, "_ensure_ssh_control_path"):
            updater.do_update()

    def docker_calls(self):
        lines = (self.home / "docker.log").read_text().splitlines()
        return [shlex.split(line) for line in lines]

    def check_output(self, command, **_):
        if command[0] == "rsync":
            shutil.copy2(command[-2], self._moved(command[-1].partition(":")[2]))
            return b""
        (script,) = shlex.split(command[-1])
        script = _STUBS + self._moved(script.removeprefix("source ~/.bashrc;"))
        return subprocess.check_output([shutil.which("bash"), "-c", script], env=self._environment)

    check_call = check_output

    def _moved(self, text):
        return text.replace("/tmp/ray_tmp_mount", str(Path(self.home, "mounts")))

    def external_ip(self, node_id):
        return "vm"

    def is_terminated(self, node_id):
        return False

    def node_tags(self, node_id):
        return self._tags

    def set_node_tags(self, node_id, tags):
        self._tags |= tags
