"""The manual's examples run, its links lead somewhere, and it covers every command."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from wenheng.cli import build_app

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
# Its examples need a Spark session, so tests/spark runs them.
RUNNABLE = [page for page in PAGES if page.name != "spark.md"]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def run_python(code, names):
    """Run a block. An expression with a literal in the comment below it must equal that."""
    lines = [*code.splitlines(), ""]
    for statement in ast.parse(code).body:
        shown = lines[statement.end_lineno]
        if isinstance(statement, ast.Expr) and re.fullmatch(r"# (\[.*\]|[\d.]+|'.*')", shown):
            assert repr(eval(ast.unparse(statement), names)) == shown[2:]
        else:
            exec(ast.unparse(statement), names)


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in blocks(page):
        if language == "python":
            run_python(code, names)
        elif language == "sh":
            for line in re.findall(r"^wenheng .*", code.replace("\\\n", ""), re.M):
                command = [sys.executable, "-m", *shlex.split(line, comments=True)]
                finished = subprocess.run(command, capture_output=True, timeout=300)
                assert finished.returncode == 0, (line, finished.stderr.decode())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_has_an_example_and_every_option_is_in_the_manual():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    missing = []
    for name, command in commands_of("wenheng", typer.main.get_command(build_app())):
        assert f"Example: {name} " in command.help
        options = [flag for param in command.params for flag in param.opts if flag[:2] == "--"]
        missing += [f"{name}: {word}" for word in (name, *options) if word not in manual]
    assert missing == []


def commands_of(name, command):
    if not hasattr(command, "commands"):
        return [(name, command)]
    members = command.commands.items()
    return [found for part, member in members for found in commands_of(f"{name} {part}", member)]
