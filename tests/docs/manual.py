"""Runs the examples of the manual's pages. `make manual` puts today's output into them."""

import doctest
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def blocks(page):
    """Each fenced block: the file that it stands for, its language and its text."""
    return _BLOCK.findall(page.read_text(encoding="utf-8"))


def run_page(page, folder):
    """Run a page's examples in order. Yields each command whose output differs, with both outputs."""
    shutil.copytree(ROOT / "docs" / "examples", folder / "docs" / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    names = {}
    for file, language, text in blocks(page):
        if file:
            (folder / file).write_text(text, encoding="utf-8")
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            with chdir(folder):
                failed, _ = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
                    example, clear_globs=False
                )
            assert not failed, f"a Python example of {page.name} fails"
            names = example.globs
        elif language == "console":
            for command, shown in _COMMAND.findall(text):
                done = subprocess.run(
                    command, shell=True, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
                )
                assert done.returncode == 0, f"{command}\n{done.stderr}"
                if shown and not doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS):
                    yield command, shown, done.stdout


def refresh(page):
    with tempfile.TemporaryDirectory() as folder:
        for command, shown, printed in run_page(page, Path(folder)):
            text = page.read_text(encoding="utf-8")
            page.write_text(
                text.replace(f"$ {command}\n{shown}", f"$ {command}\n{printed}"), encoding="utf-8"
            )
            print(f"{page.name}: $ {command}\n{printed}")


if __name__ == "__main__":
    for name in sys.argv[1:] or PAGES:
        refresh(Path(name))
