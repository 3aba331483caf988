"""Bytes to text, for every file that the library reads."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from wenheng.core.atomic import StrPath
from wenheng.core.errors import InputError

SAMPLE_BYTES = 1 << 14

_CHINESE = ("gb18030", "cp950")
# Without these to choose from, the detector would take their text for Chinese or Western.
_FOREIGN = ("cp932", "euc_jis_2004", "cp949", "cp1251", "cp1250")
# In fewer bytes than this, some foreign text always looks a little like the Chinese one.
_FOREIGN_MIN_BYTES = 40
# What Windows saves under these names has more characters, such as 镕 and 裏.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950"}
_USUAL_NAMES = {"gb18030": "GBK", "cp950": "Big5", "cp1252": "Windows-1252", "utf-8-sig": "UTF-8"}
_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_ASCII = bytes(range(128))
_AMID_ASCII = re.compile(rb"(?<=[\0-\x7f]{4})[\0-\x7f]{2,}(?=[\0-\x7f]{4})")
# Western text has its accents and curly quotes one or two at a time.
_UNBROKEN = re.compile(rb"[\x81-\x84\x86-\x90\xa1-\xff]{4,}")
_EVERYDAY_GBK = re.compile(rb"(?>(?:[\0-\x7f]++|[\xb0-\xd7][\xa1-\xfe])*)")
# Six characters, since gigabytes of GBK would have four by chance.
_UTF_8_HAN = re.compile(rb"[\xe4-\xe9][\x80-\xbf]{2}(?:[\xe3-\xe9\xef][\x80-\xbf]{2}){5}")
_DECLARATION = re.compile(rb"(?is)\s*<.*?(?:charset|encoding)\s*=\s*[\"']?([\w-]+)")
_DECLARATION_BYTES = 1024
# Templates and servers say these of any text.
_DECLARED_BY_DEFAULT = ("ascii", "iso8859-1", "cp1252")
_NOT_PLAIN = {
    "a workbook or another Office or zip file": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "a PDF": rb"%PDF-",
    "gzipped": rb"\x1f\x8b",
}
_JSON = re.compile(r'\s*(?:\{\s*"[^"\n]*"\s*:|\[\s*(?:[\[{]\s*)*"[^"\n]*"\s*[,:\]])')


def detect_encoding(data: bytes, declared: str | None = None) -> str:
    """The encoding of most of the text, even if some bytes are damaged.

    Text that is not Unicode may name its own, as pages do, or a server have `declared` it.
    """
    for bom, encoding in _BOMS.items():
        if data.startswith(bom):
            return encoding
    sample = _sample(data)
    size = len(sample.translate(None, _ASCII))
    not_utf_8 = len(sample) - len(_undamaged(sample, "utf-8"))
    # A few words are too little for statistics, and GBK is by far the likeliest.
    is_gbk = _EVERYDAY_GBK.fullmatch(sample)
    # Text in another encoding is seldom valid UTF-8 for long.
    if not not_utf_8 or (3 * not_utf_8 < size and not is_gbk):
        return "utf-8"
    own = _DECLARATION.match(data, 0, _DECLARATION_BYTES)
    with suppress(InputError):
        named = codec_name(own[1].decode() if own else declared or "utf-8")
        if named not in _DECLARED_BY_DEFAULT and not named.startswith("utf"):
            return named
    if is_gbk and size < _FOREIGN_MIN_BYTES:
        return "gb18030"

    import chardet

    # One bad byte makes the detector rule an encoding out, so it is shown none.
    sound = max(_undamaged(sample, "cp950"), _undamaged(sample, "gb18030"), key=len)
    unbroken = 4 * sum(map(len, _UNBROKEN.findall(sample))) > size
    candidates = (
        *_CHINESE,
        *(() if unbroken else ("cp1252",)),
        *(_FOREIGN if size >= _FOREIGN_MIN_BYTES else ()),
    )
    found = chardet.detect(
        sound if unbroken or 4 * (len(sample) - len(sound)) < size else sample,
        include_encodings=candidates,
        no_match_encoding="gb18030",
        empty_input_encoding="gb18030",
    )
    return codec_name(found["encoding"] or "gb18030")


def _sample(data: bytes) -> bytes:
    """The first non-ASCII text alone: amid much ASCII, GBK passes for Windows-1252."""
    sample = b""
    for start in range(0, len(data), SAMPLE_BYTES):
        # The block after one that is not ASCII may begin with the last byte of a character.
        if not data[max(start - 1, 0) : start + SAMPLE_BYTES].isascii():
            sample += _AMID_ASCII.sub(b"\n\n", data[start : start + SAMPLE_BYTES])
        if len(sample) > SAMPLE_BYTES:
            break
    return sample


def _undamaged(data: bytes, encoding: str) -> bytes:
    return data.decode(encoding, "ignore").encode(encoding)


def codec_name(encoding: str) -> str:
    """Python's own name for a text encoding, or for the superset that Windows means by it."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"{encoding!r} is no encoding; try utf-8, gbk, big5 or utf-16") from error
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
    chunks: Iterable[bytes], name: str, encoding: str, line: int = 1, *, guessed: bool = False
) -> Iterator[bytes]:
    """Decode a stream strictly, and give it in UTF-8.

    An error has the `name` of the stream and a line's number, counted from `line`.
    """
    decoder = codecs.getincrementaldecoder(encoding)("wenheng.strict")
    usual_name = _USUAL_NAMES.get(encoding, encoding.upper())
    is_utf_8 = encoding.startswith("utf-8")
    try:
        for chunk in chunks:
            # Much UTF-8 is valid in the older encodings too, as other characters.
            if guessed and not encoding.startswith("utf") and (found := _UTF_8_HAN.search(chunk)):
                line += chunk.count(b"\n", 0, found.start())
                problem = f"{name}: line {line:,} is in UTF-8, and other lines in {usual_name}"
                raise InputError(problem, advice="save each part as UTF-8, and join them again")
            text = decoder.decode(chunk)
            chunk = chunk if is_utf_8 else text.encode()
            line += chunk.count(b"\n")
            yield chunk
        # The decoder holds back what follows a € until it is asked again.
        yield (decoder.decode(b"", final=True) + decoder.decode(b"", final=True)).encode()
    except UnicodeError as error:
        fault, advice = "it is", "mend the line, or name the encoding with {encoding}"
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
            fault = f"line {line:,} has a byte, 0x{error.object[error.start]:02X}, that is"
            if guessed and b"\0" in error.object and not encoding.startswith(("utf-16", "utf-32")):
                advice = "mend the line; or for UTF-16 with no BOM, pass {encoding:='utf-16-le'}"
        raise InputError(
            f"{name}: {fault} not valid {usual_name}: "
            "a character was cut, or is in another encoding",
            advice=advice,
        ) from error


def decode(data: bytes, name: str, encoding: str | None = None, declared: str | None = None) -> str:
    """The text of bytes whose encoding no argument names, such as a word list's."""
    codec = codec_name(encoding or detect_encoding(data, declared))
    try:
        recoded = b"".join(as_utf_8([data], name, codec, guessed=not encoding))
    except InputError as error:
        raise InputError(error.problem, advice="mend it, and save it as UTF-8") from error
    return recoded.decode().removeprefix("\ufeff")


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """A whole small file with an entry on each line, such as a word list."""

    def not_plain(kind: str) -> InputError:
        advice = "save it as plain text, with one entry on each line"
        return InputError(f"{path} is {kind}", advice=advice)

    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    for kind, start in _NOT_PLAIN.items():
        if re.match(start, data):
            raise not_plain(kind)
    if b"\0" in data and not encoding and not data.startswith(tuple(_BOMS)):
        raise not_plain("a binary file, or UTF-16 with no BOM")
    text = decode(data, str(path), encoding)
    if _JSON.match(text):
        raise not_plain("JSON")
    return text
