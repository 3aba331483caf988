"""An uploaded file becomes items, and is remembered with what was read from it."""

import hashlib
import json
import re
import sqlite3
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

from pydantic import BaseModel, TypeAdapter, ValidationError

from wenheng.core.errors import InputError, NotFoundError
from wenheng.core.messages import tr
from wenheng.files import Reader, Records
from wenheng.files.column_choice import name_key
from wenheng.files.read.skipping import SkippedWarning
from wenheng.files.read.workbooks import EVERY_SHEET
from wenheng.files.records import Part
from wenheng.service import limits
from wenheng.service.database import Database
from wenheng.service.intake.ingest import Ingest
from wenheng.service.items import Items, NewItem, content_of, mended
from wenheng.service.outbound import is_web_url

_LINK_NAME = re.compile("url|link|href|链接|鏈接|連結|网址|網址|原文|来源|來源")
_PICTURE_NAME = re.compile("image|img|pic|photo|cover|avatar|图|圖|封面|头像|頭像")
# The reader adds it when it reads every sheet.
_SHEET_COLUMN = "sheet"
_CHECKED = TypeAdapter(list[NewItem])
# Catching warnings changes the whole process's filters.
_catching = threading.Lock()


class ReadTable(BaseModel):
    name: str
    items: int
    text_columns: list[str]
    id_column: str | None
    link_column: str | None
    unread_columns: list[str]


class Upload(NamedTuple):
    """`notes` tell of the reader's guesses, and of the sheets that it skipped."""

    items: list[NewItem]
    tables: list[ReadTable]
    notes: list[str]


class Uploads:
    def __init__(self, database: Database, ingest: Ingest) -> None:
        self._database, self._ingest = database, ingest

    def add(self, name: str, upload: Upload, *, push: bool) -> tuple[int, int]:
        """Gives the upload's number, and how many of its items were new."""
        items = _with_free_ids(upload.items, Items(self._database))
        readings = {
            "tables": [table.model_dump() for table in upload.tables],
            "notes": upload.notes,
        }
        with self._database.write() as transaction:
            insert = "INSERT INTO uploads (name, time, received, readings) VALUES (?, ?, ?, ?)"
            values = (mended(name), time.time(), len(items), json.dumps(readings))
            number = transaction.execute(insert, values).lastrowid or 0
        # In parts, so that other writers get their turns.
        return number, sum(
            self._ingest.add(items[at : at + limits.BATCH_ITEMS], push=push, source=source(number))
            for at in range(0, len(items), limits.BATCH_ITEMS)
        )

    def count(self) -> int:
        return int(self._database.value("SELECT count(*) FROM uploads"))

    def latest(self, count: int = -1, offset: int = 0) -> list[sqlite3.Row]:
        query = "SELECT * FROM uploads ORDER BY id DESC LIMIT ? OFFSET ?"
        return self._database.rows(query, (count, offset))

    def remove(self, number: int) -> None:
        if not self._database.execute("DELETE FROM uploads WHERE id = ?", [number]):
            raise NotFoundError("There is no upload {number}.", number=number)


def source(number: int) -> str:
    return f"upload:{number}"


def id_of(content: str) -> str:
    """For a row that has no id, so that reading its file again adds nothing."""
    return f"file:{_digest(content)}"


def read_upload(
    data: bytes, name: str, sheet: str | None = None, text_columns: Sequence[str] = ()
) -> Upload:
    """The rows of a table or of every sheet, the lines of a .txt file, or a whole document."""
    reader = Reader(
        lines=PurePath(name).suffix.lower() == ".txt",
        sheet=sheet,
        text_columns=text_columns,
        max_unpacked=limits.UNPACKED_BYTES,
    )
    try:
        with _catching, warnings.catch_warnings(record=True, action="always") as caught:
            records = _records(reader, data, name)
    except InputError as error:
        raise InputError(error.problem, advice=_advice(error)) from error
    skipped = [each.message for each in caught if isinstance(each.message, SkippedWarning)]
    notes = [tr("Skipped: {reason}", reason=warning.error.problem) for warning in skipped]
    items: list[NewItem] = []
    tables: dict[str, ReadTable] = {}
    for part in records.parts:
        link = _link_column(part)
        found = list(_items(part, link))
        earlier = tables[part.source].items if part.source in tables else 0
        tables[part.source] = _reading(part, link, earlier + len(found))
        items += found
    return Upload(_checked(items, name), [*tables.values()], [*_guesses(records), *notes])


def _guesses(records: Records) -> Iterator[str]:
    """The reader's notes, without what they say of columns: each `ReadTable` has that."""
    for name, note in dict.fromkeys((part.source, part.note) for part in records.parts):
        if any(rest := note._replace(text_columns="", unread_columns="")):
            yield f"{name}: {rest}"


def _records(reader: Reader, data: bytes, name: str) -> Records:
    try:
        return reader.read_bytes(data, name)
    except InputError as error:
        if reader.sheet or "sheet" not in error.advised:
            raise
    return replace(reader, sheet=EVERY_SHEET, other_columns=[_SHEET_COLUMN]).read_bytes(data, name)


def _advice(error: InputError) -> str:
    """An upload can pass few of the reader's arguments, so the advice is to change the file."""
    if not error.advised:
        return error.advice
    return {
        "text_columns": tr('name the text columns, or give one column the heading "text"'),
        "id_column": tr('give one column the heading "id"'),
        "header": tr('add a first row in which one column has the heading "text"'),
        "sheet": tr("name one sheet"),
        "encoding": tr("save it as UTF-8"),
        "lines": tr("split it"),
    }.get(error.advised[0], "")


def _checked(items: list[NewItem], name: str) -> list[NewItem]:
    try:
        return _CHECKED.validate_python(items)
    except ValidationError as error:
        fault = error.errors()[0]
        row, field = fault["loc"]
        most = fault.get("ctx", {}).get("max_length")
        place: dict[str, Any] = {"name": name, "number": int(row) + 1, "field": field}
        if most:
            raise InputError(
                "{name}: the {field} of item {number:,} has over {most:,} characters",
                most=most,
                **place,
            ) from error
        raise InputError(
            "{name}: the {field} of item {number:,} is not valid text", **place
        ) from error


def _link_column(part: Part) -> str | None:
    """Whatever its name, a column of web addresses; of several, one that is named as a link."""

    def rank(name: str) -> tuple[bool, int]:
        return bool(_LINK_NAME.search(name_key(name))), addresses[name]

    addresses = {
        name: sum(is_web_url(cell.strip()) for cell in part.cells(name))
        for name in part.columns
        if name not in part.roles.text and not _PICTURE_NAME.search(name_key(name))
    }
    return max(filter(addresses.get, addresses), key=rank, default=None)


def _reading(part: Part, link: str | None, count: int) -> ReadTable:
    text, id_, *_ = part.roles
    unread = [name for name in part.columns if name not in (*text, id_, link, _SHEET_COLUMN)]
    if part.numbers is None or part.columns.keys() <= {"text", _SHEET_COLUMN}:
        text, id_, link, unread = (), None, None, []
    return ReadTable(
        name=part.source,
        items=count,
        text_columns=list(text),
        id_column=id_,
        link_column=link,
        unread_columns=unread,
    )


def _items(part: Part, link: str | None) -> Iterator[NewItem]:
    """Of several text columns, the first is the title."""
    first, *rest = part.roles.text
    titles = part.cells(first if rest else None)
    texts = replace(part, roles=part.roles._replace(text=tuple(rest or [first]))).texts()
    rows = zip(part.cells(part.roles.id), titles, texts, part.cells(link), strict=True)
    for item_id, title, text, url in rows:
        if content := content_of(title, text):
            if len(title) > limits.TITLE_CHARACTERS:
                title, text = "", content
            item_id = item_id.strip() or id_of(content)
            yield NewItem(id=item_id, text=text or title, title=title, url=url.strip())


def _with_free_ids(items: Sequence[NewItem], stored: Items) -> list[NewItem]:
    """A row's number is no id outside its file, nor is an id that another text has taken."""
    taken = {item.id: item.content for item in stored.with_ids(item["id"] for item in items)}
    freed = []
    for item in items:
        item_id, content = item["id"], content_of(item.get("title") or "", item["text"])
        if not item_id.isdecimal():
            taken.setdefault(item_id, content)
        if taken.get(item_id) != content:
            item_id += f"#{_digest(content)}"
        freed.append(item | NewItem(id=item_id, text=item["text"]))
    return freed


def _digest(content: str) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:16]
