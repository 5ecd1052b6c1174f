"""The manual says what the product does: its examples run, and its flags, settings and links exist."""

import json
import re
import shlex
import tomllib

import pytest
import typer

import plansmith
from plansmith.cli.commands import app
from plansmith.evolution.settings import PAPER
from plansmith.settings import make_job
from tests.docs.manual import PAGES, ROOT, blocks, run_page

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
COMMAND = typer.main.get_command(app)


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def flags_of(command):
    return {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}


@each_page
def test_examples_print_what_is_shown(page, tmp_path):
    assert list(run_page(page, tmp_path)) == [], "if the new output is right, run `make manual`"


@each_page
def test_commands_that_are_not_run_have_real_flags(page):
    shell = "".join(text for _, language, text in blocks(page) if language in ("sh", "bash", ""))
    for line in re.findall(r"(?:^|\$\()plansmith ([^|)\n]*)", shell.replace("\\\n", " "), re.MULTILINE):
        command, words = COMMAND, shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= flags_of(command), line


@each_page
def test_job_files_are_accepted(page):
    for _, language, text in blocks(page):
        if language == "toml":
            assert make_job(**tomllib.loads(text)) != make_job()


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`(?!\])", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_every_setting_is_listed_with_its_default():
    sections = dict(re.findall(r"^## `?\[?([\w ]+).*?\n(.*?)(?=^## |\Z)", read("settings.md"), re.M | re.S))
    for name, value in plansmith.Job().model_dump(mode="json").items():
        table, settings = (name, value) if isinstance(value, dict) else ("The job", {name: value})
        for key, default in settings.items():
            listed = f"`{key}`"
            if default is not None and table != "reading":
                listed += f" | `{json.dumps(default)}` |"
                listed += f" `{json.dumps(PAPER[key])}` |" if table == "search" and key in PAPER else ""
            assert listed in sections[table]


def test_every_command_flag_and_public_name_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [name for name in COMMAND.commands if f"`{name} " not in read("commands.md")] == []
    assert [name for name in plansmith.__all__ if f"`{name}" not in read("python.md")] == []
    flags = {flag for command in COMMAND.commands.values() for flag in flags_of(command)}
    assert [
        flag for flag in flags if flag not in manual and f"`{flag[2:].replace('-', '_')}`" not in manual
    ] == []


def test_the_code_map_names_real_files_and_targets():
    text, makefile = read("code-map.md"), (ROOT / "Makefile").read_text()
    paths = re.findall(r"`((?:app|cluster|corpus|evolution|fitness|planner|realizer)/[\w/]+\.py)`", text)
    for folder, row in re.findall(r"^\| `(\w+)/` (.*)", text, re.MULTILINE):
        paths += [f"{folder}/{name}" for name in re.findall(r"`(\w+\.py)`", row)]
    assert [path for path in paths if not (ROOT / path).exists()] == []
    assert [name for name in re.findall(r"`make ([\w-]+)`", text) if f"\n{name}:" not in makefile] == []
