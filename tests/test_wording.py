"""The library speaks of arguments. Only `cli/`, and `app/` which runs it, know the flags."""

import ast
import re
from pathlib import Path

import wenheng
from wenheng.cli import COMMANDS

PACKAGE = Path(wenheng.__file__).parent
COMMAND_LINE = re.compile(rf"(?<![\w-])(--[a-z]|-o\b)|\bwenheng ({'|'.join(COMMANDS)})\b")


def test_no_string_in_the_library_names_a_flag_or_a_command():
    found = [
        f"{file.relative_to(PACKAGE)}:{node.lineno}"
        for file in PACKAGE.rglob("*.py")
        if file.relative_to(PACKAGE).parts[0] not in ("cli", "app")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Constant) and COMMAND_LINE.search(str(node.value))
    ]
    assert found == []
