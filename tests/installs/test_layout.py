"""The source tree stays one that a newcomer can find a way through."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("app", "cluster", "corpus", "evolution", "fitness", "planner", "realizer")
FILES = [path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.py"))]
TREES = {
    ".".join(("plansmith", *path.relative_to(ROOT).with_suffix("").parts)).replace(".app.", "."): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for path in FILES
}


def test_no_folder_is_crowded():
    sizes = Counter(path.parent for path in FILES if path.name != "__init__.py")
    assert [folder for folder, size in sizes.items() if size > 15] == []


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_no_modules_import_each_other():
    imports = {
        name: {
            imported
            for node in tree.body
            if isinstance(node, ast.ImportFrom)
            for imported in (node.module, *[f"{node.module}.{alias.name}" for alias in node.names])
            if imported in TREES
        }
        for name, tree in TREES.items()
    }
    assert set(TopologicalSorter(imports).static_order()) == set(TREES)
