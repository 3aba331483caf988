"""The door for `texts`: any column or iterable comes in, lists of strings go on."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import accumulate, chain, islice
from os import PathLike
from typing import Any

from wenheng.core.columns import is_missing, list_method
from wenheng.core.errors import InputError

Texts = Iterable[Any]

# Small enough for a chunk's arrays to stay in the processor's cache, large enough to hide Python.
CHUNK_CHARACTERS = 1 << 18
CHUNK_ROWS = 1 << 13
# Rows drawn from an iterator at a time: few, since each may be a whole book.
_STREAM_ROWS = 64


def as_text(value: object) -> str:
    """One text. A missing value (None, NaN, pandas' NA) is an empty text."""
    if isinstance(value, str):
        return str.__str__(value)  # A subclass, such as an Enum, may print as something else.
    if is_missing(value):
        return ""
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        raise InputError(
            "expected one text, not a whole {kind}; use the call for many texts, "
            "such as segment_many, KeywordExtractor.extract, compare_pairs or search_many",
            kind=type(value).__name__,
        )
    if isinstance(value, bytes):
        raise InputError(
            "a text must be a string, not bytes {value!r:.40}; decode it first", value=value
        )
    raise InputError(
        "a text must be a string, not {kind} {value!r:.40}; convert it with str()",
        kind=type(value).__name__,
        value=value,
    )


def as_list(texts: Texts) -> list[str]:
    """All the texts at once, for jobs that need them more than once."""
    return list(chain.from_iterable(_checked_blocks(texts, allow_tokens=False)))


def chunks(texts: Texts, *, allow_tokens: bool = False) -> Iterator[list[Any]]:
    """Split texts into lists of about `CHUNK_CHARACTERS`, reading an iterator as it goes.

    With `allow_tokens`, a row may also be a list of ready tokens. The cuts never depend on the
    number of threads.
    """
    if type(texts) is list and len(texts) == 1 and type(texts[0]) is str:
        return iter([texts])  # For one short text, the rest would take as long as cutting it does.
    return regrouped(_checked_blocks(texts, allow_tokens=allow_tokens))


@cache
def _reuse_freed_memory() -> None:
    """glibc gives freed blocks back to the system until it has seen a larger one freed.

    So every chunk's arrays would be faulted in afresh. This block is never touched.
    """
    bytes(30 << 20)


def _checked_blocks(texts: Texts, *, allow_tokens: bool) -> Iterator[list[Any]]:
    _reuse_freed_memory()
    for block in _blocks(texts):
        if set(map(type, block)) == {str}:
            yield block
        else:
            yield [list(row) if allow_tokens and _is_tokens(row) else _as_row(row) for row in block]


def _as_row(row: object) -> str:
    if isinstance(row, Iterable) and not isinstance(row, str | bytes):
        raise InputError(
            "a text must be a string, not {kind} {row!r:.40}", kind=type(row).__name__, row=row
        )
    return as_text(row)


def regrouped(blocks: Iterable[list[Any]]) -> Iterator[list[Any]]:
    """`chunks` for lists whose rows are already checked."""
    chunk: list[Any] = []
    size = 0
    for block in blocks:
        block_size = sum(map(len, block))
        if size + block_size < CHUNK_CHARACTERS and len(chunk) + len(block) < CHUNK_ROWS:
            chunk += block
            size += block_size
            continue
        ends = list(accumulate(map(len, block), initial=0))
        start = 0
        while start < len(block):
            full = bisect_left(ends, ends[start] + CHUNK_CHARACTERS - size)
            stop = min(full, len(block), start + CHUNK_ROWS - len(chunk))
            chunk += block[start:stop]
            size += ends[stop] - ends[start]
            start = stop
            if size >= CHUNK_CHARACTERS or len(chunk) == CHUNK_ROWS:
                yield chunk
                chunk, size = [], 0
    if chunk:
        yield chunk


def _is_tokens(row: object) -> bool:
    return isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1


def _blocks(texts: Any) -> Iterator[list[Any]]:
    kind = type(texts).__name__
    if isinstance(texts, str | bytes | PathLike):
        raise InputError("expected many texts, not one {kind}; pass [text]", kind=kind)
    if isinstance(texts, Mapping) or len(getattr(texts, "shape", ())) > 1:
        raise InputError("expected one column of texts, not a whole {kind}", kind=kind)
    if not isinstance(texts, Iterable) or getattr(texts, "ndim", 1) == 0:
        raise InputError("expected a list of texts, not {kind}", kind=kind)
    column: Any = texts
    convert = list_method(column)  # Columns convert a slice far faster than they iterate.
    if convert or isinstance(column, list):
        rows = getattr(column, "iloc", column)
        for start in range(0, len(column), CHUNK_ROWS):
            block = rows[start : start + CHUNK_ROWS]
            yield getattr(block, convert)() if convert else block
    else:
        stream = iter(column)
        while block := list(islice(stream, _STREAM_ROWS)):
            yield block
