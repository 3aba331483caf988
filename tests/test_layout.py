"""Holds the source tree to docs/architecture.md."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

import wenheng

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src" / "wenheng"
LAYERS = [
    {"core"},
    {"text"},
    {"vectors"},
    {"keywords", "similarity", "search", "classify"},
    {"topics", "words"},
    {"reports", "files", "web"},
    {"service", "spark", "app"},
    {"cli", "__main__"},
]
HEIGHT = {package: height for height, layer in enumerate(LAYERS, 1) for package in layer}


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in names:
            if name.startswith("wenheng."):
                package = name.split(".")[1]
                yield wenheng._HOMES.get(package, package).split(".")[0]


def test_imports_point_down():
    upward = []
    for path in set(SOURCE.rglob("*.py")) - {SOURCE / "__init__.py"}:
        home = path.relative_to(SOURCE).with_suffix("").parts[0]
        for package in set(imported_packages(path)) - {home}:
            is_top = home == "__main__"
            if package in HEIGHT and HEIGHT[package] >= HEIGHT.get(home, 0) + is_top:
                upward.append(f"{path.relative_to(SOURCE)} imports {package}")
    assert upward == []


def test_every_package_has_a_layer_and_a_line_in_the_architecture_page():
    packages = {path.parent.name for path in SOURCE.glob("*/__init__.py")}
    assert packages == HEIGHT.keys() - {"__main__"}
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    folders = {path.parent.name for path in SOURCE.glob("*/*/__init__.py")}
    assert [name for name in packages | folders if f"`{name}/`" not in page] == []
    assert list(SOURCE.glob("[!_]*.py")) == []


def test_no_two_classes_share_a_name():
    """But for the service's request and response bodies, which are named for its API."""
    paths = [path for path in SOURCE.rglob("*.py") if "api" not in path.relative_to(SOURCE).parts]
    modules = (ast.parse(path.read_text(encoding="utf-8")) for path in paths)
    names = Counter(n.name for module in modules for n in module.body if type(n) is ast.ClassDef)
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("name", wenheng.__all__)
def test_every_public_name_loads_and_is_documented(name):
    assert getattr(wenheng, name).__doc__


def test_no_pattern_has_a_possessive_group():
    """Python before 3.11.5 matches those wrongly. An atomic group, (?>...), does the same."""
    possessive = re.compile(r"\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert [p.name for p in SOURCE.rglob("*.py") if possessive.search(p.read_text("utf-8"))] == []
