"""Bytes to text, for every file that the library reads."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from wenheng.core.atomic import StrPath
from wenheng.core.errors import InputError
from wenheng.core.foreign_errors import os_reason
from wenheng.core.messages import tr_later

_DETECTED = {"gb18030": "gb18030", "big5hkscs": "cp950", "cp1252": "cp1252"}
# Korean and Japanese are valid GBK too. The detector's confidence in them is noise below this.
_FOREIGN, _FOREIGN_CONFIDENCE = ("cp949", "euc_jis_2004"), 0.2
# The detector is believed at this confidence, and this many times its second choice's.
_LEAST_CONFIDENCE = 0.01
_LEAST_LEAD = 1.3
_SAMPLE_BYTES = 1 << 16
# Amid much ASCII, any text passes for Western.
_FAR_ASCII = re.compile(rb"(?<=[\0-\x7f]{2})[\0-\x7f]+(?=[\0-\x7f]{2})")
_ASCII = bytes(range(128))

# What Windows saves under these names has more characters, such as 镕 and 裏.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950"}
_USUAL_NAMES = {"gb18030": "GBK/Big5", "cp950": "Big5", "cp1252": "Windows-1252"}
_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Six characters, since gigabytes of GBK would have four by chance.
_UTF_8_HAN = re.compile(rb"[\xe4-\xe9][\x80-\xbf]{2}(?:[\xe3-\xe9\xef][\x80-\xbf]{2}){5}")
_DECLARATION = re.compile(rb"(?is)\s*<.{0,999}?(?:charset|encoding)\s*=\s*[\"']?([\w-]+)")
# Templates and servers say these of any text.
_DECLARED_BY_DEFAULT = ("ascii", "iso8859-1", "cp1252", "utf-8", "utf-16")
_BINARY = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|%PDF-|\x1f\x8b")
_JSON = re.compile(r'\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*(?:[\[{]\s*)*"[^"\n]*"\s*[,:\]])')


def detect_encoding(data: bytes, declared: str | None = None) -> str | None:
    """By its BOM; or UTF-8; or as a page or its server has `declared`; or if chardet is sure."""
    for bom, encoding in _BOMS.items():
        if data.startswith(bom):
            return encoding
    start = max(len(data) - len(data.lstrip(_ASCII)) - 4, 0)
    sample = data[start : start + _SAMPLE_BYTES]
    # Damaged UTF-8 is still UTF-8, and other encodings are seldom valid as that for long.
    invalid = len(sample) - len(sample.decode(errors="ignore").encode())
    if not invalid or 5 * invalid < len(sample.translate(None, _ASCII)):
        return "utf-8"
    own, named = _DECLARATION.match(data), None
    with suppress(InputError):
        named = codec_name(own[1].decode() if own else declared or "utf-8")
    if named and named not in _DECLARED_BY_DEFAULT:
        return named

    import chardet

    # Windows' € would rule GBK out. `@` is valid wherever that byte is.
    guesses = chardet.detect_all(
        _FAR_ASCII.sub(b" ", sample).replace(b"\x80", b"@"),
        ignore_threshold=True,
        max_bytes=_SAMPLE_BYTES // 4,
        compat_names=False,
        include_encodings=[*_DETECTED, *_FOREIGN],
        no_match_encoding=None,
        empty_input_encoding=None,
    )
    first, *others = [
        guess
        for guess in guesses
        if guess["encoding"] not in _FOREIGN or guess["confidence"] > _FOREIGN_CONFIDENCE
    ] or guesses
    # A page that says Latin-1 may have little to show for it, such as one ©.
    least = _LEAST_CONFIDENCE / 5 if named in ("iso8859-1", "cp1252") else _LEAST_CONFIDENCE
    least = max([least, *(_LEAST_LEAD * other["confidence"] for other in others)])
    return _DETECTED.get(first["encoding"] or "") if first["confidence"] > least else None


def certain_encoding(data: bytes, line: int = 1) -> str:
    """As detected, or else an error with a line's number, counted from `line`."""
    if encoding := detect_encoding(data):
        return encoding
    # Most often one bad byte has ruled GBK and Big5 out, and this names it.
    next(as_utf_8([data], "gb18030", line, guessed=True))
    raise InputError(
        "line {line:,} is not UTF-8, and its encoding is unclear",
        line=line + data.count(b"\n", 0, len(data) - len(data.lstrip(_ASCII))),
        advice="name the encoding with {encoding}",
    )


def codec_name(encoding: str) -> str:
    """Python's own name for a text encoding, or for the superset that Windows means by it."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(
            "{name!r} is no encoding; try utf-8, gbk, big5 or utf-16", name=encoding
        ) from error
    name = codecs.lookup(encoding).name
    return _SUPERSETS.get(name, name)


def _strict_but_for_euro(error: UnicodeError) -> tuple[str, int]:
    """Windows' GBK writes € as 0x80, which no Python codec reads."""
    if not isinstance(error, UnicodeDecodeError) or error.encoding != "gb18030":
        raise error
    if error.object[error.start] != 0x80:
        raise error
    return "€", error.start + 1


codecs.register_error("wenheng.strict", _strict_but_for_euro)


def as_utf_8(
    chunks: Iterable[bytes], encoding: str, line: int = 1, *, guessed: bool = False
) -> Iterator[bytes]:
    """Decode strictly. An error has a line's number, counted from `line`."""
    decoder = codecs.getincrementaldecoder(encoding)("wenheng.strict")
    usual = _USUAL_NAMES.get(encoding, encoding.upper())
    try:
        for chunk in chunks:
            # Much UTF-8 is valid in the older encodings too, as other characters.
            if guessed and not encoding.startswith("utf") and (found := _UTF_8_HAN.search(chunk)):
                line += chunk.count(b"\n", 0, found.start())
                raise InputError(
                    "line {line:,} is in UTF-8, and other lines are in {encoding}",
                    line=line,
                    encoding=usual,
                    advice="save each part as UTF-8, and join them again",
                )
            chunk = decoder.decode(chunk).encode()
            line += chunk.count(b"\n")
            yield chunk
        # The decoder holds back what follows a € until it is asked again.
        yield (decoder.decode(b"", final=True) + decoder.decode(b"", final=True)).encode()
    except UnicodeDecodeError as error:
        raise bad_byte(error, encoding, line) from error
    except UnicodeError as error:  # UTF-16 with no BOM
        raise InputError(
            "it is not valid {encoding}", encoding=usual, advice="name the encoding with {encoding}"
        ) from error


def bad_byte(error: UnicodeDecodeError, encoding: str, line: int) -> InputError:
    """Says where decoding failed, in bytes that began at `line`."""
    advice = tr_later("mend the line, or name the encoding with {encoding}")
    if b"\0" in error.object and not encoding.startswith(("utf-16", "utf-32")):
        advice = tr_later("mend the line; or for UTF-16 with no BOM, pass {encoding:='utf-16-le'}")
    return InputError(
        "line {line:,} has a byte, 0x{byte:02X}, that is not valid {encoding}: a character was "
        "cut, or is in another encoding",
        line=line + error.object[: error.start].decode(error.encoding, "replace").count("\n"),
        byte=error.object[error.start],
        encoding=_USUAL_NAMES.get(encoding, encoding.upper()),
        advice=advice,
    )


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of bytes whose encoding no argument names, such as a word list's."""
    try:
        codec = codec_name(encoding or certain_encoding(data))
        recoded = b"".join(as_utf_8([data], codec, guessed=not encoding))
    except InputError as error:
        raise InputError(
            "{name}: {problem}",
            name=name,
            problem=error.problem,
            advice="mend it, and save it as UTF-8",
        ) from error
    return recoded.decode().removeprefix("\ufeff")


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """A whole small file with an entry on each line, such as a word list."""
    advice = tr_later("save it as plain text in UTF-8, with one entry on each line")
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(
            "cannot read {path}: {reason}", path=path, reason=os_reason(error)
        ) from error
    if _BINARY.match(data) or (b"\0" in data and not (encoding or data.startswith(tuple(_BOMS)))):
        raise InputError(
            "{path} is a workbook, a PDF or another binary file", path=path, advice=advice
        )
    text = decode(data, str(path), encoding)
    if _JSON.match(text):
        raise InputError("{path} is JSON", path=path, advice=advice)
    return text
