"""The manual's examples print what it shows, its links work, and it covers every command."""

import ast
import io
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest
import typer

from wenheng.cli import build_app

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
# Its examples need a Spark session, so tests/spark runs them.
RUNNABLE = [page for page in PAGES if page.name != "spark.md"]


def examples(page):
    """Each example's language and code, and the text block right below it, or None."""
    pattern = r"^```(python|sh)\n(.*?)^```$(?:\s*^```text\n(.*?)^```)?"
    found = re.finditer(pattern, page.read_text(encoding="utf-8"), re.M | re.S)
    return [example.groups() for example in found]


def run_python(code, names):
    """What a block prints. An expression with a literal in the comment below it must equal that."""
    lines = [*code.splitlines(), ""]
    with redirect_stdout(io.StringIO()) as printed:
        for statement in ast.parse(code).body:
            shown = lines[statement.end_lineno]
            if isinstance(statement, ast.Expr) and re.fullmatch(r"# (\[.*\]|[\d.]+|'.*')", shown):
                assert repr(eval(ast.unparse(statement), names)) == shown[2:]
            else:
                exec(ast.unparse(statement), names)
    return printed.getvalue()


def run_shell(code):
    """What a block's wenheng commands print. Any other command, such as pip, is skipped."""
    printed = ""
    for line in re.findall(r"^(?:python -m )?(wenheng .*)", code.replace("\\\n", ""), re.M):
        command = [sys.executable, "-m", *shlex.split(line, comments=True)]
        finished = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
        assert finished.returncode == 0, (line, finished.stderr)
        printed += finished.stdout
    return printed


def is_shown(printed, shown):
    """A line `...` stands for one or more lines, and trailing spaces do not count."""
    lines = map(str.rstrip, shown.splitlines())
    pattern = "".join(
        r"(?:.*\n)+" if line == "..." else re.escape(line) + r" *\n" for line in lines
    )
    return bool(re.fullmatch(pattern, printed))


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples_print_what_the_manual_shows(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code, shown in examples(page):
        printed = run_python(code, names) if language == "python" else run_shell(code)
        assert shown is None or is_shown(printed, shown), f"{code}prints\n{printed}"


def test_shown_output_may_omit_rows_only_where_it_says_so():
    printed = "a 1.0  \nb\nc\n"
    assert all(is_shown(printed, shown) for shown in ("a 1.0\nb \nc", "a 1.0\n...", "...\nc"))
    wrong = ("a 1.0\nb", "b\nc", "a 1.1\n...", "a ..0\n...", "a 1.0\nb\nc\n...", "")
    assert not any(is_shown(printed, shown) for shown in wrong)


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
