"""An uploaded file becomes items."""

import hashlib
from collections.abc import Iterator
from pathlib import PurePath

from pydantic import TypeAdapter, ValidationError

from wenheng.core.errors import InputError
from wenheng.files import Reader
from wenheng.files.column_choice import name_key
from wenheng.files.records import Part
from wenheng.service import limits
from wenheng.service.items import Items, NewItem, content_of

_URL_COLUMNS = ("url", "link", "链接", "网址", "鏈接", "網址")
_CHECKED = TypeAdapter(list[NewItem])
# An upload cannot pass the reader's arguments, so the advice is to change the file.
_UPLOAD_ADVICE = {
    "text_columns": 'give one column the heading "text"',
    "id_column": 'give one column the heading "id"',
    "sheet": "save each sheet as a file of its own",
    "encoding": "save it as UTF-8",
    "lines": "split it",
}


def read_upload(data: bytes, name: str, stored: Items) -> list[NewItem]:
    """The rows of a table, the lines of a .txt file, or a whole document."""
    items = _read(data, name)
    # Files number their rows alike, so the same id with another text is a new item.
    taken = {item.id: item.content for item in stored.with_ids(item["id"] for item in items)}
    for item in items:
        content = content_of(item.get("title") or "", item["text"])
        if taken.setdefault(item["id"], content) != content:
            item["id"] += f"#{_digest(content)}"
    return items


def _read(data: bytes, name: str) -> list[NewItem]:
    lines = PurePath(name).suffix.lower() == ".txt"
    try:
        records = Reader(lines=lines, max_unpacked=limits.UNPACKED_BYTES).read_bytes(data, name)
        return _CHECKED.validate_python([item for part in records.parts for item in _items(part)])
    except InputError as error:
        advice = _UPLOAD_ADVICE.get(error.advised[0], "") if error.advised else error.advice
        raise InputError(error.problem, advice=advice) from error
    except ValidationError as error:
        fault = error.errors()[0]
        row, field = fault["loc"]
        raise InputError(f"{name}: item {int(row) + 1}, {field}: {fault['msg']}") from error


def _items(part: Part) -> Iterator[NewItem]:
    titles = part.cells(part.roles.text[0] if len(part.roles.text) > 1 else None)
    urls = part.cells(next((name for name in part.columns if name_key(name) in _URL_COLUMNS), None))
    rows = zip(
        part.cells(part.roles.id), titles, part.cells(part.roles.text[-1]), urls, strict=True
    )
    for item_id, title, text, url in rows:
        if content := content_of(title, text):
            item_id = item_id.strip() or id_of(content)
            yield NewItem(id=item_id, text=text or title, title=title, url=url.strip())


def id_of(content: str) -> str:
    """For a row that has no id, so that reading its file again adds nothing."""
    return f"file:{_digest(content)}"


def _digest(content: str) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:16]
