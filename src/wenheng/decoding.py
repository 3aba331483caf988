"""Bytes to text, for every file that the library reads."""

import codecs
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from wenheng.atomic import StrPath
from wenheng.errors import InputError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5", "cp1252")
SAMPLE_LINES = 200


def detect_encoding(lines: Iterable[bytes]) -> str:
    """Judge by the first non-ASCII lines: on a whole, mostly ASCII file, GBK passes for cp1252."""
    import chardet

    sample = b"".join(islice((line for line in lines if not line.isascii()), SAMPLE_LINES))
    return chardet.detect(sample, include_encodings=ENCODINGS)["encoding"] or "utf-8"


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode strictly. `name` says in an error where the bytes came from."""
    encoding = encoding or detect_encoding(data.splitlines(keepends=True))
    try:
        return codecs.decode(data, encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise undecodable(name, encoding) from error


def undecodable(name: str, encoding: str) -> InputError:
    return InputError(f"{name} cannot be read as {encoding}; name its encoding with --encoding")


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """A whole small file, such as a word list."""
    try:
        return decode(Path(path).read_bytes(), str(path), encoding)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
