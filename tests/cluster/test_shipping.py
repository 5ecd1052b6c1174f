"""Code reaches nodes that have another Plansmith or none, and so do a user's own modules."""

import pickle
import subprocess
import sys

import pytest

from plansmith.cluster import arrival
from plansmith.cluster.shipping import plansmith_archive, plugin_files
from plansmith.cluster.worker import ShippedPlugin
from tests.cluster.rigs import plain_environment

ARRIVE = """
import runpy, sys
runpy.run_path(sys.argv[1])["use_plansmith"](sys.stdin.buffer.read())
import plansmith.corpus.errors
print(plansmith.corpus.errors.__file__)
"""
SPEAK = """
import pickle, sys
from plansmith.realizer.plugin import Plugin
print(Plugin(pickle.load(sys.stdin.buffer).install()).realize("[]"))
"""


def on_a_node(home, arguments, data, **variables):
    home.mkdir(exist_ok=True)
    environment = plain_environment() | {"XDG_CACHE_HOME": str(home / "cache")} | variables
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, input=data, cwd=home, env=environment).decode().strip()


def test_installed_code_is_used_only_if_it_is_the_same(tmp_path):
    def source(*flags):
        return on_a_node(tmp_path, [*flags, "-c", ARRIVE, arrival.__file__], plansmith_archive())

    assert not source().startswith(str(tmp_path))
    assert source("-I", "-S").startswith(str(tmp_path / "cache"))  # Nothing is installed.
    (tmp_path / "plansmith").mkdir()
    (tmp_path / "plansmith/__init__.py").write_text("__version__ = '0.0.1'")
    assert source().startswith(str(tmp_path / "cache"))


@pytest.mark.parametrize("spec", ["voice.py:say", "house.style:say"])
def test_a_plugin_takes_the_users_own_modules_along_and_nothing_else(spec, tmp_path, monkeypatch):
    files = {
        "voice.py": "import json, numpy, plansmith\nfrom house.style import say",
        "house/style.py": "def say(messages):\n    import lexicon\n    return lexicon.WORD",
        "house/__init__.py": "",
        "house/.env": "SECRET=1",
        "lexicon.py": "WORD = 'Shipped.'",
        "unrelated.py": "",
    }
    project = tmp_path / "project"
    (project / "house").mkdir(parents=True)
    for name, text in files.items():
        (project / name).write_text(text)
    monkeypatch.chdir(project)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry not in ("", ".")])
    assert plugin_files(spec)[1].keys() - {"voice.py"} == {
        "house/__init__.py",
        "house/style.py",
        "lexicon.py",
    }
    shipped = pickle.dumps(ShippedPlugin(spec))
    project.rename(tmp_path / "out of reach")
    assert on_a_node(tmp_path / "node", ["-c", SPEAK], shipped) == "Shipped."
