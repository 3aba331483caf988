"""JSON Lines and JSON."""

import re
from collections.abc import Iterable
from typing import IO, Any

import msgspec

from wenheng.files.columns import Table, plain_value, values
from wenheng.files.write.cells import struct_maker

_ENCODER = msgspec.json.Encoder(enc_hook=plain_value)
# JSON leaves these as they are, but a terminal obeys them and `splitlines` breaks at them.
_UNSAFE = (re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2\x80[\xa8-\xae]"))


def encode_lines(table: Table) -> bytes:
    if not table:
        return b""
    data = _ENCODER.encode_lines(map(struct_maker(tuple(table)), *map(values, table.values())))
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


def _escape(found: re.Match[Any]) -> bytes:
    return b"\\u%04x" % ord(found[0].decode())
