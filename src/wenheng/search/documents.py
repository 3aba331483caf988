"""Checking ids, texts and fields, and encoding a document as bytes."""

import json
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice, repeat
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.columns import check_ordered, in_order, is_missing
from wenheng.core.errors import InputError
from wenheng.text.batch import Texts, chunks

Id = str | int
MAX_ID_CHARACTERS = 4096


class Document(NamedTuple):
    """A stored document. `fields` holds its other columns."""

    id: Id
    text: str
    fields: dict[str, Any]


class Batch(NamedTuple):
    """One chunk of documents on their way in. Fields are JSON, or empty."""

    ids: list[Id]
    texts: list[str]
    fields: list[str]


def as_id(value: Any) -> Id:
    """A string, or a whole number of any type as an int."""
    if isinstance(value, str):
        if not 0 < len(value) <= MAX_ID_CHARACTERS or "\0" in value:
            raise InputError(
                "an id needs 1 to {most:,} characters and no NUL, not {value!r:.40}",
                most=MAX_ID_CHARACTERS,
                value=value,
            )
        return str.__str__(value)
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError("an id must be a string or a whole number, not {value!r:.40}", value=value)
    return operator.index(value)


def as_ids(values: Iterable[Any]) -> list[Id]:
    ids = list(values if isinstance(values, Set | Mapping) else in_order(values, "ids"))
    kinds = set(map(type, ids))
    plain_strings = kinds == {str} and all(ids) and max(map(len, ids)) <= MAX_ID_CHARACTERS
    if kinds == {int} or (plain_strings and "\0" not in "".join(ids)):
        return ids
    return list(map(as_id, ids))


def batches(
    ids: Iterable[Id], texts: Texts, fields: Iterable[Mapping[str, Any] | None] | None
) -> Iterator[Batch]:
    """Read the three in step, a chunk at a time."""
    check_ordered(texts, "texts")
    others = {"ids": iter(in_order(ids, "ids"))}
    if fields is not None:
        others["fields"] = iter(in_order(fields, "fields"))
    for chunk in chunks(texts):
        taken = {name: list(islice(items, len(chunk))) for name, items in others.items()}
        for name, values in taken.items():
            if len(values) < len(chunk):
                raise InputError(
                    "there are fewer {argument} than texts; nothing was added", argument=name
                )
        as_json = repeat("", len(chunk)) if fields is None else map(_to_json, taken["fields"])
        yield Batch(as_ids(taken["ids"]), chunk, list(as_json))
    for name, items in others.items():
        for _ in items:
            raise InputError(
                "there are more {argument} than texts; nothing was added", argument=name
            )


def encode_records(texts: Sequence[str], fields: Sequence[str]) -> list[bytes]:
    """A record is a line of JSON, which may be empty, and then the text."""
    return [
        f"{head}\n{text}".encode("utf-8", "surrogatepass")
        for head, text in zip(fields, texts, strict=True)
    ]


def byte_size(text: str) -> int:
    """In a record."""
    return len(text.encode("utf-8", "surrogatepass"))


def decode_record(record: memoryview) -> tuple[str, str]:
    """The text and the fields."""
    head, _, text = str(record, "utf-8", "surrogatepass").partition("\n")
    return text, head


def _plain(value: Any) -> Any:
    """NumPy's and Arrow's values as Python's, and what JSON lacks, such as a date, as text."""
    if is_missing(value):
        return None
    if isinstance(value, np.datetime64):  # `tolist` would give the finest as a number.
        return str(value)
    convert = getattr(value, "tolist", None) or getattr(value, "as_py", None)
    return convert() if convert else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_plain).encode


def _to_json(fields: Mapping[str, Any] | None) -> str:
    if not (fields is None or isinstance(fields, Mapping)):
        raise InputError("a document's fields must be a dict, not {value!r:.40}", value=fields)
    try:
        return _encode(dict(fields)) if fields else ""
    except (TypeError, ValueError) as error:
        raise InputError(
            "the fields {value!r:.40} cannot be stored: {error}", value=fields, error=error
        ) from error
