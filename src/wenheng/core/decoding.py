"""Bytes to text, for every file that the library reads."""

import codecs
import re
from pathlib import Path

from wenheng.core.atomic import StrPath
from wenheng.core.errors import InputError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5", "cp1252")
SAMPLE_BYTES = 1 << 14

# Matches an even number of bytes, so that UTF-16 stays in step without them.
_AMID_ASCII = re.compile(rb"(?<=[\0-\x7f]{4})(?:[\0-\x7f]{2})+(?=[\0-\x7f]{4})")


def detect_encoding(data: bytes) -> str:
    """Judge by the first non-ASCII text alone: amid much ASCII, GBK passes for cp1252."""
    import chardet

    sample = b""
    for start in range(0, len(data), SAMPLE_BYTES):
        # The block after one that is not ASCII may begin with the last byte of a character.
        if not data[max(start - 1, 0) : start + SAMPLE_BYTES].isascii():
            sample += _AMID_ASCII.sub(b"\n\n", data[start : start + SAMPLE_BYTES])
        if len(sample) > SAMPLE_BYTES:
            break
    found = chardet.detect(sample, max_bytes=SAMPLE_BYTES, include_encodings=ENCODINGS)["encoding"]
    # Windows saves Big5 as cp950, which adds such everyday characters as 裏.
    return "cp950" if found == "Big5" else found or "utf-8"


def codec_name(encoding: str) -> str:
    """Python's own name for a text encoding."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"{encoding!r} is no encoding; try utf-8, gbk, big5 or utf-16") from error
    return codecs.lookup(encoding).name


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode strictly. `name` says in an error where the bytes came from."""
    encoding = codec_name(encoding or detect_encoding(data))
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        # No argument names a word list's encoding.
        raise InputError(f"{name} cannot be read as {encoding}; save it as UTF-8 text") from error


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """A whole small file, such as a word list."""
    try:
        return decode(Path(path).read_bytes(), str(path), encoding)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
