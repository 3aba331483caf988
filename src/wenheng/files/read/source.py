"""`Source`: one input's bytes, unpacked, and as UTF-8 lines where it is text."""

import codecs
import gzip
import io
import pkgutil
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import Any, BinaryIO, cast

from wenheng.core.decoding import as_utf_8, bad_byte, certain_encoding, codec_name
from wenheng.core.errors import InputError, WenhengError
from wenheng.core.messages import tr_later
from wenheng.files import limits
from wenheng.files.columns import Table, values

# Text up to this size is one block, which is read without loading Arrow.
FIRST_BLOCK_BYTES = 1 << 17
BLOCK_BYTES = 1 << 20
TOO_LARGE = tr_later("it is over the limit of {limit:,} MB")
ROW_TOO_LARGE = tr_later("a row is over the limit of {limit:,} MB")
UNPACKS_TOO_LARGE = tr_later("its unpacked size is over the limit of {limit:,} MB")
_HEAD_BYTES = 1 << 22
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*[\[{]\s*[{"]')
_LONE_RETURN = re.compile(rb"\r(?!\n)")


class Source:
    """An open input. Its bytes can be taken once: as `blocks`, `text`, `data` or `whole`."""

    def __init__(
        self, stream: io.BufferedReader, name: str, encoding: str | None, max_unpacked: int | None
    ) -> None:
        self.name, self.max_unpacked = name, max_unpacked
        self.place = name  # What an error is about: the file, or its sheet that is being read.
        self.whole_limit = max_unpacked or limits.WHOLE_FILE_BYTES
        self.size = self.bytes_read = self.unpacked = self.record_bytes = 0  # So far.
        self._stream, self._encoding = stream, encoding
        self._packed = stream.peek().startswith(b"\x1f\x8b")
        chunks = self._gunzipped() if self._packed else _chunks(self.read)
        self.start = next(chunks)
        self._chunks = chain([self.start], chunks)

    def read(self, size: int = -1) -> bytes:
        data = self._stream.read(size)
        self.bytes_read += len(data)
        self.size = max(self.size, self.bytes_read)
        return data

    def check(self, size: int, limit: int, problem: str, advice: str = "split it") -> None:
        """`problem` has a field for the `limit`, in megabytes."""
        if size > limit:
            raise InputError(problem, limit=limit // limits.MEGABYTE, advice=advice)

    @property
    def room(self) -> int:
        """The memory that the records of a file of this size may take."""
        room = limits.FREE_BYTES + limits.EXPANSION * self.size
        return min(room, self.max_unpacked or room)

    def note_records(self, rows: int, columns: int, text_bytes: int = 0) -> None:
        """Count records, with any text that the file does not spell out, before they are made."""
        if columns > limits.COLUMNS:
            raise InputError(
                "it has over {limit:,} columns, which is the limit", limit=limits.COLUMNS
            )
        self.record_bytes += rows * (limits.RECORD_BYTES + columns * limits.CELL_BYTES) + text_bytes
        self.check(self.record_bytes, self.room, UNPACKS_TOO_LARGE)

    def check_values(self, data: bytes, marks: bytes) -> None:
        """Before a large block is parsed. Each of these bytes in it may start a value."""
        if len(data) > 2 * BLOCK_BYTES:
            size = limits.VALUE_BYTES * sum(map(data.count, marks))
            self.check(size, min(self.room, self.whole_limit), UNPACKS_TOO_LARGE)

    def check_cells(self, table: Table, size: int) -> None:
        """For rows that came from this many bytes, in a format whose lines do not bound them."""
        for column in table.values() if size > limits.DOCUMENT_BYTES else ():
            longest = max((c for c in values(column) if type(c) is str), key=len, default="")
            self.check(len(longest.encode()), limits.DOCUMENT_BYTES, ROW_TOO_LARGE)

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Third-party parsers raise any kind of error for a damaged file, even a Rust panic."""
        try:
            yield
        except (WenhengError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
            raise
        except BaseException as error:
            if "password" in f"{type(error).__name__} {error}".lower():
                raise InputError("it needs a password; save a copy without one") from error
            raise InputError("it is damaged, or not the {kind} file it seems", kind=kind) from error

    def parse_apart(
        self, kind: str, parser: str, *arguments: Any, memory: int = 0, advice: str = "split it"
    ) -> Any:
        """Call `module:function` in a child process, which alone loads that module's libraries."""
        from wenheng.core.isolation import isolated

        extra = min(limits.PARSER_EXPANSION * self.size, 4 * self.whole_limit)
        memory = memory or min(limits.PARSER_BYTES + extra, limits.MOST_PARSER_BYTES)
        megabytes = self.size // limits.MEGABYTE
        seconds = min(limits.PARSER_SECONDS * (1 + megabytes), limits.MOST_PARSER_SECONDS)
        with self.parsing(kind):
            return isolated(
                _call, parser, *arguments, memory=memory, seconds=seconds, advice=advice
            )

    @cached_property
    def whole(self) -> BinaryIO:
        """A seekable stream, for formats that need random access."""
        if self._packed or not self._stream.seekable():
            return io.BytesIO(self.joined(self._chunks, self.whole_limit))
        self.size = self._stream.seek(0, io.SEEK_END)
        return self._stream

    def data(self) -> bytes:
        self.whole.seek(0)
        return self.joined(_chunks(self.whole.read), self.whole_limit)

    @cached_property
    def archive(self) -> zipfile.ZipFile:
        """A zip container, such as a Word file or a workbook."""
        with self.parsing("Office"):
            archive = zipfile.ZipFile(self.whole)
        size = sum(member.file_size for member in archive.infolist())
        self.check(size, self.max_unpacked or size, UNPACKS_TOO_LARGE)
        return archive

    def joined(self, chunks: Iterator[bytes], limit: int, advice: str = "split it") -> bytes:
        parts, size = [], 0
        for chunk in chunks:
            size += len(chunk)
            self.check(size, min(limit, self.whole_limit), TOO_LARGE, advice)
            parts.append(chunk)
        return b"".join(parts)

    @cached_property
    def head(self) -> str:
        """The first lines, for telling what kind of text this is."""
        return self._lines[0][:_HEAD_BYTES].decode(errors="ignore")

    def blocks(self) -> Iterator[bytes]:
        """Whole lines, each ending in a plain line feed but perhaps the last.

        They are in UTF-8, which is left for a fast parser or for `decoded` to check.
        """
        first, rest = self._lines
        return chain([first], rest)

    def decoded(self, block: bytes, lines_before: int = 0) -> str:
        try:
            return block.decode()
        except UnicodeDecodeError as error:
            raise bad_byte(error, "utf-8", lines_before + 1) from error

    def text(self, limit: int, advice: str = "split it") -> str:
        return self.decoded(self.joined(self.blocks(), limit, advice))

    def _gunzipped(self) -> Iterator[bytes]:
        with self.parsing("gzip"), gzip.GzipFile(fileobj=cast("BinaryIO", self)) as file:
            for chunk in _chunks(file.read):
                self.unpacked += len(chunk)
                self.check(self.unpacked, self.max_unpacked or self.unpacked, UNPACKS_TOO_LARGE)
                most = max(limits.DOCUMENT_BYTES, limits.GZIP_RATIO * self.bytes_read)
                if self.unpacked > most:
                    raise InputError(
                        "it unpacks to over {ratio} times its size, which is the limit",
                        ratio=limits.GZIP_RATIO,
                        advice="unpack it first",
                    )
                yield chunk

    @cached_property
    def _lines(self) -> tuple[bytes, Iterator[bytes]]:
        blocks = self._whole_lines()
        first = next(blocks, b"")
        if first.count(b"\n") < 2:  # One line cannot show that a file has a record on each.
            first += next(blocks, b"")
        if first.count(0) > 2 + len(first) // 200:
            raise InputError(
                "it is not text", advice="for UTF-16 with no BOM, pass {encoding:='utf-16-le'}"
            )
        while first.startswith(codecs.BOM_UTF8):
            first = first.removeprefix(codecs.BOM_UTF8)
        # Files that were joined, or appended to, have a BOM before each repeat of the header.
        header = first[: first.find(b"\n") + 1]
        marked = codecs.BOM_UTF8 + header if header else b""
        return first.replace(marked, header), (block.replace(marked, header) for block in blocks)

    def _whole_lines(self) -> Iterator[bytes]:
        pending: list[bytes] = []
        after_return = False
        # Programs write a whole JSON file on one line.
        most = self.whole_limit if _JSON_START.match(self.start) else limits.DOCUMENT_BYTES
        for chunk in filter(None, self._recoded()):
            chunk, after_return = chunk[after_return and chunk[0] == 10 :], chunk.endswith(b"\r")
            if b"\r" in chunk:
                # Deleting one byte is several times quicker than replacing two.
                chunk = _LONE_RETURN.sub(b"\n", chunk).replace(b"\r", b"")
            # A short chunk may be the last, and a small file should stay one block.
            end = chunk.rfind(b"\n") + 1
            if end and sum(map(len, pending)) + len(chunk) >= FIRST_BLOCK_BYTES:
                yield b"".join([*pending, memoryview(chunk)[:end]])
                pending, chunk = [], chunk[end:]
            pending.append(chunk)
            problem = tr_later("one line is over the limit of {limit:,} MB")
            self.check(sum(map(len, pending)), most, problem)
        if last := b"".join(pending):
            yield last

    def _recoded(self) -> Iterator[bytes]:
        """The encoding is detected where ASCII ends."""
        line, chunk = 1, b""
        while not self._encoding and (chunk := next(self._chunks, b"")) and chunk.isascii():
            line += chunk.count(b"\n")
            yield chunk
        following = next(self._chunks, b"")
        encoding = codec_name(self._encoding or certain_encoding(chunk + following, line))
        chunks: Iterator[bytes] = chain([chunk, following], self._chunks)
        if not encoding.startswith("utf-8"):
            chunks = as_utf_8(chunks, encoding, line, guessed=not self._encoding)
        yield from chunks


def _chunks(read: Callable[[int], bytes]) -> Iterator[bytes]:
    yield read(FIRST_BLOCK_BYTES)
    yield from iter(lambda: read(BLOCK_BYTES), b"")


def _call(parser: str, *arguments: Any) -> Any:
    return pkgutil.resolve_name(f"{__package__}.{parser}")(*arguments)
