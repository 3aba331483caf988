"""Bring the message catalogue up to date: `python -m scripts.update_catalogue`.

It adds new messages to wenheng.po, drops those that are gone, and compiles wenheng.mo. Translate
what it lists, in any editor of PO files, and run it again.
"""

import ast
import builtins
from collections.abc import Iterator
from pathlib import Path

import typer
from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from wenheng.cli import build_app
from wenheng.cli.help import help_texts
from wenheng.core.messages import CATALOGUE

SOURCE = CATALOGUE.parents[3]
EXTRACTORS = [
    ("**.py", "python"),
    ("**.js", "javascript"),
    ("**.html", "jinja2.ext:babel_extract"),
]
API_MODULES = "service/web/**/*.py"
KEYWORDS = {"tr": (1,), "tr_later": (1,), "tr_plural": (1, 2), "tr_as": ((1, "c"), 2)}
OPTIONS = {"**.html": {"silent": "false"}, "**.js": {"parse_template_string": True}}


def collect() -> Catalog:
    """Every message in the source, with no translations."""
    found = Catalog(project="wenheng")
    for path, _, message, _, context in extract_from_dir(SOURCE, EXTRACTORS, OPTIONS, KEYWORDS):
        found.add(message, locations=[(path.replace("\\", "/"), None)], context=context)
    for pattern, extract in (("**/*.py", _errors), (API_MODULES, _descriptions)):
        for file in sorted(SOURCE.glob(pattern)):
            for message in extract(file):
                found.add(message, locations=[(file.relative_to(SOURCE).as_posix(), None)])
    for holder, attribute in help_texts(typer.main.get_command(build_app())):
        found.add(getattr(holder, attribute), locations=[("cli/help.py", None)])
    return found


def _errors(file: Path) -> Iterator[str]:
    """An error of ours translates its own problem and advice."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        match node:
            case ast.keyword("advice", ast.Constant(str(text))) if text:
                yield text
            case ast.Call(ast.Name(name), [ast.Constant(str(text)), *_]) if is_our_error(name):
                yield text


def is_our_error(name: str) -> bool:
    return name.endswith("Error") and not hasattr(builtins, name)


def _descriptions(file: Path) -> Iterator[str]:
    """What /docs shows: the docstrings of routes and bodies, and each `description=`."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        match node:
            case ast.keyword("description", ast.Constant(str(text))):
                yield text
            case (
                ast.ClassDef()
                | ast.FunctionDef(decorator_list=[ast.Call()])
                | ast.AsyncFunctionDef(decorator_list=[ast.Call()])
            ) if not node.name.startswith("_") and (text := ast.get_docstring(node) or ""):
                yield text


def updated() -> Catalog:
    with CATALOGUE.open("rb") as file:
        catalogue = read_po(file)
    catalogue.update(collect(), no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


def untranslated(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id and not any(message.string or "")]


def save(catalogue: Catalog) -> None:
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=100, sort_by_file=True, ignore_obsolete=True)
    with CATALOGUE.with_suffix(".mo").open("wb") as file:
        write_mo(file, catalogue)


if __name__ == "__main__":
    catalogue = updated()
    save(catalogue)
    for message in untranslated(catalogue):
        print("Not translated:", message.id)
