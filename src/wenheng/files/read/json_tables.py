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
from wenheng.core.messages import tr_later
from wenheng.files.column_choice import ColumnChoice
from wenheng.files.columns import Column, cell_text
from wenheng.files.read.source import Source

_DECODER = msgspec.json.Decoder()
# Also the fences around JSON that was pasted from a chat, and the BOMs of files that were joined.
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*(?:```\w*[\s,\ufeff]*)*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SLICE_ROWS = 4096


def read_json(source: Source, choice: ColumnChoice) -> Iterator[dict[str, Column]]:
    if _one_record_a_line(source.head):
        lines_done = 0
        for block in source.blocks():
            yield _table(_values(block, source, lines_done), source)
            lines_done += block.count(b"\n")
        return
    advice = tr_later("save it as JSON Lines")
    found = _values(source.joined(source.blocks(), source.whole_limit, advice), source)
    rows = _rows_within(found[0], choice) if len(found) == 1 else found
    for start in range(0, len(rows), _SLICE_ROWS):
        yield _table(rows[start : start + _SLICE_ROWS], source)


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
    has_text = any(choice.knows_text(key) and isinstance(item, str) for key, item in whole.items())
    # An API's reply has a `message` beside its `data`.
    if has_text and not isinstance(whole.get("data"), list | dict):
        return [whole]
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        names = list(map(cell_text, whole["columns"]))
        if all(isinstance(row, list) and len(row) == len(names) for row in whole["data"]):
            return [dict(zip(names, row, strict=True)) for row in whole["data"]]
    items = list(whole.values())
    kinds = set(map(type, items))
    tables = [item for item in items if isinstance(item, list) and item and type(item[0]) is dict]
    if len(tables) == 1:
        return tables[0]
    if any(map(choice.knows, whole)):
        if kinds == {list} and len(set(map(len, items))) == 1:
            return [dict(zip(whole, row, strict=True)) for row in zip(*items, strict=True)]
        if kinds == {dict}:  # As pandas writes a table.
            rows: dict[str, dict[str, Any]] = {}
            for name, column in whole.items():
                for key, cell in column.items():
                    rows.setdefault(key, {})[name] = cell
            return list(rows.values())
    if isinstance(whole.get("data"), dict):
        return _rows_within(whole["data"], choice)
    if kinds == {dict}:
        return [{"id": key} | item for key, item in whole.items()]
    keys_are_ids = all(any(map(str.isdigit, key)) and not choice.knows(key) for key in whole)
    if kinds == {str} and keys_are_ids and not choice.paired:
        return [{"id": key, "text": item} for key, item in whole.items()]
    return [whole]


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
