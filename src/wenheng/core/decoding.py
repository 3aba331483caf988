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

# The encodings that are detected, each with its prior odds, which settle texts of a word or two.
_PRIORS = {"gb18030": 4, "big5hkscs": 3, "cp1252": 1.2, "mac-roman": 1, "cp1251": 0.25}
_PRIORS |= dict.fromkeys(("cp932", "euc_jis_2004", "cp949", "cp1250"), 1)
# One bad byte rules GBK and Big5 out, and those that accept any bytes then score below this.
_LEAST_ODDS = 0.003
_SAMPLE_BYTES = 1 << 16
# Amid much ASCII, any text passes for Western. Accents are judged by the words around them, but
# a run of four bytes is no accent, and is judged alone.
_NEEDLESS_ASCII = re.compile(
    rb"(?<=[\0-\x7f]{24})[\0-\x7f]+(?=[\0-\x7f]{24}|\Z)"
    rb"|(?<=[\0-\x7f])[\0-\x7f]{1,24}(?=[\x80-\xff]{4})|(?<=[\x80-\xff]{4}[\0-\x7f])[\0-\x7f]{1,23}"
)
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


def detect_encoding(data: bytes, declared: str | None = None) -> str:
    """By its BOM; or else UTF-8; or as a page or its server has `declared`; or as it seems."""
    for bom, encoding in _BOMS.items():
        if data.startswith(bom):
            return encoding
    start = max(len(data) - len(data.lstrip(_ASCII)) - 24, 0)
    sample = data[start : start + _SAMPLE_BYTES]
    # Damaged UTF-8 is still UTF-8, and other encodings are seldom valid as that for long.
    invalid = len(sample) - len(sample.decode(errors="ignore").encode())
    if not invalid or 5 * invalid < len(sample.translate(None, _ASCII)):
        return "utf-8"
    own = _DECLARATION.match(data)
    with suppress(InputError):
        named = codec_name(own[1].decode() if own else declared or "utf-8")
        if named not in _DECLARED_BY_DEFAULT:
            return named

    import chardet

    guesses = chardet.detect_all(
        _NEEDLESS_ASCII.sub(b"\n", sample),
        ignore_threshold=True,
        max_bytes=_SAMPLE_BYTES // 4,
        compat_names=False,
        include_encodings=_PRIORS,
    )
    odds, name = max(
        ((g["confidence"] * _PRIORS.get(g["encoding"] or "", 0), g["encoding"]) for g in guesses),
        key=lambda guess: guess[0],
    )
    return name.replace("big5hkscs", "cp950") if name and odds > _LEAST_ODDS else "gb18030"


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


def decode(data: bytes, name: str, encoding: str | None = None, declared: str | None = None) -> str:
    """The text of bytes whose encoding no argument names, such as a word list's."""
    codec = codec_name(encoding or detect_encoding(data, declared))
    try:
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
