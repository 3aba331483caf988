"""`Source`: one input's bytes, unpacked, and as UTF-8 lines where it is text."""

import codecs
import gzip
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, islice
from typing import Any, BinaryIO, TypeVar, cast

from wenheng.core.decoding import as_utf_8, codec_name, detect_encoding
from wenheng.core.errors import InputError, WenhengError
from wenheng.files import limits

# Text up to this size is one block, which is read without loading Arrow.
FIRST_BLOCK_BYTES = 1 << 17
BLOCK_BYTES = 1 << 20
_SAMPLE_BLOCKS = 4
_HEAD_BYTES = 1 << 22
# Of processor time: this much, and as much again for each megabyte.
_PARSER_SECONDS = 20
_STRAY_CELLS = "delete any stray cells far from the table, or split it"
_LONE_RETURN = re.compile(rb"\r(?!\n)")

Parsed = TypeVar("Parsed")


class Source:
    """An open input. Its bytes can be taken once: as `blocks`, `text` or `whole`."""

    def __init__(
        self, stream: io.BufferedReader, name: str, encoding: str | None, max_unpacked: int | None
    ) -> None:
        self.name = name
        self.whole_limit = max_unpacked or limits.WHOLE_FILE_BYTES
        self.document_limit = min(self.whole_limit, limits.DOCUMENT_BYTES)
        self.max_unpacked = max_unpacked
        self.encoding = encoding and codec_name(encoding)
        self.size = 0  # So far as it is known.
        self.bytes_read = 0
        self._record_bytes = 0
        self.bytes_unpacked = 0
        self._stream = stream
        self._packed = stream.peek().startswith(b"\x1f\x8b")
        chunks = self._unpacked() if self._packed else _chunks(self.read)
        self.start = next(chunks)
        self._chunks = chain([self.start], chunks)

    def read(self, size: int = -1) -> bytes:
        data = self._stream.read(size)
        self.bytes_read += len(data)
        self.size = max(self.size, self.bytes_read)
        self.bytes_unpacked = max(self.bytes_unpacked, self.bytes_read)
        return data

    def note_unpacked(self, size: int) -> None:
        """Record how many bytes a streaming format has unpacked, and check the limit."""
        self.bytes_unpacked = max(self.bytes_unpacked, size)
        limits.check_size(self.name, "the unpacked size", size, self.max_unpacked or size)

    @property
    def room(self) -> int:
        """The memory that the records of a file of this size may take."""
        room = limits.FREE_BYTES + limits.EXPANSION * self.size
        return min(room, self.max_unpacked or room)

    def note_records(self, rows: int, columns: int, text_bytes: int = 0) -> None:
        """Count records, with any text that the file does not spell out, before they are made."""
        if columns > limits.COLUMNS:
            raise self.error(f"it has over {limits.COLUMNS:,} columns, which is the limit")
        self._record_bytes += (
            rows * (limits.RECORD_BYTES + columns * limits.CELL_BYTES) + text_bytes
        )
        self.bytes_unpacked = max(self.bytes_unpacked, self._record_bytes if text_bytes else 0)
        what = "the unpacked size of its records"
        limits.check_size(self.name, what, self._record_bytes, self.room)

    def check_values(self, data: bytes, marks: str, what: str) -> None:
        """Before a large block is parsed. Each of these characters in it may start a value."""
        if len(data) > 2 * BLOCK_BYTES:
            size = limits.VALUE_BYTES * sum(data.count(mark.encode()) for mark in marks)
            limit = min(self.room, self.whole_limit)
            limits.check_size(self.name, f"{what}, once parsed,", size, limit)

    def parse_apart(
        self, kind: str, parser: Callable[..., Parsed], *arguments: Any, data: bytes | None = None
    ) -> Parsed:
        """`parser(data, *arguments)` in a child process. `data` is by default the whole file."""
        from wenheng.core.isolation import isolated

        if data is None:
            self.whole.seek(0)
            data = self.joined(_chunks(self.whole.read), "the file", self.whole_limit)
        most = min(limits.MOST_PARSER_BYTES, limits.PARSER_BYTES + 4 * self.whole_limit)
        memory = min(limits.PARSER_BYTES + limits.PARSER_EXPANSION * self.size, most)
        seconds = _PARSER_SECONDS * (1 + self.size // limits.MEGABYTE)
        with self.parsing(kind):
            try:
                return isolated(parser, data, *arguments, memory=memory, seconds=seconds)
            except InputError as error:
                problem = error.problem.removeprefix(f"{self.name}: ")
                too_large = kind == "Excel" and ("memory" in problem or "limit" in problem)
                raise self.error(problem, _STRAY_CELLS if too_large else error.advice) from error

    @property
    def head(self) -> str:
        """The first lines, for telling what kind of text this is."""
        return self._lines[0][:_HEAD_BYTES].decode(errors="ignore")

    def blocks(self) -> Iterator[bytes]:
        """Whole lines in UTF-8, each ending in a plain line feed but perhaps the last."""
        first, rest = self._lines
        return chain([first], rest)

    def text(self) -> str:
        advice = "split it, or make each line a record with {lines:=True}"
        return self.joined(self.blocks(), "one document", self.document_limit, advice).decode()

    @cached_property
    def whole(self) -> BinaryIO:
        """A seekable stream, for formats that need random access."""
        if self._packed or not self._stream.seekable():
            return io.BytesIO(self.joined(self._chunks, "the file", self.whole_limit))
        start = self._stream.tell() - self.bytes_read
        self.size = self._stream.seek(0, io.SEEK_END)
        self._stream.seek(start)
        return self._stream

    @cached_property
    def archive(self) -> zipfile.ZipFile:
        """A zip container, such as a Word file or a workbook."""
        with self.parsing("zip or Office"):
            archive = zipfile.ZipFile(self.whole)
        self.note_unpacked(sum(member.file_size for member in archive.infolist()))
        return archive

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Third-party parsers raise any kind of error for a damaged file, even a Rust panic."""
        try:
            yield
        except (WenhengError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
            raise
        except BaseException as error:
            if "password" in f"{type(error).__name__} {error}".lower():
                raise self.error("it needs a password; save a copy without one") from error
            raise self.error(f"it is damaged, or not the {kind} file it seems") from error

    def error(self, problem: str, advice: str = "") -> InputError:
        return InputError(f"{self.name}: {problem}", advice=advice)

    def joined(
        self, chunks: Iterator[bytes], what: str, limit: int, advice: str = "split it"
    ) -> bytes:
        parts, size = [], 0
        for chunk in chunks:
            size += len(chunk)
            limits.check_size(self.name, what, size, limit, advice)
            parts.append(chunk)
        return b"".join(parts)

    def _unpacked(self) -> Iterator[bytes]:
        size = 0
        with self.parsing("gzip"), gzip.GzipFile(fileobj=cast("BinaryIO", self)) as unpacked:
            for chunk in _chunks(unpacked.read):
                size += len(chunk)
                self.note_unpacked(size)
                if size > max(limits.DOCUMENT_BYTES, limits.GZIP_RATIO * self.bytes_read):
                    raise self.error(
                        f"it unpacks to over {limits.GZIP_RATIO} times its size, which is the "
                        "limit; unpack it first"
                    )
                yield chunk

    @cached_property
    def _lines(self) -> tuple[bytes, Iterator[bytes]]:
        blocks = self._whole_lines()
        first = next(blocks, b"")
        if first.count(b"\n") < 2:  # One line cannot show that a file has a record on each.
            first += next(blocks, b"")
        if first.count(0) > 2 + len(first) // 200:
            raise self.error(
                "it is not text", "for UTF-16 with no BOM, pass {encoding:='utf-16-le'}"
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
            limits.check_size(self.name, "one line", sum(map(len, pending)), limits.DOCUMENT_BYTES)
        if last := b"".join(pending):
            yield last

    def _recoded(self) -> Iterator[bytes]:
        chunks: Iterator[bytes] = self._chunks
        line, guessed = 1, not self.encoding
        while not self.encoding:
            if (chunk := next(chunks, None)) is None:
                return
            if chunk.isascii():
                line += chunk.count(b"\n")
                yield chunk
                continue
            sample = [chunk, *islice(chunks, _SAMPLE_BLOCKS - 1)]
            self.encoding = codec_name(detect_encoding(b"".join(sample)))
            chunks = chain(sample, chunks)
        yield from as_utf_8(chunks, self.name, self.encoding, line, guessed=guessed)


def _chunks(read: Callable[[int], bytes]) -> Iterator[bytes]:
    yield read(FIRST_BLOCK_BYTES)
    yield from iter(lambda: read(BLOCK_BYTES), b"")
