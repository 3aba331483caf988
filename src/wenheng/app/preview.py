"""The first rows of a pile, with a choice made wherever the command would have to ask."""

import re
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import Any

from wenheng.app.orders import Input
from wenheng.core.errors import InputError
from wenheng.core.marks import excerpt
from wenheng.files import Reader
from wenheng.files.column_choice import name_key
from wenheng.files.read.finding import find_files, readable_name
from wenheng.files.records import Preview

_ROWS, _ROWS_COMPARED = 5, 200
_CELL_CHARACTERS = 200
_NAMES_HEADING = re.compile("(名|名称|名稱|标题|標題|公司|客户|单位|name|title|company|customer)$")


def preview(
    pile: Path, given: Input, choices: Collection[str], *, by_line: bool, of_names: bool
) -> dict[str, Any]:
    """`input` in the answer is `given`, completed so that the command reads what is shown."""
    first = _first_rows(pile, given, labelled=False)
    settled: dict[str, Any] = {}
    if not first.is_table:
        if given.lines is None and by_line and first.files == 1:
            given = given.model_copy(update={"lines": True})
            first, settled = _first_rows(pile, given, labelled=False), {"lines": True}
        rows = _documents(pile) if first.files > 1 else [row[-1:] for row in first.rows]
    else:
        rows = first.rows
        if first.sheets[1:] and first.files == 1 and not given.sheet:
            settled["sheet"] = first.sheet
        named = [name for name in first.columns if _NAMES_HEADING.search(name_key(name))]
        is_plain = first.roles and any(map(Reader().knows_text, first.roles.text))
        if of_names and named and not (given.text or is_plain):
            settled["text"] = [_wordiest(first, named)]
        elif not first.roles and first.columns:
            settled["text"] = [_wordiest(first, first.columns)]
    text = settled.get("text") or (first.roles.text if first.roles else [])
    label = None
    if "label" in choices and first.is_table:
        roles = _first_rows(pile, given.model_copy(update=settled), labelled=True).roles
        label = roles and roles.label
        if not label and given.label is None:
            label = settled["label"] = _partly_filled(first, text)
    return {
        "input": settled,
        "columns": first.columns if first.is_table else [],
        "rows": [[excerpt(cell, _CELL_CHARACTERS) for cell in row] for row in rows[:_ROWS]],
        "text": text,
        "label": label,
        "is_guess": "text" in settled and not (first.roles and list(first.roles.text) == text),
        "has_header": first.has_header,
        "sheet": first.sheet,
        "sheets": first.sheets,
    }


def _first_rows(pile: Path, given: Input, *, labelled: bool) -> Preview:
    reader = Reader(
        text_columns=given.text,
        label_column=given.label or None,
        labelled=labelled,
        header=given.header,
        sheet=given.sheet,
        lines=bool(given.lines),
    )
    try:
        return reader.preview(pile, _ROWS_COMPARED)
    except InputError as error:
        # The user knows the file by its own name.
        error.problem = error.problem.replace(f"{readable_name(pile.as_posix())}/", "")
        raise


def _documents(pile: Path) -> list[list[str]]:
    """Each of the first files, with its opening or the reason why it cannot be read."""
    rows = []
    for file in islice(find_files([pile]), _ROWS):
        try:
            opening = " ".join(row[-1] for row in Reader().preview(file.path, 1).rows)
        except InputError as error:
            opening = "⚠ " + error.problem.removeprefix(file.name).lstrip(":： ")
        rows.append([readable_name(file.path.name), opening])
    return rows


def _wordiest(table: Preview, among: Collection[str]) -> str:
    def letters(name: str) -> int:
        place = table.columns.index(name)
        return sum(sum(map(str.isalpha, cell)) for cell in {row[place] for row in table.rows})

    return max(among, key=letters)


def _partly_filled(table: Preview, text: Collection[str]) -> str | None:
    """The last column that has some rows filled in, with values that repeat."""
    for name, cells in reversed([*zip(table.columns, zip(*table.rows, strict=True), strict=False)]):
        filled = list(filter(str.strip, cells))
        if name not in text and 1 < len(set(filled)) < len(filled) < len(cells):
            return str(name)
    return None
