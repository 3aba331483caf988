"""JSON Lines and JSON."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import IO, Any

import msgspec

from wenheng.files.columns import Table, plain_value, values

_ENCODER = msgspec.json.Encoder(enc_hook=plain_value)
# JSON leaves these as they are, but a terminal obeys them and `splitlines` breaks at them.
_UNSAFE = (re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2\x80[\xa8-\xae]"))


def encode_lines(table: Table) -> bytes:
    if not table:
        return b""
    data = _ENCODER.encode_lines(map(_row_maker(tuple(table)), *map(values, table.values())))
    for pattern in _UNSAFE:
        if pattern.search(data):
            data = pattern.sub(_escape, data)
    return data


def write_array(blocks: Iterable[bytes], out: IO[bytes]) -> None:
    """Turn `encode_lines`'s blocks into one array."""
    opening = b"[\n"
    for block in filter(None, blocks):
        out.write(opening + block[:-1].replace(b"\n", b",\n"))
        opening = b",\n"
    out.write(b"[]\n" if opening == b"[\n" else b"\n]\n")


@lru_cache(maxsize=16)
def _row_maker(names: tuple[str, ...]) -> Callable[..., object]:
    """A struct is several times quicker to make than a dict, but not every name will do for one."""
    fields = {f"field{place}": name for place, name in enumerate(names)}
    try:
        return msgspec.defstruct("Row", list(fields), rename=fields, gc=False)
    except ValueError:
        return lambda *cells: dict(zip(names, cells, strict=True))


def _escape(found: re.Match[Any]) -> bytes:
    return b"\\u%04x" % ord(found[0].decode())
