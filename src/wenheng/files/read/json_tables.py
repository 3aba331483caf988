"""JSON and JSON Lines. Either extension may hold either."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, repeat
from operator import itemgetter
from typing import Any

import msgspec

from wenheng.core.errors import InputError
from wenheng.files.column_choice import ColumnChoice
from wenheng.files.columns import Column, cell_text
from wenheng.files.read.source import Source

_DECODER = msgspec.json.Decoder()
# Also the fences around JSON that was pasted from a chat, and the BOMs of files that were joined.
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*(?:```\w*[\s,\ufeff]*)*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# Beside an array of texts, these describe the array.
_ABOUT_AN_ARRAY = {"title", "description", "message"}
_SLICE_ROWS = 4096


def read_json(source: Source, choice: ColumnChoice) -> Iterator[dict[str, Column]]:
    for rows, size in _batches(source, choice):
        table = _table(rows, source)
        source.check_cells(table, size)
        yield table


def _batches(source: Source, choice: ColumnChoice) -> Iterator[tuple[list[Any], int]]:
    """Records, with the size of the text that they came from."""
    if _one_record_a_line(source.head):
        lines_done = 0
        for block in source.blocks():
            yield _values(block, source, lines_done), len(block)
            lines_done += block.count(b"\n")
        return
    data = source.joined(source.blocks(), source.whole_limit, advice="save it as JSON Lines")
    found, size = _values(data, source), len(data)
    del data
    rows = _rows_within(found[0], choice) if len(found) == 1 else found
    for start in range(0, len(rows), _SLICE_ROWS):
        yield rows[start : start + _SLICE_ROWS], size


def _one_record_a_line(head: str) -> bool:
    first, _, rest = head.lstrip().partition("\n")
    try:
        return isinstance(json.loads(first), dict | str) and bool(rest.strip())
    except (ValueError, RecursionError):
        return False


def _values(data: bytes, source: Source, lines_done: int = 0) -> list[Any]:
    source.check_values(data, b"{[,")
    with suppress(msgspec.MsgspecError, UnicodeError, RecursionError):
        return _DECODER.decode_lines(data)
    text = source.decoded(data, lines_done)
    try:
        return list(_lenient_values(text))
    except json.JSONDecodeError as error:
        raise InputError(
            "line {line} is not valid JSON, from character {place}",
            line=lines_done + error.lineno,
            place=error.colno,
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError("its JSON nests too deeply, or has an endless number") from error


def _lenient_values(text: str) -> Iterator[Any]:
    """What Python and scrapers write: NaN, a raw tab in a string, half of an emoji."""
    decoder = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
    end = 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        value, end = decoder.raw_decode(text, gap.end())
        if not _SURROGATE.search(text, gap.end(), end):
            yield value
            continue
        # No output format can hold a lone surrogate, so it becomes U+FFFD.
        encoded = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass")
        yield json.loads(encoded.decode("utf-16", "replace"))


def _rows_within(whole: Any, choice: ColumnChoice) -> list[Any]:
    """The records of a file that is one JSON value."""
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else [whole]
    items = list(whole.values())
    kinds = set(map(type, items))
    tables: list[list[Any]] = list(filter(_is_table, items))
    texts = {key for key, item in whole.items() if choice.knows_text(key) and type(item) is str}
    worded = [table for table in tables if any(map(choice.knows_text, table[0]))]
    if len(worded) == 1 and texts <= _ABOUT_AN_ARRAY:
        return worded[0]
    if texts and not isinstance(whole.get("data"), list | dict):
        return [whole]
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        names = list(map(cell_text, whole["columns"]))
        if all(isinstance(row, list) and len(row) == len(names) for row in whole["data"]):
            return [dict(zip(names, row, strict=True)) for row in whole["data"]]
    if len(tables) == 1:
        return tables[0]
    if kinds in ({list}, {dict}) and not tables and any(map(choice.knows, whole)):
        rows: dict[object, dict[str, Any]] = {}  # As pandas writes a table, by columns.
        for name, column in whole.items():
            for key, cell in column.items() if kinds == {dict} else enumerate(column):
                rows.setdefault(key, {})[name] = cell
        return list(rows.values())
    nested = [item for item in items if isinstance(item, list | dict)]
    match whole.get("data", nested[0] if len(nested) == 1 else None):
        case dict(inner) if "data" in whole or any(map(_is_table, inner.values())):
            return _rows_within(inner, choice)
        case [str(), *_] as strings if str not in kinds or "data" in whole:
            return list(strings)
    if kinds == {dict}:
        return [{"id": key} | item for key, item in whole.items()]
    keys_are_ids = all(any(map(str.isdigit, key)) and not choice.knows(key) for key in whole)
    if kinds == {str} and keys_are_ids and not choice.paired:
        return [{"id": key, "text": item} for key, item in whole.items()]
    return [whole]


def _is_table(item: Any) -> bool:
    return isinstance(item, list) and bool(item) and isinstance(item[0], dict)


def _table(rows: list[Any], source: Source) -> dict[str, Column]:
    if set(map(type, rows)) - {dict}:
        if any(isinstance(row, list) for row in rows):
            raise InputError('a record is a list; it must be an object, such as {"text": "..."}')
        rows = [row if isinstance(row, dict) else {"text": row} for row in rows if row is not None]
    if len(set(map(len, rows))) == 1:
        with suppress(KeyError):  # Most often, every record has the same fields.
            table = {name: list(map(itemgetter(name), rows)) for name in rows[0]}
            source.note_records(len(rows), len(table))
            return table
    names = dict.fromkeys(chain.from_iterable(rows))
    source.note_records(len(rows), len(names))
    return {name: list(map(dict.get, rows, repeat(name))) for name in names}
