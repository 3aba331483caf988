"""The first rows of a pile, with a choice made wherever the command would have to ask."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from wenheng.app.orders import Input
from wenheng.core.errors import InputError
from wenheng.core.marks import excerpt
from wenheng.files import Reader
from wenheng.files.read.finding import readable_name
from wenheng.files.records import Preview

_ROWS, _ROWS_COMPARED = 5, 200
_CELL_CHARACTERS = 200


def preview(pile: Path, given: Input, choices: Collection[str], *, by_line: bool) -> dict[str, Any]:
    """`input` in the answer is `given`, completed so that the command reads what is shown."""
    first = _first_rows(pile, given, labelled=False)
    settled: dict[str, Any] = {}
    if not first.is_table:
        if given.lines is None and by_line and first.files == 1:
            given = given.model_copy(update={"lines": True})
            first, settled = _first_rows(pile, given, labelled=False), {"lines": True}
        rows = [row[-1:] for row in first.rows]
    else:
        rows = first.rows
        if first.sheets[1:] and first.files == 1 and not given.sheet:
            settled["sheet"] = first.sheet
        if not first.roles and first.columns:
            settled["text"] = [_wordiest(first)]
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
        "is_guess": "text" in settled,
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


def _wordiest(table: Preview) -> str:
    def letters(place: int) -> int:
        return sum(sum(map(str.isalpha, cell)) for cell in {row[place] for row in table.rows})

    return table.columns[max(range(len(table.columns)), key=letters)]


def _partly_filled(table: Preview, text: Collection[str]) -> str | None:
    """The last column that has some rows filled in, with values that repeat."""
    for name, cells in reversed([*zip(table.columns, zip(*table.rows, strict=True), strict=False)]):
        filled = list(filter(str.strip, cells))
        if name not in text and 1 < len(set(filled)) < len(filled) < len(cells):
            return str(name)
    return None
